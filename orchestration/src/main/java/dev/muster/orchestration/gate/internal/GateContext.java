package dev.muster.orchestration.gate.internal;

import dev.muster.core.turn.domain.Budget;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.workspace.internal.GitWorkspace;
import java.nio.file.Path;
import java.util.Optional;

/**
 * What a gate is given.
 *
 * @param workspace empty for a project that is not on disk
 */
public record GateContext(
    String run,
    Path folder,
    Optional<String> base,
    boolean changed,
    int iteration,
    Budget budget,
    Optional<GitWorkspace> workspace)
    implements Gate.Context {}
