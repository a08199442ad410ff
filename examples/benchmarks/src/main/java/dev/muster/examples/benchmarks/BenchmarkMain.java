package dev.muster.examples.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Runs one benchmark. Exits with 1 if it got a wrong answer, and with 2 for an unknown name. */
public final class BenchmarkMain {
  private BenchmarkMain() {}

  private static Map<String, Benchmark> benchmarks() {
    Map<String, Benchmark> byName = new TreeMap<>();
    byName.put("checkpoint", new CheckpointBenchmark(50_000, 3, 15));
    byName.put("dedupe", DedupeBenchmark.full());
    byName.put("footprint", new FootprintBenchmark(15));
    byName.put("review", ReviewBenchmark.full());
    byName.put("kills", new KillsBenchmark(200));
    byName.put("http", HttpBenchmark.full());
    byName.put("proof", ProofBenchmark.full());
    byName.put("radar", RadarBenchmark.full());
    byName.put("replay", ReplayBenchmark.full());
    byName.put("sessions", new SessionsBenchmark(SessionsBenchmark.Size.FULL));
    byName.put("simulation", SimulationBenchmark.full());
    byName.put("team", new TeamBenchmark(20_000, 7));
    byName.put("turns", new TurnsBenchmark());
    byName.put("fleet", FleetBenchmark.full());
    return byName;
  }

  public static void main(String[] arguments) throws Exception {
    PrintWriter out = new PrintWriter(new OutputStreamWriter(System.out, UTF_8), true);
    PrintWriter err = new PrintWriter(new OutputStreamWriter(System.err, UTF_8), true);
    System.exit(execute(out, err, arguments));
  }

  static int execute(PrintWriter out, PrintWriter err, String... arguments) throws Exception {
    Map<String, Benchmark> benchmarks = benchmarks();
    Benchmark benchmark = arguments.length > 0 ? benchmarks.get(arguments[0]) : null;
    if (benchmark == null) {
      err.println("name one benchmark: " + String.join(", ", benchmarks.keySet()));
      return 2;
    }
    try {
      benchmark = benchmark.with(List.of(arguments).subList(1, arguments.length));
    } catch (IllegalArgumentException e) {
      err.println(e.getMessage());
      return 2;
    }
    Path scratch = Files.createTempDirectory("muster-benchmark-").toRealPath();
    out.format(
        Locale.ROOT,
        "%s: %d processors, %s %s, Java %s, files on %s%n%n",
        arguments[0],
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("os.name"),
        System.getProperty("os.arch"),
        Runtime.version(),
        Files.getFileStore(scratch).type());
    try {
      out.println(benchmark.run(scratch, out));
    } catch (WrongAnswer e) {
      err.println("wrong answer: " + e.getMessage());
      err.println("its files are kept in " + scratch);
      return 1;
    }
    remove(scratch);
    return 0;
  }

  static void remove(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
