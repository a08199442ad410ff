package dev.muster.core.session.internal;

import static java.util.Objects.requireNonNull;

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
import dev.muster.core.session.domain.SessionInput;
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
  private @Nullable AgentSession session;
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

  void connect(String turn, Optional<String> resumeId) {
    guarded(
        turn,
        () -> {
          if (session != null && session.isAlive()) {
            tell(new SessionInput.AgentReady(turn));
            return;
          }
          CompletableFuture<Void> gone = disconnect();
          long attempt = disconnects;
          gone.thenCompose(done -> history.sinceSummary(Long.MAX_VALUE, HISTORY_CHARACTERS))
              .thenComposeAsync(
                  messages ->
                      attempt == disconnects
                          ? open(context(turn, resumeId, messages))
                          : new CompletableFuture<>(),
                  engine.scheduler())
              .<SessionInput>thenApply(
                  ready -> new SessionInput.AgentOpened(turn, ready.id(), ready.resumed()))
              .exceptionally(failure -> agentBroke(turn, failure))
              .thenAccept(this::tell);
        });
  }

  private CompletionStage<AgentSession.Ready> open(AgentContext context) {
    AgentSession opening = options.agent().open(context);
    session = opening;
    return opening.ready();
  }

  private AgentContext context(String turn, Optional<String> resumeId, List<Message> messages) {
    AgentContext.Builder context =
        AgentContext.builder(options.name(), guard.folder(), engine.scheduler(), engine.executor())
            .instructions(options.instructions())
            .processes(process -> tell(new SessionInput.Spawned(process)))
            .permissions(options.permissions())
            .privateVariables(engine.privateVariables())
            .history(Immutable.without(messages, message -> message.turn().equals(turn)));
    options.model().ifPresent(context::model);
    resumeId.ifPresent(context::resumeId);
    return context.build();
  }

  void prompt(String turn, Prompt prompt) {
    guarded(turn, () -> requireNonNull(session).prompt(turn, prompt, sink(turn)));
  }

  void reattach(String turn) {
    guarded(
        turn,
        () -> {
          if (!requireNonNull(session).reattach(turn, sink(turn))) {
            tell(new SessionInput.TurnLost(turn));
          }
        });
  }

  void answer(String turn, String requestId, Optional<String> denial) {
    if (denial.isPresent() || options.permissions() != PermissionPolicy.ASK) {
      guard.answered(requestId, denial.isEmpty());
    }
    guarded(turn, () -> requireNonNull(session).answer(turn, requestId, denial));
  }

  void cancel(String turn) {
    guarded(turn, () -> requireNonNull(session).cancel(turn));
  }

  /** Completes when this and every earlier agent session is gone, or given up on. Never fails. */
  CompletableFuture<Void> disconnect() {
    disconnects++;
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
    AtomicInteger backlog = new AtomicInteger();
    AtomicBoolean overflowed = new AtomicBoolean();
    return event -> {
      if (overflowed.get()) {
        return;
      }
      if (backlog.incrementAndGet() > BACKLOG) {
        overflowed.set(true);
        tell(
            new SessionInput.AgentBroke(
                turn, "the agent got more than " + BACKLOG + " events ahead of the session"));
        return;
      }
      engine
          .scheduler()
          .execute(
              () -> {
                backlog.decrementAndGet();
                if (promptNumber == latestPrompt) {
                  guard.take(
                      event, () -> machine.accept(new SessionInput.AgentSaid(turn, event)), stop);
                }
              });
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
