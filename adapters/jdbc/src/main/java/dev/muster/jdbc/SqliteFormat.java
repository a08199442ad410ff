package dev.muster.jdbc;

import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.journal.spi.JournalException.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** What marks a SQLite file as a journal, and what it holds. */
final class SqliteFormat {
  /** The letters {@code Mstr}. */
  private static final int APPLICATION_ID = 0x4D737472;

  private static final int VERSION = 1;
  private static final int PAGE_SIZE = 4096;
  private static final List<String> TABLES =
      List.of(
          """
          CREATE TABLE streams (
            id INTEGER PRIMARY KEY, name BLOB NOT NULL UNIQUE, position INTEGER NOT NULL)""",
          """
          CREATE TABLE events (
            stream INTEGER NOT NULL, position INTEGER NOT NULL, type BLOB NOT NULL,
            version INTEGER NOT NULL, at INTEGER NOT NULL, json BLOB NOT NULL,
            checksum INTEGER NOT NULL, PRIMARY KEY (stream, position))""",
          """
          CREATE TABLE folds (
            name BLOB NOT NULL PRIMARY KEY, position INTEGER NOT NULL, version INTEGER NOT NULL,
            json BLOB NOT NULL, checksum INTEGER NOT NULL)""",
          """
          CREATE TABLE leases (
            name BLOB NOT NULL PRIMARY KEY, token INTEGER NOT NULL, holder TEXT) WITHOUT ROWID""");

  private SqliteFormat() {}

  /**
   * Refuses a file that merely connecting to it could change. SQLite takes a file of one byte for
   * an empty one, deletes the log of an empty one, and replays any log or rollback journal that it
   * finds, unless the connection is read-only.
   */
  static void checkBeforeConnecting(Path file, Object name, Duration busyTimeout)
      throws SQLException, IOException {
    if (!Files.isRegularFile(file)) {
      throw JournalFailures.of(Kind.FOREIGN, name, "it is not a regular file");
    }
    boolean hasLog = Sqlite.size(Sqlite.beside(file, "-wal")) > 0;
    long size = Files.size(file);
    if (size == 1) {
      throw JournalFailures.of(Kind.FOREIGN, name, "it is not a SQLite database");
    }
    if (size == 0 && hasLog) {
      throw JournalFailures.of(Kind.DAMAGED, name, "it is empty, but its write-ahead log is not");
    }
    // A journal has a rollback journal only as its first page is written.
    if (hasLog || (size > PAGE_SIZE && Files.exists(Sqlite.beside(file, "-journal")))) {
      try (Sql reader = Sqlite.connect(file, Sqlite.Mode.READ, busyTimeout)) {
        reader.update("BEGIN");
        inspect(reader, name);
      } catch (SQLiteException e) {
        if (e.getResultCode() == SQLiteErrorCode.SQLITE_READONLY_ROLLBACK) {
          throw JournalFailures.of(
              Kind.FOREIGN, name, "it holds another program's unfinished write", e);
        }
        throw e;
      }
    }
  }

  /**
   * Checks the marks and the tables, inside a transaction.
   *
   * @return true for a journal, false for a blank database
   * @throws JournalException for anything else
   */
  static boolean inspect(Sql sql, Object name) throws SQLException {
    long application = sql.number("PRAGMA application_id");
    long version = sql.number("PRAGMA user_version");
    if (application == 0 && version == 0 && sql.number("SELECT count(*) FROM sqlite_schema") == 0) {
      return false;
    }
    if (application != APPLICATION_ID) {
      throw JournalFailures.of(Kind.FOREIGN, name, "it is another program's SQLite database");
    }
    if (version > VERSION) {
      throw JournalFailures.of(
          Kind.NEWER, name, "its format is " + version + ", and this one reads up to " + VERSION);
    }
    long tables =
        sql.number(
            "SELECT count(*) FROM sqlite_schema WHERE type = 'table'"
                + " AND name IN ('streams', 'events', 'folds', 'leases')");
    if (version != VERSION || tables != TABLES.size()) {
      throw JournalFailures.of(Kind.DAMAGED, name, "its tables are not those of format " + VERSION);
    }
    return true;
  }

  /** SQLite takes the missing bytes for zeros. With a log, they may just not be copied yet. */
  static boolean endsInsideAPage(Path file) throws IOException {
    return Files.size(file) % PAGE_SIZE != 0 && Sqlite.size(Sqlite.beside(file, "-wal")) == 0;
  }

  /** A cheap check that no newer process has upgraded a journal that passed inspection. */
  static boolean isCurrent(Sql sql) throws SQLException {
    return sql.number("PRAGMA user_version") == VERSION;
  }

  /** Makes a blank database a journal, inside a transaction. */
  static void create(Sql sql) throws SQLException {
    for (String table : TABLES) {
      sql.update(table);
    }
    sql.update("PRAGMA application_id = " + APPLICATION_ID);
    sql.update("PRAGMA user_version = " + VERSION);
  }
}
