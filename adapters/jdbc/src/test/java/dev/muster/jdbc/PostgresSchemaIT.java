package dev.muster.jdbc;

import static dev.muster.jdbc.Journals.append;
import static dev.muster.jdbc.Journals.assertRefused;
import static dev.muster.jdbc.Journals.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.Journal.Append;
import dev.muster.core.journal.spi.Journal.Entry;
import dev.muster.core.journal.spi.Journal.Event;
import dev.muster.core.journal.spi.Journal.Fold;
import dev.muster.core.journal.spi.Journal.Head;
import dev.muster.core.journal.spi.JournalException.Kind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.postgresql.ds.PGSimpleDataSource;

/** What is stored, and what is refused. */
class PostgresSchemaIT extends OnPostgres {
  private static final String ODD = "a\0b é 🦉 " + "🦉".charAt(0);

  @Test
  void aUrlNamesTheServerTheLoginAndTheSchema() {
    try (Journal journal = JdbcJournal.open(server.url() + "&currentSchema=" + schema)) {
      Journals.append(journal, "s", 0, "{}").join();
    }
    assertThat(Journals.read(open(), "s")).containsExactly("{}");
  }

  @Test
  void theSampleOfVersionOneOpensWholeAndSurvivesACopyEachWay() throws Exception {
    try (Connection loader = server.source().getConnection()) {
      loader
          .createStatement()
          .execute(Files.readString(Path.of("src/test/resources/postgres-v1.sql")));
    }
    Journal sample = open(server.source(), builder -> builder.schema("sample"));
    assertIsTheSample(sample);

    Path file = folder.resolve("journal.db");
    DataSource dataSource = server.source();
    try (Journal local = JdbcJournal.sqlite(file)) {
      JournalCopy.copy(sample, local);
      assertIsTheSample(local);
    }
    try (Journal local = JdbcJournal.sqlite(file);
        Journal shared = JdbcJournal.postgres(dataSource)) {
      JournalCopy copy = JournalCopy.copy(local, shared);
      assertThat(copy.isCurrent()).isTrue();
    }
    assertIsTheSample(open(dataSource, builder -> builder.schema("muster")));

    assertThat(sample.acquire("run/1").join().token()).isEqualTo(3);
    append(sample, "new", 0, "1").join();
    assertThat(sample.streams("", Long.MAX_VALUE, 1).join()).containsExactly(new Head("new", 3, 1));
  }

  private static void assertIsTheSample(Journal journal) {
    assertThat(journal.streams("", Long.MAX_VALUE, 10).join())
        .containsExactly(new Head(ODD, 2, 1), new Head("run/1", 1, 2));
    assertThat(journal.readForwards("run/1", 0, 10).join())
        .containsExactly(
            new Entry(1, new Event("begun", 1, Instant.ofEpochMilli(-1), "{ \"n\" : 1.50 }")),
            new Entry(2, new Event("ended", 2, Instant.parse("2030-01-01T00:00:00Z"), "")));
    assertThat(journal.readForwards(ODD, 0, 10).join())
        .containsExactly(new Entry(1, new Event(ODD, 1, Instant.EPOCH, ODD)));
    assertThat(journal.loadFold("run/1").join()).contains(new Fold(2, 3, ODD));
  }

  @Test
  void readingCreatesNothing() throws Exception {
    assertThat(read(open(), "s")).isEmpty();
    assertThat(server.sql("SELECT to_regnamespace('" + schema + "')")).containsOnlyNulls();
  }

  @Test
  void aNewerSchemaIsRefusedUntouchedEvenByAHandleThatWasOpen() throws Exception {
    Journal earlier = open();
    earlier.acquire("led").join();
    append(earlier, "s", 0, "1").join();
    server.sql("UPDATE " + schema + ".muster_format SET version = 2");
    List<String> before = rowVersions();

    for (Journal journal : List.of(earlier, open())) {
      assertRefused(Kind.NEWER, append(journal, "s", 1, "2")).contains("format is 2", schema);
      assertRefused(Kind.NEWER, journal.acquire("s"));
      assertRefused(Kind.NEWER, journal.follow("s", 0, 1));
      journal.close();
    }
    assertThat(rowVersions()).isEqualTo(before);
  }

  private List<String> rowVersions() throws Exception {
    return server.sql(
        String.join(
            " UNION ALL ",
            List.of("muster_format", "streams", "events", "folds", "leases", "holders").stream()
                .map(table -> "SELECT xmin::text FROM " + schema + "." + table)
                .toList()));
  }

  @Test
  void anotherProgramsTableIsRefusedAndOneOfOursThatIsMissingIsDamage() throws Exception {
    server.sql("CREATE SCHEMA $; CREATE TABLE $.events (id int)".replace("$", schema));
    Journal journal = open();
    assertRefused(Kind.FOREIGN, append(journal, "s", 0, "1")).contains("table events");

    server.sql("ALTER TABLE " + schema + ".events RENAME TO theirs");
    append(journal, "s", 0, "1").join();
    server.sql("UPDATE " + schema + ".events SET json = '2'");
    assertRefused(Kind.DAMAGED, journal.readForwards("s", 0, 1)).contains("event 1 of s");
    server.sql("DROP TABLE " + schema + ".folds");
    assertRefused(Kind.DAMAGED, open().readForwards("t", 0, 1)).contains("tables");
  }

  @Test
  void aUserNeedsOnlyASchemaAndSeesAnotherUsersLeases() throws Exception {
    server.sql("CREATE ROLE plain LOGIN PASSWORD 'plain'");
    PGSimpleDataSource source = server.source();
    source.setUser("plain");
    source.setPassword("plain");
    Journal plain = open(source, builder -> builder);
    assertRefused(Kind.UNAVAILABLE, append(plain, "s", 0, "1")).contains("lacks a privilege");

    server.sql("CREATE SCHEMA " + schema + " AUTHORIZATION plain");
    append(plain, "s", 0, "1").join();
    open().acquire("s").join();
    assertRefused(Kind.HELD, plain.acquire("s"));
  }

  @Test
  void aReadOnlyServerIsReadButNotWaitedFor() {
    append(open(), "s", 0, "1").join();
    PGSimpleDataSource source = server.source();
    source.setOptions("-c default_transaction_read_only=on");
    Journal journal = open(source, builder -> builder);
    assertRefused(Kind.UNAVAILABLE, append(journal, "s", 1, "2")).contains("is read-only");
    assertThat(read(journal, "s")).containsExactly("1");
  }

  @Test
  void aWrongPasswordAndAMissingDatabaseAreNamed() {
    PGSimpleDataSource source = server.source();
    source.setDatabaseName("nowhere");
    assertRefused(Kind.UNAVAILABLE, open(source, builder -> builder).loadFold("s"))
        .contains("the database does not exist", "nowhere");

    source.setPassword("hunter2");
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setDataSource(source);
      assertRefused(Kind.UNAVAILABLE, open(pool, builder -> builder).loadFold("s"))
          .contains("the password or the user name is wrong")
          .doesNotContain("hunter2");
    }
  }

  @Test
  void theLongestNameIsStoredAndALongerOneRefusedAtOnce() {
    StringBuilder name = new StringBuilder();
    new Random(1).ints(2000, 1, 128).forEach(name::appendCodePoint);
    Journal journal = open();
    Journal.Lease lease = journal.acquire(name.toString()).join();
    journal.append(List.of(Append.under(lease, 0, Journals.event("1")))).join();
    assertThat(read(journal, name.toString())).containsExactly("1");
    assertThatThrownBy(() -> journal.acquire(name + "x")).hasMessageContaining("2000 bytes");
  }
}
