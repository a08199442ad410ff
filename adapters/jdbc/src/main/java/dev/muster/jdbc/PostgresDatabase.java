package dev.muster.jdbc;

import static dev.muster.jdbc.StoredText.bytes;
import static dev.muster.jdbc.StoredText.decode;

import dev.muster.core.journal.spi.Journal.Lease;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.journal.spi.JournalException.Kind;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A schema in PostgreSQL.
 *
 * <p>A write first locks its streams' rows in the table of leases, in one order. So writers of
 * other streams never wait for it, and a stream's events commit in the order of their positions,
 * which is why a follower that goes by position cannot pass over a late commit.
 */
final class PostgresDatabase implements Database {
  private static final long BEAT_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final long BEAT_AGAIN_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  /** An index entry holds about 2,700 bytes. */
  private static final int LONGEST_NAME = 2000;

  /** A conflict locks the row, even though nothing is updated. */
  private static final String LOCK_STREAMS =
      "INSERT INTO leases (name, token) SELECT name, 0 FROM unnest(?) AS name ORDER BY name"
          + " ON CONFLICT (name) DO UPDATE SET token = 0 WHERE false";

  private final PostgresSchema schema;
  private final PostgresConnection connection;
  private final Outages outages;
  private final PostgresHolders holders;
  private final Set<Lease> disowned = ConcurrentHashMap.newKeySet();
  private Map<String, Long> polled = Map.of();
  private boolean inspected;
  private boolean writing;
  private boolean hasWritten;
  private long writes;
  private boolean holding;
  private long nextBeat;
  private boolean inDoubt;
  private @Nullable PostgresFailure aborted;

  PostgresDatabase(
      PostgresConnection.Source source, PostgresSchema schema, Outages outages, Duration grace) {
    this.schema = schema;
    this.connection = new PostgresConnection(source, schema);
    this.holders = new PostgresHolders(grace, connection::isPooled);
    this.outages = outages;
  }

  @Override
  public Optional<Sql> beginRead() throws SQLException {
    writing = false;
    if (begin(false)) {
      return Optional.of(connection.current());
    }
    commit();
    return Optional.empty();
  }

  @Override
  public Sql beginWrite(Set<String> streams) throws SQLException {
    if (!disowned.isEmpty() && writes > 0) {
      heartbeat();
    }
    writing = true;
    begin(true);
    Sql sql = connection.current();
    holders.markWrite(sql, ++writes);
    sql.update(LOCK_STREAMS, names(streams));
    return sql;
  }

  /** One argument, of type {@code bytea[]}. */
  private static Object names(Set<String> streams) {
    return streams.stream().map(StoredText::encode).toArray(byte[][]::new);
  }

  @Override
  public void checkName(String stream) {
    if (StoredText.encode(stream).length > LONGEST_NAME) {
      throw new IllegalArgumentException(
          "a stream's name in PostgreSQL is at most " + LONGEST_NAME + " bytes long");
    }
  }

  /** Begins a transaction, and says whether there is a journal. If so, it is up to date. */
  private boolean begin(boolean create) throws SQLException {
    Sql sql = connection.begin();
    int version = inspected ? schema.version(sql) : schema.inspect(sql);
    inspected = PostgresSchema.isCurrent(version);
    if (inspected || (version == 0 && !create)) {
      return inspected;
    }
    connection.commit();
    schema.migrate(connection.begin());
    connection.commit();
    return begin(create);
  }

  @Override
  public void commit() throws SQLException {
    try {
      connection.commit();
    } catch (SQLException e) {
      if (!writing || !wasCommitted(e)) {
        throw e;
      }
    }
    hasWritten |= writing;
    outages.end();
  }

  /** A commit that fails may have lost only its answer. This asks the server, once it can. */
  private boolean wasCommitted(SQLException lost) {
    Exception last = lost;
    for (boolean firstTry = true; ; firstTry = false) {
      PostgresFailure failure = undo(last);
      String cause = String.valueOf(failure.explain(this).getMessage());
      if (failure.mayPass() ? !outages.awaitNextTry(cause) : !firstTry) {
        inDoubt = true;
        throw new JournalException(
            Kind.UNAVAILABLE, cause + "; the last write may or may not have been stored");
      }
      try {
        return heartbeat() == writes;
      } catch (SQLException | RuntimeException e) {
        last = e;
      }
    }
  }

  @Override
  public JournalException abort(Throwable failure) {
    aborted = undo(failure);
    return aborted.explain(this);
  }

  private PostgresFailure undo(Throwable cause) {
    PostgresFailure failure = new PostgresFailure(cause);
    inspected = false;
    connection.rollBack();
    if (failure.needsNewConnection()) {
      connection.drop();
    }
    if (!connection.isConnected()) {
      // Until our row names a live connection, others may take us for dead.
      nextBeat = System.nanoTime();
    }
    return failure;
  }

  @Override
  public Recovery recover() {
    boolean unsettled = inDoubt;
    inDoubt = false;
    if (unsettled || aborted == null || !connection.wasEverConnected()) {
      return Recovery.GIVE_UP;
    }
    // A server that took our writes and now refuses them is in a failover. Any other is a mistake.
    if (!aborted.mayPass() || (aborted.isReadOnly() && !hasWritten)) {
      outages.abandon();
      return connection.isConnected() ? Recovery.ONE_BY_ONE : Recovery.GIVE_UP;
    }
    if (!outages.awaitNextTry(String.valueOf(aborted.explain(this).getMessage()))) {
      return Recovery.GIVE_UP;
    }
    // A wait for another's lock must not cost us our leases.
    heartbeatIfDue();
    return Recovery.AGAIN;
  }

  @Override
  public void stopWaiting() {
    outages.stop();
  }

  @Override
  public Duration downtime() {
    return outages.total();
  }

  @Override
  public boolean noteIfDamage(SQLException failure) {
    return false;
  }

  @Override
  public Optional<JournalException> damage() {
    return Optional.empty();
  }

  @Override
  public Set<String> poll(Set<String> streams) throws SQLException {
    Map<String, Long> positions = new HashMap<>();
    Optional<Sql> sql = beginRead();
    if (sql.isPresent()) {
      sql.get()
          .list(
              "SELECT name, position FROM streams WHERE name = ANY (?)",
              row -> Map.entry(decode(bytes(row, 1)), row.getLong(2)),
              names(streams))
          .forEach(head -> positions.put(head.getKey(), head.getValue()));
      commit();
    }
    Set<String> grown = new HashSet<>(positions.keySet());
    grown.removeIf(stream -> positions.getOrDefault(stream, 0L).equals(polled.get(stream)));
    polled = positions;
    return grown;
  }

  @Override
  public String holder() {
    if (!holding) {
      holding = true;
      nextBeat = System.nanoTime() + BEAT_NANOS;
    }
    return holders.self();
  }

  @Override
  public boolean isAlive(String holder) throws SQLException {
    return holders.isAlive(connection.current(), holder);
  }

  @Override
  public long nanosToKeepAlive() {
    return holding ? nextBeat - System.nanoTime() : Long.MAX_VALUE;
  }

  @Override
  public void keepAlive() {
    if (heartbeatIfDue()) {
      outages.end();
    }
  }

  private boolean heartbeatIfDue() {
    if (nanosToKeepAlive() > 0) {
      return false;
    }
    try {
      heartbeat();
      return true;
    } catch (SQLException | RuntimeException e) {
      // No caller waits for this. The next call meets the same failure, and reports it.
      undo(e);
      nextBeat = System.nanoTime() + BEAT_AGAIN_NANOS;
      return false;
    }
  }

  /** Gives the number of the last write that was committed. */
  private long heartbeat() throws SQLException {
    List<Lease> ended = List.copyOf(disowned);
    long committed = 0;
    if (begin(false)) {
      committed = holders.touch(connection.current());
      holders.end(connection.current(), ended);
    }
    connection.commit();
    ended.forEach(disowned::remove);
    nextBeat = System.nanoTime() + BEAT_NANOS;
    return committed;
  }

  @Override
  public void abandonLease(Lease lease) {
    disowned.add(lease);
  }

  @Override
  public void close() {
    try {
      if (writes > 0 && connection.isConnected() && begin(false)) {
        holders.leave(connection.current());
        connection.commit();
      }
    } catch (SQLException | RuntimeException ignored) {
      // Our leases then end as those of a killed process do.
    } finally {
      connection.drop();
    }
  }

  @Override
  public String toString() {
    return schema.toString();
  }
}
