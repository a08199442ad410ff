package dev.muster.examples.command;

import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * The command lines that take an ended run further, ready to paste.
 *
 * @param commands gives the words of a command, from its name and the run's id
 * @param resumeOptions what {@code resume} must be told again; empty if nothing can resume the run
 */
record RunHints(
    BiFunction<String, String, List<String>> commands, Optional<List<String>> resumeOptions) {
  static RunHints of(CommonOptions common, List<String> resumeOptions) {
    return new RunHints(common::command, Optional.of(resumeOptions));
  }

  String line(String command, String run) {
    return TerminalText.command(commands.apply(command, run));
  }

  Optional<String> resume(String run) {
    return resumeOptions.map(
        options ->
            TerminalText.command(
                Stream.concat(commands.apply("resume", run).stream(), options.stream()).toList()));
  }
}
