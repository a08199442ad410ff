package dev.muster.fakes.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.session.domain.SessionRefusal.Reason;
import dev.muster.core.turn.domain.Budget;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.core.turn.domain.Usage;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class NoticesTest extends SessionFixture {
  /** Ends a tool call after five seconds, and then takes five more. */
  private static final Script WORKS =
      Script.says("Building.")
          .emit(new AgentEvent.Used(Usage.of(30, 0)))
          .emit(new AgentEvent.ToolStarted(BUILD))
          .pause(seconds(5))
          .emit(new AgentEvent.ToolEnded("build", true, "built"))
          .pause(seconds(5));

  private CompletableFuture<TurnResult> result;

  private CompletableFuture<Boolean> interjectAfterASecond() {
    result = session.send("go");
    time.advance(seconds(1));
    return session.interject("Mind a.txt");
  }

  @Test
  void aPostedNoticeIsShownStartsNothingAndGoesWithTheNextPromptAsNotTheUsersWords() {
    open(Script.says("ok"), Script.says("ok"));
    assertDone(session.postNotice("a.txt", "Old news"));
    assertDone(session.postNotice("a.txt", "Mind a.txt"));
    time.advance(Duration.ofHours(1));
    assertThat(prompts()).isEmpty();
    assertThat(stored().notices())
        .containsExactly(new SessionEvent.NoticePosted("a.txt", "Mind a.txt"));

    turn("go");
    turn("on");
    assertThat(agent.requests())
        .extracting(ScriptedAgent.Request::prompt)
        .containsExactly(Prompt.of("go").withNotice("Mind a.txt"), Prompt.of("on"));
    assertThat(history()).startsWith("USER go", "NOTICE Mind a.txt", "AGENT ok");
    assertRefused(Reason.NOT_FOUND, session.withdrawNotice("a.txt"));
  }

  @Test
  void onlySoManyNoticesWait() {
    open();
    for (int i = 0; i < 32; i++) {
      assertDone(session.postNotice("key " + i, "text"));
    }
    assertRefused(Reason.FULL, session.postNotice("more", "text"));
  }

  @Test
  void anAgentIsStoppedAtTheNextBoundaryAndTheSameTurnGoesOn() {
    open(WORKS, Script.says("Minded.").emit(new AgentEvent.Used(Usage.of(1, 0))));
    CompletableFuture<Boolean> told = interjectAfterASecond();
    time.advance(seconds(3));
    assertThat(agent.cancelled()).isEmpty();

    assertThat(time.await(told)).isTrue();
    TurnResult ended = time.await(result);
    assertThat(List.of(ended.outcome(), ended.text(), ended.usage().orElseThrow().tokens()))
        .containsExactly(TurnOutcome.COMPLETED, "Building.\nMinded.", 31L);
    assertThat(agent.requests().get(1).turn()).isEqualTo(ended.turn());
    assertThat(agent.requests().get(1).prompt().parts())
        .contains(new Prompt.Notice("Mind a.txt"))
        .allMatch(Prompt.Notice.class::isInstance);
    assertThat(events(SessionEvent.TurnEnded.class)).hasSize(1);
    assertThat(history())
        .containsExactly(
            "USER go",
            "AGENT Building.",
            "TOOL mvn verify",
            "TOOL_RESULT built",
            "NOTICE Mind a.txt",
            "AGENT Minded.");
  }

  @Test
  void theTurnKeepsItsBudgets() {
    Budget budget = Budget.none().withTokens(50).withTime(seconds(20));
    open(
        options -> options.turnBudget(budget),
        WORKS,
        Script.empty().emit(new AgentEvent.Used(Usage.of(30, 0))).hang(),
        WORKS,
        Script.empty().hang());
    interjectAfterASecond();
    assertThat(time.await(result).reason()).contains("50 tokens");
    Instant start = time.now();
    interjectAfterASecond();
    assertThat(time.await(result).reason()).contains("20s");
    assertThat(time.now()).isEqualTo(start.plusSeconds(20));
  }

  @Test
  void anAgentsOwnWayIsUsedIfItHasOne() {
    open(ScriptedAgent.of(WORKS).steerable(), options -> options);
    CompletableFuture<Boolean> told = interjectAfterASecond();
    time.advance(seconds(3));
    assertThat(agent.steered()).isEmpty();
    assertThat(time.await(told)).isTrue();
    assertThat(time.await(result).outcome()).isEqualTo(TurnOutcome.COMPLETED);
    assertThat(agent.steered())
        .containsExactly(new Prompt(List.of(new Prompt.Notice("Mind a.txt"))));
    assertThat(agent.cancelled()).isEmpty();
    assertThat(prompts()).hasSize(1);
  }

  @Test
  void anAgentInMidSentenceIsNotStoppedAndNoTurnIsAdded() {
    open(Script.empty().tool(BUILD, "built").say("It is ").pause(seconds(5)).say("done."));
    assertThat(time.await(session.interject("No turn runs"))).isFalse();
    assertThat(time.await(interjectAfterASecond())).isFalse();
    assertThat(time.await(result).text()).isEqualTo("It is done.");
    assertThat(prompts()).hasSize(1);
    assertThat(events(SessionEvent.NoticeTold.class)).isEmpty();
  }

  @Test
  void anOpenRequestIsNotCutOff() {
    CompletableFuture<Boolean> dialog = new CompletableFuture<>();
    open(
        options -> options.permissionHandler((name, call) -> dialog),
        Script.empty().tool(BUILD, "built").write("a.txt", "a").hang(),
        Script.empty());
    CompletableFuture<Boolean> told = interjectAfterASecond();
    time.advance(seconds(60));
    dialog.complete(true);
    assertThat(time.await(told)).isTrue();
    assertThat(folder.resolve("a.txt")).hasContent("a");
  }

  @Test
  void aRequestThatOurCancelOvertookIsNotADenialAndTheAgentGoesOn() {
    Script givesUp = Script.empty().stop(StopReason.FINISHED);
    open(WORKS.ask(BUILD, givesUp, givesUp).ignoringCancel(), Script.says("Again."));
    assertThat(time.await(interjectAfterASecond())).isTrue();
    assertThat(time.await(result).denials()).isEmpty();
    assertThat(time.await(result).text()).endsWith("Again.");
  }

  @Test
  void anAgentThatFinishesDespiteTheCancelIsNotPromptedAgain() {
    open(WORKS.stop(StopReason.FINISHED).ignoringCancel());
    assertThat(time.await(interjectAfterASecond())).isFalse();
    assertThat(time.await(result).outcome()).isEqualTo(TurnOutcome.COMPLETED);
    assertThat(prompts()).hasSize(1);
  }

  @Test
  void stopWinsOverANoticeThatIsOnItsWay() {
    open(WORKS.stop(StopReason.CANCELLED).ignoringCancel());
    CompletableFuture<Boolean> told = interjectAfterASecond();
    time.advance(seconds(6));
    assertDone(session.stop());
    assertThat(time.await(told)).isFalse();
    assertThat(time.await(result).outcome()).isEqualTo(TurnOutcome.ABORTED);
    assertThat(prompts()).hasSize(1);
  }
}
