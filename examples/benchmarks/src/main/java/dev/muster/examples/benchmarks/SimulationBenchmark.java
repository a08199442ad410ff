package dev.muster.examples.benchmarks;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.harness.Scenario;
import dev.muster.harness.Simulator;
import dev.muster.harness.Trial;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Runs the simulator's schedules from seed 0, on every processor, and counts the violations. */
record SimulationBenchmark(ToIntFunction<Scenario> seeds) implements Benchmark {
  private static final int FEWEST_STEPS = 50;

  static SimulationBenchmark full() {
    return new SimulationBenchmark(
        scenario ->
            switch (scenario) {
              case SESSION -> 87_500;
              case RUN -> 10_000;
              case REWIND -> 500;
              default -> 1_000;
            });
  }

  private record Totals(long schedules, long steps, long faults, List<Long> failedSeeds) {
    static Totals of(Trial trial) {
      boolean sound = trial.violation().isEmpty();
      if (sound && (trial.steps() < FEWEST_STEPS || trial.faults().isEmpty())) {
        throw new WrongAnswer("seed " + trial.schedule().seed() + " was short, or had no fault");
      }
      List<Long> failed = sound ? List.of() : List.of(trial.schedule().seed());
      return new Totals(1, trial.steps(), trial.faults().size(), failed);
    }

    Totals plus(Totals other) {
      return new Totals(
          schedules + other.schedules,
          steps + other.steps,
          faults + other.faults,
          Stream.concat(failedSeeds.stream(), other.failedSeeds.stream()).toList());
    }
  }

  @Override
  public ObjectNode run(Path scratch, PrintWriter out) {
    long start = System.nanoTime();
    TextTable table = new TextTable("scenario", "schedules", "steps", "faults", "violations");
    Totals all = new Totals(0, 0, 0, List.of());
    for (Scenario scenario : Scenario.values()) {
      all = all.plus(simulate(scenario, seeds.applyAsInt(scenario), table, out));
    }
    table.print(out);
    return JsonNodeFactory.instance
        .objectNode()
        .put("schedules", all.schedules())
        .put("violations", all.failedSeeds().size())
        .put("steps", all.steps())
        .put("faults", all.faults())
        .put("seconds", Duration.ofNanos(System.nanoTime() - start).toSeconds());
  }

  private static Totals simulate(Scenario scenario, int count, TextTable table, PrintWriter out) {
    Simulator simulator = Simulator.inMemory();
    Totals tally =
        LongStream.range(0, count)
            .parallel()
            .mapToObj(seed -> Totals.of(simulator.run(scenario, seed)))
            .reduce(new Totals(0, 0, 0, List.of()), Totals::plus);
    List<Long> failed = tally.failedSeeds();
    table.row(scenario, tally.schedules(), tally.steps(), tally.faults(), failed.size());
    if (!failed.isEmpty()) {
      out.println("the first failed seeds: " + failed.subList(0, Math.min(20, failed.size())));
      out.println(simulator.shrink(simulator.run(scenario, failed.get(0))));
    }
    return tally;
  }
}
