package dev.muster.orchestration.run.internal;

import dev.muster.checkpoint.Checkpoints;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.permission.spi.PermissionHandler;
import dev.muster.core.session.domain.SessionLimits;
import dev.muster.core.session.spi.Summariser;
import dev.muster.core.session.spi.TurnHook;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.workspace.internal.MemberChecks;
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
 * @param folders empty for a project that is not on disk
 */
public record Cast(
    Map<String, Agent> agents,
    Map<String, String> models,
    List<Gate> gates,
    SessionLimits limits,
    Optional<PermissionHandler> permissionHandler,
    List<TurnHook> hooks,
    Optional<Summariser> summariser,
    Optional<Checkpoints> checkpoints,
    Optional<Lookout.Post> lookouts,
    Optional<MemberChecks.Folders> folders,
    Optional<Duration> maxUsageWait) {}
