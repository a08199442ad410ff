package dev.muster.review.panel.internal;

import dev.muster.core.agent.spi.Agent;
import dev.muster.core.checkout.internal.Checkout;
import dev.muster.core.session.domain.SessionLimits;
import dev.muster.review.change.internal.ResolvedChange;
import dev.muster.review.finding.domain.ReviewAggregator;
import dev.muster.review.panel.domain.ReviewLimits;
import dev.muster.review.panel.internal.domain.FileExclusions;
import dev.muster.review.panel.internal.domain.InstructionTemplate;
import dev.muster.review.panel.internal.domain.PanelMachine;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A change and its options, as a review's driver needs them. Nothing has been read yet.
 *
 * @param change reads the change, given a source of checkouts; blocks
 * @param guidelines each may block
 * @param aggregators gives a new builder, set as the host asked
 */
public record ReviewRequest(
    Function<Function<Path, Checkout>, ResolvedChange> change,
    List<ReviewerSetup> reviewers,
    ReviewLimits limits,
    SessionLimits sessionLimits,
    FileExclusions exclusions,
    Optional<Path> promptFolder,
    String scope,
    List<Supplier<String>> guidelines,
    Supplier<ReviewAggregator.Builder> aggregators) {
  /** What a host set for one reviewer. */
  public record ReviewerSetup(
      PanelMachine.Member member,
      Agent agent,
      Optional<String> model,
      Optional<InstructionTemplate> prompt) {}

  List<PanelMachine.Member> members() {
    return reviewers.stream().map(ReviewerSetup::member).toList();
  }
}
