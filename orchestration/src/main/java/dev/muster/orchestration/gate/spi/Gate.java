package dev.muster.orchestration.gate.spi;

import dev.muster.core.turn.domain.Budget;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.gate.internal.CommandGate;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;

/**
 * A check that must pass before a run may complete. It runs once before any work, so that the team
 * knows what was already failing, and again after each iteration's work: in the workspace, and then
 * on a clean checkout of the branch, perhaps several times.
 */
public interface Gate {
  /** The time limit of a gate that sets none. */
  Duration DEFAULT_TIME_LIMIT = Duration.ofMinutes(10);

  /** A command that passes by exiting with 0. It runs in a shell, in the folder to check. */
  static Gate command(String command) {
    return command(command, DEFAULT_TIME_LIMIT);
  }

  /** As {@link #command(String)}, with a time limit of its own. */
  static Gate command(String command, Duration timeLimit) {
    return new CommandGate(command, timeLimit);
  }

  /** What the team and the user know it by. */
  String name();

  /**
   * Checks the workspace, while no member is working. Called on the executor for blocking work, so
   * it may block. At the time limit, or when the run is cancelled, the thread is interrupted and
   * the stage's future is cancelled. That, a throw and a failed stage all count as not passing.
   */
  CompletionStage<CheckResult> check(Context context);

  default Duration timeLimit() {
    return DEFAULT_TIME_LIMIT;
  }

  /** What a gate is to check. It may gain methods, so only Muster implements it. */
  interface Context {
    /** The run's id. */
    String run();

    /** The folder to check: the workspace's, or that of a clean checkout of its last save. */
    Path folder();

    /** The commit that the work began at; empty when working in place. */
    Optional<String> base();

    /** Whether the workspace differs from how it began; never before any work. */
    boolean changed();

    /** The iteration that is being judged; 0 before any work. */
    int iteration();

    /** The tokens and cost that the run has left, for a gate that calls a model. */
    Budget budget();

    /** The host's variables that a process which the gate starts must not inherit. */
    Set<String> privateVariables();
  }
}
