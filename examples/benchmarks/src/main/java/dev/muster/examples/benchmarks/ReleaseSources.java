package dev.muster.examples.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Muster's release, for the benchmarks whose peer it is.
 *
 * @param checkout the root of a clone of Muster that has the release
 */
record ReleaseSources(Path checkout) {
  static final String COMMIT = "52e6519";
  private static final int MINUTES = 4;

  /** From the clone that this was built in. */
  static ReleaseSources here() {
    return in(ownCode().resolveSibling(""));
  }

  static ReleaseSources in(Path clone) {
    try {
      PlainGit git = new PlainGit(clone);
      if (Files.isDirectory(clone) && git.attempt("cat-file", "-e", COMMIT).exit() == 0) {
        return new ReleaseSources(Path.of(git.run("rev-parse", "--show-toplevel")));
      }
    } catch (IOException e) {
      throw new IllegalArgumentException("git cannot be run: " + e.getMessage(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw new IllegalArgumentException(
        clone + " is in no clone that has the commit " + COMMIT + "; name a full clone of Muster");
  }

  /** Gives a new folder under {@code scratch} that has the release's files. */
  Path unpack(Path scratch) throws IOException, InterruptedException {
    Path sources = Files.createDirectory(scratch.resolve("release"));
    String archive = scratch.resolve("release.tar").toString();
    new PlainGit(checkout).run("archive", "--output", archive, COMMIT);
    execute(sources, "tar", "-xf", archive);
    return sources;
  }

  /** Runs a program that must succeed, and gives all that it printed. */
  static List<String> execute(Path folder, String... command)
      throws IOException, InterruptedException {
    Path log = Files.createTempFile(folder, "output", ".log");
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    boolean passed = process.waitFor(MINUTES, TimeUnit.MINUTES) && process.exitValue() == 0;
    process.destroyForcibly();
    if (!passed) {
      throw new WrongAnswer(command[0] + " failed or ran out of time; see " + log);
    }
    return Files.readAllLines(log, UTF_8);
  }

  /** The jar or folder of the benchmarks' classes. */
  static Path ownCode() {
    try {
      return Path.of(
          ReleaseSources.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }
}
