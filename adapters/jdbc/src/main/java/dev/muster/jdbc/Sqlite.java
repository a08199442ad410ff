package dev.muster.jdbc;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import org.sqlite.BusyHandler;
import org.sqlite.JDBC;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;
import org.sqlite.SQLiteOpenMode;

/**
 * Connections to SQLite files.
 *
 * <p>Nothing here may open such a file by other means. Closing any descriptor of a file drops all
 * of the process's POSIX locks on it, and SQLite can guard only against its own.
 */
final class Sqlite {
  enum Mode {
    READ,
    WRITE,
    CREATE
  }

  private Sqlite() {}

  static Sql connect(Path file, Mode mode, Duration busyTimeout) throws SQLException {
    SQLiteConfig config = new SQLiteConfig();
    config.setReadOnly(mode == Mode.READ);
    if (mode != Mode.CREATE) {
      config.resetOpenMode(SQLiteOpenMode.CREATE);
    }
    config.setOpenMode(SQLiteOpenMode.OPEN_URI);
    config.setBusyTimeout(Math.toIntExact(busyTimeout.toMillis()));
    config.setGetGeneratedKeys(false);
    SQLiteConnection connection = JDBC.createConnection(url(file), config.toProperties());
    // We begin and commit in SQL. This keeps the driver from trying to after every statement.
    connection.getConnectionConfig().setAutoCommit(false);
    BusyHandler.setHandler(connection, new SqliteBusyHandler(busyTimeout));
    return new Sql(connection);
  }

  /** As a URI, or the driver would take a question mark in the path for the start of options. */
  private static String url(Path file) {
    URI uri = file.toUri();
    String host = uri.getRawAuthority() == null ? "" : "//" + uri.getRawAuthority();
    return JDBC.PREFIX + "file://" + host + uri.getRawPath();
  }

  /** Whether SQLite failed with this primary code, whatever the extended one. */
  static boolean is(Throwable failure, SQLiteErrorCode code) {
    return failure instanceof SQLiteException e && (e.getErrorCode() & 0xFF) == code.code;
  }

  /** The file beside a database whose name has this added. */
  static Path beside(Path file, String suffix) {
    return file.resolveSibling(file.getFileName() + suffix);
  }

  /** A file's size; 0 if it does not exist. */
  static long size(Path file) throws IOException {
    try {
      return Files.size(file);
    } catch (NoSuchFileException e) {
      return 0;
    }
  }
}
