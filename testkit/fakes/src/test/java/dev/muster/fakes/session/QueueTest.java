package dev.muster.fakes.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.session.Session;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.domain.SessionRefusal.Reason;
import dev.muster.core.turn.domain.Budget;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.fakes.VirtualScheduler;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueueTest extends SessionFixture {
  private final Map<String, CompletableFuture<TurnResult>> results = new HashMap<>();

  /** The prompt "running" hangs, and the others are answered at once. Each is its own id. */
  private void queue(UnaryOperator<SessionOptions.Builder> options, String... prompts) {
    open(
        ScriptedAgent.answering(
            request ->
                request.turn().equals("running") ? Script.says("half").hang() : Script.says("ok")),
        options);
    send("running");
    List.of(prompts).forEach(this::send);
    time.advance(seconds(1));
  }

  private void send(String prompt) {
    results.put(prompt, session.send(prompt, Prompt.of(prompt), Budget.none()));
  }

  private TurnResult result(String turn) {
    return time.await(results.get(turn));
  }

  @Test
  void stopHoldsTheQueueWhichCanThenBeEditedAndReleased() {
    queue(options -> options, "a", "b", "c");
    assertDone(session.postNotice("radar", "a nudge is due"));
    assertDone(session.stop());
    time.advance(Duration.ofHours(1));
    assertThat(result("running").text()).isEqualTo("half");
    assertThat(prompts()).containsExactly("running");
    assertThat(session.state().heldTurns()).containsExactly("a", "b", "c");

    assertDone(session.withdrawNotice("radar"));
    assertDone(session.withdraw("b"));
    assertDone(session.change("a", Prompt.of("a, changed")));
    assertDone(session.move("a", 99));
    assertThat(stored().queue())
        .extracting(queued -> queued.prompt().text())
        .containsExactly("c", "a, changed");
    assertDone(session.releaseQueue());

    assertThat(prompts()).containsExactly("running", "c", "a, changed");
    assertThat(result("b").reason()).isEqualTo("the prompt was withdrawn");
    assertThat(result("a").outcome()).isEqualTo(TurnOutcome.COMPLETED);
  }

  @Test
  void aPromptSentJustAfterStopGoesPastTheHeldOnes() {
    queue(options -> options, "a");
    session.stop();
    send("instead");
    assertThat(prompts()).containsExactly("running", "instead");
    assertThat(session.state().heldTurns()).containsExactly("a");
  }

  @Test
  void abortLetsTheQueueGoOn() {
    queue(options -> options, "a");
    session.abort();
    assertThat(prompts()).containsExactly("running", "a");
  }

  @Test
  void aPromptThatHasBegunCannotBeEditedAndGoesOn() {
    queue(options -> options, "a");
    assertThat(assertRefused(Reason.ALREADY_BEGUN, session.withdraw("running")))
        .contains("already begun");
    assertRefused(Reason.NOT_FOUND, session.move("nothing", 0));
    assertThat(session.state().runningTurn()).contains("running");
    session.abort();
    result("a");
    assertRefused(Reason.ALREADY_BEGUN, session.change("running", Prompt.of("late")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"exit", "crash", "put away"})
  void queuedPromptsAreThereAndHeldAtTheNextStart(String how) {
    queue(options -> options, "a", "b");
    switch (how) {
      case "exit" -> sessions.close();
      case "crash" -> journal.hostDies();
      default -> time.await(session.putAway());
    }
    if (!how.equals("crash")) {
      assertThat(result("a").reason()).contains("held in the queue");
      assertThat(agent.openSessions()).isZero();
    }
    VirtualScheduler later = new VirtualScheduler();
    Session again =
        later.await(host(later).open(SessionOptions.builder("chat", agent, folder).build()));
    later.advance(Duration.ofDays(7));
    assertThat(agent.requests()).hasSize(1);
    assertThat(again.state().heldTurns()).containsExactly("a", "b");

    again.releaseQueue();
    later.runUntilIdle();
    assertThat(agent.requests())
        .extracting(ScriptedAgent.Request::turn)
        .containsExactly("running", "a", "b");
  }

  @Test
  void aMembersQueueEndsWithItsHost() {
    queue(options -> options.team("run"), "a");
    sessions.close();
    assertThat(result("a").reason()).isEqualTo("the host shut down");
    assertThat(session.state().queuedTurns()).isEmpty();
  }

  @Test
  void heldPromptsOutlastARewindAndAFailureOfTheJournal() {
    queue(options -> options, "a");
    assertDone(session.stop());
    result("running");
    rewindToStart();
    journal.full = true;
    assertThatThrownBy(() -> time.await(session.rename("Lost")))
        .hasStackTraceContaining("the disk is full");
    journal.full = false;
    assertDone(session.releaseQueue());
    assertThat(prompts()).containsExactly("running", "a");
  }
}
