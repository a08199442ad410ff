package dev.muster.orchestration.run.internal;

import dev.muster.convergence.collision.domain.TrialVerdict;
import dev.muster.convergence.collision.spi.MergeCheck;
import dev.muster.core.git.internal.Secrets;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.gate.internal.CommandGate;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.workspace.internal.ProjectFolders;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A run's setup and command gates, as its radar's check. A host's own gates and the review panel
 * are left out, since they may spend what only the run's machine may.
 */
final class TrialGates implements MergeCheck {
  /** The reason that is given where a trial merge could blame nobody. */
  static final String POINTLESS = "the gates fail without this work too";

  private final RunSpec spec;
  private final List<CommandGate> gates;
  private final ProjectFolders folders;
  private final Set<String> privateVariables;
  private final Supplier<Secrets> secrets;
  private final Set<Integer> failing = ConcurrentHashMap.newKeySet();

  private TrialGates(
      RunSpec spec,
      List<CommandGate> gates,
      ProjectFolders folders,
      Set<String> privateVariables,
      Supplier<Secrets> secrets) {
    this.spec = spec;
    this.gates = gates;
    this.folders = folders;
    this.privateVariables = privateVariables;
    this.secrets = secrets;
  }

  /** Empty if the run has no command gate. */
  static Optional<TrialGates> of(
      RunSpec spec, RunBindings bindings, Set<String> privateVariables, Supplier<Secrets> secrets) {
    List<CommandGate> gates =
        bindings.gates().stream()
            .filter(CommandGate.class::isInstance)
            .map(CommandGate.class::cast)
            .toList();
    return bindings
        .folders()
        .filter(any -> !gates.isEmpty())
        .map(folders -> new TrialGates(spec, gates, folders, privateVariables, secrets));
  }

  Duration timeLimit() {
    return commands().map(CommandGate::timeLimit).reduce(Duration.ZERO, Duration::plus);
  }

  /**
   * A gate has run on the run's branch. While one fails there, a part of the work will hardly pass
   * alone, so the time is saved.
   */
  void ended(int index, Gate gate, CheckResult result) {
    if (gate instanceof CommandGate && !result.passed()) {
      failing.add(index);
    } else {
      failing.remove(index);
    }
  }

  @Override
  public TrialVerdict check(Path folder) throws IOException, InterruptedException {
    if (!failing.isEmpty()) {
      return TrialVerdict.unknown(POINTLESS);
    }
    folders.copyFiles(spec.copy(), folder);
    TrialVerdict result =
        MergeCheck.commands(commands().map(CommandGate::command).toList(), privateVariables)
            .check(folder);
    return new TrialVerdict(result.outcome(), secrets.get().mask(result.text()));
  }

  private Stream<CommandGate> commands() {
    return Stream.concat(
        spec.setup().stream().map(setup -> new CommandGate(setup.name(), setup.timeLimit())),
        gates.stream());
  }
}
