package dev.muster.jdbc;

import static dev.muster.jdbc.StoredText.encode;

import dev.muster.core.journal.spi.Journal.Lease;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.journal.spi.JournalException.Kind;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;

/**
 * The table of leases. A row stays for good, so that tokens only rise. A lease is in force while
 * its row names a holder that is alive, so closing a journal ends all of its leases with no write.
 */
final class LeaseTable {
  private final Database database;
  private Optional<String> lastHolder = Optional.empty();

  LeaseTable(Database database) {
    this.database = database;
  }

  Lease acquire(Sql sql, String stream) throws SQLException, IOException {
    Optional<Row> current = inForce(sql, stream);
    if (current.isPresent()) {
      throw new JournalException(
          Kind.HELD, stream + " already has a driver (" + current.get().holder() + ")");
    }
    String holder = database.holder();
    lastHolder = Optional.of(holder);
    long token =
        sql.number(
            "INSERT INTO leases (name, token, holder) VALUES (?, 1, ?) ON CONFLICT (name)"
                + " DO UPDATE SET token = leases.token + 1, holder = excluded.holder RETURNING token",
            encode(stream),
            holder);
    return new Lease(stream, token);
  }

  /** The name under which this handle holds leases, once it has taken one. */
  Optional<String> ownHolder() throws SQLException {
    return lastHolder.isPresent() && database.isAlive(lastHolder.get())
        ? lastHolder
        : Optional.empty();
  }

  void release(Sql sql, Lease lease) throws SQLException {
    sql.update(
        "UPDATE leases SET holder = NULL WHERE name = ? AND token = ?",
        encode(lease.stream()),
        lease.token());
  }

  /** Refuses a write unless it carries exactly the lease that is in force, or there is neither. */
  void check(Sql sql, String stream, Optional<Lease> lease) throws SQLException {
    if (!inForce(sql, stream).map(Row::token).equals(lease.map(Lease::token))) {
      throw new JournalException(
          Kind.FENCED,
          lease.isPresent()
              ? "the lease on " + stream + " has ended"
              : stream + " has a driver, and only it may append");
    }
  }

  private Optional<Row> inForce(Sql sql, String stream) throws SQLException {
    Optional<Row> held =
        sql.first(
            "SELECT token, holder FROM leases WHERE name = ? AND holder IS NOT NULL",
            row -> new Row(row.getLong(1), row.getString(2)),
            (Object) encode(stream));
    if (held.isEmpty() || database.isAlive(held.get().holder())) {
      return held;
    }
    // A holder that was only out of reach may come back, and must find that its lease has ended.
    release(sql, new Lease(stream, held.get().token()));
    return Optional.empty();
  }

  private record Row(long token, String holder) {}
}
