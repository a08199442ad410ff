package dev.muster.examples.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A whole review of a huge change in a small heap, beside one of a tenth of the size. */
record ReviewBenchmark(int files, int remarks, int rounds) implements Benchmark {
  private static final int HEAP_MB = 256;

  static ReviewBenchmark full() {
    return new ReviewBenchmark(2_050, 5_000, 7);
  }

  @Override
  public ObjectNode run(Path scratch, PrintWriter out) throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + HEAP_MB + "m",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:+DisplayVMOutputToStderr",
                "-Xlog:disable",
                "-Djava.io.tmpdir=" + scratch,
                "-cp",
                System.getProperty("java.class.path"),
                ReviewHost.class.getName(),
                Integer.toString(rounds)));
    for (int share : List.of(1, 10)) {
      ReviewLoad load =
          ReviewLoad.create(scratch.resolve("one-in-" + share), files / share, remarks / share);
      command.addAll(
          List.of(
              load.folder().toString(),
              Integer.toString(files / share),
              Integer.toString(remarks / share)));
    }
    Path errors = scratch.resolve("host.log");
    Process host = new ProcessBuilder(command).redirectError(errors.toFile()).start();
    List<String[]> lines =
        new String(host.getInputStream().readAllBytes(), UTF_8)
            .lines()
            .map(line -> line.split(" ", -1))
            .toList();
    if (host.waitFor() != 0) {
      throw new WrongAnswer(
          "the review failed in a heap of " + HEAP_MB + " MB: " + Files.readString(errors));
    }
    List<Samples> seconds = List.of(new Samples(), new Samples());
    lines.stream()
        .filter(line -> !line[0].equals("0"))
        .forEach(line -> seconds.get(Integer.parseInt(line[1])).add(Double.parseDouble(line[2])));
    double diffMb = (double) files * ReviewLoad.FILE_SIZE / (1 << 20);
    double liveMb = Double.parseDouble(lines.get(0)[3]);
    double growth = seconds.get(0).median() / seconds.get(1).median();

    new TextTable("DIFF, MB", "FINDINGS", "SECONDS", "RANGE")
        .row(diffMb, remarks, seconds.get(0).median(), seconds.get(0).range())
        .row(diffMb / 10, remarks / 10, seconds.get(1).median(), seconds.get(1).range())
        .print(out);
    new TextTable("FIGURE", "VALUE", "TARGET")
        .row("heapMb", HEAP_MB, "completes")
        .row("liveHeapMb", liveMb)
        .row("growth", growth, "at most 12")
        .print(out);
    return JsonNodeFactory.instance
        .objectNode()
        .put("diffMb", TextTable.round(diffMb))
        .put("findings", remarks)
        .put("heapMb", HEAP_MB)
        .put("liveHeapMb", TextTable.round(liveMb))
        .put("seconds", TextTable.round(seconds.get(0).median()))
        .put("growth", TextTable.round(growth));
  }
}
