package dev.muster.review.panel.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.agent.domain.ProcessId;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.guard.internal.TurnChecks;
import dev.muster.core.internal.Failures;
import dev.muster.core.internal.Futures;
import dev.muster.core.process.internal.ProcessRecords;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.session.internal.SessionObserver;
import dev.muster.core.session.internal.SessionRegistry;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.review.panel.domain.ReviewEvent;
import dev.muster.review.panel.internal.domain.PanelInput;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One reviewer's session, from opening to closing. Whatever goes wrong, each question gets one
 * answer and each close one reply. It belongs to the scheduler.
 */
final class ReviewerSession {
  private final Engine engine;
  private final SessionRegistry registry;
  private final int reviewer;
  private final SessionOptions options;
  private final TurnChecks checks;
  private final Optional<ProcessRecords> processes;
  private final Consumer<PanelInput> inputs;
  private final Consumer<ReviewEvent> events;
  private final StringBuilder attemptText = new StringBuilder();

  private final List<ProcessId> started = new ArrayList<>();
  private CompletableFuture<Void> recorded = CompletableFuture.allOf();
  private @Nullable Session session;
  private boolean interrupted;

  /** The latest session, which still has events while it closes. */
  private Optional<Session> latest = Optional.empty();

  ReviewerSession(
      PanelResources panel,
      PreparedReview review,
      int reviewer,
      Consumer<PanelInput> inputs,
      Consumer<ReviewEvent> events) {
    this.reviewer = reviewer;
    this.inputs = inputs;
    this.events = events;
    engine = panel.engine();
    registry = panel.sessions();
    options = review.sessions().get(reviewer);
    checks = review.checkout().checks();
    processes = panel.processes().filter(records -> !options.agent().outlivesHost());
  }

  void ask(String prompt) {
    interrupted = false;
    attemptText.setLength(0);
    Futures.guard(() -> session != null ? session.send(prompt) : openAndSend(prompt))
        .exceptionally(
            failure ->
                unsent(
                    TurnOutcome.FAILED,
                    "its session could not be opened: " + Failures.describe(failure)))
        .thenAcceptAsync(
            turn -> inputs.accept(new PanelInput.Answered(reviewer, turn)), engine.scheduler());
  }

  private CompletableFuture<TurnResult> openAndSend(String prompt) {
    latest = Optional.empty();
    return registry
        .open(options, checks, this::onEvent)
        .thenComposeAsync(
            opened -> {
              session = opened;
              latest = Optional.of(opened);
              events.accept(new ReviewEvent.SessionOpened(options.name(), opened.id()));
              return interrupted
                  ? completedFuture(unsent(TurnOutcome.ABORTED, "stopped before it began"))
                  : opened.send(prompt);
            },
            engine.scheduler());
  }

  /** Unlike a listener, this misses no call, and hears of each before the turn's result. */
  private void onEvent(SessionEvent event) {
    latest.ifPresent(
        open ->
            events.accept(
                new ReviewEvent.ReviewerActivity(
                    options.name(), open.id(), SessionObserver.model(open, options), event)));
    if (event instanceof SessionEvent.ToolStarted e) {
      attemptText.append('\n');
      inputs.accept(new PanelInput.ToolBegan(reviewer, false, e.call().title()));
    } else if (event instanceof SessionEvent.PermissionRequested e) {
      inputs.accept(new PanelInput.ToolBegan(reviewer, true, e.call().title()));
    } else if (event instanceof SessionEvent.TextStreamed e) {
      attemptText.append(e.text());
    } else if (event instanceof SessionEvent.RetryScheduled) {
      inputs.accept(new PanelInput.Abandoned(reviewer, attemptText.toString()));
      attemptText.setLength(0);
    } else if (event instanceof SessionEvent.ProcessStarted e) {
      started.add(e.process());
      changeRecords(records -> records.add(e.process()));
    }
  }

  /** Off the scheduler, and in order. */
  private CompletableFuture<Void> changeRecords(Consumer<ProcessRecords> change) {
    processes.ifPresent(
        records ->
            recorded =
                recorded.thenRunAsync(() -> change.accept(records), engine::runOffScheduler));
    return recorded;
  }

  void interrupt() {
    interrupted = true;
    if (session != null) {
      session.abort();
    }
  }

  /** A close that the journal cannot record still ends the agent, and the answer stands. */
  void close() {
    CompletableFuture<Void> closed = session == null ? CompletableFuture.allOf() : session.close();
    session = null;
    closed.whenCompleteAsync(
        (done, failure) -> {
          List<ProcessId> ended = List.copyOf(started);
          started.clear();
          changeRecords(records -> ended.forEach(records::remove))
              .whenCompleteAsync(
                  (removed, problem) -> inputs.accept(new PanelInput.Closed(reviewer)),
                  engine.scheduler());
        },
        engine.scheduler());
  }

  private static TurnResult unsent(TurnOutcome outcome, String reason) {
    return TurnResult.of("unsent", outcome, reason, "");
  }
}
