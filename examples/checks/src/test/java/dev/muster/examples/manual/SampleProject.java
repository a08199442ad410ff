package dev.muster.examples.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** A real repository with one commit, and a folder beside it for Muster's state. */
public record SampleProject(Path project, Path state) {
  /** The names need quoting in a shell. */
  public static SampleProject in(Path temporary) throws IOException {
    Path root = temporary.toRealPath();
    SampleProject made =
        new SampleProject(
            Files.createDirectory(root.resolve("Ann's project")), root.resolve("the state"));
    Files.writeString(made.project.resolve("README"), "A project.\n");
    made.git("init", "--quiet", "--initial-branch=main");
    made.git("add", ".");
    made.git("-c", "user.name=Ann", "-c", "user.email=ann@localhost", "commit", "-qm", "Begin");
    return made;
  }

  public String git(String... arguments) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(Stream.concat(Stream.of("git"), Stream.of(arguments)).toList());
    builder.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
    builder
        .environment()
        .putAll(Map.of("GIT_CONFIG_GLOBAL", "/dev/null", "GIT_CONFIG_NOSYSTEM", "1"));
    Process git = builder.directory(project.toFile()).redirectErrorStream(true).start();
    String output = new String(git.getInputStream().readAllBytes(), UTF_8).strip();
    assertThat(git.onExit().join().exitValue()).as(output).isZero();
    return output;
  }
}
