package dev.muster.jdbc;

import static dev.muster.jdbc.Journals.append;
import static dev.muster.jdbc.Journals.assertRefused;
import static dev.muster.jdbc.Journals.connect;
import static dev.muster.jdbc.Journals.filesIn;
import static dev.muster.jdbc.Journals.read;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqliteFileTest {
  @TempDir Path folder;
  private Path file;

  @BeforeEach
  void nameTheFile() {
    file = folder.resolve("journal.db");
  }

  @Test
  void aDriverAppendsAndAFollowerSeesIt() {
    try (Journal journal = JdbcJournal.sqlite(folder.resolve("state/journal.db"))) {
      Journal.Lease lease = journal.acquire("notes/1").join();
      var next = journal.follow("notes/1", 0, 100);

      var event = new Journal.Event("noted", 1, Instant.now(), "{\"text\":\"hello\"}");
      journal.append(List.of(Journal.Append.under(lease, 0, List.of(event)))).join();

      assertThat(next.join()).containsExactly(new Journal.Entry(1, event));
    }
  }

  @Test
  void readingCreatesNothing() {
    JdbcJournal.sqlite(file).close();
    try (Journal journal = JdbcJournal.sqlite(folder.resolve("a/b/journal.db"))) {
      var waiting = journal.follow("s", 0, 1);
      assertThat(read(journal, "s")).isEmpty();
      assertThat(journal.streams("", Long.MAX_VALUE, 1).join()).isEmpty();
      assertThat(journal.loadFold("s").join()).isEmpty();
      assertThat(waiting).isNotDone();
    }
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aClosedJournalIsOneFile() throws IOException {
    try (Journal journal = JdbcJournal.sqlite(file)) {
      journal.acquire("s").join();
    }
    try (Journal journal = JdbcJournal.sqlite(file)) {
      assertThat(read(journal, "s")).isEmpty();
    }
    assertThat(filesIn(folder)).containsExactly("journal.db");
  }

  @Test
  void anEmptyFileIsLeftEmptyUntilTheFirstWrite() throws IOException {
    Files.createFile(file);
    try (Journal journal = JdbcJournal.sqlite(file)) {
      assertThat(read(journal, "s")).isEmpty();
      assertThat(Files.size(file)).isZero();
      append(journal, "s", 0, "").join();
      assertThat(read(journal, "s")).containsExactly("");
    }
  }

  @ParameterizedTest
  @DisabledOnOs(OS.WINDOWS)
  @ValueSource(strings = {"a b", "a?mode=memory", "a#b", "100%", "%41", ":memory:", "it's [*]&x=1"})
  void anyNameIsJustAName(String name) throws IOException {
    Path odd = folder.resolve(name).resolve(name);
    try (Journal first = JdbcJournal.sqlite(odd);
        Journal second = JdbcJournal.sqlite(odd)) {
      append(first, "s", 0, "1").join();
      first.acquire("s").join();
      assertThat(read(second, "s")).containsExactly("1");
      assertRefused(Kind.HELD, second.acquire("s"));
    }
    assertThat(filesIn(folder)).containsExactly(name);
    assertThat(filesIn(odd.getParent())).containsExactly(name);
  }

  @Test
  void aFolderThatCannotBeMadeIsUnavailableUntilItCan() throws IOException {
    Path obstacle = Files.createFile(folder.resolve("state"));
    try (Journal journal = JdbcJournal.sqlite(obstacle.resolve("journal.db"))) {
      assertRefused(Kind.UNAVAILABLE, append(journal, "s", 0, "1")).contains(obstacle.toString());
      Files.delete(obstacle);
      append(journal, "s", 0, "1").join();
      assertThat(read(journal, "s")).containsExactly("1");
    }
  }

  @Test
  void aFolderIsNotAJournal() {
    try (Journal journal = JdbcJournal.sqlite(folder)) {
      assertRefused(Kind.FOREIGN, journal.acquire("s")).contains("not a regular file");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 100, 10_000})
  void aFileThatIsNoDatabaseIsRefused(int size) throws IOException {
    Files.writeString(file, "x".repeat(size));
    assertRefusedAndUntouched(Kind.FOREIGN);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"CREATE TABLE events (x)", "PRAGMA application_id = 7", "PRAGMA user_version = 1"})
  void anotherProgramsDatabaseIsRefused(String statement) throws Exception {
    connect(file, statement).close();
    assertRefusedAndUntouched(Kind.FOREIGN);
  }

  @Test
  void anotherProgramsLogIsNotReplayed(@TempDir Path elsewhere) throws Exception {
    Path live = elsewhere.resolve("journal.db");
    try (Connection other = connect(live, "PRAGMA journal_mode = WAL", "CREATE TABLE t (x)")) {
      copyAsIfCrashed(elsewhere);
    }
    assertRefusedAndUntouched(Kind.FOREIGN);
  }

  @Test
  void anotherProgramsUnfinishedWriteIsNotRolledBack(@TempDir Path elsewhere) throws Exception {
    try (Connection other =
        connect(
            elsewhere.resolve("journal.db"),
            "CREATE TABLE t (x)",
            "PRAGMA cache_size = 1",
            "BEGIN",
            "INSERT INTO t VALUES (randomblob(500000))")) {
      copyAsIfCrashed(elsewhere);
    }
    assertRefusedAndUntouched(Kind.FOREIGN);
  }

  @Test
  void aNewerFormatIsRefused() throws Exception {
    fill();
    connect(file, "PRAGMA user_version = 2").close();
    assertRefusedAndUntouched(Kind.NEWER);
  }

  @Test
  void anUpgradeByAnotherProcessStopsAnOpenJournal() throws SQLException {
    try (Journal journal = JdbcJournal.sqlite(file)) {
      append(journal, "s", 0, "1").join();
      var waiting = journal.follow("s", 1, 1);
      assertThat(read(journal, "s")).hasSize(1);
      connect(file, "PRAGMA user_version = 2").close();
      assertRefused(Kind.NEWER, waiting);
      assertRefused(Kind.NEWER, append(journal, "s", 1, "2")).contains("format is 2");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {50, 4096, 5000})
  void aFileCutOffBeforeItsStreamsIsRefused(int size) throws IOException {
    fill();
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), size));
    assertRefusedAndUntouched(Kind.DAMAGED);
  }

  @Test
  void aLogWhoseFileWasEmptiedIsKept() throws IOException {
    Files.createFile(file);
    Files.writeString(folder.resolve("journal.db-wal"), "all that is left");
    assertRefusedAndUntouched(Kind.DAMAGED);
  }

  @Test
  void aMissingTableIsDamage() throws Exception {
    fill();
    connect(file, "DROP TABLE folds").close();
    assertRefusedAndUntouched(Kind.DAMAGED);
  }

  @Test
  void onceABadPageIsMetNothingIsWrittenButTheRestCanBeRead(@TempDir Path elsewhere)
      throws IOException {
    fill();
    Path live = Files.move(file, elsewhere.resolve("journal.db"));
    try (Journal journal = JdbcJournal.sqlite(live)) {
      append(journal, "late", 0, "1").join();
      copyAsIfCrashed(elsewhere);
    }
    byte[] bytes = Files.readAllBytes(file);
    int page = new String(bytes, ISO_8859_1).indexOf("bad-20 ") / 4096 * 4096;
    Arrays.fill(bytes, page, page + 4096, (byte) 0xAB);
    Files.write(file, bytes);

    Map<String, String> before = contents();
    try (Journal journal = JdbcJournal.sqlite(file)) {
      assertRefused(Kind.DAMAGED, journal.readForwards("bad", 0, 100)).contains(file.toString());
      assertRefused(Kind.DAMAGED, append(journal, "new", 0, "1"));
      assertThat(read(journal, "good")).containsExactly("1");
      assertThat(read(journal, "late")).containsExactly("1");
    }
    assertThat(contents().equals(before)).as("untouched").isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UPDATE events SET json = x'32' WHERE position = 20",
        "UPDATE events SET at = 1 WHERE position = 20",
        "DELETE FROM events WHERE position = 20",
        "DELETE FROM events WHERE position = 40"
      })
  void aChangedOrMissingEventFailsOnlyItsOwnStream(String harm) throws SQLException {
    fill();
    connect(file, harm).close();
    try (Journal journal = JdbcJournal.sqlite(file)) {
      assertRefused(Kind.DAMAGED, journal.readForwards("bad", 0, 100))
          .contains(file.toString(), "bad");
      assertRefused(Kind.DAMAGED, journal.readBackwards("bad", Long.MAX_VALUE, 100));
      append(journal, "good", 1, "2").join();
      assertThat(read(journal, "good")).containsExactly("1", "2");
    }
  }

  @Test
  void aChangedFoldIsNotUsed() throws SQLException {
    try (Journal journal = JdbcJournal.sqlite(file)) {
      journal.saveFold("s", new Journal.Fold(0, 1, "1")).join();
      connect(file, "UPDATE folds SET json = x'32'").close();
      assertThat(journal.loadFold("s").join()).isEmpty();
    }
  }

  private void fill() {
    try (Journal journal = JdbcJournal.sqlite(file)) {
      append(journal, "good", 0, "1");
      IntStream.range(0, 40).forEach(i -> append(journal, "bad", i, "bad-" + i + " ".repeat(1000)));
    }
  }

  private void copyAsIfCrashed(Path from) throws IOException {
    for (String name : filesIn(from)) {
      if (!name.endsWith("-shm")) {
        Files.copy(from.resolve(name), folder.resolve(name));
      }
    }
  }

  private void assertRefusedAndUntouched(Kind kind) throws IOException {
    Map<String, String> before = contents();
    List<Function<Journal, CompletableFuture<?>>> calls =
        List.of(
            journal -> append(journal, "s", 0, "1"),
            journal -> journal.readForwards("s", 0, 1),
            journal -> journal.follow("s", 0, 1),
            journal -> journal.acquire("s"));
    try (Journal journal = JdbcJournal.sqlite(file)) {
      calls.forEach(call -> assertRefused(kind, call.apply(journal)).contains(file.toString()));
    }
    assertThat(contents().keySet()).isEqualTo(before.keySet());
    assertThat(contents().equals(before)).as("untouched").isTrue();
  }

  /** All but SQLite's shared-memory index, which holds no data. */
  private Map<String, String> contents() throws IOException {
    Map<String, String> contents = new TreeMap<>();
    for (String name : filesIn(folder)) {
      if (!name.endsWith("-shm")) {
        contents.put(name, Files.readString(folder.resolve(name), ISO_8859_1));
      }
    }
    return contents;
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void onlyItsOwnerCanReadItAndTheFolderThatIsMadeForIt() throws IOException {
    Path inner = folder.resolve("state/journal.db");
    for (int opened = 0; opened < 2; opened++) {
      try (Journal journal = JdbcJournal.sqlite(inner)) {
        append(journal, "s", opened, "1").join();
        for (Path path : List.of(inner.getParent(), inner, Sqlite.beside(inner, "-wal"))) {
          assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
              .endsWith("------");
        }
      }
      Files.setPosixFilePermissions(inner, PosixFilePermissions.fromString("rw-r--r--"));
    }
  }

  @Test
  void theFileShrinksAfterADeletionAndTheOtherStreamsAreWhole() throws IOException {
    try (Journal journal = JdbcJournal.sqlite(file)) {
      Journals.append(journal, "big", 0, "\"" + "x".repeat(5_000_000) + "\"").join();
      Journals.append(journal, "small", 0, "1").join();
      Journal.Lease lease = journal.acquire("big").join();
      journal.delete(lease).join();
      journal.release(lease).join();
    }

    assertThat(Files.size(file)).isLessThan(100_000);
    try (Journal journal = JdbcJournal.sqlite(file)) {
      assertThat(Journals.read(journal, "small")).containsExactly("1");
    }
  }
}
