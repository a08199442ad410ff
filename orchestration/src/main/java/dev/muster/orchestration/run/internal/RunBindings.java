package dev.muster.orchestration.run.internal;

import dev.muster.checkpoint.Checkpoints;
import dev.muster.core.MusterException;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.permission.spi.PermissionHandler;
import dev.muster.core.session.domain.SessionLimits;
import dev.muster.core.session.spi.Summariser;
import dev.muster.core.session.spi.TurnHook;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.workspace.internal.ProjectFolders;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The host's objects behind a run's spec.
 *
 * @param agents by member name, as the team spells it
 * @param models likewise, in place of those in the spec
 * @param gates in the order of {@link RunSpec#gates}
 * @param radarScratch where a radar keeps its copies; empty for a project that is not on disk
 * @param folders empty likewise
 */
public record RunBindings(
    Map<String, Agent> agents,
    Map<String, String> models,
    List<Gate> gates,
    SessionLimits limits,
    Optional<PermissionHandler> permissionHandler,
    List<TurnHook> hooks,
    Optional<Summariser> summariser,
    Optional<Checkpoints> checkpoints,
    Optional<Path> radarScratch,
    Optional<ProjectFolders> folders,
    Optional<Duration> maxUsageWait) {
  /** Throws a {@link MusterException} if an agent's program is missing. Blocks. */
  public void checkAgents() {
    agents.values().stream().distinct().forEach(Agent::check);
  }
}
