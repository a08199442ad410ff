package dev.muster.jdbc;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteErrorCode;

/**
 * Tells which holders of leases are alive.
 *
 * <p>A holder keeps an exclusive SQLite lock on an empty file of its own, beside the journal. The
 * kernel drops the lock when the process dies, reaped or not, so no process id, clock or heartbeat
 * is trusted. SQLite makes the lock work between handles in one process too. Files are made and
 * swept only under the journal's write lock, so none is seen between its creation and its locking.
 */
final class SqliteHolders implements AutoCloseable {
  private static final String INFIX = "-driver-";
  private static final Pattern NAME = Pattern.compile("pid[0-9]+-[0-9a-f-]{36}");

  private final Path journal;
  private final String self = "pid" + ProcessHandle.current().pid() + "-" + UUID.randomUUID();
  private @Nullable Sql lock;

  /** Takes the journal's real path, on which all who reach it through links agree. */
  SqliteHolders(Path journal) {
    this.journal = journal;
  }

  String self() throws SQLException, IOException {
    // If the file was deleted under us, every new lease would look dead to others.
    if (lock == null || !Files.exists(fileOf(self))) {
      close();
      deleteDeadHolders();
      Sql opened = Sqlite.connect(fileOf(self), Sqlite.Mode.CREATE, Duration.ZERO);
      try {
        opened.first("PRAGMA journal_mode = MEMORY", row -> row.getString(1));
        opened.update("BEGIN EXCLUSIVE");
      } catch (SQLException e) {
        try (opened) {
          throw e;
        }
      }
      lock = opened;
    }
    return self;
  }

  boolean isAlive(String holder) throws SQLException {
    if (holder.equals(self)) {
      return true;
    }
    if (!NAME.matcher(holder).matches() || Files.notExists(fileOf(holder))) {
      return false;
    }
    try (Sql probe = Sqlite.connect(fileOf(holder), Sqlite.Mode.READ, Duration.ZERO)) {
      probe.number("PRAGMA schema_version");
      return false;
    } catch (SQLException e) {
      if (Sqlite.is(e, SQLiteErrorCode.SQLITE_BUSY)) {
        return true;
      }
      if (Sqlite.is(e, SQLiteErrorCode.SQLITE_NOTADB) || Files.notExists(fileOf(holder))) {
        return false;
      }
      throw e;
    }
  }

  /** Deletes the files that killed holders left. */
  private void deleteDeadHolders() throws IOException {
    String prefix = journal.getFileName() + INFIX;
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(
            requireNonNull(journal.getParent()),
            file -> file.getFileName().toString().startsWith(prefix))) {
      for (Path file : files) {
        String holder = file.getFileName().toString().substring(prefix.length());
        try {
          if (NAME.matcher(holder).matches() && !isAlive(holder)) {
            Files.deleteIfExists(file);
          }
        } catch (SQLException | IOException ignored) {
          // It may be another user's. An empty file that stays does no harm.
        }
      }
    }
  }

  @Override
  public void close() throws SQLException, IOException {
    Sql held = lock;
    lock = null;
    if (held != null) {
      held.close();
    }
    Files.deleteIfExists(fileOf(self));
  }

  private Path fileOf(String holder) {
    return Sqlite.beside(journal, INFIX + holder);
  }
}
