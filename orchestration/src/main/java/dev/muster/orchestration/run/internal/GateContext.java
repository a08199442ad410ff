package dev.muster.orchestration.run.internal;

import dev.muster.core.turn.domain.Budget;
import dev.muster.orchestration.gate.spi.Gate;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;

/**
 * What a gate is given.
 *
 * @param scratch the workspace's scratch folder; empty for a project that is not on disk
 */
record GateContext(
    String run,
    Path folder,
    Optional<String> base,
    boolean changed,
    int iteration,
    Budget budget,
    Set<String> privateVariables,
    Optional<Path> scratch)
    implements Gate.Context {}
