package dev.muster.examples.benchmarks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A clone in which the {@code proof} benchmark makes commits and runs the check by itself. It uses
 * nothing of Muster's, so what it finds can be held against what a run decides.
 */
final class CheckedClone {
  private static final Pattern SOURCE =
      Pattern.compile(".*\\.(py|[cm]?[jt]sx?|java|kt|go|rs|cs|c|cc|cpp|h|rb|sh)");
  private static final Pattern TEST =
      Pattern.compile(
          "(^|/)(tests?|specs?|__tests__|testdata)[/.]|(^|/)(test_|conftest\\.)"
              + "|[._-](test|spec)\\.\\w+$|Tests?\\.(java|kt|cs)$");

  /** One run of the check. */
  record Ran(boolean passed, boolean timedOut, String output, Duration took) {
    boolean failed() {
      return !passed && !timedOut;
    }
  }

  /** A change to the files of a checkout. */
  interface Edit {
    void apply(Path folder) throws IOException, InterruptedException;
  }

  final PlainGit git;
  final ProjectCheck check;
  private final Path log;

  CheckedClone(Path source, Path folder, ProjectCheck check)
      throws IOException, InterruptedException {
    new PlainGit(Files.createDirectories(folder))
        .run("-c", "advice.detachedHead=false", "clone", "-qns", source.toString(), "clone");
    this.git = new PlainGit(folder.resolve("clone")).configured();
    this.check = check;
    this.log = folder.resolve("check.log");
  }

  static boolean isSource(String path) {
    return SOURCE.matcher(path).matches();
  }

  static boolean isTest(String path) {
    return TEST.matcher(path).find();
  }

  /** Leaves the commit's files in the clone, and nothing else. */
  void checkOut(String commit) throws IOException, InterruptedException {
    git.run("checkout", "-qf", "-B", "replayed", commit);
    git.run("clean", "-qxdff");
  }

  /** A new commit that has all of the edit, even what git would ignore. */
  String edited(String commit, Edit edit) throws IOException, InterruptedException {
    checkOut(commit);
    edit.apply(git.folder());
    git.run("add", "-Af");
    return git.run("commit-tree", "-p", commit, "-m", "Edit", git.run("write-tree"));
  }

  /** The first commit with the second's tests in place of its own; itself if they are the same. */
  String withTestsOf(String code, String tests) throws IOException, InterruptedException {
    List<String> differing = changed(code, tests).stream().filter(CheckedClone::isTest).toList();
    if (differing.isEmpty()) {
      return code;
    }
    return edited(
        code,
        folder ->
            git.feed(
                String.join("\0", differing),
                "--literal-pathspecs",
                "restore",
                "--source=" + tests,
                "--pathspec-from-file=-",
                "--pathspec-file-nul"));
  }

  List<String> changed(String from, String to) throws IOException, InterruptedException {
    return paths("diff-tree", "-r", "-z", "--name-only", "--no-renames", from, to);
  }

  List<String> files(String commit) throws IOException, InterruptedException {
    return paths("ls-tree", "-r", "-z", "--name-only", commit);
  }

  private List<String> paths(String... arguments) throws IOException, InterruptedException {
    return Stream.of(git.run(arguments).split("\0", -1)).filter(path -> !path.isEmpty()).toList();
  }

  /** Sets a fresh checkout of the commit up, and checks it. */
  Ran check(String commit, Duration limit) throws IOException, InterruptedException {
    checkOut(commit);
    long began = System.nanoTime();
    List<String> commands = new ArrayList<>(check.setup().stream().toList());
    commands.add(check.command());
    boolean passed = true;
    boolean timedOut = false;
    for (int next = 0; passed && next < commands.size(); next++) {
      ProcessBuilder builder =
          new ProcessBuilder("sh", "-c", commands.get(next))
              .directory(git.folder().toFile())
              .redirectErrorStream(true)
              .redirectOutput(log.toFile());
      builder.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
      Process process = builder.start();
      process.getOutputStream().close();
      timedOut = !process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS);
      if (timedOut) {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().waitFor();
      }
      passed = !timedOut && process.exitValue() == 0;
    }
    Duration took = Duration.ofNanos(System.nanoTime() - began);
    return new Ran(passed, timedOut, timedOut ? "" : Files.readString(log, ISO_8859_1), took);
  }
}
