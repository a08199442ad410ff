package dev.muster.review.panel.internal;

import dev.muster.core.session.SessionOptions;
import dev.muster.review.change.internal.ResolvedChange;
import dev.muster.review.panel.internal.domain.ReviewPlan;
import java.util.List;

/**
 * All that is read before any reviewer starts.
 *
 * @param sessions the options of each member's sessions
 */
public record PreparedReview(
    ResolvedChange change,
    ReviewPlan plan,
    List<SessionOptions> sessions,
    ReviewCheckout.Place place) {}
