package dev.muster.examples.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.MusterException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.stream.Stream;

/** The demo's repository: an unwritten script, and a check that it fails. */
final class DemoProject implements AutoCloseable {
  static final String GOAL = "Make leap.sh tell leap years from common ones";
  static final String CHECK = "sh check.sh";
  static final String YEARS = "2023:common 2024:leap 1900:common";

  private static final Map<String, String> FILES =
      Map.of(
          // A user's core.autocrlf would give the scripts line ends that sh cannot read.
          ".gitattributes",
          "* -text\n",
          "README.md",
          DemoParallelTeam.README,
          "leap.sh",
          """
          # Prints "leap" or "common" for a year of the Gregorian calendar.
          echo unknown
          """,
          "check.sh",
          check(YEARS));

  private final Path root;
  private boolean kept;

  private DemoProject(Path root) {
    this.root = root;
  }

  /** The text of a check of these years, each with what it is. */
  static String check(String cases) {
    return """
        status=0
        for case in CASES; do
          year=${case%:*} want=${case#*:}
          got=$(sh leap.sh "$year")
          [ "$got" = "$want" ] || { echo "$year: expected $want, got $got"; status=1; }
        done
        exit $status
        """
        .replace("CASES", cases);
  }

  /** An empty temporary folder, which closing removes unless {@link #keep} was called. */
  static DemoProject reserve() {
    try {
      return new DemoProject(Files.createTempDirectory("muster-demo-").toRealPath());
    } catch (IOException e) {
      throw new MusterException(
          "cannot make a temporary folder for the demo: " + e.getMessage(), e);
    }
  }

  Path repository() {
    return root.resolve("project");
  }

  Path state() {
    return root.resolve("state");
  }

  void create() {
    try {
      Files.createDirectory(repository());
      for (Map.Entry<String, String> file : FILES.entrySet()) {
        Files.writeString(repository().resolve(file.getKey()), file.getValue());
      }
    } catch (IOException e) {
      throw new MusterException("cannot write the demo's files: " + e.getMessage(), e);
    }
    run(repository(), "git", "init", "--quiet", "--template=", "--initial-branch=main");
    run(repository(), "git", "add", "--force", ".");
    run(
        repository(),
        "git",
        "-c",
        "user.name=Muster",
        "-c",
        "user.email=muster@localhost",
        "commit",
        "--quiet",
        "--message=Add leap.sh and its check");
  }

  void keep() {
    kept = true;
  }

  @Override
  public void close() {
    if (kept) {
      return;
    }
    try (Stream<Path> files = Files.walk(root)) {
      files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
    } catch (IOException e) {
      throw new MusterException("cannot remove " + root + ": " + e.getMessage(), e);
    }
  }

  /**
   * Runs a brief command that must succeed, with none of the user's git settings; gives its output.
   */
  static String run(Path folder, String... command) {
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
    builder.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
    builder
        .environment()
        .putAll(Map.of("GIT_CONFIG_GLOBAL", "/dev/null", "GIT_CONFIG_NOSYSTEM", "1"));
    try {
      Process process = builder.start();
      process.getOutputStream().close();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
      if (process.onExit().join().exitValue() != 0) {
        throw new MusterException(
            "the demo's '" + String.join(" ", command) + "' failed: " + output);
      }
      return output;
    } catch (IOException e) {
      throw new MusterException(
          "the demo needs " + command[0] + " on the PATH: " + e.getMessage(), e);
    }
  }
}
