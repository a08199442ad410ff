package dev.muster.jdbc;

import dev.muster.core.journal.spi.Journal.Lease;
import dev.muster.core.journal.spi.JournalException;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/**
 * All that differs between database products: connecting, the schema, transactions, error codes and
 * telling who is alive. One thread uses it. {@code toString} names the store in messages.
 */
interface Database extends AutoCloseable {
  /** Begins to read. If there is no store yet, creates and begins nothing. */
  Optional<Sql> beginRead() throws SQLException, IOException;

  /** Begins a transaction that excludes other writers of these streams. Creates the store. */
  Sql beginWrite(Set<String> streams) throws SQLException, IOException;

  /** Throws {@link IllegalArgumentException} if the store cannot hold this name. Any thread. */
  default void checkName(String stream) {}

  /** Ends the transaction, durably if it wrote. */
  void commit() throws SQLException;

  /** Undoes the transaction, if there is one, and says in the port's terms what went wrong. */
  JournalException abort(Throwable failure);

  /** What to do with the calls of the transaction just aborted. May wait for the store first. */
  default Recovery recover() {
    return Recovery.ONE_BY_ONE;
  }

  /** Ends any wait in {@link #recover}, now and from now on. Any thread may call this. */
  default void stopWaiting() {}

  /** How long {@link #recover} has waited in all. Any thread may ask. */
  default Duration downtime() {
    return Duration.ZERO;
  }

  /** Whether a query failed on a part of the store that is lost. If so, it counts as damage. */
  boolean noteIfDamage(SQLException failure);

  /** What is known to be wrong with the store's structure. Any thread may ask. */
  Optional<JournalException> damage();

  /** Those of these streams that another handle may have added to since the last poll. */
  Set<String> poll(Set<String> streams) throws SQLException, IOException;

  /** This handle's name as a holder of leases, which lives until it closes. Only while writing. */
  String holder() throws SQLException, IOException;

  /** Whether the handle of that name is still open, in any process. Only while writing. */
  boolean isAlive(String holder) throws SQLException;

  /** How long until {@link #keepAlive} has work to do. */
  default long nanosToKeepAlive() {
    return Long.MAX_VALUE;
  }

  /** Shows others that this holder lives, if that is due. Only between transactions. */
  default void keepAlive() {}

  /** Notes that events were deleted, so that their space may be given back. */
  default void deleted() {}

  /** Ends a lease that no caller has any more, when next it can. Any thread may call this. */
  default void abandonLease(Lease lease) {}

  @Override
  void close();

  enum Recovery {
    /** The store was out of reach, and may be back. */
    AGAIN,
    /** One call may be to blame, such as an event too large for the space that is left. */
    ONE_BY_ONE,
    GIVE_UP
  }
}
