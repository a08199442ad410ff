package dev.muster.examples.command;

import dev.muster.core.MusterException;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Knows whether a run that has stopped can go on, and with what command. */
interface ResumeHint {
  ResumeHint NEVER = result -> Optional.empty();

  /** The command's words; empty if the run is over for good. */
  Optional<List<String>> after(RunResult result);

  /** A run can go on if its outcome says so, or if its journal failed and never got its end. */
  static ResumeHint of(Muster muster, CommonOptions common, AgentOptions agents) {
    return result ->
        !result.outcome().canBeResumed()
                && (result.outcome() != RunOutcome.FAILED || isStoredAsEnded(muster, result.run()))
            ? Optional.empty()
            : Optional.of(
                Stream.concat(
                        common.command("resume", result.run()).stream(), agents.words().stream())
                    .toList());
  }

  private static boolean isStoredAsEnded(Muster muster, String id) {
    try {
      return muster.runs().stream()
          .anyMatch(run -> run.run().equals(id) && run.outcome().isPresent());
    } catch (MusterException unreadable) {
      return false;
    }
  }
}
