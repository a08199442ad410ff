package dev.muster.jdbc;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * One connection from the host's source, taken again whenever it is lost. Every setting is local to
 * a transaction, so none is trusted from the host's pool and none goes back into it.
 */
final class PostgresConnection {
  private static final int NETWORK_TIMEOUT_MILLIS = 30_000;

  private final Source source;
  private final String settings;
  private @Nullable Open open;
  private boolean everConnected;
  private boolean pooled;

  PostgresConnection(Source source, PostgresSchema schema) {
    this.source = source;
    // Read committed, so that what is read after taking a lock is what its last holder wrote. The
    // idle limit frees the locks of a process that froze or was cut off in mid-transaction.
    settings =
        "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = '5s';"
            + " SET LOCAL idle_in_transaction_session_timeout = '20s';"
            + " SET LOCAL search_path = "
            + schema.quoted();
  }

  Sql begin() throws SQLException {
    if (open == null) {
      open = connect();
      everConnected = true;
    }
    open.sql().update(settings);
    return open.sql();
  }

  /** The transaction that was begun. */
  Sql current() {
    return requireNonNull(open).sql();
  }

  void commit() throws SQLException {
    requireNonNull(open).connection().commit();
  }

  /** Undoes any transaction, and lets go of a connection on which that fails. */
  void rollBack() {
    try {
      if (open != null) {
        open.connection().rollback();
      }
    } catch (SQLException | RuntimeException e) {
      drop();
    }
  }

  boolean isConnected() {
    return open != null;
  }

  /** Whether the server's process may be another in the next transaction. */
  boolean isPooled() {
    return pooled;
  }

  boolean wasEverConnected() {
    return everConnected;
  }

  /** Gives the connection back as it came. */
  void drop() {
    Open was = open;
    open = null;
    if (was != null) {
      try (Connection connection = was.connection()) {
        connection.rollback();
        connection.setAutoCommit(was.autoCommit());
        connection.setNetworkTimeout(Runnable::run, was.networkTimeout());
      } catch (SQLException | RuntimeException ignored) {
        // It is broken, and the server undoes whatever was left on it.
      }
    }
  }

  private Open connect() throws SQLException {
    Connection connection = source.getConnection();
    try {
      Open opened =
          new Open(
              connection,
              new Sql(connection),
              connection.getAutoCommit(),
              connection.getNetworkTimeout());
      connection.setAutoCommit(false);
      // A pool may have left its own test query's transaction open.
      connection.rollback();
      connection.setNetworkTimeout(Runnable::run, NETWORK_TIMEOUT_MILLIS);
      pooled = PoolerDetection.adaptTo(connection);
      connection.rollback();
      return opened;
    } catch (SQLException | RuntimeException e) {
      try (connection) {
        throw e;
      }
    }
  }

  interface Source {
    Connection getConnection() throws SQLException;
  }

  private record Open(Connection connection, Sql sql, boolean autoCommit, int networkTimeout) {}
}
