package dev.muster.examples.benchmarks;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.convergence.Radar;
import dev.muster.convergence.radar.domain.RadarEvent;
import dev.muster.core.Subscription;
import dev.muster.examples.benchmarks.CollidingWorktrees.Change;
import dev.muster.jdbc.JdbcJournal;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;

/**
 * What the radar costs when nothing happens and when a file is saved, beside plain git: as a poll,
 * and as a {@link ToldDiff}.
 */
final class RadarBenchmark implements Benchmark {
  private static final Path OWN_PROCESS = Path.of("/proc/self/stat");

  private static final List<Boolean> HOT_THEN_SOFT = List.of(true, false);

  private final Size size;

  /**
   * How much to measure.
   *
   * @param rounds measured ones; half as many again come first, to warm up
   */
  record Size(int worktrees, int files, int rounds, int quietSeconds) {}

  RadarBenchmark(Size size) {
    this.size = size;
  }

  static RadarBenchmark full() {
    return new RadarBenchmark(new Size(20, 20_000, 20, 30));
  }

  @Override
  public ObjectNode run(Path scratch, PrintWriter out) throws Exception {
    CollidingWorktrees many =
        new CollidingWorktrees(scratch.resolve("many"), size.worktrees(), size.files());
    CollidingWorktrees two = new CollidingWorktrees(scratch.resolve("two"), 2, size.files());
    // Git reads every file that is as new as the index, to the second.
    Thread.sleep(1_100);
    many.refresh();
    two.refresh();

    Samples poll = new Samples();
    Samples told = new Samples();
    Samples edit = new Samples();
    Samples editOfTwo = new Samples();
    Samples newFile = new Samples();
    double firstLook;
    double idle = 0;
    long began = System.nanoTime();
    try (Radar radar = open(many, scratch.resolve("many"))) {
      firstLook = Samples.secondsSince(began);
      try (Radar small = open(two, scratch.resolve("two"))) {
        ToldDiff peer = many.toldDiff();
        for (int round = -size.rounds() / 2; round < size.rounds(); round++) {
          // Git has no code to compile, so one round warms it up.
          if (round >= -1) {
            long start = System.nanoTime();
            many.poll();
            unlessWarmUp(round, poll).add(Samples.secondsSince(start) * 1000);
          }
          for (boolean hot : HOT_THEN_SOFT) {
            unlessWarmUp(round, edit).add(save(radar, many, Change.EDIT, hot));
            rest();
            unlessWarmUp(round, told).add(peer.judge(hot));
          }
          for (boolean hot : HOT_THEN_SOFT) {
            unlessWarmUp(round, editOfTwo).add(save(small, two, Change.EDIT, hot));
          }
          for (boolean hot : HOT_THEN_SOFT) {
            unlessWarmUp(round, newFile).add(save(radar, many, Change.NEW_FILE, hot));
          }
        }
      }
      // The worse of two, since one stretch could just miss the slow scan.
      for (int stretch = 0; stretch < 2; stretch++) {
        idle = Math.max(idle, shareOfACore(size.quietSeconds(), () -> {}));
      }
      WrongAnswer.unlessEqual(
          "whether the quiet radar is right", true, many.isRight(radar.report(), false));
    }
    // Each of its seconds is like the next.
    double polling = shareOfACore(size.quietSeconds() / 3, many::poll);
    many.remove();
    int trialChecks = new TrialChecks(size.worktrees()).most(scratch.resolve("trials"));

    double changed = poll.median() / edit.median();
    double growth = edit.median() / editOfTwo.median();
    new TextTable("", "median", "range")
        .row("one round of the poll, ms", poll.median(), poll.range())
        .row("git told of the save, ms", told.median(), told.range())
        .row("a save to its verdicts, ms", edit.median(), edit.range())
        .row("the same with 2 worktrees, ms", editOfTwo.median(), editOfTwo.range())
        .row("a new or removed file to its verdicts, ms", newFile.median(), newFile.range())
        .row("the first look, s", firstLook)
        .row("the quiet radar, % of a core", 100 * idle)
        .row("a poll each second, % of a core", 100 * polling)
        .row("checks to find one bad pair, at most", trialChecks)
        .print(out);
    return JsonNodeFactory.instance
        .objectNode()
        .put("idle", Math.round(idle * 10_000) / 10_000.0)
        .put("idlePoll", TextTable.round(polling))
        .put("changed", TextTable.round(changed))
        .put("changedVsTold", TextTable.round(told.median() / edit.median()))
        .put("trialChecks", trialChecks)
        .put("growth", TextTable.round(growth))
        .put("changedNewFile", TextTable.round(poll.median() / newFile.median()));
  }

  private static Radar open(CollidingWorktrees site, Path state) {
    Radar radar =
        Radar.builder(site.project())
            .allWorktrees()
            .journal(JdbcJournal.sqlite(state.resolve("journal.db")))
            .scratch(state.resolve("scratch"))
            .build();
    if (!site.isRight(radar.scan().join(), false)) {
      radar.close();
      throw new WrongAnswer("the first look gave " + radar.report());
    }
    return radar;
  }

  private static Samples unlessWarmUp(int round, Samples samples) {
    return round < 0 ? new Samples() : samples;
  }

  /** Each save finds the radar at rest, as it would between an agent's tool calls. */
  private static void rest() throws InterruptedException {
    Thread.sleep(50);
  }

  /** The ms from a change that turns all of a worktree's pairs hot, or soft, to its report. */
  private static double save(Radar radar, CollidingWorktrees site, Change change, boolean hot)
      throws Exception {
    rest();
    CompletableFuture<Long> told = new CompletableFuture<>();
    try (Subscription subscription =
        radar.subscribe(
            Runnable::run,
            event -> {
              if (event instanceof RadarEvent.Reported reported
                  && site.isRight(reported.report(), hot)) {
                told.complete(System.nanoTime());
              }
            })) {
      long start = System.nanoTime();
      site.make(change, hot);
      return (told.get(1, TimeUnit.MINUTES) - start) / 1e6;
    } catch (TimeoutException e) {
      throw new WrongAnswer("a minute after a save, the radar says " + radar.report());
    }
  }

  private interface EachSecond {
    void run() throws IOException, InterruptedException;
  }

  /** Processor time over the time that passed. */
  private static double shareOfACore(int seconds, EachSecond work)
      throws IOException, InterruptedException {
    double before = processorSeconds();
    long start = System.nanoTime();
    for (int second = 1; Samples.secondsSince(start) < seconds; second++) {
      work.run();
      Thread.sleep(Math.max(0, (long) Math.ceil((second - Samples.secondsSince(start)) * 1000)));
    }
    // The clock ticks in hundredths, and less than a tick is not nothing.
    return Math.max(processorSeconds() - before, 0.01) / Samples.secondsSince(start);
  }

  /** User and system time of the whole JVM and of the children that have ended. It needs Linux. */
  private static double processorSeconds() throws IOException {
    String stat = Files.readString(OWN_PROCESS);
    String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
    return IntStream.range(11, 15).mapToLong(i -> Long.parseLong(fields[i])).sum() / 100.0;
  }
}
