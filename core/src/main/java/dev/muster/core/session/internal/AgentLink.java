package dev.muster.core.session.internal;

import dev.muster.core.MusterException;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.agent.spi.AgentException;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.guard.internal.TurnGuard;
import dev.muster.core.internal.Failures;
import dev.muster.core.internal.Futures;
import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.domain.SessionEffect;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.session.domain.SessionInput;
import dev.muster.core.session.domain.SessionInput.AgentOpened;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.Preamble;
import dev.muster.core.turn.domain.Prompt;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Holds a session's agent, and turns whatever the agent does into inputs. Runs on the scheduler.
 */
final class AgentLink {
  private static final Logger LOG = LoggerFactory.getLogger(AgentLink.class);
  private static final Duration CLOSE_LIMIT = Duration.ofSeconds(30);
  private static final int HISTORY_CHARACTERS = 2 * Preamble.HISTORY_LIMIT;
  private static final int BACKLOG = 1_000_000;
  private static final int MAX_PATHS = 100;

  private final Engine engine;
  private final SessionOptions options;
  private final TurnGuard guard;
  private final HistoryReader history;
  private final Consumer<SessionInput> machine;
  private final AtomicInteger backlog = new AtomicInteger();
  private @Nullable AgentSession session;

  /** Done once the session is ready and has its settings, or will never be. */
  private CompletableFuture<AgentOpened> opening = CompletableFuture.failedFuture(calledOff());

  /** Takes the events of the running attempt at a turn. */
  private Consumer<AgentEvent> events = event -> {};

  private CompletableFuture<Void> closed = CompletableFuture.allOf();

  /** Goes up at each disconnect, so that an attempt to connect can see that it was called off. */
  private long disconnects;

  /**
   * Goes up with each prompt. A retried turn keeps its id, so that cannot tell its attempts apart.
   */
  private long latestPrompt;

  AgentLink(
      Engine engine,
      SessionOptions options,
      TurnGuard guard,
      HistoryReader history,
      Consumer<SessionInput> machine) {
    this.guard = guard;
    this.engine = engine;
    this.options = options;
    this.history = history;
    this.machine = machine;
  }

  void connect(SessionEffect.Connect connect) {
    String turn = connect.turn();
    Futures.guard(() -> ensureOpen(connect, Optional.empty(), Long.MAX_VALUE, this::tell))
        .whenComplete(
            (isNew, failure) -> {
              if (failure != null) {
                tell(agentBroke(turn, failure));
              } else if (!isNew) {
                // On the scheduler, and after what whoever began the opening has told.
                engine.scheduler().execute(() -> guarded(turn, () -> ready(turn)));
              }
            });
  }

  private void ready(String turn) {
    machine.accept(new SessionInput.AgentReady(turn, live().canSteer()));
  }

  /**
   * Opens the agent for no prompt.
   *
   * @param before the place in the stream that the history ends before, since a turn may begin
   *     while it is read
   */
  CompletableFuture<?> open(SessionEffect.OpenAgent effect, long before) {
    String id = effect.request().id();
    Optional<String> signIn = effect.request().signIn();
    long earlier = disconnects;
    CompletableFuture<Boolean> open =
        Futures.guard(
            () ->
                ensureOpen(
                    effect.connect(),
                    signIn,
                    before,
                    opened -> tell(new SessionInput.Opened(id, Optional.of(opened)))));
    long attempt = disconnects;
    Duration limit = signIn.isPresent() ? options.limits().permission() : options.limits().open();
    return engine
        .within(limit, "opening the agent", () -> open)
        .whenComplete(
            (isNew, failure) -> {
              if (failure == null && !isNew) {
                tell(new SessionInput.Opened(id, Optional.empty()));
              } else if (failure != null && attempt != earlier && attempt == disconnects) {
                // Only an opening that this began, and that nothing has replaced.
                disconnect();
              }
            });
  }

  /**
   * Gives whether it opened a session, of which it has then told. It joins an opening under way.
   */
  private CompletableFuture<Boolean> ensureOpen(
      SessionEffect.Connect connect,
      Optional<String> signIn,
      long before,
      Consumer<AgentOpened> tell) {
    if (signIn.isEmpty() && (!opening.isDone() || (session != null && session.isAlive()))) {
      return opening.thenApply(opened -> false);
    }
    CompletableFuture<Void> gone = disconnect();
    CompletableFuture<AgentOpened> attempt = new CompletableFuture<>();
    opening = attempt;
    gone.thenCompose(done -> history.sinceSummary(before, HISTORY_CHARACTERS))
        .thenComposeAsync(
            messages ->
                attempt.isDone() ? attempt : start(connect, context(connect, signIn, messages)),
            engine.scheduler())
        .whenComplete(
            (opened, failure) -> {
              if (failure == null && !attempt.isDone()) {
                tell.accept(opened);
              }
              Futures.settle(attempt, opened, failure);
            });
    return attempt.thenApply(opened -> true);
  }

  private CompletionStage<AgentOpened> start(SessionEffect.Connect connect, AgentContext context) {
    AgentSession started = options.agent().open(context);
    session = started;
    return started
        .ready()
        .thenComposeAsync(
            ready ->
                restore(started, connect.settings())
                    .thenApply(
                        notices ->
                            new AgentOpened(
                                connect.turn(),
                                ready.id(),
                                ready.resumed(),
                                started.canSteer(),
                                notices)),
            engine.scheduler());
  }

  /** Gives a notice for each choice that the agent would not take. */
  private CompletableFuture<List<String>> restore(
      AgentSession agent, List<SessionEvent.SettingChosen> choices) {
    CompletableFuture<List<String>> chain = CompletableFuture.completedFuture(List.of());
    for (SessionEvent.SettingChosen choice : choices) {
      String problem =
          "the agent's "
              + Excerpts.line(choice.settingId(), 100)
              + " could not be set to '"
              + Excerpts.line(choice.value(), 100)
              + "' again: ";
      chain =
          chain.thenCompose(
              notices ->
                  configure(() -> agent.configure(choice.settingId(), choice.value()))
                      .thenApply(
                          failure ->
                              failure
                                  .map(why -> Immutable.plus(notices, problem + why))
                                  .orElse(notices)));
    }
    return chain;
  }

  void configure(SessionEffect.Configure effect) {
    Supplier<CompletionStage<Void>> call =
        () -> live().configure(effect.settingId(), effect.value());
    long attempt = disconnects;
    configure(opening.isDone() ? call : () -> opening.thenCompose(opened -> call.get()))
        .thenAccept(
            failure -> {
              // An agent that is gone need not be set back, and its successor is not to blame.
              if (attempt == disconnects || !effect.id().isEmpty()) {
                tell(new SessionInput.Configured(effect.id(), effect.settingId(), failure));
              }
            });
  }

  /** Gives why it failed, on the scheduler. */
  private CompletableFuture<Optional<String>> configure(Supplier<CompletionStage<Void>> call) {
    return engine
        .within(options.limits().open(), "it", call)
        .handle((done, failure) -> Optional.ofNullable(failure).map(Failures::describe));
  }

  private AgentSession live() {
    if (session == null) {
      throw calledOff();
    }
    return session;
  }

  private static MusterException calledOff() {
    return new MusterException("the agent was ended first");
  }

  private AgentContext context(
      SessionEffect.Connect connect, Optional<String> signIn, List<Message> messages) {
    long attempt = disconnects;
    AgentContext.Builder context =
        AgentContext.builder(options.name(), guard.folder(), engine.scheduler(), engine.executor())
            .instructions(options.instructions())
            .processes(process -> tell(new SessionInput.Spawned(process)))
            .reports(status -> report(attempt, status))
            .permissions(options.asksUser() ? PermissionPolicy.ASK : options.permissions())
            .takesQuestions(options.questionHandler().isPresent())
            .privateVariables(engine.privateVariables())
            .history(Immutable.without(messages, message -> message.turn().equals(connect.turn())));
    signIn.ifPresent(context::signIn);
    options.model().ifPresent(context::model);
    connect.resumeId().ifPresent(context::resumeId);
    return context.build();
  }

  private void report(long attempt, AgentEvent.Status status) {
    enqueue(
        () -> {
          if (attempt == disconnects) {
            machine.accept(new SessionInput.AgentReported(status));
          }
        });
  }

  /** Runs a task on the scheduler, unless the agent is too far ahead of it. */
  private boolean enqueue(Runnable task) {
    if (backlog.get() >= BACKLOG) {
      return false;
    }
    backlog.incrementAndGet();
    engine
        .scheduler()
        .execute(
            () -> {
              backlog.decrementAndGet();
              task.run();
            });
    return true;
  }

  void prompt(String turn, Prompt prompt) {
    events = sink(turn);
    continueTurn(turn, prompt);
  }

  void continueTurn(String turn, Prompt prompt) {
    guarded(turn, () -> live().prompt(turn, prompt, events));
  }

  void steer(String turn, Prompt message) {
    long attempt = latestPrompt;
    Futures.<Boolean>guard(() -> live().steer(turn, message))
        .whenCompleteAsync(
            (taken, failure) -> {
              if (attempt == latestPrompt) {
                machine.accept(new SessionInput.Steered(turn, Boolean.TRUE.equals(taken)));
              }
            },
            engine.scheduler());
  }

  void reply(SessionEffect.Reply reply) {
    guarded(reply.turn(), () -> live().reply(reply.turn(), reply.requestId(), reply.answer()));
  }

  void reattach(String turn) {
    guarded(
        turn,
        () -> {
          events = sink(turn);
          if (!live().reattach(turn, events)) {
            tell(new SessionInput.TurnLost(turn));
          }
        });
  }

  void answer(SessionEffect.AnswerAgent answer) {
    guard.answered(answer.requestId(), answer.denial().isEmpty(), answer.byUser());
    guarded(answer.turn(), () -> live().answer(answer.turn(), answer.requestId(), answer.denial()));
  }

  void cancel(String turn) {
    guarded(turn, () -> live().cancel(turn));
  }

  /** Completes when this and every earlier agent session is gone, or given up on. Never fails. */
  CompletableFuture<Void> disconnect() {
    disconnects++;
    if (!opening.isDone()) {
      opening.completeExceptionally(calledOff());
    }
    AgentSession ending = session;
    session = null;
    if (ending != null) {
      CompletableFuture<Void> closing =
          engine.within(CLOSE_LIMIT, "closing the agent", ending::close);
      closing.whenComplete(
          (done, failure) -> {
            if (failure != null) {
              LOG.warn("The agent of '{}' may still be running", options.name(), failure);
            }
          });
      closed = Futures.allSettled(List.of(closed, closing));
    }
    return closed;
  }

  private Consumer<AgentEvent> sink(String turn) {
    long promptNumber = ++latestPrompt;
    Consumer<List<String>> stop = paths -> machine.accept(editedOutside(turn, paths));
    guard.watch(turn, stop);
    AtomicBoolean overflowed = new AtomicBoolean();
    return event -> {
      Runnable take =
          () -> {
            if (promptNumber == latestPrompt) {
              guard.take(
                  event, () -> machine.accept(new SessionInput.AgentSaid(turn, event)), stop);
            }
          };
      if (!overflowed.get() && !enqueue(take)) {
        overflowed.set(true);
        tell(
            new SessionInput.AgentBroke(
                turn, "the agent got more than " + BACKLOG + " events ahead of the session"));
      }
    };
  }

  private static SessionInput editedOutside(String turn, List<String> paths) {
    return new SessionInput.AgentBroke(
        turn,
        "the agent was stopped for editing "
            + Excerpts.some(paths)
            + " in your checkout, which is not the folder that it works in",
        Optional.of(new FailureCause.EditedOutside(paths.stream().limit(MAX_PATHS).toList())));
  }

  private void guarded(String turn, Runnable call) {
    try {
      call.run();
    } catch (RuntimeException | LinkageError e) {
      tell(agentBroke(turn, e));
    }
  }

  private static SessionInput agentBroke(String turn, Throwable failure) {
    return new SessionInput.AgentBroke(
        turn,
        Failures.describe(failure),
        Failures.unwrap(failure) instanceof AgentException e
            ? Optional.of(e.failureCause())
            : Optional.empty());
  }

  private void tell(SessionInput input) {
    engine.scheduler().execute(() -> machine.accept(input));
  }
}
