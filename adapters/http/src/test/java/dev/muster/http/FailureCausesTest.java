package dev.muster.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.fakes.Script;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class FailureCausesTest extends ServerCase {
  private static String startFailing(String member, FailureCause cause) {
    served.scripts.put(
        member, Script.empty().emit(new AgentEvent.Failed("it cannot go on", cause)));
    return served.start(served.team("Team of " + member, member));
  }

  @Test
  void aWaitSaysUntilWhen() {
    Instant reset = Instant.now().plus(Duration.ofHours(2));
    String run = startFailing("ann", new FailureCause.UsageLimit(Optional.of(reset)));
    try (EventStreamReader events = client.events(run + "/events")) {
      JsonNode wait = events.until("run.usage_wait_started").path("data");

      assertThat(wait.path("until").asText()).isEqualTo(reset.toString());
      assertThat(client.get(run).path("usageWait")).isEqualTo(wait);
      assertThat(client.get(run).path("state").asText()).isEqualTo("waiting");
    }
    client.post(run + "/cancel", "").is(202);
    assertThat(served.finish(run).path("outcome").asText()).isEqualTo("cancelled");
    assertThat(client.get(run).path("usageWait").isNull()).isTrue();
  }

  @Test
  void aRunThatCouldNotWaitIsResumed() {
    Instant reset = Instant.now().plus(Duration.ofDays(6));
    String run = startFailing("bob", new FailureCause.UsageLimit(Optional.of(reset)));
    assertThat(served.finish(run).path("outcome").asText()).isEqualTo("usage_limited");
    assertThat(client.get(run).path("resumable").asBoolean()).isTrue();
    served.scripts.remove("bob");

    client.post(run + "/resume", "").is(202);

    try (EventStreamReader events = client.events(run + "/events")) {
      events.until("run.run_resumed");
      assertThat(events.until("run.run_ended").at("/data/outcome").asText()).isEqualTo("completed");
    }
    assertThat(client.get(run).path("resumable").asBoolean()).isFalse();
  }

  @Test
  void aTurnThatNeedsASignInListsTheMethods() {
    FailureCause.SignInNeeded.Method key =
        new FailureCause.SignInNeeded.Method("key", "A key", "Set KEY");
    String run = startFailing("cy", new FailureCause.SignInNeeded(List.of(key)));
    try (EventStreamReader events = client.events(run + "/events")) {
      JsonNode cause = events.until("run.member_turn_ended").at("/data/cause");

      assertThat(cause.path("kind").asText()).isEqualTo("sign_in_needed");
      assertThat(cause.at("/methods/0/description").asText()).isEqualTo("Set KEY");
      assertThat(client.get(run).at("/members/1/lastCause")).isEqualTo(cause);
    }
  }
}
