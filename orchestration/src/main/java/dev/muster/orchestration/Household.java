package dev.muster.orchestration;

import dev.muster.core.agent.spi.Agent;
import dev.muster.checkpoint.Checkpoints;
import java.util.List;
import dev.muster.orchestration.run.internal.Lookout;
import java.util.Optional;
import dev.muster.review.ReviewOptions;
import dev.muster.review.ReviewPanel;
import dev.muster.core.session.spi.Summariser;
import java.util.function.Supplier;
import dev.muster.core.session.spi.TurnHook;

/**
 * What a {@link Muster} has for all of its runs.
 *
 * @param agent that of members who are given no other
 * @param review the panel of runs that are given no other
 */
record Household(Optional<Agent> agent, List<TurnHook> hooks, Optional<Summariser> summariser, Optional<Checkpoints> checkpoints, Optional<Lookout.Post> lookouts, Optional<ReviewOptions> review, Supplier<ReviewPanel> panel) {}
