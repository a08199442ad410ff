package dev.muster.examples.command;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A real repository with one commit, and a place beside it for Muster's state. */
public record Sandbox(Path project, Path state) {
  /** The names need quoting in a shell. */
  public static Sandbox in(Path temporary) throws IOException {
    Path root = temporary.toRealPath();
    Sandbox sandbox =
        new Sandbox(
            Files.createDirectory(root.resolve("Ann's project")), root.resolve("the state"));
    Files.writeString(sandbox.project.resolve("README"), "A project.\n");
    sandbox.git("init", "--quiet", "--initial-branch=main");
    sandbox.git("add", ".");
    sandbox.git(
        "-c",
        "user.name=Ann",
        "-c",
        "user.email=ann@localhost",
        "commit",
        "--quiet",
        "--message=Begin");
    return sandbox;
  }

  /** The arguments of a command on this project. */
  public List<String> arguments(String command, String... rest) {
    return Stream.concat(
            Stream.of(command, "-C", project.toString(), "--state", state.toString()),
            Stream.of(rest))
        .toList();
  }

  public String git(String... arguments) {
    return DemoProject.run(
        project, Stream.concat(Stream.of("git"), Stream.of(arguments)).toArray(String[]::new));
  }

  /** Runs a summary's commands in a shell, each {@code muster} as a process of its own. */
  static String pasteWithProcesses(Path folder, String summary) {
    String muster =
        "muster() { " + commandLine(AcpTeammate.java(MusterCommand.class)) + " \"$@\"; }\n";
    return DemoProject.run(folder, "sh", "-ec", muster + commands(summary).collect(joining("\n")));
  }

  /** The same, but the words that the shell makes for {@code muster} are run in this process. */
  static String paste(Path folder, String summary) {
    return commands(summary).map(line -> pasteLine(folder, line)).collect(joining("\n")).strip();
  }

  private static String pasteLine(Path folder, String line) {
    String printed =
        DemoProject.run(folder, "sh", "-ec", "muster() { printf '%s\\0' \"$@\"; }\n" + line);
    if (!line.startsWith("  muster")) {
      return printed;
    }
    Invocation command = Invocation.of(Pattern.compile("\0").splitAsStream(printed).toList());
    assertThat(command.exit()).as("%s: %s", line, command.err()).isZero();
    return command.out() + command.err();
  }

  /** All but one that is to be filled in first. */
  private static Stream<String> commands(String summary) {
    return summary
        .lines()
        .filter(line -> line.matches("  (git|muster) .*") && !line.endsWith("'WHAT NEXT'"));
  }

  /** The line that starts these words, for {@code --agent}. */
  public static String commandLine(List<String> words) {
    return words.stream().map(word -> "'" + word.replace("'", "'\\''") + "'").collect(joining(" "));
  }
}
