package dev.muster.jdbc;

import static dev.muster.jdbc.Journals.append;
import static dev.muster.jdbc.Journals.assertRefused;
import static dev.muster.jdbc.Journals.event;
import static dev.muster.jdbc.Journals.filesIn;
import static dev.muster.jdbc.Journals.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class SharedFileTest {
  @TempDir Path folder;
  @TempDir Path scratch;
  private Path file;

  @BeforeEach
  void nameTheFile() {
    file = folder.resolve("journal.db");
  }

  @Test
  void aLiveDriverIsRefusedAndAKilledOneIsReplaced() throws IOException {
    try (JournalProcess child = new JournalProcess(file, scratch);
        Journal journal = JdbcJournal.sqlite(file)) {
      long token = Long.parseLong(child.ask("acquire s"));
      assertRefused(Kind.HELD, journal.acquire("s")).contains("pid" + child.pid());
      child.kill();
      assertThat(journal.acquire("s").join().token()).isGreaterThan(token);
      var late = Journal.Append.under(new Journal.Lease("s", token), 0, event("1"));
      assertRefused(Kind.FENCED, journal.append(List.of(late)));
    }
    assertThat(filesIn(folder)).containsExactly("journal.db");
  }

  @Test
  void anotherHandleInThisProcessDoesNotDropItsLocks() throws IOException {
    try (JournalProcess child = new JournalProcess(file, scratch)) {
      try (Journal driver = JdbcJournal.sqlite(file)) {
        driver.acquire("s").join();
        try (Journal neighbour = JdbcJournal.sqlite(file)) {
          assertRefused(Kind.HELD, neighbour.acquire("s"));
          neighbour.acquire("t").join();
        }
        assertThat(child.ask("acquire s")).startsWith("HELD");
      }
      assertThat(child.ask("acquire s")).isEqualTo("2");
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aLinkToTheFileLeadsToTheSameLeases() throws IOException {
    try (Journal direct = JdbcJournal.sqlite(file);
        Journal linked =
            JdbcJournal.sqlite(Files.createSymbolicLink(folder.resolve("link"), file))) {
      direct.acquire("s").join();
      assertRefused(Kind.HELD, linked.acquire("s"));
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aDriverWhoseLockFileIsDeletedIsFencedAndCanLeaseAgain() throws IOException {
    try (Journal first = JdbcJournal.sqlite(file);
        Journal second = JdbcJournal.sqlite(file)) {
      Journal.Lease lost = first.acquire("s").join();
      for (String name : filesIn(folder)) {
        if (name.contains("-driver-")) {
          Files.delete(folder.resolve(name));
        }
      }
      second.acquire("s").join();
      assertRefused(Kind.FENCED, first.append(List.of(Journal.Append.under(lost, 0, event("1")))));
      first.acquire("t").join();
      assertRefused(Kind.HELD, second.acquire("t"));
    }
  }

  @Test
  void aFollowerSeesAnotherProcessCreateTheFileAndAppend() throws IOException {
    try (JournalProcess child = new JournalProcess(file, scratch);
        Journal journal = JdbcJournal.sqlite(file)) {
      var waiting = journal.follow("s", 2, 10);
      assertThat(read(journal, "s")).isEmpty();
      child.tell("append s 3");
      assertThat(waiting.join()).extracting(Journal.Entry::position).containsExactly(3L);
    }
  }

  @Test
  void processesCreateAndWriteTheFileAtOnce() throws IOException {
    try (JournalProcess a = new JournalProcess(file, scratch);
        JournalProcess b = new JournalProcess(file, scratch);
        Journal journal = JdbcJournal.sqlite(file)) {
      assertThat(List.of(a.ask("read a"), b.ask("read b"))).containsOnly("0");
      a.tell("append a 20");
      b.tell("append b 20");
      append(journal, "c", 0, "1").join();
      for (int i = 1; i <= 20; i++) {
        assertThat(List.of(a.hear(), b.hear())).containsOnly(Integer.toString(i));
      }
      assertThat(journal.streams("", Long.MAX_VALUE, 10).join())
          .extracting(Journal.Head::position)
          .containsExactlyInAnyOrder(20L, 20L, 20L, 20L, 1L);
    }
  }

  @Test
  void handlesThatRaceToCreateTheFileAllSucceed() {
    for (int round = 0; round < 40; round++) {
      Path fresh = folder.resolve(round + "/journal.db");
      List<JdbcJournal> handles =
          Stream.generate(() -> JdbcJournal.sqlite(fresh)).limit(4).toList();
      try {
        List<CompletableFuture<?>> calls = new ArrayList<>();
        calls.add(handles.get(0).follow("s3", 0, 1));
        IntStream.range(1, 4).forEach(i -> calls.add(append(handles.get(i), "s" + i, 0, "1")));
        calls.forEach(CompletableFuture::join);
        assertThat(handles.get(0).streams("", Long.MAX_VALUE, 10).join()).hasSize(3);
      } finally {
        handles.forEach(Journal::close);
      }
    }
  }

  @Test
  void aKillLosesNothingAcknowledgedAndSplitsNoAppend() throws IOException {
    long acknowledged = 0;
    try (JournalProcess child = new JournalProcess(file, scratch)) {
      child.tell("append s 1000000");
      for (String line = child.hear(); line != null; line = child.hear()) {
        acknowledged = Long.parseLong(line);
        if (acknowledged == 50) {
          child.kill();
        }
      }
    }
    try (Journal journal = JdbcJournal.sqlite(file)) {
      var last = journal.readBackwards("s", Long.MAX_VALUE, 1).join();
      assertThat(acknowledged).isGreaterThanOrEqualTo(50);
      assertThat(last.get(0).position()).isBetween(acknowledged, acknowledged + 1);
      assertThat(journal.readBackwards("s-twin", Long.MAX_VALUE, 1).join()).isEqualTo(last);
    }
  }
}
