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
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs the simulator's schedules from seed 0, on every processor, and counts the violations. */
record SimulationBenchmark(ToIntFunction<Scenario> seeds) implements Benchmark {
  private static final int FEWEST_STEPS = 50;

  static SimulationBenchmark full() {
    return new SimulationBenchmark(
        scenario ->
            switch (scenario) {
              case SESSION -> 63_500;
              case RUN -> 28_000;
              case TEAM -> 6_000;
              case REWIND -> 500;
              case REVIEW, RADAR -> 1_000;
            });
  }

  private record Totals(long schedules, long steps, long faults, List<Long> failedSeeds) {
    static final Totals NONE = new Totals(0, 0, 0, List.of());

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
    TextTable table =
        new TextTable("scenario", "schedules", "steps", "faults", "violations", "seconds");
    Totals all = Totals.NONE;
    long ofRuns = 0;
    for (Scenario scenario : Scenario.values()) {
      Totals tally = simulate(scenario, seeds.applyAsInt(scenario), table, out);
      all = all.plus(tally);
      ofRuns += scenario == Scenario.RUN || scenario == Scenario.TEAM ? tally.steps() : 0;
    }
    table.print(out);
    return JsonNodeFactory.instance
        .objectNode()
        .put("schedules", all.schedules())
        .put("violations", all.failedSeeds().size())
        .put("steps", all.steps())
        .put("runShare", Math.floor(1000.0 * ofRuns / all.steps()) / 1000)
        .put("faults", all.faults())
        .put("seconds", Duration.ofNanos(System.nanoTime() - start).toSeconds());
  }

  private static Totals simulate(Scenario scenario, int count, TextTable table, PrintWriter out) {
    Simulator simulator = Simulator.inMemory();
    long start = System.nanoTime();
    // Each thread takes the next seed, so that none waits while another works through its share.
    AtomicLong next = new AtomicLong();
    Supplier<Totals> work =
        () -> {
          Totals own = Totals.NONE;
          for (long seed = next.getAndIncrement(); seed < count; seed = next.getAndIncrement()) {
            own = own.plus(Totals.of(simulator.run(scenario, seed)));
          }
          return own;
        };
    Totals tally =
        IntStream.range(0, Runtime.getRuntime().availableProcessors())
            .parallel()
            .mapToObj(thread -> work.get())
            .reduce(Totals.NONE, Totals::plus);
    List<Long> failed = tally.failedSeeds().stream().sorted().toList();
    table.row(
        scenario,
        tally.schedules(),
        tally.steps(),
        tally.faults(),
        failed.size(),
        Samples.secondsSince(start));
    if (!failed.isEmpty()) {
      out.println("the first failed seeds: " + failed.subList(0, Math.min(20, failed.size())));
      out.println(simulator.shrink(simulator.run(scenario, failed.get(0))));
    }
    return tally;
  }
}
