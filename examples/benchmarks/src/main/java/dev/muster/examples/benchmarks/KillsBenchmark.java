package dev.muster.examples.benchmarks;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.journal.spi.Journal;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.ToIntFunction;
import java.util.random.RandomGenerator;

/**
 * Kills real hosts in the middle of their runs, and resumes each run until it ends.
 *
 * <p>Most kills come a random moment after a random number of events, so they fall all along a run
 * however fast the machine is. Making the worktree and taking a run over are long steps with no
 * event in them, and get kills of their own.
 */
final class KillsBenchmark implements Benchmark {
  private static final int AT_ONCE = 2;
  private static final int MOST_HOSTS_FOR_A_RUN = 100;
  private static final Duration SHORT_STEP = Duration.ofMillis(40);
  private static final Duration LONG_STEP = Duration.ofMillis(250);

  private final int wanted;
  private final List<JournalAudit> audits = new ArrayList<>();
  private final Map<String, Integer> killsAfter = new TreeMap<>();
  private int kills;
  private int trials;

  KillsBenchmark(int wanted) {
    this.wanted = wanted;
  }

  @Override
  public ObjectNode run(Path scratch, PrintWriter out) throws Exception {
    long began = System.nanoTime();
    HostKiller hosts = new HostKiller(scratch);
    KilledRun undisturbed = KilledRun.create(scratch.resolve("undisturbed"));
    int stride = hosts.runFirst(undisturbed).acks().size() / 5;
    undisturbed.checkWork();

    Callable<Boolean> worker =
        () -> {
          for (OptionalInt next = nextRun(); next.isPresent(); next = nextRun()) {
            resumeUntilEnded(
                KilledRun.create(scratch.resolve("run-" + next.getAsInt())), hosts, stride);
          }
          return true;
        };
    ExecutorService pool = Executors.newFixedThreadPool(AT_ONCE);
    try {
      for (Future<Boolean> done : pool.invokeAll(Collections.nCopies(AT_ONCE, worker))) {
        done.get();
      }
    } catch (ExecutionException e) {
      if (e.getCause() instanceof WrongAnswer wrong) {
        throw wrong;
      }
      throw e;
    } finally {
      pool.shutdownNow();
    }
    return report(out, Samples.secondsSince(began));
  }

  private synchronized OptionalInt nextRun() {
    return kills < wanted ? OptionalInt.of(++trials) : OptionalInt.empty();
  }

  private void resumeUntilEnded(KilledRun killedRun, HostKiller hosts, int stride)
      throws IOException, InterruptedException {
    JournalAudit audit = new JournalAudit();
    for (int host = 0; host < MOST_HOSTS_FOR_A_RUN; host++) {
      HostKiller.HostResult result = hosts.run(killedRun, killPoint(host, stride));
      Map<String, List<Journal.Entry>> stored = killedRun.stored();
      audit.afterHost(result.acks(), stored, StepTeam.read(killedRun.agentLog()));
      if (!result.killed()) {
        killedRun.checkWork();
        WrongAnswer.unlessEqual(
            "finished turns in " + killedRun.folder(), StepTeam.TURNS, audit.finished());
        synchronized (this) {
          audits.add(audit);
        }
        return;
      }
      if (stored.values().stream()
          .flatMap(List::stream)
          .noneMatch(entry -> entry.event().type().equals("RunEnded"))) {
        countKill(result.acks());
      }
    }
    throw new WrongAnswer("the run in " + killedRun.folder() + " does not end");
  }

  private static HostKiller.KillPoint killPoint(int earlierHosts, int stride) {
    RandomGenerator random = ThreadLocalRandom.current();
    boolean inLongStep = earlierHosts == 0 || random.nextInt(8) == 0;
    Duration delay =
        Duration.ofNanos(random.nextLong((inLongStep ? LONG_STEP : SHORT_STEP).toNanos()));
    if (inLongStep) {
      return new HostKiller.KillPoint(earlierHosts == 0 ? 1 : 0, delay);
    }
    return new HostKiller.KillPoint(1 + random.nextInt(stride), delay);
  }

  private synchronized void countKill(List<Ack> acks) {
    kills++;
    killsAfter.merge(
        acks.isEmpty() ? "(none: taking over)" : acks.get(acks.size() - 1).type(), 1, Integer::sum);
  }

  private synchronized ObjectNode report(PrintWriter out, double seconds) {
    TextTable moments = new TextTable("LAST ACKNOWLEDGED EVENT", "KILLS");
    killsAfter.forEach((type, count) -> moments.row(type, count));
    moments.print(out);
    int lost = total(JournalAudit::lost);
    int repeated = total(JournalAudit::repeated);
    new TextTable("FIGURE", "VALUE", "TARGET")
        .row("runs, all completed with the right files", audits.size())
        .row("events acknowledged", total(JournalAudit::acknowledged))
        .row("turns finished", total(JournalAudit::finished))
        .row("turns cut short and given again", total(JournalAudit::interrupted))
        .row("seconds", seconds)
        .row("kills", kills, "at least 200")
        .row("lost", lost, "0")
        .row("repeated", repeated, "0")
        .print(out);
    return JsonNodeFactory.instance
        .objectNode()
        .put("kills", kills)
        .put("lost", lost)
        .put("repeated", repeated)
        .put("runs", audits.size());
  }

  private int total(ToIntFunction<JournalAudit> figure) {
    return audits.stream().mapToInt(figure).sum();
  }
}
