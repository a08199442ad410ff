package dev.muster.acp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.Usage;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResumingTest extends AcpFixture {
  private static final String RESUMES = "{'loadSession':true,'sessionCapabilities':{'resume':{}}}";
  private static final String LOADS = "{'loadSession':true}";
  private static final List<Message> HISTORY =
      List.of(
          Message.of("1", Message.Role.USER, "first question"),
          Message.of("1", Message.Role.AGENT, "All done."),
          Message.of("2", Message.Role.USER, "second question"),
          Message.of("2", Message.Role.AGENT, "All done."));

  private final AcpScript fresh = AcpScript.inTurn().says("new").finishes();

  @Test
  void resumeIsPreferredAndNeedsNoHistory() throws Exception {
    assertResumed(asked(RESUMES, "session/resume").answers("{}"));
    assertThat(sent("session/resume").get(0).path("sessionId").asText()).isEqualTo("s");
  }

  @Test
  void aLoadThatReplaysAndThenAnswersIsUsedAndItsReplayIsNotOutput() throws Exception {
    assertResumed(
        asked(LOADS, "session/load")
            .says("All done.\\n")
            .says("All ")
            .says("done.")
            .answers("null"));
  }

  @Test
  void aLoadThatAnswersAndGoesOnReplayingIsAbandoned() throws Exception {
    AcpScript late =
        asked(LOADS, "session/load").says("All done.").answers("{}").prompted().says("All done.");

    assertStartedAnew(resume(late, fresh));
  }

  @Test
  void noLoadIsTriedWhenTheHistoryCouldNotShowTheEndOfItsReplay() throws Exception {
    AcpScript script = AcpScript.initialized(LOADS).creates().prompted().says("new").finishes();

    assertStartedAnew(begin(agent(script), resuming().history(HISTORY.subList(0, 3))));
    assertThat(sent("session/load")).isEmpty();
  }

  @Test
  void anAgentThatCannotResumeGetsTheHistory() throws Exception {
    assertStartedAnew(resume(fresh));
  }

  @ParameterizedTest
  @CsvSource({"session/resume,-32602", "session/load,-32603"})
  void anUnknownSessionMeansANewOneInTheSameProcess(String method, int code) throws Exception {
    AcpScript script = asked(method.endsWith("load") ? LOADS : RESUMES, method).says("stale");

    assertStartedAnew(
        resume(script.fails(code, "Unknown").creates().prompted().says("new").finishes()));
    assertThat(sent("initialize")).hasSize(1);
  }

  @Test
  void aCrashWhileResumingMeansANewProcess() throws Exception {
    assertStartedAnew(resume(asked(RESUMES, "session/resume").step("exit", 1), fresh));
  }

  @Test
  void aHangWhileResumingMeansANewProcess() throws Exception {
    AgentSession session = resume(asked(RESUMES, "session/resume").says("stuck"), fresh);
    awaitReceived("stuck");

    scheduler.advance(Duration.ofSeconds(60));

    assertStartedAnew(session);
  }

  @Test
  void thereIsOnlyOneFurtherAttempt() throws Exception {
    AgentSession session =
        resume(
            asked(RESUMES, "session/resume").step("exit", 1),
            asked(RESUMES, "session/new").step("exit", 2));

    assertThat(whyNotOpened(session)).endsWith("exited with code 2");
  }

  @Test
  void whatWasSpentBeforeResumingIsNotCountedAgain() throws Exception {
    AcpScript script =
        asked(RESUMES, "session/resume")
            .answers("{}")
            .prompted()
            .updates("usage_update", "'cost':{'amount':40,'currency':'USD'}")
            .updates("usage_update", "'cost':{'amount':41,'currency':'USD'}")
            .finishes();

    assertThat(prompt(open(agent(script), resuming()), "go").rest())
        .containsExactly(
            new AgentEvent.KeepAlive(),
            new AgentEvent.Used(Usage.of(0, 0).withCost(BigDecimal.ONE)),
            FINISHED);
  }

  private void assertResumed(AcpScript script) throws Exception {
    AgentSession session = resume(script.prompted().says("new").finishes());

    assertThat(await(session.ready())).isEqualTo(new AgentSession.Ready("s", true));
    assertThat(prompt(session, "go").rest()).containsExactly(text("new"), FINISHED);
    assertThat(promptTexts()).containsExactly("Be brief.\n\ngo");
  }

  private void assertStartedAnew(AgentSession session) throws Exception {
    assertThat(await(session.ready()).resumed()).isFalse();
    assertThat(prompt(session, "go").rest()).containsExactly(text("new"), FINISHED);
    assertThat(promptTexts().get(0)).containsSubsequence("Be brief.", "first question", "go");
  }

  private AgentSession resume(AcpScript... scripts) {
    return begin(agent(scripts), resuming());
  }

  private AgentContext.Builder resuming() {
    return context().instructions("Be brief.").history(HISTORY).resumeId("s");
  }

  private static AcpScript asked(String capabilities, String method) {
    return AcpScript.initialized(capabilities).awaits(method);
  }
}
