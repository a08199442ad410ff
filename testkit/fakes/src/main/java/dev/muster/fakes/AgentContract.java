package dev.muster.fakes;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.AgentQuestion;
import dev.muster.core.agent.domain.AgentSetting;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.Prompt;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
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

  /**
   * An agent that has a setting with two or more choices that do not bypass the policy, and that
   * finishes its turns. By default there is none, and the test of choosing is skipped.
   */
  protected Optional<Agent> offeringSettings() {
    return Optional.empty();
  }

  /**
   * An agent that asks one question in each turn, whose first field takes text or has options,
   * waits, and then answers with that field's value or with {@code declined}. By default there is
   * none, and the tests of questions are skipped.
   */
  protected Optional<Agent> askingQuestion() {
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

  @Test
  final void aCancelledTurnCanGoOnUnderItsId() {
    Agent agent = silent();
    AgentSession session = opened(agent);
    TurnRecorder first = prompt(session, "t1");
    run("cancel", () -> session.cancel("t1"));
    assertEquals(CANCELLED, lastOf(first));
    assertStillRuns(prompt(session, "t1"), agent);
  }

  @Test
  final void anEditorsContentsAndANoticeAreTaken() {
    Prompt prompt =
        Prompt.of("Look.")
            .withBuffer("a.txt", "unsaved")
            .withSelection("b.txt", 2, 3, "chosen")
            .withNotice("Mind c.txt.");
    assertAnswers(TEXT, prompt(opened(answering(TEXT)), "t1", prompt));
  }

  @Test
  final void anUnknownSettingIsRefusedAndTheSessionGoesOn() {
    AgentSession session = opened(answering(TEXT));
    assertRefused(session, "no-such-setting", "on");
    assertAnswers(TEXT, prompt(session, "t1"));
  }

  @Test
  final void settingsAreReportedBeforeReadyAndBeforeAChangeCompletes() {
    Agent agent = offeringSettings().orElseGet(() -> abort("no agent with settings was supplied"));
    AtomicReference<List<AgentSetting>> reported = new AtomicReference<>(List.of());
    Consumer<AgentEvent.Status> reports =
        status -> {
          if (status instanceof AgentEvent.Settings e) {
            reported.set(e.settings());
          }
        };
    Supplier<List<AgentSetting>> settings = () -> requireNonNull(reported.get());
    AgentSession session = open(agent, context("one").reports(reports));
    ready(session);
    AgentSetting setting =
        settings.get().stream()
            .filter(one -> otherChoice(one).isPresent())
            .findFirst()
            .orElseThrow(
                () -> new AssertionError("no setting with a choice was reported before ready"));
    String other = otherChoice(setting).orElseThrow();

    Waits.resultOf(
        call("configure", () -> session.configure(setting.id(), other)), patience(), "configuring");
    assertRefused(session, setting.id(), "no-such-value");
    assertEquals(
        List.of(other),
        settings.get().stream()
            .filter(one -> one.id().equals(setting.id()))
            .map(AgentSetting::current)
            .toList());
    assertEquals(FINISHED, lastOf(prompt(session, "t1")));
  }

  private static Optional<String> otherChoice(AgentSetting setting) {
    return setting.choices().stream()
        .filter(choice -> !choice.bypassesPolicy() && !choice.value().equals(setting.current()))
        .map(AgentSetting.Choice::value)
        .findFirst();
  }

  private void assertRefused(AgentSession session, String setting, String value) {
    Optional<Throwable> failure =
        Waits.failureOf(
            call("configure", () -> session.configure(setting, value)), patience(), "configuring");
    assertTrue(
        failure.map(Throwable::getMessage).isPresent(),
        setting + "=" + value + " was not refused with a cause");
  }

  @Test
  final void aMessageForNoRunningTurnIsNotTakenAndStartsNone() {
    AgentSession session = opened(answering(TEXT));
    run("reply", () -> session.reply("unknown", "unknown", Optional.empty()));
    assertAnswers(TEXT, prompt(session, "t1"));
    if (call("canSteer", session::canSteer)) {
      assertFalse(steer(session, "t1"), "a message was taken after the turn's end");
    }
    assertAnswers(TEXT, prompt(session, "t2"));
  }

  @Test
  final void aMessageInMidTurnLeavesTheTurnRunning() {
    Agent agent = silent();
    AgentSession session = opened(agent);
    assumeTrue(call("canSteer", session::canSteer), "the agent takes no message in mid-turn");
    TurnRecorder turn = prompt(session, "t1");
    assertFalse(steer(session, "another-turn"), "a message was taken for another turn");
    run("steer", () -> session.steer("t1", Prompt.of("Mind c.txt.")));
    assertStillRuns(turn, agent);
  }

  private boolean steer(AgentSession session, String turn) {
    return Waits.resultOf(
        call("steer", () -> session.steer(turn, Prompt.of("Mind c.txt."))), patience(), "steering");
  }

  @Test
  final void theFirstReplyToAQuestionReachesTheAgent() {
    AgentSession session = questioning();
    for (boolean answers : List.of(true, false)) {
      String id = "turn-" + answers;
      TurnRecorder turn = prompt(session, id);
      AgentEvent.QuestionAsked asked =
          Waits.resultOf(turn.firstQuestion(), patience(), "asking a question");
      AgentQuestion.Field field = asked.question().fields().get(0);
      String value = field.options().isEmpty() ? "naïve" : field.options().get(0).value();
      Optional<Map<String, List<String>>> answer = Optional.of(Map.of(field.id(), List.of(value)));
      run(
          "reply",
          () -> session.reply("another-turn", asked.requestId(), answer.filter(any -> !answers)));
      run("reply", () -> session.reply(id, asked.requestId(), answer.filter(any -> answers)));
      run("reply", () -> session.reply(id, asked.requestId(), answer.filter(any -> !answers)));
      assertAnswers(answers ? value : "declined", turn);
    }
  }

  @Test
  final void cancelEndsATurnWithAnOpenQuestion() {
    AgentSession session = questioning();
    TurnRecorder turn = prompt(session, "t1");
    Waits.resultOf(turn.firstQuestion(), patience(), "asking a question");
    run("cancel", () -> session.cancel("t1"));
    assertInstanceOf(AgentEvent.Ended.class, lastOf(turn));
  }

  private AgentSession questioning() {
    Agent agent =
        askingQuestion().orElseGet(() -> abort("no agent that asks a question was supplied"));
    AgentSession session = open(agent, context("one").takesQuestions(true));
    ready(session);
    return session;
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
    return prompt(session, id, Prompt.of("Go on, s'il vous plaît."));
  }

  private TurnRecorder prompt(AgentSession session, String id, Prompt prompt) {
    TurnRecorder turn = new TurnRecorder();
    turns.add(turn);
    run("prompt", () -> session.prompt(id, prompt, turn));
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
