package dev.muster.fakes;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.Prompt;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What every {@link Agent} must do. Extend it in a JUnit 5 test and supply agents that behave as
 * each method says; they may run in this process or start others.
 *
 * <p>Sessions are called on a real-time scheduler, as the engine calls them, and a call that blocks
 * fails the test. After each test every session is closed, and every turn must then have had
 * exactly one last event, with none after it.
 */
public abstract class AgentContract {
  private static final String TEXT = "First, naïve café.\n\t\"二番目\" \\ third 🦉 last.";
  private static final AgentEvent FINISHED = new AgentEvent.Ended(StopReason.FINISHED);
  private static final AgentEvent CANCELLED = new AgentEvent.Ended(StopReason.CANCELLED);

  private final RealTimeScheduler time = new RealTimeScheduler();
  private final List<AgentSession> sessions = new CopyOnWriteArrayList<>();
  private final List<TurnRecorder> turns = new CopyOnWriteArrayList<>();
  private Path folder;

  protected AgentContract() {}

  /** An agent that answers every prompt with exactly this text, in any number of pieces. */
  protected abstract Agent answering(String text);

  /** An agent whose every turn goes on until it is cancelled, and then ends as cancelled. */
  protected abstract Agent silent();

  /** An agent whose sessions open, and whose turns fail with a reason that contains this one. */
  protected abstract Agent failing(String reason);

  /**
   * An agent that asks permission once in each turn, waits, and then answers {@code allowed} or
   * {@code denied}. By default there is none, and the tests of permissions are skipped.
   */
  protected Optional<Agent> askingPermission() {
    return Optional.empty();
  }

  /** The longest that any one thing may take. By default 30 seconds. */
  protected Duration patience() {
    return Duration.ofSeconds(30);
  }

  @BeforeEach
  final void workIn(@TempDir Path folder) {
    this.folder = folder;
  }

  @AfterEach
  final void closeSessionsAndCheckTheirTurns() {
    try (time) {
      sessions.forEach(this::close);
      run("the scheduler's tasks", () -> {});
      assertEquals(List.of(), turns.stream().flatMap(turn -> turn.breaches().stream()).toList());
      assertEquals(List.of(), time.thrown(), "thrown on the scheduler");
    }
  }

  @Test
  final void aNewSessionHasAnIdAndIsAlive() {
    Agent agent = answering(TEXT);
    agent.check();
    AgentSession session = open(agent, context("one"));
    AgentSession.Ready ready = ready(session);
    assertFalse(ready.id().isEmpty(), "the id is empty");
    assertFalse(ready.resumed(), "resumed");
    assertTrue(call("isAlive", session::isAlive), "isAlive");
  }

  @Test
  final void theAnswerArrivesWholeAndThenTheTurnEnds() {
    assertAnswers(TEXT, prompt(opened(answering(TEXT)), "t1"));
  }

  @Test
  final void aLongAnswerKeepsItsOrder() {
    String text = IntStream.range(0, 2000).mapToObj(n -> "é" + n).collect(joining(" "));
    assertAnswers(text, prompt(opened(answering(text)), "t1"));
  }

  @Test
  final void aSessionTakesOneTurnAfterAnother() {
    AgentSession session = opened(answering(TEXT));
    for (String turn : List.of("t1", "t2", "t3")) {
      assertAnswers(TEXT, prompt(session, turn));
    }
  }

  @Test
  final void anErrorEndsTheTurnAndIsNamed() {
    TurnRecorder turn = prompt(opened(failing("out of credit")), "t1");
    String reason = assertInstanceOf(AgentEvent.Failed.class, lastOf(turn)).reason();
    assertTrue(reason.contains("out of credit"), reason);
  }

  @Test
  final void cancelEndsTheTurnAndTheSessionTakesAnother() {
    AgentSession session = opened(silent());
    for (String id : List.of("t1", "t2")) {
      TurnRecorder turn = prompt(session, id);
      run("cancel", () -> session.cancel(id));
      run("a second cancel", () -> session.cancel(id));
      assertEquals(CANCELLED, lastOf(turn));
      assertTrue(call("isAlive", session::isAlive), "isAlive after a cancel");
    }
  }

  @Test
  final void cancelWithNoTurnRunningDoesNothing() {
    AgentSession session = opened(answering(TEXT));
    run("cancel", () -> session.cancel("unknown"));
    assertAnswers(TEXT, prompt(session, "t1"));
    run("cancel", () -> session.cancel("t1"));
    assertAnswers(TEXT, prompt(session, "t2"));
  }

  @Test
  final void cancelOfAnotherTurnLeavesTheRunningOne() {
    Agent agent = silent();
    AgentSession session = opened(agent);
    TurnRecorder turn = prompt(session, "t1");
    run("cancel", () -> session.cancel("unknown"));
    assertStillRuns(turn, agent);
  }

  @Test
  final void sessionsOfOneAgentAnswerSideBySide() {
    Agent agent = answering(TEXT);
    List<AgentSession> both = List.of(opened(agent), opened(agent));
    List<TurnRecorder> answers = both.stream().map(session -> prompt(session, "t1")).toList();
    answers.forEach(turn -> assertAnswers(TEXT, turn));
    close(both.get(0));
    assertAnswers(TEXT, prompt(both.get(1), "t2"));
  }

  @Test
  final void stoppingOneSessionLeavesAnotherRunning() {
    Agent agent = silent();
    TurnRecorder turn = prompt(opened(agent), "t1");
    assertStillRuns(turn, agent);
  }

  @Test
  final void closeGivesARunningTurnItsLastEvent() {
    AgentSession session = opened(silent());
    TurnRecorder turn = prompt(session, "t1");
    close(session);
    assertNotEquals(FINISHED, lastOf(turn), "a turn that was cut off");
  }

  @Test
  final void closeCanBeRepeated() {
    AgentSession session = opened(answering(TEXT));
    CompletionStage<Void> first = call("close", session::close);
    close(session);
    assertEquals(Optional.empty(), Waits.failureOf(first, patience(), "the first close"));
  }

  @Test
  final void closeWhileOpeningLeavesNobodyWaiting() {
    Agent agent = answering(TEXT);
    AgentContext context = context("one").build();
    AgentSession session =
        call(
            "open and close",
            () -> {
              AgentSession opening = agent.open(context);
              sessions.add(opening);
              opening.close();
              return opening;
            });
    close(session);
    Waits.failureOf(call("ready", session::ready), patience(), "ready, after close")
        .ifPresent(failure -> assertTrue(failure.getMessage() != null, "no cause is named"));
  }

  @Test
  final void anUnknownResumeIdGivesANewSession() {
    AgentSession session =
        open(
            answering(TEXT),
            context("one")
                .resumeId("no-such-session")
                .history(List.of(Message.of("t0", Message.Role.USER, "An earlier prompt."))));
    assertFalse(ready(session).resumed(), "resumed");
    assertAnswers(TEXT, prompt(session, "t1"));
  }

  @Test
  final void anAnswerToNoRequestIsIgnored() {
    AgentSession session = opened(answering(TEXT));
    run("answer", () -> session.answer("unknown", "unknown", Optional.empty()));
    assertAnswers(TEXT, prompt(session, "t1"));
  }

  @Test
  final void theFirstAnswerToARequestReachesTheAgent() {
    AgentSession session = opened(asking());
    for (boolean allow : List.of(true, false)) {
      String id = "turn-" + allow;
      TurnRecorder turn = prompt(session, id);
      String request = requestOf(turn);
      run("answer", () -> session.answer("another-turn", request, denial(!allow)));
      run("answer", () -> session.answer(id, "another-request", denial(!allow)));
      run("answer", () -> session.answer(id, request, denial(allow)));
      run("answer", () -> session.answer(id, request, denial(!allow)));
      assertAnswers(allow ? "allowed" : "denied", turn);
    }
  }

  private static Optional<String> denial(boolean allow) {
    return allow ? Optional.empty() : Optional.of("the user said no");
  }

  @Test
  final void cancelCountsAsDenyingAnOpenRequest() {
    AgentSession session = opened(asking());
    TurnRecorder turn = prompt(session, "t1");
    String request = requestOf(turn);
    run("cancel", () -> session.cancel("t1"));
    run("a late answer", () -> session.answer("t1", request, Optional.empty()));
    assertInstanceOf(AgentEvent.Ended.class, lastOf(turn));
    assertNotEquals("allowed", turn.text());
  }

  private Agent asking() {
    return askingPermission().orElseGet(() -> abort("no agent that asks permission was supplied"));
  }

  private void assertAnswers(String text, TurnRecorder turn) {
    assertEquals(FINISHED, lastOf(turn));
    assertEquals(text, turn.text());
  }

  /** Another session's whole life is the time that a wrong ending gets to show itself. */
  private void assertStillRuns(TurnRecorder turn, Agent silent) {
    AgentSession other = opened(silent);
    TurnRecorder otherTurn = prompt(other, "t1");
    run("cancel", () -> other.cancel("t1"));
    assertEquals(CANCELLED, lastOf(otherTurn));
    close(other);
    assertFalse(turn.last().isDone(), "a turn ended that was never cancelled");
  }

  private AgentContext.Builder context(String name) {
    return AgentContext.builder(name, folder, time, time.blocking());
  }

  private AgentSession open(Agent agent, AgentContext.Builder context) {
    AgentSession session = call("open", () -> agent.open(context.build()));
    sessions.add(session);
    return session;
  }

  private AgentSession opened(Agent agent) {
    AgentSession session = open(agent, context("session-" + sessions.size()));
    ready(session);
    return session;
  }

  private AgentSession.Ready ready(AgentSession session) {
    return Waits.resultOf(call("ready", session::ready), patience(), "opening");
  }

  private TurnRecorder prompt(AgentSession session, String id) {
    TurnRecorder turn = new TurnRecorder();
    turns.add(turn);
    run("prompt", () -> session.prompt(id, Prompt.of("Go on, s'il vous plaît."), turn));
    return turn;
  }

  private AgentEvent lastOf(TurnRecorder turn) {
    return Waits.resultOf(turn.last(), patience(), "the turn");
  }

  private String requestOf(TurnRecorder turn) {
    return Waits.resultOf(turn.firstRequest(), patience(), "asking permission").requestId();
  }

  private void close(AgentSession session) {
    Waits.resultOf(call("close", session::close), patience(), "closing");
  }

  private <T> T call(String what, Supplier<T> call) {
    return Waits.resultOf(
        CompletableFuture.supplyAsync(call, time), patience(), what + ", which must not block,");
  }

  private void run(String what, Runnable call) {
    Waits.resultOf(
        CompletableFuture.runAsync(call, time), patience(), what + ", which must not block,");
  }
}
