package dev.muster.orchestration.run.internal;

import static java.util.Comparator.comparing;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.EventCodec;
import dev.muster.core.engine.internal.StreamFold;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.time.spi.Scheduler;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.domain.FailureCause.UsageLimit;
import dev.muster.core.turn.internal.domain.UsageLimitText;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.review.finding.domain.ReviewerStatus;
import dev.muster.review.finding.domain.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The reports of a run's review gate, in the stream {@code run-reviews/<id>}. They lie beside the
 * run's own stream since the machine knows only the answer to the gate's check.
 */
public record PanelReviews(Engine engine, EventCodec<RunEvent> codec) {
  private static final Logger LOG = LoggerFactory.getLogger(PanelReviews.class);

  static String stream(String run) {
    return "run-reviews/" + run;
  }

  /** Never fails, since the gate's verdict stands without it. */
  public CompletableFuture<Void> add(String run, RunEvent.FindingsMerged review) {
    return engine
        .journalCalls()
        .timed(() -> append(stream(run), review))
        .exceptionally(
            failure -> {
              LOG.warn("The review of run {} could not be stored", run, failure);
              return null;
            });
  }

  private CompletableFuture<Void> append(String stream, RunEvent event) {
    List<Journal.Event> events = List.of(codec.encode(event, engine.scheduler().now()));
    return engine
        .journalCalls()
        .end(stream)
        .thenCompose(
            end -> engine.journal().append(List.of(Journal.Append.to(stream, end, events))));
  }

  CompletableFuture<List<RunEvent.FindingsMerged>> of(String run) {
    List<RunEvent.FindingsMerged> none = new ArrayList<>();
    return StreamFold.fold(
            engine,
            codec,
            stream(run),
            new StreamFold.Folded<>(none, 0),
            (reviews, event) -> {
              if (event instanceof RunEvent.FindingsMerged review) {
                reviews.add(review);
              }
              return reviews;
            })
        .thenApply(folded -> List.copyOf(folded.state()));
  }

  /** The limit to wait for, if only usage limits left this iteration's review incomplete. */
  CompletableFuture<Optional<FailureCause>> usageLimit(
      String run, int iteration, CheckResult result) {
    if (!result.summary().startsWith(Verdict.INCOMPLETE.label())) {
      return completedFuture(Optional.empty());
    }
    return engine
        .journalCalls()
        .timed(() -> of(run))
        .thenApply(
            all ->
                all.stream()
                    .reduce((earlier, later) -> later)
                    .filter(review -> review.iteration() == iteration)
                    .<FailureCause>flatMap(this::usageLimit))
        .exceptionally(unreadable -> Optional.empty());
  }

  /** The last to reset, if every reviewer that is not ok met one. */
  private Optional<UsageLimit> usageLimit(RunEvent.FindingsMerged review) {
    Scheduler clock = engine.scheduler();
    List<Optional<UsageLimit>> limits =
        review.report().reviewers().stream()
            .filter(reviewer -> reviewer.status() != ReviewerStatus.OK)
            .map(reviewer -> UsageLimitText.inError(reviewer.reason(), clock.now(), clock.zone()))
            .toList();
    return limits.contains(Optional.<UsageLimit>empty())
        ? Optional.empty()
        : limits.stream()
            .flatMap(Optional::stream)
            .max(comparing(limit -> limit.resetsAt().orElse(Instant.MIN)));
  }
}
