package dev.muster.examples.command;

import dev.muster.orchestration.preset.Presets;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that names the user's own team file. */
final class UserTeams {
  @Option(
      names = "--user-file",
      order = 14,
      paramLabel = "FILE",
      description = "Your own teams. Default: muster/teams.json in your configuration directory.")
  @Nullable Path file;

  Presets presets(Path project) {
    if (file != null && file.toString().isEmpty()) {
      throw new IllegalArgumentException("--user-file is empty; name a file");
    }
    Presets usual = Presets.of(project).withUserAgents();
    return file == null ? usual : usual.withUserFile(file);
  }
}
