package dev.muster.examples.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.journal.spi.Journal;
import dev.muster.examples.benchmarks.StepTeam.Prompted;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The two counters of the {@code kills} benchmark can be other than zero. */
class JournalAuditTest {
  private static final Journal.Entry STARTED = entry(1, "TurnStarted", "{\"turn\":\"t1\"}");
  private static final Prompted FIRST = new Prompted("t1", "Plan-1");

  private final JournalAudit audit = new JournalAudit();

  @Test
  void aMissingOrChangedEventIsLostOnceEvenIfItComesBack() throws IOException {
    Journal.Entry ended = ended("COMPLETED");
    List<Ack> acks = List.of(Ack.of("s", STARTED), Ack.parse(Ack.of("s", ended).line()));
    audit.afterHost(acks, stored(STARTED, ended), List.of());
    assertThat(audit.lost()).isZero();

    audit.afterHost(List.of(), stored(STARTED, ended("FAILED")), List.of());
    assertThat(audit.lost()).isEqualTo(1);

    audit.afterHost(List.of(), stored(), List.of());
    audit.afterHost(List.of(), stored(STARTED, ended), List.of());
    assertThat(audit.lost()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({"COMPLETED, t1, 1", "COMPLETED, t2, 1", "INTERRUPTED, t2, 0"})
  void aJobIsRepeatedOnlyIfItsTurnHadFinished(String outcome, String nextTurn, int repeated)
      throws IOException {
    audit.afterHost(List.of(), stored(STARTED, ended(outcome)), List.of(FIRST));
    audit.afterHost(
        List.of(),
        stored(STARTED, ended(outcome)),
        List.of(FIRST, new Prompted(nextTurn, "Plan-1")));

    assertThat(audit.repeated()).isEqualTo(repeated);
  }

  @Test
  void aRealHostWhoseJournalIsTakenAwayLosesAndRepeats(@TempDir Path folder) throws Exception {
    KilledRun trial = KilledRun.create(folder.toRealPath());
    HostKiller hosts = new HostKiller(folder);
    HostKiller.HostResult first = hosts.run(trial, new HostKiller.KillPoint(30, Duration.ZERO));
    audit.afterHost(first.acks(), trial.stored(), StepTeam.read(trial.agentLog()));
    assertThat(first.killed()).isTrue();
    assertThat(audit.lost() + audit.repeated()).isZero();

    for (String name : List.of("journal.db", "journal.db-wal", "journal.db-shm")) {
      Files.delete(trial.state().resolve(name));
    }
    HostKiller.HostResult second = hosts.run(trial, new HostKiller.KillPoint(30, Duration.ZERO));
    audit.afterHost(second.acks(), trial.stored(), StepTeam.read(trial.agentLog()));

    assertThat(audit.lost()).isEqualTo(first.acks().size());
    assertThat(audit.repeated()).isPositive();
  }

  private static Map<String, List<Journal.Entry>> stored(Journal.Entry... entries) {
    return Map.of("s", List.of(entries));
  }

  private static Journal.Entry ended(String outcome) {
    return entry(2, "TurnEnded", "{\"turn\":\"t1\",\"outcome\":\"" + outcome + "\"}");
  }

  private static Journal.Entry entry(long position, String type, String json) {
    return new Journal.Entry(position, new Journal.Event(type, 1, Instant.EPOCH, json));
  }
}
