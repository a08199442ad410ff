package dev.muster.jdbc;

import static dev.muster.jdbc.StoredText.encode;

import dev.muster.core.journal.spi.Journal.Lease;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.BooleanSupplier;

/**
 * The table with a row for each handle that writes, which tells who is alive.
 *
 * <p>The row gives the server process that the handle is connected to, and when it was last seen,
 * by the server's clock. A holder is dead once that process is gone, as it is at once when the host
 * is killed, or once it has been silent too long. A restart of the server ends every connection, so
 * after one nothing is known of a holder until it comes back or its time to do so has passed. A
 * call that needs to know waits for that, as for a lock.
 *
 * <p>Behind a pooler no server process is the handle's own. Its row then gives 0, and only silence
 * counts.
 */
final class PostgresHolders {
  private static final String TOUCH =
      """
      INSERT INTO holders AS h VALUES
        (?, clock_timestamp(), CASE WHEN ? THEN 0 ELSE pg_backend_pid() END,
          pg_postmaster_start_time(), ?)
      ON CONFLICT (name) DO UPDATE SET seen = excluded.seen, backend = excluded.backend,
        server_start = excluded.server_start,
        last_write = greatest(h.last_write, excluded.last_write)
      RETURNING last_write, CASE current_setting('synchronous_commit')
        WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END""";

  private static final String FATE =
      """
      SELECT CASE
        WHEN server_start = pg_postmaster_start_time() THEN CASE
          WHEN seen > clock_timestamp() - interval '30 seconds'
            AND (backend = 0 OR EXISTS (SELECT FROM pg_stat_activity WHERE pid = backend))
          THEN 'alive' ELSE 'dead' END
        WHEN greatest(seen, pg_postmaster_start_time()) > clock_timestamp() - ? * interval '1 ms'
        THEN 'unknown' ELSE 'dead'
      END FROM holders WHERE name = ?""";

  private final String self = "pid" + ProcessHandle.current().pid() + "-" + UUID.randomUUID();
  private final long graceMillis;
  private final BooleanSupplier pooled;

  /** {@code grace} is how long a holder has to come back after a restart. */
  PostgresHolders(Duration grace, BooleanSupplier pooled) {
    this.pooled = pooled;
    graceMillis = grace.toMillis();
  }

  String self() {
    return self;
  }

  /** Shows that this handle lives, and makes the transaction durable and known by this number. */
  void markWrite(Sql sql, long number) throws SQLException {
    sql.number(TOUCH, self, pooled.getAsBoolean(), number);
  }

  /**
   * Shows that this handle lives, and gives the number of its last write that was committed. It
   * waits for one that is still under way on a lost connection, since that holds the row's lock.
   */
  long touch(Sql sql) throws SQLException {
    return sql.number(TOUCH, self, pooled.getAsBoolean(), 0L);
  }

  boolean isAlive(Sql sql, String holder) throws SQLException {
    if (holder.equals(self)) {
      return true;
    }
    // The server keeps its first list of connections for the whole of a transaction.
    sql.number("SELECT 1 FROM pg_stat_clear_snapshot()");
    String fate = sql.first(FATE, row -> row.getString(1), graceMillis, holder).orElse("dead");
    if (fate.equals("unknown")) {
      throw new SQLException(null, PostgresFailure.HOLDER_AWAY);
    }
    return fate.equals("alive");
  }

  /** Ends these leases, unless their tokens have gone to another holder. */
  void end(Sql sql, List<Lease> leases) throws SQLException {
    for (Lease lease : leases) {
      sql.update(
          "UPDATE leases SET holder = NULL WHERE name = ? AND token = ? AND holder = ?",
          encode(lease.stream()),
          lease.token(),
          self);
    }
  }

  /** Ends all of this handle's leases, and deletes the rows that killed handles left long ago. */
  void leave(Sql sql) throws SQLException {
    sql.update(
        "DELETE FROM holders WHERE name IN (SELECT name FROM holders WHERE name = ?"
            + " OR seen < clock_timestamp() - interval '30 days' FOR UPDATE SKIP LOCKED)",
        self);
  }
}
