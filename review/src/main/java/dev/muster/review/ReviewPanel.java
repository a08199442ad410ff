package dev.muster.review;

import static java.util.Objects.requireNonNull;

import dev.muster.core.checkout.internal.Checkouts;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.files.internal.OwnerOnly;
import dev.muster.core.files.internal.TempFolder;
import dev.muster.core.internal.Futures;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.process.internal.ProcessRecords;
import dev.muster.core.session.Sessions;
import dev.muster.core.session.internal.SessionRegistry;
import dev.muster.core.time.spi.Scheduler;
import dev.muster.review.change.spi.DiffStore;
import dev.muster.review.finding.domain.ReviewAggregator;
import dev.muster.review.panel.internal.PanelResources;
import dev.muster.review.panel.internal.ReviewDriver;
import dev.muster.review.panel.internal.ReviewRequest;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Has several agents review a change, and gives one verdict. Thread-safe; it runs any number of
 * reviews at once.
 *
 * <pre>{@code
 * ReviewOptions options = ReviewOptions.builder().reviewer(Reviewer.of("security", agent)).build();
 * try (ReviewPanel panel = ReviewPanel.builder().build()) {
 *   ReviewReport report = panel.start(Change.since(project, "main"), options).await();
 * }
 * }</pre>
 *
 * <p>For answers that you already have, use {@link ReviewAggregator} alone.
 */
public final class ReviewPanel implements AutoCloseable {
  private final PanelResources resources;
  private final Optional<Path> state;

  /** Its lock also guards {@link #closed}. */
  private final Set<ReviewDriver> running = Collections.synchronizedSet(new LinkedHashSet<>());

  private boolean closed;

  private ReviewPanel(Builder builder) {
    state = builder.state;
    state.ifPresent(OwnerOnly::restrictState);
    Optional<ProcessRecords> processes = state.map(ProcessRecords::new);
    processes.ifPresent(ProcessRecords::endAbandoned);
    Engine engine = builder.engine.start();
    Checkouts checkouts = state.map(Checkouts::in).orElseGet(Checkouts::temporary);
    engine.onError(cause -> List.copyOf(running).forEach(review -> review.failAfterError(cause)));
    resources =
        new PanelResources(
            engine,
            new SessionRegistry(engine),
            builder.store,
            checkouts,
            builder.checkouts,
            processes);
  }

  public static Builder builder() {
    return new Builder();
  }

  /**
   * Starts a review, and returns without blocking.
   *
   * @throws IllegalStateException after {@link #close}
   */
  public Review start(Change change, ReviewOptions options) {
    return start(change, options, review -> {});
  }

  /**
   * The same, for a listener that must miss nothing.
   *
   * @param subscribe is given the review on this thread, before it begins, and must not block. If
   *     it throws, no review begins
   */
  public Review start(Change change, ReviewOptions options, Consumer<? super Review> subscribe) {
    ReviewRequest request = options.request(requireNonNull(change, "change"));
    synchronized (running) {
      if (closed) {
        throw new IllegalStateException("this review panel is closed");
      }
      ReviewDriver review = new ReviewDriver(resources, request);
      subscribe.accept(review);
      running.add(review);
      review.ended().whenComplete((report, failure) -> running.remove(review));
      review.start();
      return review;
    }
  }

  /**
   * Cancels the reviews that are running, waits until their agents are gone, and joins our threads.
   * Safe to repeat.
   */
  @Override
  public void close() {
    synchronized (running) {
      closed = true;
    }
    List<ReviewDriver> reviews = List.copyOf(running);
    reviews.forEach(ReviewDriver::cancel);
    CompletableFuture<Void> ended =
        Futures.allSettled(reviews.stream().map(ReviewDriver::ended).toList())
            .thenCompose(settled -> resources.sessions().shutDown());
    resources.engine().closeAfter(ended, resources.checkouts()::close);
    // For what the host has put there meanwhile, such as reports.
    state.ifPresent(OwnerOnly::restrictState);
  }

  /** Builds a panel, and creates nothing on disk. Not thread-safe. */
  public static final class Builder {
    private final Engine.Builder engine = new Engine.Builder();
    private DiffStore store = DiffStore.in(TempFolder.systemFolder());

    private Optional<Path> state = Optional.empty();
    private boolean checkouts = true;

    private Builder() {}

    /** Where reviewers' sessions are stored; by default in memory. It is closed with the panel. */
    public Builder journal(Journal journal) {
      engine.journal(journal, true);
      return this;
    }

    /** As {@link #journal}, but the host closes it. */
    public Builder sharedJournal(Journal journal) {
      engine.journal(journal, false);
      return this;
    }

    /** As {@link Sessions.Builder#scheduler}. */
    public Builder scheduler(Scheduler scheduler) {
      engine.scheduler(scheduler);
      return this;
    }

    /** As {@link Sessions.Builder#executor}. Git and the merge also run there. */
    public Builder executor(Executor executor) {
      engine.executor(executor);
      return this;
    }

    /**
     * The source of review and turn ids: a-z, 0-9 and hyphens, never repeated. By default random.
     */
    public Builder ids(Supplier<String> ids) {
      engine.ids(ids);
      return this;
    }

    /** As {@link Sessions.Builder#privateVariables}. */
    public Builder privateVariables(Collection<String> names) {
      engine.privateVariables(names);
      return this;
    }

    /** Where a large change's diffs are put; by default in the system's temporary folder. */
    public Builder diffs(DiffStore store) {
      this.store = requireNonNull(store, "store");
      return this;
    }

    /**
     * A folder outside the work tree that keeps the reviewers' checkout for later panels, and any
     * files that were taken back from them. By default both are in the system's temporary folder,
     * and closing removes the checkout.
     *
     * <p>Building the panel closes the folder to other users, and ends the reviewers that a killed
     * host of that folder left running.
     */
    public Builder state(Path folder) {
      state = Optional.of(folder.toAbsolutePath());
      return this;
    }

    /**
     * Lets reviewers work in the change's own folder, with its agents' configuration, and checks
     * nothing that they do there. Only for agents that touch no file, as in a simulation.
     */
    public Builder noCheckouts() {
      checkouts = false;
      return this;
    }

    public ReviewPanel build() {
      return new ReviewPanel(this);
    }
  }
}
