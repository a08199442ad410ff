package dev.muster.examples.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Plain git in a folder, as a script would run it, for the peers and their inputs. */
record PlainGit(Path folder) {
  record Result(int exit, String out) {}

  /**
   * The absolute path of a repository that the command line names, or an error that says why not.
   */
  static Path repository(Path input) {
    try {
      if (!Files.isDirectory(input)
          || new PlainGit(input).attempt("rev-parse", "--verify", "HEAD").exit() != 0) {
        throw new IllegalArgumentException(input + " is not a git repository with a commit");
      }
    } catch (IOException | InterruptedException e) {
      throw new IllegalArgumentException(
          "git cannot be run in " + input + ": " + e.getMessage(), e);
    }
    return input.toAbsolutePath();
  }

  /** What a command that must succeed printed, less the white space around it. */
  String run(String... arguments) throws IOException, InterruptedException {
    return feed("", arguments);
  }

  String feed(String input, String... arguments) throws IOException, InterruptedException {
    Result result = execute(input, ProcessBuilder.Redirect.INHERIT, arguments);
    WrongAnswer.unlessEqual(
        "the exit code of git " + String.join(" ", arguments), 0, result.exit());
    return result.out().strip();
  }

  Result attempt(String... arguments) throws IOException, InterruptedException {
    return execute("", ProcessBuilder.Redirect.DISCARD, arguments);
  }

  /** Gives a repository an author, and turns off what would run beside the measurement. */
  PlainGit configured() throws IOException, InterruptedException {
    for (String setting :
        List.of(
            "user.name=Benchmark",
            "user.email=benchmark@localhost",
            "commit.gpgSign=false",
            "gc.auto=0",
            "maintenance.auto=false",
            "core.hooksPath=/dev/null",
            "rerere.enabled=false")) {
      String[] parts = setting.split("=", 2);
      run("config", parts[0], parts[1]);
    }
    return this;
  }

  /** The lines of a stream for {@code git fast-import} that give a text's length, and the text. */
  static String data(String text) {
    return "data " + text.getBytes(UTF_8).length + "\n" + text + "\n";
  }

  private Result execute(String input, ProcessBuilder.Redirect errors, String... arguments)
      throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(Stream.concat(Stream.of("git"), Stream.of(arguments)).toList())
            .directory(folder.toFile())
            .redirectError(errors);
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.startsWith("GIT_") && !name.startsWith("GIT_CONFIG_"));
    Process process = builder.start();
    try (OutputStream in = process.getOutputStream()) {
      in.write(input.getBytes(UTF_8));
    }
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Result(process.waitFor(), out);
  }
}
