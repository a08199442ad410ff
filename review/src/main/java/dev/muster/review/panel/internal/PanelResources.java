package dev.muster.review.panel.internal;

import dev.muster.core.checkout.internal.Checkouts;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.internal.Futures;
import dev.muster.core.process.internal.ProcessRecords;
import dev.muster.core.session.internal.SessionRegistry;
import dev.muster.review.Review;
import dev.muster.review.change.spi.DiffStore;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The reviews that one engine drives, so that it can stop them all. Thread-safe. */
public final class PanelResources {
  private final Engine engine;
  private final DiffStore store;
  private final Checkouts checkouts;
  private final boolean forReviewers;
  private final SessionRegistry registry;
  private final Optional<ProcessRecords> processes;
  private final Set<ReviewDriver> running = new LinkedHashSet<>();
  private boolean closed;

  /**
   * @param forReviewers whether reviewers work in the checkouts, and not in the change's folder
   */
  public PanelResources(
      Engine engine,
      DiffStore store,
      Checkouts checkouts,
      boolean forReviewers,
      Optional<ProcessRecords> processes) {
    this.processes = processes;
    this.checkouts = checkouts;
    this.forReviewers = forReviewers;
    this.engine = engine;
    this.store = store;
    engine.onError(cause -> all().forEach(review -> review.breakDown(cause)));
    registry = new SessionRegistry(engine);
  }

  private synchronized List<ReviewDriver> all() {
    return List.copyOf(running);
  }

  public synchronized Review start(ReviewRequest request) {
    if (closed) {
      throw new IllegalStateException("this review panel is closed");
    }
    ReviewDriver driver =
        new ReviewDriver(
            engine,
            registry,
            store,
            new ReviewCheckout(checkouts, forReviewers),
            processes,
            request);
    running.add(driver);
    driver.ended().whenComplete((report, failure) -> forget(driver));
    driver.start();
    return driver;
  }

  private synchronized void forget(ReviewDriver driver) {
    running.remove(driver);
  }

  /** Cancels them all, and completes when they have ended. Never fails. */
  public CompletableFuture<Void> shutDown() {
    List<ReviewDriver> all;
    synchronized (this) {
      closed = true;
      all = List.copyOf(running);
    }
    all.forEach(ReviewDriver::cancel);
    return Futures.allSettled(all.stream().map(ReviewDriver::ended).toList())
        .thenCompose(ended -> registry.shutDown());
  }
}
