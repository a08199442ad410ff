package dev.muster.review.panel.internal;

import dev.muster.core.session.SessionOptions;
import dev.muster.review.change.internal.Loaded;
import dev.muster.review.panel.internal.domain.Plan;
import java.util.List;

/**
 * All that is read before any reviewer starts.
 *
 * @param sessions the options of each member's sessions
 */
public record Briefing(
    Loaded change, Plan plan, List<SessionOptions> sessions, ReviewCheckout.Place place) {}
