package dev.muster.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.fakes.Script;
import dev.muster.jdbc.JdbcJournal;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Applying over the user's own work, and runs that nobody drives. */
class ChangeApiTest extends ServerCase {
  private static final String P = ServedRepository.P;

  @AfterEach
  void restoreTheCheckout() throws IOException {
    served.git("checkout", "--quiet", ".");
  }

  @Test
  void aStalePlanAndAConflictChangeNothingAndTheTeamResolvesIt() throws IOException {
    Path file = served.folder.resolve("app.py");
    served.scripts.put("editor", Script.says("Edited.").write("app.py", "ONE\ntwo\nthree\n"));
    String run = served.start(served.team("Editors", "editor"));
    served.finish(run);
    JsonNode plan = client.post(run + "/apply-plans", "").is(201);

    Files.writeString(file, "uno\ntwo\nthree\n");
    JsonNode stale = apply(plan);
    assertThat(stale.path("outcome").asText()).isEqualTo("stale");
    assertThat(stale.at("/plan/conflicts")).hasToString("[\"app.py\"]");
    assertThat(apply(stale.path("plan")).path("outcome").asText()).isEqualTo("conflict");
    assertThat(file).hasContent("uno\ntwo\nthree");

    served.scripts.put(
        "editor", Script.says("Kept both.").write("app.py", "ONE\nuno\ntwo\nthree\n"));
    client.post(run + "/go-on", "{'resolveConflicts':true}").is(202);
    served.muster.running(ServedRepository.id(run)).ifPresent(Run::await);
    try (EventStreamReader events = client.events(run + "/events")) {
      events.until("run.users_work_merged");
    }
    assertThat(apply(client.post(run + "/apply-plans", "").is(201)).path("outcome").asText())
        .isEqualTo("applied");
    assertThat(file).hasContent("ONE\nuno\ntwo\nthree");
    client.post(P + "/applies", "{'plan':'lost'}").refused(404, "no plan 'lost'");
    client.post(P + "/runs/lost/apply-plans", "").refused(404, "no run 'lost'");
  }

  @Test
  void startsFromUncommittedWorkAndRefusesAnUnknownRef() throws IOException {
    Files.writeString(served.folder.resolve("app.py"), "mine\n");
    served.scripts.put("adder", Script.says("Added.").write("new.py", "new\n"));
    String team = served.team("Adders", "adder");

    String run = served.start(team, ",'withUncommitted':true");
    served.finish(run);

    assertThat(Path.of(client.get(run).path("workspace").asText(), "app.py")).hasContent("mine");
    assertThat(client.get(run + "/change").path("files").findValuesAsText("path"))
        .containsExactly("new.py");
    client
        .post(P + "/runs", "{'team':'Adders','goal':'x','start':'nowhere'}")
        .refused(409, "nowhere");
  }

  @Test
  void aRunWhoseHostHasGoneHasNobodyWorkingAndCanBeCancelled() {
    served.scripts.put("slow", Script.empty().write("half.txt", "half\n").say("Working.").hang());
    String run;
    try (Muster other =
        Muster.builder()
            .project(served.folder)
            .state(served.state)
            .journal(JdbcJournal.sqlite(served.state.resolve("journal.db")))
            .agent(served.agent)
            .pauseOnClose()
            .build()) {
      run =
          P
              + "/runs/"
              + other.start(served.presets.find(served.team("Left", "slow")), "Tidy up").id();
      try (EventStreamReader events = client.events(run + "/events")) {
        events.until("session.text_streamed");
      }
      assertThat(client.get(run).path("abandoned").booleanValue()).isFalse();
      assertThat(client.get(run).at("/members/1/working").booleanValue()).isTrue();
      client.post(run + "/cancel", "").refused(409, "still alive");
    }

    assertThat(client.get(P + "/runs").at("/runs/0/abandoned").booleanValue()).isTrue();
    assertThat(client.get(run).path("abandoned").booleanValue()).isTrue();
    assertThat(client.get(run).findValuesAsText("working")).containsOnly("false");
    client.post(run + "/cancel", "").is(202);
    assertThat(client.get(run).path("outcome").asText()).isEqualTo("cancelled");
    assertThat(client.get(run + "/change").at("/files/0/path").asText()).isEqualTo("half.txt");
  }

  @Test
  void aStreamWithALimitEndsOnceItHasGivenWhatThereIs() {
    String run = served.start(served.team("Brief", "quick"));
    served.finish(run);

    assertThat(read(P + "/events?millis=1", ""))
        .extracting(EventStreamReader.Event::name)
        .contains("runs", "permissions", "collisions");
    List<EventStreamReader.Event> all = new ArrayList<>();
    while (all.stream().noneMatch(event -> event.type().equals("run.run_ended"))) {
      all.addAll(read(run + "/events?millis=1", all.isEmpty() ? "" : all.get(all.size() - 1).id()));
    }
    assertThat(all)
        .extracting(EventStreamReader.Event::key)
        .startsWith("run@1")
        .doesNotHaveDuplicates();
    client.call("GET", run + "/events?millis=0", "").refused(400, "from 1 to 10000");
  }

  private static List<EventStreamReader.Event> read(String path, String after) {
    try (EventStreamReader events = client.events(path, after)) {
      return Stream.generate(events::next).takeWhile(Objects::nonNull).toList();
    }
  }

  private static JsonNode apply(JsonNode plan) {
    return client.post(P + "/applies", "{'plan':" + plan.get("id") + "}").is(200);
  }
}
