package dev.muster.harness;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.Sessions;
import dev.muster.core.session.domain.HistoryPage;
import dev.muster.core.session.domain.SessionState;
import dev.muster.core.turn.domain.Budget;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A user with one session. */
final class SessionSimulation implements Simulation {
  private final SimulatedEnvironment environment;
  private final PermissionPolicy policy;
  private final Budget budget;
  private final boolean compacts;
  private final boolean teamMember;
  private final QueueCheck queue;
  private final Map<String, CompletableFuture<TurnResult>> awaited = new LinkedHashMap<>();
  private final Set<String> closedForGood = new HashSet<>();
  private @Nullable Sessions sessions;
  private CompletableFuture<Session> opening = new CompletableFuture<>();
  private String lastSent = "";

  SessionSimulation(SimulatedEnvironment environment, Random setUp) {
    this.environment = environment;
    this.policy = setUp.nextBoolean() ? PermissionPolicy.ASK : PermissionPolicy.READ_ONLY;
    this.budget =
        setUp.nextInt(4) == 0
            ? Budget.none().withTokens(80).withTime(Duration.ofSeconds(50))
            : Budget.none();
    this.compacts = setUp.nextInt(3) == 0;
    this.teamMember = setUp.nextInt(4) == 0;
    this.queue = new QueueCheck(environment.log, teamMember);
    environment.disk.observe(queue::stored);
  }

  @Override
  public int weight(Action.Kind kind) {
    return switch (kind) {
      case WORK -> 20;
      case SAY, WAIT -> 12;
      case BEGIN, ANSWER, PAUSE -> 6;
      case FINISH, GIVE_UP, DELIVER -> 4;
      case STOP, REPEAT, SPOIL_APPEND, DELAY -> 3;
      case CRASH, MISBEHAVE -> 2;
      case DROP, JUMP_CLOCK, SLEEP, RESTART, CLOSE -> 1;
    };
  }

  @Override
  public void open() {
    awaited.clear();
    sessions = environment.sessions();
    openSession();
  }

  private void openSession() {
    SimulatedHost host = environment.host();
    SessionOptions.Builder options =
        SessionOptions.builder("chat", environment.agent.on(host), Path.of("/simulated"))
            .limits(SimulatedLimits.SESSION)
            .permissions(policy)
            .hook(environment.user)
            .turnBudget(budget);
    // Some read-only sessions ask about the rest, and some deny it.
    if (policy == PermissionPolicy.ASK || compacts) {
      options.permissionHandler(environment.user);
    }
    if (compacts) {
      options.summariser(messages -> completedFuture(messages.size() + " messages"));
    }
    if (teamMember) {
      options.team("team");
    }
    environment.turns.reopening();
    queue.reopening();
    opening = requireNonNull(sessions).open(options.build());
    opening.thenAccept(this::opened);
  }

  private void opened(Session session) {
    environment.log.require(
        !environment.disk.stream(stream(session)).isEmpty(),
        Invariant.DURABLE_FIRST,
        () -> session.id() + " opened before it was stored");
    environment.log.require(
        !closedForGood.contains(session.id()),
        Invariant.ACKNOWLEDGED_KEPT,
        () -> session.id() + " opened after it was closed for good");
    session.subscribe(environment.host(), new ListenerCheck(environment, stream(session))::told);
    // A host that crashed cannot know what became of its last prompt, so it sends that again.
    boolean repeatable =
        environment
            .turns
            .find(lastSent)
            .map(turn -> turn.id.equals(queue.lastStarted()) && turn.stream.equals(stream(session)))
            .orElse(!lastSent.isEmpty());
    if (repeatable) {
      send(session, lastSent);
    }
  }

  @Override
  public Optional<Runnable> prepare(Action action) {
    return switch (action.kind()) {
      case BEGIN ->
          opening.isCompletedExceptionally()
              ? Optional.of(this::openSession)
              : withSession(session -> send(session, environment.newId()));
      case STOP -> withSession(Session::abort);
      case PAUSE -> withSession(session -> workOnQueue(session, action));
      case CLOSE -> withSession(this::closeForGood);
      default -> Optional.empty();
    };
  }

  private void workOnQueue(Session session, Action action) {
    List<String> turns = queue.queued().isEmpty() ? List.of(queue.lastStarted()) : queue.queued();
    String turn = turns.get(action.choice() / 8 % turns.size());
    switch (action.choice() % 8) {
      case 0, 1 -> {
        Runnable stopped = queue.stopping();
        session.stop().thenAccept(refusal -> refusal.ifPresentOrElse(why -> {}, stopped));
      }
      case 2, 3 -> release(session);
      case 4 -> session.withdraw(turn);
      case 5 -> session.change(turn, Prompt.of("changed " + action.choice()));
      case 6 -> session.move(turn, action.choice() / 16 % 3);
      default -> putAway(session);
    }
  }

  private void release(Session session) {
    queue.releasing(queue.queued());
    session.releaseQueue();
  }

  private void putAway(Session session) {
    opening = new CompletableFuture<>();
    SimulatedHost host = environment.host();
    session
        .putAway()
        .thenRun(
            () -> {
              environment.log.add("put away", session.id());
              environment.log.require(
                  environment.agent.openSessions(host) == 0,
                  Invariant.NOTHING_LEFT,
                  () -> "a chat that was put away kept its agent");
              openSession();
            });
  }

  private Optional<Session> session() {
    return SimulatedEnvironment.opened(opening);
  }

  private Optional<Runnable> withSession(Consumer<Session> task) {
    return session().map(session -> () -> task.accept(session));
  }

  private CompletableFuture<TurnResult> send(Session session, String turn) {
    lastSent = turn;
    queue.releasing(List.of(turn));
    HostJournal journal = environment.journal();
    CompletableFuture<TurnResult> result = session.send(turn, Prompt.of("go"), Budget.none());
    awaited.put(turn, result);
    result.thenAccept(
        told -> {
          environment.log.add("result", told);
          if (told.reason().contains("held in the queue")) {
            environment.log.require(
                queue.queued().contains(turn),
                Invariant.QUEUE_RULES,
                () -> turn + " is not held as was said");
          } else {
            environment.turns.checkResult(told, journal.hasFailed());
          }
        });
    return result;
  }

  private void closeForGood(Session session) {
    opening = new CompletableFuture<>();
    lastSent = "";
    session
        .close()
        .whenComplete(
            (closed, failure) -> {
              if (failure == null) {
                closedForGood.add(session.id());
              }
              openSession();
            });
  }

  @Override
  public void shutDown() {
    // Whatever was waiting to open or to send would now be refused.
    environment.time.advance(Duration.ZERO);
    lastSent = opening.isDone() ? lastSent : "";
    environment.shutDown(requireNonNull(sessions)::close);
    awaited.forEach(
        (turn, result) ->
            environment.log.require(
                result.isDone(), Invariant.ENDS_ONCE, () -> turn + " never gave its result"));
  }

  @Override
  public void checkAtRest() {
    SessionState state = session().map(Session::state).orElse(SessionState.initial());
    TurnCheck turn = state.runningTurn().flatMap(environment.turns::find).orElse(null);
    if (turn != null && !turn.isCutOff()) {
      List<String> open = state.openTools().stream().map(ToolCall::id).sorted().toList();
      environment.log.require(
          open.equals(List.copyOf(turn.silence.openTools())),
          Invariant.OWN_TOOLS,
          () -> turn.id + " has the open tools " + open + ", not " + turn.silence.openTools());
    }
  }

  @Override
  public void finish() {
    Runnable reopen =
        () -> {
          if (opening.isCompletedExceptionally()) {
            openSession();
          }
          session().filter(any -> !queue.queued().isEmpty()).ifPresent(this::release);
        };
    // The agent says no more, so whatever is running has to be ended by the engine.
    boolean quiet =
        environment.runUntil(
            () ->
                session().isPresent()
                    && queue.queued().isEmpty()
                    && awaited.values().stream().allMatch(Future::isDone),
            reopen);
    environment.log.require(quiet, Invariant.ENDS_ONCE, () -> "the session never came to rest");
    session().ifPresent(this::checkWorksAgain);
    checkHistory();
    shutDown();
  }

  private void checkWorksAgain(Session session) {
    Runnable answer =
        () -> environment.agent.running().ifPresent(now -> environment.agent.finish(now, "done"));
    environment.runUntil(() -> session.state().queuedTurns().isEmpty() || isBroken(), answer);
    CompletableFuture<TurnResult> last = send(session, environment.newId());
    environment.log.require(
        environment.runUntil(last::isDone, answer)
            && last.join().outcome() == TurnOutcome.COMPLETED,
        Invariant.RECOVERS,
        () -> "with no more faults, a turn gave " + last.getNow(null));
  }

  private boolean isBroken() {
    return environment.journal().hasFailed()
        && environment.agent.openSessions(environment.host()) == 0;
  }

  private void checkHistory() {
    Map<String, String> said = new HashMap<>();
    for (String stream :
        environment.turns.all().stream().map(turn -> turn.stream).distinct().toList()) {
      String id = stream.substring(stream.indexOf('/') + 1);
      OptionalLong before = OptionalLong.of(Long.MAX_VALUE);
      while (before.isPresent()) {
        HistoryPage page =
            environment.time.await(
                requireNonNull(sessions).history(id, before.getAsLong(), HistoryPage.MAX_MESSAGES));
        for (int i = page.messages().size() - 1; i >= 0; i--) {
          Message message = page.messages().get(i);
          if (message.role() == Message.Role.AGENT) {
            said.merge(message.turn(), message.text(), (later, earlier) -> earlier + later);
          }
        }
        before = page.older();
      }
    }
    for (TurnCheck turn : environment.turns.all()) {
      String found = said.getOrDefault(turn.id, "");
      environment.log.require(
          found.equals(turn.text.ofEveryAttempt()),
          Invariant.ACKNOWLEDGED_KEPT,
          () -> "the history has '" + found + "' for " + turn.id);
    }
  }

  private static String stream(Session session) {
    return "session/" + session.id();
  }
}
