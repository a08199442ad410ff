package dev.muster.fakes.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Subscription;
import dev.muster.core.session.Conversations;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionLog;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.Sessions;
import dev.muster.core.session.domain.SessionEntry;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.session.domain.SessionRefusal;
import dev.muster.core.session.domain.SessionState;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.fakes.VirtualScheduler;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.io.TempDir;

/** The real engine on virtual time, with a scripted agent. */
abstract class SessionFixture {
  static final ToolCall BUILD = ToolCall.of("build", ToolKind.EXECUTE, "mvn verify");

  final VirtualScheduler time = new VirtualScheduler();
  final FaultyJournal journal = new FaultyJournal();
  final Sessions sessions = host(time);
  final List<SessionEvent> events = new ArrayList<>();
  @TempDir Path folder;
  ScriptedAgent agent;
  Session session;

  Sessions host(VirtualScheduler scheduler) {
    return Sessions.builder()
        .scheduler(scheduler)
        .executor(scheduler)
        .sharedJournal(journal)
        .build();
  }

  void open(Script... turns) {
    open(options -> options, turns);
  }

  void open(UnaryOperator<SessionOptions.Builder> options, Script... turns) {
    open(ScriptedAgent.of(turns), options);
  }

  void open(ScriptedAgent scripted, UnaryOperator<SessionOptions.Builder> options) {
    agent = scripted;
    session =
        time.await(
            sessions.open(options.apply(SessionOptions.builder("chat", agent, folder)).build()));
    session.subscribe(time, events::add);
  }

  void assertDone(CompletableFuture<Optional<SessionRefusal>> request) {
    assertThat(time.await(request)).isEmpty();
  }

  /** Gives the refusal's message. */
  String assertRefused(
      SessionRefusal.Reason reason, CompletableFuture<Optional<SessionRefusal>> request) {
    SessionRefusal refusal = time.await(request).orElseThrow();
    assertThat(refusal.reason()).isEqualTo(reason);
    return refusal.message();
  }

  /** The text of each prompt that the agent has had, once all that is due has happened. */
  List<String> prompts() {
    time.runUntilIdle();
    return agent.requests().stream().map(request -> request.prompt().text()).toList();
  }

  void rewindToStart() {
    String mark = time.await(sessions.conversations().outline(session.id())).mark();
    assertThat(
            time.await(
                sessions.conversations().rewind(session.id(), "r", mark, Conversations.START)))
        .isEmpty();
  }

  /** The state that a later host would fold from the journal. */
  SessionState stored() {
    SessionState state = SessionState.initial();
    List<SessionEntry> entries = new ArrayList<>();
    Subscription following = session.log().subscribe(SessionLog.START, time, entries::add);
    time.runUntilIdle();
    following.close();
    for (SessionEntry entry : entries) {
      state = state.apply(entry.event());
    }
    return state;
  }

  TurnResult turn(String prompt) {
    return time.await(session.send(prompt));
  }

  /** Sends a prompt, and gives how much virtual time the turn took to end with this outcome. */
  Duration timeUntil(TurnOutcome outcome) {
    Instant start = time.now();
    assertThat(turn("go").outcome()).isEqualTo(outcome);
    return Duration.between(start, time.now());
  }

  /** The history, a message a line: role, text, and any mark. */
  List<String> history() {
    return lines(time.await(session.history()).messages());
  }

  static List<String> lines(List<Message> messages) {
    return messages.stream()
        .map(
            m ->
                m.role()
                    + " "
                    + m.text()
                    + m.outcome().map(mark -> " <" + mark.label() + ">").orElse(""))
        .toList();
  }

  <T extends SessionEvent> List<T> events(Class<T> kind) {
    time.runUntilIdle();
    return events.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  static Duration seconds(long seconds) {
    return Duration.ofSeconds(seconds);
  }
}
