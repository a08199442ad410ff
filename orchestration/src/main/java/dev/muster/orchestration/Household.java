package dev.muster.orchestration;

import dev.muster.checkpoint.Checkpoints;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.session.spi.Summariser;
import dev.muster.core.session.spi.TurnHook;
import dev.muster.orchestration.gate.internal.ReviewGate;
import dev.muster.orchestration.run.internal.Lookout;
import dev.muster.orchestration.workspace.internal.MemberChecks;
import dev.muster.review.ReviewOptions;
import java.util.List;
import java.util.Optional;

/**
 * What a {@link Muster} has for all of its runs.
 *
 * @param agent that of members who are given no other
 * @param review the panel of runs that are given no other
 */
record Household(
    Optional<Agent> agent,
    List<TurnHook> hooks,
    Optional<Summariser> summariser,
    Optional<Checkpoints> checkpoints,
    Optional<Lookout.Post> lookouts,
    Optional<MemberChecks.Folders> folders,
    Optional<ReviewOptions> review,
    ReviewGate.Host panel) {}
