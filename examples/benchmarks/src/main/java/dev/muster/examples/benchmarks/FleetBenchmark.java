package dev.muster.examples.benchmarks;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Teams;
import dev.muster.temporal.Fleet;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Whether a second worker doubles a fleet's runs a minute, and whether killed workers and a
 * restarted PostgreSQL lose anything.
 *
 * @param waves how many runs each slot gets while it is timed
 * @param turn how long a scripted turn waits meanwhile
 * @param troubledRuns how many runs go through the faults
 */
record FleetBenchmark(int slots, int waves, Duration turn, int troubledRuns, Duration troubledTurn)
    implements Benchmark {
  /** With no run ending for this long, those that are left count as lost. */
  private static final Duration STANDSTILL = Duration.ofSeconds(60);

  private static final int FAULTS = 6;

  static FleetBenchmark full() {
    return new FleetBenchmark(4, 3, Duration.ofSeconds(3), 100, Duration.ofMillis(500));
  }

  @Override
  public ObjectNode run(Path scratch, PrintWriter out) throws Exception {
    ObjectNode figures = JsonNodeFactory.instance.objectNode();
    try (FleetSetup site = new FleetSetup(scratch)) {
      Fleet ofOne = site.client("one");
      Fleet ofTwo = site.client("two");
      FleetWorker alone = site.worker("one", slots);
      List<FleetWorker> pair =
          new ArrayList<>(List.of(site.worker("two", slots), site.worker("two", slots)));
      for (FleetWorker worker : List.of(alone, pair.get(0), pair.get(1))) {
        worker.awaitReady();
      }
      scale(site, ofOne, ofTwo, pair, figures, out);
      alone.close();
      injectFaults(site, ofTwo, pair, figures, out);
    }
    return figures;
  }

  private void scale(
      FleetSetup site,
      Fleet ofOne,
      Fleet ofTwo,
      List<FleetWorker> pair,
      ObjectNode figures,
      PrintWriter out)
      throws IOException, InterruptedException {
    seconds(site, ofOne, slots, troubledTurn);
    seconds(site, ofTwo, 2 * slots, troubledTurn);
    int runs = slots * waves;
    double workerCpu = -cpu(pair.stream().map(FleetWorker::process));
    double serverCpu = -cpu(site.temporal.process().children());
    long events = -site.events();
    double one = seconds(site, ofOne, runs, turn);
    double two = seconds(site, ofTwo, 2 * runs, turn);
    double turns = (double) runs * FleetWorker.TURNS;
    workerCpu = (workerCpu + cpu(pair.stream().map(FleetWorker::process))) / (2 * turns);
    serverCpu = (serverCpu + cpu(site.temporal.process().children())) / (3 * turns);
    events += site.events();

    double oneRate = runs * 60 / one;
    double twoRate = 2 * runs * 60 / two;
    new TextTable("workers", "slots each", "runs", "runs a minute", "with no overhead")
        .row(1, slots, runs, oneRate, ideal(1))
        .row(2, slots, 2 * runs, twoRate, ideal(2))
        .print(out);
    new TextTable("for each turn", "")
        .row("worker CPU, with git (ms)", workerCpu)
        .row("Temporal CPU (ms)", serverCpu)
        .row("journal events", events / (3 * turns))
        .print(out);
    figures
        .put("scaling", TextTable.round(twoRate / oneRate))
        .put("runs_per_minute_1", TextTable.round(oneRate))
        .put("runs_per_minute_2", TextTable.round(twoRate))
        .put("worker_cpu_ms_per_turn", Math.round(workerCpu))
        .put("temporal_cpu_ms_per_turn", Math.round(serverCpu))
        .put("journal_events_per_turn", TextTable.round(events / (3 * turns)));
  }

  private double ideal(int workers) {
    return workers * slots * 60_000.0 / (FleetWorker.TURNS * turn.toMillis());
  }

  /** From the first start to the last result. */
  private static double seconds(FleetSetup site, Fleet fleet, int runs, Duration turn)
      throws IOException, InterruptedException {
    BlockingQueue<RunResult> ended = new LinkedBlockingQueue<>();
    long began = System.nanoTime();
    for (int i = 0; i < runs; i++) {
      start(fleet, turn, ended);
    }
    List<RunResult> results = new ArrayList<>();
    while (results.size() < runs) {
      RunResult result = ended.poll(STANDSTILL.toSeconds(), TimeUnit.SECONDS);
      if (result == null) {
        throw new WrongAnswer("the fleet stood still with no fault");
      }
      results.add(result);
    }
    double seconds = (System.nanoTime() - began) / 1e9;
    for (RunResult result : results) {
      if (site.lost(result) > 0) {
        throw new WrongAnswer(
            "run " + result.run() + " lost work with no fault: " + result.reason());
      }
    }
    return seconds;
  }

  private static void start(Fleet fleet, Duration turn, BlockingQueue<RunResult> ended) {
    Run run =
        fleet.start(Teams.implementAndChallenge(), FleetWorker.goal(turn), RunOptions.defaults());
    run.result().thenAccept(ended::add);
  }

  /** Faults come at even steps, with every slot taken and more runs waiting. */
  private void injectFaults(
      FleetSetup site, Fleet fleet, List<FleetWorker> pair, ObjectNode figures, PrintWriter out)
      throws IOException, InterruptedException {
    BlockingQueue<RunResult> ended = new LinkedBlockingQueue<>();
    List<RunResult> results = new ArrayList<>();
    int started = 0;
    int faults = 0;
    int kills = 0;
    while (results.size() < troubledRuns) {
      for (; started < Math.min(troubledRuns, results.size() + 4 * slots); started++) {
        start(fleet, troubledTurn, ended);
      }
      RunResult result = ended.poll(STANDSTILL.toSeconds(), TimeUnit.SECONDS);
      if (result == null) {
        break;
      }
      results.add(result);
      if (faults < FAULTS && results.size() >= (faults + 1) * troubledRuns / (FAULTS + 2)) {
        switch (++faults) {
          case 2 -> site.postgres.crash();
          case 5 -> site.postgres.stop();
          default -> {
            pair.remove(0).close();
            pair.add(site.worker("two", slots).awaitReady());
            kills++;
            continue;
          }
        }
        site.postgres.start();
      }
    }
    int lost = troubledRuns - results.size();
    for (RunResult result : results) {
      int its = site.lost(result);
      if (its > 0) {
        out.println("run " + result.run() + " lost " + its + ": " + result.reason());
      }
      lost += its;
    }
    long moved =
        results.stream()
            .filter(run -> run.notices().stream().anyMatch(notice -> notice.contains("was lost")))
            .count();
    long repeated =
        results.stream()
            .flatMap(run -> run.turns().stream())
            .filter(taken -> taken.outcome() == TurnOutcome.INTERRUPTED)
            .count();
    if (lost == 0 && moved == 0) {
      throw new WrongAnswer("no killed worker held a run, so nothing was shown");
    }
    new TextTable(
            "runs", "workers killed", "PostgreSQL restarts", "runs moved", "turns cut", "lost")
        .row(troubledRuns, kills, faults - kills, moved, repeated, lost)
        .print(out);
    figures
        .put("lost", lost)
        .put("runs", troubledRuns)
        .put("workers_killed", kills)
        .put("postgres_restarts", faults - kills)
        .put("runs_moved", moved)
        .put("turns_interrupted", repeated);
  }

  /** In milliseconds. Where Linux says so, with that of the children that have ended. */
  private static double cpu(Stream<ProcessHandle> processes) throws IOException {
    double millis = 0;
    for (ProcessHandle process : processes.toList()) {
      millis += process.info().totalCpuDuration().orElse(Duration.ZERO).toMillis();
      Path stat = Path.of("/proc", Long.toString(process.pid()), "stat");
      if (Files.exists(stat)) {
        String[] fields = Files.readString(stat).replaceFirst(".*\\) ", "").split(" ", -1);
        millis += 10 * (Long.parseLong(fields[13]) + Long.parseLong(fields[14]));
      }
    }
    return millis;
  }
}
