package dev.muster.orchestration.run.internal;

import static java.util.Comparator.comparing;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.engine.internal.Engine;
import dev.muster.core.time.spi.Scheduler;
import dev.muster.core.turn.domain.FailureCause.UsageLimit;
import dev.muster.core.turn.internal.domain.UsageLimitText;
import dev.muster.orchestration.gate.internal.ReviewGate;
import dev.muster.orchestration.run.domain.RunEffect;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.run.spi.RunEffects;
import dev.muster.review.finding.domain.ReviewerStatus;
import dev.muster.review.finding.domain.Verdict;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/**
 * A run's effects, whose answers also say when only usage limits left a panel's review incomplete.
 */
record PanelLimits(
    RunEffects effects, Engine engine, PanelReviews reviews, String run, RunSpec spec)
    implements RunEffects {
  @Override
  public CompletionStage<RunInput.Answer> perform(RunEffect.Task task) {
    CompletionStage<RunInput.Answer> answer = effects.perform(task);
    return task instanceof RunEffect.CheckGate check
            && spec.gates().get(check.gate()).equals(ReviewGate.CHECK)
        ? answer.thenCompose(checked -> withLimit(checked, check.iteration()))
        : answer;
  }

  private CompletionStage<RunInput.Answer> withLimit(RunInput.Answer answer, int iteration) {
    if (!(answer instanceof RunInput.Checked checked)
        || !checked.result().summary().startsWith(Verdict.INCOMPLETE.label())) {
      return completedFuture(answer);
    }
    return engine
        .journalCalls()
        .timed(() -> reviews.of(run))
        .<RunInput.Answer>thenApply(
            all ->
                new RunInput.Checked(
                    checked.step(),
                    checked.result(),
                    all.stream()
                        .reduce((earlier, later) -> later)
                        .filter(review -> review.iteration() == iteration)
                        .flatMap(this::limit)))
        .exceptionally(unreadable -> answer);
  }

  /** The last to reset, if every reviewer that is not ok met one. */
  private Optional<UsageLimit> limit(RunEvent.FindingsMerged review) {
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

  @Override
  public void stop(long step) {
    effects.stop(step);
  }

  @Override
  public CompletionStage<Void> close() {
    return effects.close();
  }

  @Override
  public CompletionStage<Void> release() {
    return effects.release();
  }
}
