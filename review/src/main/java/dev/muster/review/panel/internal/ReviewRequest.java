package dev.muster.review.panel.internal;

import dev.muster.review.finding.domain.ReviewAggregator;
import dev.muster.review.panel.domain.ReviewLimits;
import dev.muster.review.panel.internal.domain.PanelMachine;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/**
 * One review, as its driver needs it.
 *
 * @param brief reads the change and the prompts, given the review's id and checkout; blocks
 * @param aggregators gives a new builder, set as the host asked
 */
public record ReviewRequest(
    List<PanelMachine.Member> members,
    ReviewLimits limits,
    BiFunction<String, ReviewCheckout, PreparedReview> brief,
    Supplier<ReviewAggregator.Builder> aggregators) {}
