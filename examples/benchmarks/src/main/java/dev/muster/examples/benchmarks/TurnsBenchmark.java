package dev.muster.examples.benchmarks;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a run costs its user, in turns and in the characters of its prompts. The peer is Muster's
 * release, which is built from git and plays the same {@link TurnsScript}.
 *
 * @param history a clone of Muster that has the release; by default the one that this was built in
 */
record TurnsBenchmark(Optional<ReleaseSources> history) implements Benchmark {
  private static final List<String> MODULES =
      List.of("core", "checkpoint", "convergence", "review", "orchestration", "testkit/fakes");

  TurnsBenchmark() {
    this(Optional.empty());
  }

  @Override
  public Benchmark alone() {
    return new TurnsBenchmark(Optional.of(ReleaseSources.here()));
  }

  @Override
  public Benchmark on(Path clone) {
    return new TurnsBenchmark(Optional.of(ReleaseSources.in(clone)));
  }

  @Override
  public ObjectNode run(Path scratch, PrintWriter out) throws Exception {
    TurnsHost.Sent now = TurnsHost.play(scratch.resolve("now"));
    TurnsHost.Sent then = playOn(buildRelease(scratch), scratch);
    new TextTable("VERSION", "TURNS", "PROMPT CHARACTERS")
        .row("this one", now.turns(), now.characters())
        .row(ReleaseSources.COMMIT, then.turns(), then.characters())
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
    Path sources = history.orElseThrow().unpack(scratch);
    ReleaseSources.execute(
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
    classpath.add(ReleaseSources.ownCode().toString());
    Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .filter(entry -> new File(entry).getName().matches("(?!muster-).*\\.jar"))
        .map(entry -> new File(entry).getAbsolutePath())
        .forEach(classpath::add);
    List<String> printed =
        ReleaseSources.execute(
            scratch,
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-cp",
            String.join(File.pathSeparator, classpath),
            TurnsHost.class.getName(),
            scratch.resolve("then").toString());
    String[] counts = printed.get(printed.size() - 1).split(" ", 2);
    return new TurnsHost.Sent(Integer.parseInt(counts[0]), Long.parseLong(counts[1]));
  }
}
