package dev.muster.review;

import dev.muster.core.MusterException;
import dev.muster.core.Subscription;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.panel.domain.ReviewEvent;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * A review that has been started. Thread-safe. It may gain methods, so only Muster implements it.
 */
public interface Review {
  /** Its id. In the journal, its reviewers' sessions are those of the team {@code review-<id>}. */
  String id();

  /**
   * The report, once every reviewer's agent has been ended. Whatever reviewers do is an outcome in
   * it. Cancelling the future cancels the review.
   *
   * @return fails with a {@link MusterException}, before any reviewer starts, if the change or the
   *     prompts cannot be read
   */
  CompletableFuture<ReviewReport> result();

  /**
   * Waits for the {@link #result}, and throws what it fails with.
   *
   * @throws CancellationException if the thread is interrupted; the review goes on
   */
  ReviewReport await();

  /**
   * Aborts the reviewers that are working and skips the rest. The report keeps the findings of
   * those that had finished, and does not approve. Once all have finished, does nothing.
   */
  void cancel();

  /**
   * Tells a listener of each event, from the first, in order, on the given executor. One that
   * throws or is slow cannot hold up the review.
   */
  Subscription subscribe(Executor executor, Consumer<? super ReviewEvent> listener);

  /**
   * As {@link #subscribe}, and from now on also each {@link ReviewEvent.ReviewerActivity}. Those
   * are not kept for a listener that comes late.
   */
  Subscription subscribeWithActivity(Executor executor, Consumer<? super ReviewEvent> listener);
}
