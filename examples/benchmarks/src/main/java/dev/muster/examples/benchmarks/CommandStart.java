package dev.muster.examples.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * How long {@code examples/muster runs} takes from start to exit, here and at the release. Both
 * list the two runs that the release's demo stored, once their launchers have built all that they
 * keep.
 *
 * @param now the root of this version's checkout
 * @param then the root of the release's files
 */
record CommandStart(Path now, Path then, Path scratch) {
  private static final int MINUTES = 4;

  private record Answer(String out, String err, double millis) {}

  /** Our median time over the release's. */
  double overRelease(int rounds, PrintWriter out) throws IOException, InterruptedException {
    String state = "--state=" + scratch.resolve("state");
    JsonNode demo = new ObjectMapper().readTree(launch(then, "demo", "--json", state).out());
    String[] runs = {"runs", "-C", demo.path("project").asText(), state};
    String listing = launch(then, runs).out();
    WrongAnswer.unlessEqual(
        "the runs that the release lists",
        List.of(
            "RUN OUTCOME",
            demo.at("/secondAct/run").asText() + " completed",
            demo.path("run").asText() + " completed"),
        listing.lines().map(line -> line.replaceFirst("(\\S+) +(\\S+).*", "$1 $2")).toList());
    launch(now, runs);

    Samples ours = new Samples();
    Samples theirs = new Samples();
    for (int round = 0; round < rounds; round++) {
      ours.add(millisToPrint(listing, now, runs));
      theirs.add(millisToPrint(listing, then, runs));
    }
    out.println();
    new TextTable("muster runs", "MEDIAN MS", "RANGE")
        .row("this version", Math.round(ours.median()), ours.range())
        .row(ReleaseSources.COMMIT, Math.round(theirs.median()), theirs.range())
        .print(out);
    return ours.median() / theirs.median();
  }

  private double millisToPrint(String listing, Path root, String... arguments)
      throws IOException, InterruptedException {
    Answer answer = launch(root, arguments);
    WrongAnswer.unlessEqual("the runs that " + root + " lists", listing, answer.out());
    WrongAnswer.unlessEqual("the standard error of " + root, "", answer.err());
    return answer.millis();
  }

  private Answer launch(Path root, String... arguments) throws IOException, InterruptedException {
    List<String> words = new ArrayList<>(List.of(root.resolve("examples/muster").toString()));
    words.addAll(List.of(arguments));
    Path out = scratch.resolve("out");
    Path err = scratch.resolve("err");
    ProcessBuilder builder =
        new ProcessBuilder(words).redirectOutput(out.toFile()).redirectError(err.toFile());
    // The JVM's options are meant for the benchmark, and it would announce the last two.
    builder
        .environment()
        .keySet()
        .removeAll(List.of("MUSTER_OPTS", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
    builder.environment().put("TMPDIR", scratch.toString());
    builder.environment().put("XDG_STATE_HOME", scratch.toString());
    long began = System.nanoTime();
    Process process = builder.start();
    boolean passed = process.waitFor(MINUTES, TimeUnit.MINUTES) && process.exitValue() == 0;
    double millis = Samples.secondsSince(began) * 1000;
    process.destroyForcibly();
    if (!passed) {
      throw new WrongAnswer(words + " failed or ran out of time; see " + err);
    }
    return new Answer(Files.readString(out), Files.readString(err), millis);
  }
}
