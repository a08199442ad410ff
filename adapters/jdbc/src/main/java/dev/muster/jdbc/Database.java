package dev.muster.jdbc;

import dev.muster.core.journal.spi.JournalException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;

/**
 * All that differs between database products: connecting, the schema, transactions, error codes and
 * telling who is alive. One thread uses it. {@code toString} names the store in messages.
 */
interface Database extends AutoCloseable {
  /** Begins to read one snapshot. If there is no store yet, creates and begins nothing. */
  Optional<Sql> beginRead() throws SQLException, IOException;

  /** Begins a transaction that excludes every other writer, creating the store if need be. */
  Sql beginWrite() throws SQLException, IOException;

  /** Ends the transaction, durably if it wrote. */
  void commit() throws SQLException;

  /** Undoes the transaction, if there is one, and says in the port's terms what went wrong. */
  JournalException abort(Throwable failure);

  /** Whether a query failed on a part of the store that is lost. If so, it counts as damage. */
  boolean metDamage(SQLException failure);

  /** What is known to be wrong with the store's structure. Any thread may ask. */
  Optional<JournalException> damage();

  /** A cheap number that differs from the last one if another handle may have written since. */
  long changeStamp() throws SQLException, IOException;

  /** This handle's name as a holder of leases, which lives until it closes. Only while writing. */
  String holder() throws SQLException, IOException;

  /** Whether the handle of that name is still open, in any process. Only while writing. */
  boolean isAlive(String holder) throws SQLException;

  @Override
  void close();
}
