package dev.muster.orchestration.chat.internal;

import dev.muster.checkpoint.Checkpoints;
import dev.muster.convergence.Radar;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.session.spi.Summariser;
import dev.muster.core.session.spi.TurnHook;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What a project gives each of its chats.
 *
 * @param agent that of a chat which is given no other
 * @param checkpoints empty if turns have none
 * @param radar empty if chats are not watched; it blocks at first, and throws if there can be none
 */
public record ChatBindings(
    Optional<Agent> agent,
    List<TurnHook> hooks,
    Optional<Summariser> summariser,
    Supplier<Optional<Checkpoints>> checkpoints,
    Supplier<Optional<Radar>> radar) {}
