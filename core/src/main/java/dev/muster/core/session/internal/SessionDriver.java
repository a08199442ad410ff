package dev.muster.core.session.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.MusterException;
import dev.muster.core.Subscription;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.JournalDriver;
import dev.muster.core.engine.internal.Listeners;
import dev.muster.core.engine.internal.StreamFold;
import dev.muster.core.guard.internal.TurnChecks;
import dev.muster.core.internal.Failures;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.machine.domain.Step;
import dev.muster.core.machine.internal.Preconditions;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionLog;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.domain.HistoryPage;
import dev.muster.core.session.domain.SessionEffect;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.session.domain.SessionInput;
import dev.muster.core.session.domain.SessionMachine;
import dev.muster.core.session.domain.SessionRefusal;
import dev.muster.core.session.domain.SessionState;
import dev.muster.core.turn.domain.Budget;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Connects one session's machine to its journal stream and its callers.
 *
 * <p>When the journal fails, the turns in hand fail with that cause and the agent is ended. The
 * next prompt folds the stream again and records what became of them, so the session works as soon
 * as the journal does. Unless marked otherwise, fields belong to the scheduler.
 */
final class SessionDriver extends SessionRequests
    implements JournalDriver.Owner<SessionState, SessionInput, SessionEvent, SessionEffect> {

  private static final int FOLD_EVERY = 100;

  private final Engine engine;
  private final SessionStore store;
  private final SessionOptions options;
  private final String id;
  private final Journal.Lease lease;
  private final SessionMachine machine;
  private final Listeners<SessionEvent> listeners;
  private final Consumer<SessionEvent> observer;
  private final Optional<SessionObserver> ofAll;
  private final HistoryReader history;
  private final TurnEffects effects;
  private final Map<String, CompletableFuture<TurnResult>> awaited = new LinkedHashMap<>();
  private final Map<String, CompletableFuture<Optional<SessionRefusal>>> requests =
      new LinkedHashMap<>();
  private final List<SessionInput> backlog = new ArrayList<>();
  private final CompletableFuture<Session> opened = new CompletableFuture<>();
  private final CompletableFuture<Void> stopped = new CompletableFuture<>();
  private volatile SessionState state;
  private @Nullable JournalDriver<SessionState, SessionInput, SessionEvent, SessionEffect> driver;
  private String lastFailure = "";
  private long eventsSinceFold;
  private boolean recovering;
  private boolean closeAsked;
  private boolean shuttingDown;

  /** Guarded by this. Once it is set no prompt is taken, so none can come after the last effect. */
  private boolean closing;

  SessionDriver(
      Engine engine,
      SessionStore store,
      SessionOptions options,
      TurnChecks checks,
      SessionStore.Claim claim,
      Consumer<SessionEvent> observer,
      Optional<SessionObserver> ofAll) {
    super(engine);
    this.ofAll = ofAll;
    this.observer = observer;
    this.engine = engine;
    this.store = store;
    this.options = options;
    this.id = claim.id();
    this.lease = claim.lease();
    this.state = claim.folded().state();
    this.eventsSinceFold = claim.folded().position() % FOLD_EVERY;
    SessionMachine plain =
        options.team().isPresent()
            ? SessionMachine.member(options.limits(), options.permissions())
            : SessionMachine.solo(options.limits(), options.permissions());
    SessionMachine asking = options.asksUser() ? plain.askingAboutTheRest() : plain;
    this.machine =
        (options.summariser().isPresent() ? asking.compacting() : asking)
            .in(engine.scheduler().zone());
    this.listeners = new Listeners<>(engine, SessionEvent.Missed::new);
    this.history = store.history(id);
    this.effects = new TurnEffects(engine, options, checks, id, history, this::take);
    this.driver = new JournalDriver<>(engine, store.codec(), lease, claim.folded(), this);
  }

  SessionDriver start(List<Message> inherited) {
    boolean isNew = state.equals(SessionState.initial());
    take(
        isNew
            ? new SessionInput.Create(
                id, name(), options.team(), options.folder().toString(), options.model(), inherited)
            : new SessionInput.Restart(options.agent().outlivesHost()));
    return this;
  }

  /** Fails the turns in hand, as when the journal does. */
  void breakDown(String cause) {
    if (driver != null && !shuttingDown && state.phase() != SessionState.Phase.IDLE) {
      driver.breakDown(cause);
    }
  }

  SessionMachine machine() {
    return machine;
  }

  CompletableFuture<Session> opened() {
    return opened;
  }

  synchronized boolean isClosing() {
    return closing;
  }

  CompletableFuture<Void> stopped() {
    return stopped;
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public String name() {
    return options.name();
  }

  @Override
  public CompletableFuture<TurnResult> send(Prompt prompt) {
    return send(engine.newId(), prompt, Budget.none());
  }

  @Override
  public synchronized CompletableFuture<TurnResult> send(
      String turn, Prompt prompt, Budget budget) {
    SessionInput submit =
        new SessionInput.Submit(
            Preconditions.notBlank("the turn's id", turn),
            requireNonNull(prompt, "prompt"),
            budget.and(options.turnBudget()));
    if (closing) {
      throw new IllegalStateException("the session '" + name() + "' is closed");
    }

    ofAll.ifPresent(all -> all.sending(this, options, turn));
    CompletableFuture<TurnResult> result = new CompletableFuture<>();
    engine
        .scheduler()
        .execute(
            () -> {
              awaited
                  .computeIfAbsent(turn, id -> new CompletableFuture<>())
                  .thenAccept(result::complete);
              command(submit);
            });
    return engine.forHost(result);
  }

  @Override
  public void abort() {
    engine.scheduler().execute(() -> command(new SessionInput.Abort("stopped on request")));
  }

  @Override
  public Subscription subscribe(Executor executor, Consumer<? super SessionEvent> listener) {
    return listeners.add(executor, listener, List.of());
  }

  @Override
  public SessionState state() {
    return state;
  }

  @Override
  public CompletableFuture<HistoryPage> history(long before, int limit) {
    return engine.forHost(history.page(before, limit));
  }

  @Override
  public CompletableFuture<Void> close() {
    return engine.forHost(
        letGo(true)
            .thenRun(
                () -> {
                  if (!state.isClosed()) {
                    throw new MusterException(
                        "the session '"
                            + name()
                            + "' is not recorded as closed: "
                            + (lastFailure.isEmpty() ? "the host shut down first" : lastFailure));
                  }
                }));
  }

  @Override
  public CompletableFuture<Void> putAway() {
    ask(new SessionEvent.QueueHeld(List.of()));
    return engine.forHost(letGo(false));
  }

  @Override
  public SessionLog log() {
    return new JournalSessionLog(engine, store.codec(), id);
  }

  @Override
  synchronized CompletableFuture<Optional<SessionRefusal>> ask(String request, SessionInput input) {
    if (closing) {
      return completedFuture(refusedAsClosing());
    }
    CompletableFuture<Optional<SessionRefusal>> answer = new CompletableFuture<>();
    engine
        .scheduler()
        .execute(
            () -> {
              if (shuttingDown) {
                answer.complete(refusedAsClosing());
              } else if (requests.putIfAbsent(request, answer) != null) {
                answer.complete(
                    Optional.of(
                        new SessionRefusal(
                            SessionRefusal.Reason.BUSY, "that is under way already")));
              } else {
                command(input);
              }
            });
    return answer;
  }

  private static Optional<SessionRefusal> refusedAsClosing() {
    return Optional.of(new SessionRefusal(SessionRefusal.Reason.CLOSED, "the session is closing"));
  }

  private void settle(String request, Consumer<CompletableFuture<Optional<SessionRefusal>>> how) {
    Optional.ofNullable(requests.remove(request)).ifPresent(how);
  }

  private void settleAll(Consumer<CompletableFuture<Optional<SessionRefusal>>> how) {
    List.copyOf(requests.keySet()).forEach(request -> settle(request, how));
  }

  synchronized CompletableFuture<Void> letGo(boolean forGood) {
    if (!closing) {
      closing = true;
      engine
          .scheduler()
          .execute(
              () -> {
                closeAsked = true;
                command(new SessionInput.Close(forGood));
              });
    }
    return stopped;
  }

  private void take(SessionInput input) {
    if (driver != null) {
      driver.take(input);
    }
  }

  /** A caller's input, which is worth another try at the journal. */
  private void command(SessionInput input) {
    if (driver != null) {
      driver.take(input);
    } else if (!shuttingDown) {
      backlog.add(input);
      recover();
    }
  }

  private void recover() {
    if (recovering || backlog.isEmpty()) {
      return;
    }
    recovering = true;
    engine
        .journalCalls()
        .timed(() -> store.load(lease.stream()))
        .whenCompleteAsync(
            (folded, failure) -> {
              recovering = false;
              List<SessionInput> inputs = List.copyOf(backlog);
              backlog.clear();
              if (failure != null) {
                broke("the journal could not be read: " + Failures.describe(failure));
                return;
              }
              state = folded.state();
              driver = new JournalDriver<>(engine, store.codec(), lease, folded, this);
              take(new SessionInput.StoreFailed(lastFailure));
              inputs.forEach(this::take);
            },
            engine.scheduler());
  }

  @Override
  public Step<SessionState, SessionEvent, SessionEffect> next(
      SessionState state, SessionInput input, Instant now) {
    return machine.next(state, input, now);
  }

  @Override
  public void stored(SessionState state, List<SessionEvent> events) {
    this.state = state;
    ofAll.ifPresent(all -> events.forEach(event -> all.stored(this, options, event)));
    events.forEach(observer.andThen(listeners::publish));
    eventsSinceFold += events.size();
    if (eventsSinceFold >= FOLD_EVERY
        && state.phase() == SessionState.Phase.IDLE
        && driver != null) {
      eventsSinceFold = 0;
      store.saveFold(lease.stream(), new StreamFold.Folded<>(state, driver.position()));
    }
    opened.complete(this);
  }

  @Override
  public void perform(SessionEffect effect) {
    if (effect instanceof SessionEffect.Deliver e) {
      effects.forget(e.result().turn());
      CompletableFuture<TurnResult> result = awaited.remove(e.result().turn());
      if (result != null) {
        result.complete(e.result());
      }
    } else if (effect instanceof SessionEffect.Answer e) {
      settle(e.id(), answer -> answer.complete(e.refusal()));
    } else if (effect instanceof SessionEffect.OpenAgent e) {
      effects
          .open(e, requireNonNull(driver).position() + 1)
          .whenComplete(
              (done, failure) -> {
                if (failure != null) {
                  settle(
                      e.request().id(),
                      answer -> answer.completeExceptionally(Failures.unwrap(failure)));
                }
              });
    } else if (effect instanceof SessionEffect.Shutdown) {
      shutDown();
    } else {
      effects.perform(effect);
    }
  }

  @Override
  public void broke(String cause) {
    driver = null;
    lastFailure = cause;
    ofAll.ifPresent(all -> all.stopped(this));
    settleAll(
        answer ->
            answer.completeExceptionally(
                new JournalException(JournalException.Kind.UNAVAILABLE, cause)));
    // The machine still words the outcome, with the text that was stored, though it is not stored
    // itself.
    Optional<TurnResult> last = lastResult(cause);
    Map<String, CompletableFuture<TurnResult>> failed = new LinkedHashMap<>(awaited);
    awaited.clear();
    effects
        .stop()
        .thenRun(
            () ->
                failed.forEach(
                    (turn, result) ->
                        result.complete(
                            last.filter(known -> known.turn().equals(turn))
                                .orElse(TurnResult.of(turn, TurnOutcome.FAILED, cause, "")))));
    if (closeAsked || !opened.isDone()) {
      shutDown();
    }
  }

  private Optional<TurnResult> lastResult(String cause) {
    try {
      return machine
          .next(state, new SessionInput.StoreFailed(cause), engine.scheduler().now())
          .state()
          .lastResult();
    } catch (OutOfMemoryError noRoomForItsText) {
      return Optional.empty();
    }
  }

  private void shutDown() {
    if (shuttingDown) {
      return;
    }
    shuttingDown = true;
    ofAll.ifPresent(all -> all.stopped(this));
    settleAll(answer -> answer.complete(refusedAsClosing()));
    effects
        .stop()
        .thenCompose(ended -> engine.journalCalls().release(lease))
        .whenComplete(
            (done, failure) -> {
              if (!opened.isDone()) {
                opened.completeExceptionally(
                    new JournalException(JournalException.Kind.UNAVAILABLE, lastFailure));
              }
              stopped.complete(null);
            });
  }
}
