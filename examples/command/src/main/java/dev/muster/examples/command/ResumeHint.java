package dev.muster.examples.command;

import dev.muster.orchestration.run.domain.RunResult;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Knows whether a run that has stopped can go on, and with what command. */
interface ResumeHint {
  ResumeHint NEVER = result -> Optional.empty();

  /** The command's words; empty if the run is over for good. */
  Optional<List<String>> after(RunResult result);

  static ResumeHint of(CommonOptions common, AgentOptions agents) {
    return result ->
        result.canBeResumed()
            ? Optional.of(
                Stream.concat(
                        common.command("resume", result.run()).stream(), agents.words().stream())
                    .toList())
            : Optional.empty();
  }
}
