package dev.muster.examples.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * What a run costs its user, in turns and in the characters of its prompts. The peer is Muster's
 * release, which is built from git and plays the same {@link TurnsScript}.
 *
 * @param history a clone of Muster that has the release; by default the one that this was built in
 */
record TurnsBenchmark(Optional<Path> history) implements Benchmark {
  private static final String RELEASE = "52e6519";
  private static final List<String> MODULES =
      List.of("core", "checkpoint", "convergence", "review", "orchestration", "testkit/fakes");
  private static final int MINUTES = 4;

  TurnsBenchmark() {
    this(Optional.empty());
  }

  @Override
  public Benchmark alone() {
    return on(ownCode().resolveSibling(""));
  }

  @Override
  public Benchmark on(Path clone) {
    try {
      PlainGit git = new PlainGit(clone);
      if (Files.isDirectory(clone) && git.attempt("cat-file", "-e", RELEASE).exit() == 0) {
        return new TurnsBenchmark(Optional.of(Path.of(git.run("rev-parse", "--show-toplevel"))));
      }
    } catch (IOException e) {
      throw new IllegalArgumentException("git cannot be run: " + e.getMessage(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw new IllegalArgumentException(
        clone + " is in no clone that has the commit " + RELEASE + "; name a full clone of Muster");
  }

  @Override
  public ObjectNode run(Path scratch, PrintWriter out) throws Exception {
    TurnsHost.Sent now = TurnsHost.play(scratch.resolve("now"));
    TurnsHost.Sent then = playOn(buildRelease(scratch), scratch);
    new TextTable("VERSION", "TURNS", "PROMPT CHARACTERS")
        .row("this one", now.turns(), now.characters())
        .row(RELEASE, then.turns(), then.characters())
        .print(out);
    return JsonNodeFactory.instance
        .objectNode()
        .put("turns", now.turns())
        .put("promptChars", Math.round(1000.0 * now.characters() / then.characters()) / 1000.0)
        .put("releaseTurns", then.turns())
        .put("chars", now.characters())
        .put("releaseChars", then.characters());
  }

  /** Gives the folders of its classes. */
  private List<Path> buildRelease(Path scratch) throws IOException, InterruptedException {
    Path sources = Files.createDirectory(scratch.resolve("release"));
    String archive = scratch.resolve("release.tar").toString();
    new PlainGit(history.orElseThrow()).run("archive", "--output", archive, RELEASE);
    execute(sources, "tar", "-xf", archive);
    execute(
        sources,
        "mvn",
        "-B",
        "-q",
        "-Dquick",
        "-P!library",
        "-pl",
        String.join(",", MODULES),
        "compile");
    return MODULES.stream().map(module -> sources.resolve(module + "/target/classes")).toList();
  }

  /** In a JVM that has the release, others' libraries and the benchmarks, and no more of ours. */
  private static TurnsHost.Sent playOn(List<Path> release, Path scratch)
      throws IOException, InterruptedException {
    List<String> classpath = new ArrayList<>(release.stream().map(Path::toString).toList());
    classpath.add(ownCode().toString());
    Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .filter(entry -> new File(entry).getName().matches("(?!muster-).*\\.jar"))
        .map(entry -> new File(entry).getAbsolutePath())
        .forEach(classpath::add);
    List<String> printed =
        execute(
            scratch,
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-cp",
            String.join(File.pathSeparator, classpath),
            TurnsHost.class.getName(),
            scratch.resolve("then").toString());
    String[] counts = printed.get(printed.size() - 1).split(" ", 2);
    return new TurnsHost.Sent(Integer.parseInt(counts[0]), Long.parseLong(counts[1]));
  }

  private static List<String> execute(Path folder, String... command)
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

  private static Path ownCode() {
    try {
      return Path.of(TurnsHost.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }
}
