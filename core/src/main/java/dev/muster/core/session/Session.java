package dev.muster.core.session;

import dev.muster.core.Subscription;
import dev.muster.core.session.domain.HistoryPage;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.session.domain.SessionState;
import dev.muster.core.turn.domain.Budget;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.TurnResult;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * A conversation with one agent in one folder, whose every turn ends. Thread-safe. It may gain
 * methods, so only Muster implements it.
 *
 * <p>Its futures complete on the executor for blocking work, so their callbacks cannot hold up the
 * engine. Cancelling one does not stop the turn; {@link #abort} does.
 */
public interface Session {
  /** The id under which the journal knows it. */
  String id();

  String name();

  /** Sends a prompt of text alone. */
  default CompletableFuture<TurnResult> send(String text) {
    return send(Prompt.of(text));
  }

  /**
   * Starts a turn, or queues it behind the running one. The future never fails: a stall, an error
   * and a full queue are outcomes.
   *
   * @throws IllegalStateException if the session is closed
   */
  CompletableFuture<TurnResult> send(Prompt prompt);

  /**
   * As {@link #send(Prompt)}, under the caller's own id, so that it is safe to repeat after a
   * crash. If the latest or a queued turn has that id, nothing new starts and the result is that
   * turn's.
   *
   * @param turn an id that no other turn has, in any session
   * @param budget holds beside the session's own {@link SessionOptions#turnBudget}
   */
  CompletableFuture<TurnResult> send(String turn, Prompt prompt, Budget budget);

  /**
   * Stops the running turn and keeps its text. Queued prompts go on. With no turn, does nothing.
   */
  void abort();

  /**
   * Tells a listener of each later event, in order, on the given executor. One that throws is
   * logged and keeps listening; one that falls 10,000 events behind gets {@link
   * SessionEvent.Missed}.
   */
  Subscription subscribe(Executor executor, Consumer<? super SessionEvent> listener);

  /** The state as of the latest durable event. */
  SessionState state();

  /** The newest page of the history. */
  default CompletableFuture<HistoryPage> history() {
    return history(Long.MAX_VALUE, HistoryPage.MAX_MESSAGES);
  }

  /**
   * A page of the history.
   *
   * @param before a later page's {@link HistoryPage#older}
   * @param limit from 1 to {@link HistoryPage#MAX_MESSAGES}
   */
  CompletableFuture<HistoryPage> history(long before, int limit);

  /**
   * Ends the session for good: aborts its turns, ends its agent and frees its name. The history
   * stays readable. To go on with it after a restart, close {@link Sessions} instead. Safe to
   * repeat.
   *
   * @return fails if the journal could not record the close; the agent is ended even so
   */
  CompletableFuture<Void> close();
}
