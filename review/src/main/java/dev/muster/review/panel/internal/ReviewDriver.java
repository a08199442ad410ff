package dev.muster.review.panel.internal;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.MusterException;
import dev.muster.core.Subscription;
import dev.muster.core.engine.internal.BlockingCall;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.internal.Failures;
import dev.muster.core.internal.Futures;
import dev.muster.core.machine.domain.Step;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.time.spi.Scheduler;
import dev.muster.review.Review;
import dev.muster.review.finding.domain.ReviewAggregator;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.finding.domain.ReviewerStatus;
import dev.muster.review.finding.domain.Similarity;
import dev.muster.review.panel.domain.ReviewEvent;
import dev.muster.review.panel.internal.domain.PanelEffect;
import dev.muster.review.panel.internal.domain.PanelInput;
import dev.muster.review.panel.internal.domain.PanelMachine;
import dev.muster.review.panel.internal.domain.ReviewPlan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes one review through its three stages: reading the change, the panel machine, and the merge.
 * The first and the last block, so they run on the executor. The fields belong to the scheduler.
 */
public final class ReviewDriver implements Review {
  private static final Logger LOG = LoggerFactory.getLogger(ReviewDriver.class);
  private static final Duration READ_GRACE = Duration.ofSeconds(5);
  private static final Duration MERGE_LIMIT = Duration.ofMinutes(2);
  private static final Duration CLEAR_LIMIT = Duration.ofSeconds(30);

  private final PanelResources panel;
  private final Engine engine;
  private final ReviewRequest request;
  private final String id;
  private final ReviewCheckout checkout;
  private final ReviewListeners listeners;
  private final CompletableFuture<ReviewReport> result = new CompletableFuture<>();
  private final List<Scheduler.Timer> timers = new ArrayList<>();
  private final List<ReviewerSession> sessions = new ArrayList<>();
  private @Nullable BlockingCall<PreparedReview> preparing;
  private @Nullable PreparedReview prepared;
  private @Nullable PanelMachine machine;
  private PanelMachine.@Nullable State state;
  private Optional<String> halted = Optional.empty();

  /** Why the review cannot approve, whatever its reviewers said. */
  private Optional<String> unfinished = Optional.empty();

  public ReviewDriver(PanelResources panel, ReviewRequest request) {
    this.panel = panel;
    this.request = request;
    engine = panel.engine();
    id = engine.newId();
    checkout = new ReviewCheckout(panel);
    listeners = new ReviewListeners(engine);
  }

  public void start() {
    engine.scheduler().execute(this::prepare);
  }

  /** Completes once nothing of the review is left running. */
  public CompletableFuture<ReviewReport> ended() {
    return result;
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public CompletableFuture<ReviewReport> result() {
    CompletableFuture<ReviewReport> own = engine.forHost(result);
    own.whenComplete(
        (report, failure) -> {
          if (own.isCancelled()) {
            cancel();
          }
        });
    return own;
  }

  @Override
  public ReviewReport await() {
    return engine.scheduler().await(result);
  }

  @Override
  public void cancel() {
    if (!result.isDone()) {
      engine.scheduler().execute(() -> halt("the review was cancelled", true));
    }
  }

  @Override
  public Subscription subscribe(Executor executor, Consumer<? super ReviewEvent> listener) {
    return listeners.subscribe(executor, listener);
  }

  @Override
  public Subscription subscribeWithActivity(
      Executor executor, Consumer<? super ReviewEvent> listener) {
    return listeners.subscribeWithActivity(executor, listener);
  }

  /** After an {@link Error}, which may have lost the step that would end the review. */
  public void failAfterError(String cause) {
    engine
        .boundAfterError(result)
        .thenRun(
            () -> {
              if (!result.isDone()) {
                listeners.publish(new ReviewEvent.ReviewEnded());
                result.completeExceptionally(new MusterException(cause));
              }
            });
    halt(cause, true);
  }

  private void prepare() {
    Duration deadline = request.limits().deadline();
    String late = "the review reached its deadline of " + Excerpts.duration(deadline);
    timers.add(engine.afterUptime(deadline, () -> halt(late, false)));
    preparing =
        BlockingCall.start(
            engine.executor(), () -> PreparedReview.prepare(id, request, checkout, panel.diffs()));
    preparing.result().whenCompleteAsync(this::onPrepared, engine.scheduler());
  }

  private void onPrepared(PreparedReview review, @Nullable Throwable failure) {
    preparing = null;
    if (failure == null) {
      begin(review);
    } else if (halted.isPresent()) {
      skipAll(halted.get());
    } else {
      end(failedFuture(explained(Failures.unwrap(failure))));
    }
  }

  /** The diff's parser is pure, and so cannot throw our own exception. */
  private static Throwable explained(Throwable failure) {
    return failure instanceof IllegalArgumentException
        ? new MusterException(String.valueOf(failure.getMessage()), failure)
        : failure;
  }

  private void begin(PreparedReview review) {
    prepared = review;
    ReviewPlan plan = review.prompts().plan();
    String change = review.change().description();
    listeners.publish(
        new ReviewEvent.ChangeRead(change, plan.files(), plan.excluded().size(), plan.large()));
    Optional<String> nothing = plan.reasonToSkip(change);
    if (nothing.isPresent()) {
      skipAll(nothing.get());
      return;
    }
    for (int i = 0; i < review.sessions().size(); i++) {
      sessions.add(new ReviewerSession(panel, review, i, this::take, listeners::publish));
    }
    machine = new PanelMachine(request.members(), review.prompts());
    state = machine.initial();
    take(halted.<PanelInput>map(PanelInput.Halt::new).orElseGet(PanelInput.Begin::new));
  }

  private void skipAll(String reason) {
    unfinished = Optional.of(reason);
    List<ReviewerResult> results = new ArrayList<>();
    for (PanelMachine.Member member : request.members()) {
      ReviewerResult skipped =
          ReviewerResult.builder(member.name(), ReviewerStatus.SKIPPED).reason(reason).build();
      results.add(skipped);
      listeners.publish(new ReviewEvent.ReviewerEnded(skipped));
    }
    merge(results, List.of());
  }

  private void halt(String reason, boolean cancelled) {
    halted = halted.or(() -> Optional.of(reason));
    if (cancelled) {
      unfinished = Optional.of(reason);
    }
    if (preparing != null) {
      preparing.interrupt();
      // Not every read heeds an interrupt.
      CompletableFuture<PreparedReview> read = preparing.result();
      timers.add(engine.scheduler().schedule(READ_GRACE, () -> read.cancel(false)));
    }
    take(new PanelInput.Halt(reason));
  }

  /** No effect calls back in place, so this is never entered twice. */
  private void take(PanelInput input) {
    if (machine != null && state != null) {
      Step<PanelMachine.State, ReviewEvent, PanelEffect> step =
          machine.next(state, input, engine.scheduler().now());
      state = step.state();
      step.events().forEach(listeners::publish);
      step.effects().forEach(this::perform);
    }
  }

  private void perform(PanelEffect effect) {
    if (effect instanceof PanelEffect.Ask e) {
      sessions.get(e.reviewer()).ask(e.prompt());
    } else if (effect instanceof PanelEffect.Interrupt e) {
      sessions.get(e.reviewer()).interrupt();
    } else if (effect instanceof PanelEffect.Close e) {
      sessions.get(e.reviewer()).close();
    } else if (effect instanceof PanelEffect.SetTimer e) {
      timers.add(engine.afterUptime(e.delay(), () -> take(new PanelInput.TimeUp(e.reviewer()))));
    } else if (effect instanceof PanelEffect.Finish e) {
      merge(e.results(), e.notices());
    } else {
      throw new AssertionError("the review's driver cannot perform " + effect);
    }
  }

  private void merge(List<ReviewerResult> results, List<String> notices) {
    ReviewAggregator.Builder builder = request.aggregators().get();
    unfinished.ifPresent(builder::unfinished);
    notices.forEach(builder::notice);
    if (prepared != null) {
      prepared.applyTo(builder);
    }
    ReviewAggregator aggregator = builder.build();
    BlockingCall<ReviewReport> merging =
        BlockingCall.start(engine.executor(), () -> aggregator.aggregate(results));
    end(
        engine
            .within(MERGE_LIMIT, "merging the findings", merging::result)
            .exceptionallyCompose(
                failure -> {
                  merging.interrupt();
                  ReviewAggregator byWords =
                      builder.similarity(new FailedSimilarity(Failures.describe(failure))).build();
                  return BlockingCall.start(engine.executor(), () -> byWords.aggregate(results))
                      .result();
                }));
  }

  /** Makes the aggregator fall back on words, and say why. */
  private record FailedSimilarity(String cause) implements Similarity {
    @Override
    public Scores among(List<String> texts) {
      throw new MusterException(cause);
    }

    @Override
    public double threshold() {
      return 1;
    }
  }

  private void end(CompletableFuture<ReviewReport> outcome) {
    timers.forEach(Scheduler.Timer::cancel);
    // A host may keep its handle for long, and these hold the diff.
    prepared = null;
    machine = null;
    state = null;
    CompletableFuture<Boolean> cleared =
        engine.within(
            CLEAR_LIMIT,
            "clearing the diffs",
            () -> BlockingCall.start(engine.executor(), this::clear).result());
    cleared.whenComplete(
        (done, problem) -> {
          if (problem != null) {
            LOG.warn("The diffs of review {} were not cleared", id, problem);
          }
          outcome.whenComplete(
              (report, failure) -> {
                listeners.publish(new ReviewEvent.ReviewEnded());
                Futures.settle(result, report, failure);
              });
        });
  }

  private boolean clear() {
    try {
      panel.diffs().clear(id);
    } finally {
      checkout.giveBack();
    }
    return true;
  }
}
