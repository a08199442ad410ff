package dev.muster.jdbc;

import static java.util.Objects.requireNonNull;

import dev.muster.core.MusterException;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A journal in a SQL database.
 *
 * <p>It has one daemon thread, started by the first call and joined by {@link #close}. Calls that
 * wait together share one transaction. Futures complete on that thread, so what depends on them
 * must not block; cancelling one does not withdraw its call, unless it is a {@link #follow}. A call
 * that finds 65,536 others waiting fails with {@link JournalException.Kind#UNAVAILABLE}.
 */
public final class JdbcJournal implements Journal {
  private final Database database;
  private final JournalTables tables;
  private final Followers followers;
  private final JournalThread worker;

  JdbcJournal(Database database) {
    this.database = database;
    Transactions transactions = new Transactions(database);
    tables = new JournalTables(database);
    followers = new Followers(transactions);
    worker = new JournalThread(database, transactions, followers);
  }

  /**
   * A journal in a SQLite file on a local disk, which several processes may use at once. Nothing is
   * opened here. The first write creates the file and its folders; until then it reads as empty. A
   * file that is newer or foreign fails the calls, and is left as it is. So is a damaged one, but
   * what is whole in it can be read: see {@link #damage}.
   */
  public static JdbcJournal sqlite(Path file) {
    return new JdbcJournal(new SqliteDatabase(file, SqliteDatabase.BUSY_TIMEOUT));
  }

  /**
   * The journal at a URL that a user gave: {@code jdbc:sqlite:FILE}, {@code
   * jdbc:postgresql://HOST/DATABASE?user=USER&currentSchema=SCHEMA} or {@code
   * postgresql://USER:PASSWORD@HOST/DATABASE}. It connects at its first call.
   *
   * <p>Other settings in the query go to PostgreSQL's driver, which the host supplies. A password
   * comes from the URL, else from {@code PGPASSWORD}, else from the driver's password file, and is
   * in no message. {@link JournalUrl} names the environment variables that hold it.
   *
   * @throws IllegalArgumentException if the URL is malformed
   * @throws MusterException if it is PostgreSQL's, and the host lacks that driver
   */
  public static JdbcJournal open(String url) {
    return JournalUrl.parse("a journal's URL", url).open(Runnable::run, outage -> {});
  }

  /** A journal in PostgreSQL, with the defaults of {@link #postgresBuilder}. */
  public static JdbcJournal postgres(DataSource source) {
    return postgresBuilder(source).build();
  }

  /**
   * Begins a journal in PostgreSQL, which any number of machines may use at once. The host supplies
   * the driver. The journal keeps one of the source's connections from its first call until it is
   * closed, and never closes the source. The first write creates the schema and its tables; until
   * then it reads as empty. A schema that is newer or foreign fails the calls, and is left as it
   * is.
   */
  public static Builder postgresBuilder(DataSource source) {
    return new Builder(requireNonNull(source, "source")::getConnection);
  }

  /**
   * What the calls so far have found wrong with a SQLite file's structure, such as that it is cut
   * off; empty if nothing, and after {@link #close}. While there is damage, writes fail, a read
   * gives whole events or fails, and {@link #streams} leaves out any stream whose name is lost.
   */
  public Optional<String> damage() {
    return database.damage().map(JournalException::getMessage);
  }

  @Override
  public CompletableFuture<Void> append(List<Append> appends) {
    List<Append> all = List.copyOf(appends);
    Set<String> streams = all.stream().map(Append::stream).collect(Collectors.toSet());
    if (all.isEmpty() || streams.size() < all.size()) {
      throw new IllegalArgumentException("give at least one append, and at most one for a stream");
    }
    JournalCall<Void> call = JournalCall.change(streams, sql -> tables.append(sql, all));
    call.result().thenRun(() -> followers.grew(streams));
    return worker.submit(call);
  }

  @Override
  public CompletableFuture<List<Entry>> readForwards(String stream, long after, int limit) {
    checkRange(stream, after, limit);
    return worker.submit(forwards(stream, after, limit));
  }

  @Override
  public CompletableFuture<List<Entry>> readBackwards(String stream, long before, int limit) {
    checkRange(stream, before, limit);
    return worker.submit(
        JournalCall.read(List.of(), sql -> tables.readBackwards(sql, stream, before, limit)));
  }

  @Override
  public CompletableFuture<List<Entry>> follow(String stream, long after, int limit) {
    checkRange(stream, after, limit);
    Followers.Follower follower = followers.create(stream, () -> forwards(stream, after, limit));
    worker.submit(follower.read());
    return follower.result();
  }

  @Override
  public CompletableFuture<List<Head>> streams(String prefix, long before, int limit) {
    checkRange(prefix, before, limit);
    return worker.submit(
        JournalCall.read(List.of(), sql -> tables.streams(sql, prefix, before, limit)));
  }

  @Override
  public CompletableFuture<Void> saveFold(String stream, Fold fold) {
    requireNonNull(stream, "stream");
    requireNonNull(fold.json(), "json");
    return worker.submit(
        JournalCall.change(Set.of(stream), sql -> tables.saveFold(sql, stream, fold)));
  }

  @Override
  public CompletableFuture<Optional<Fold>> loadFold(String stream) {
    requireNonNull(stream, "stream");
    return worker.submit(JournalCall.read(Optional.empty(), sql -> tables.loadFold(sql, stream)));
  }

  @Override
  public CompletableFuture<Lease> acquire(String stream) {
    requireNonNull(stream, "stream");
    AtomicReference<@Nullable Lease> taken = new AtomicReference<>();
    JournalCall<Lease> call =
        JournalCall.write(
            stream,
            sql -> {
              Lease lease = tables.leases().acquire(sql, stream);
              taken.set(lease);
              return lease;
            });
    return submitOrAbandonLease(call, () -> Optional.ofNullable(taken.get()));
  }

  @Override
  public CompletableFuture<Void> release(Lease lease) {
    requireNonNull(lease.stream(), "stream");
    return submitOrAbandonLease(
        JournalCall.change(Set.of(lease.stream()), sql -> tables.leases().release(sql, lease)),
        () -> Optional.of(lease));
  }

  /** {@inheritDoc} A SQLite file shrinks when this handle closes, unless another has a lease. */
  @Override
  public CompletableFuture<Void> delete(Lease lease) {
    return worker.submit(
        JournalCall.change(Set.of(lease.stream()), sql -> tables.delete(sql, lease)));
  }

  /** A call that fails may leave a lease in the store, which nobody would ever release. */
  private <T extends @Nullable Object> CompletableFuture<T> submitOrAbandonLease(
      JournalCall<T> call, Supplier<Optional<Lease>> left) {
    return worker.submit(call, () -> left.get().ifPresent(database::abandonLease));
  }

  @Override
  public Duration downtime() {
    return database.downtime();
  }

  /** {@inheritDoc} Called from a future's callback on the journal's thread, it does not wait. */
  @Override
  public void close() {
    worker.close();
  }

  @Override
  public String toString() {
    return worker.toString();
  }

  private JournalCall<List<Entry>> forwards(String stream, long after, int limit) {
    return JournalCall.read(List.of(), sql -> tables.readForwards(sql, stream, after, limit));
  }

  private static void checkRange(String name, long bound, int limit) {
    requireNonNull(name, "stream");
    if (bound < 0) {
      throw new IllegalArgumentException("a read cannot start at " + bound + "; give 0 or more");
    }
    if (limit < 1 || limit > MAX_PAGE) {
      throw new IllegalArgumentException("the limit is " + limit + "; give 1 to " + MAX_PAGE);
    }
  }

  /** Builds a journal in PostgreSQL. Not thread-safe. */
  public static final class Builder {
    private final PostgresConnection.Source source;
    private PostgresSchema schema = new PostgresSchema("muster");
    private Duration maxOutage = Duration.ofMinutes(30);
    private Duration grace = Duration.ofSeconds(10);
    private Consumer<Optional<String>> listener = cause -> {};

    Builder(PostgresConnection.Source source) {
      this.source = source;
    }

    /**
     * The schema that holds the journal; by default {@code muster}. Each schema is a journal apart.
     *
     * @throws IllegalArgumentException unless it is 1 to 63 of a-z, 0-9, hyphens and underscores,
     *     and does not start with {@code pg_}
     */
    public Builder schema(String name) {
      schema = new PostgresSchema(name);
      return this;
    }

    /**
     * How long calls wait for a server that has gone away; by default 30 minutes. After that they
     * fail as {@code UNAVAILABLE} until it is back. A server that was never reached is not waited
     * for.
     *
     * @throws IllegalArgumentException if it is negative
     */
    public Builder maxOutage(Duration limit) {
      if (limit.isNegative()) {
        throw new IllegalArgumentException("maxOutage is " + limit + "; give zero or more");
      }
      maxOutage = limit;
      return this;
    }

    /**
     * Tells the listener the cause when calls begin to wait for the server, and an empty value when
     * it answers again. It takes the place of any earlier listener; by default there is none.
     */
    public Builder onOutage(Executor executor, Consumer<Optional<String>> listener) {
      requireNonNull(executor, "executor");
      requireNonNull(listener, "listener");
      this.listener = cause -> executor.execute(() -> listener.accept(cause));
      return this;
    }

    /** How long a holder has to come back after a restart. Only tests change it. */
    Builder grace(Duration time) {
      grace = time;
      return this;
    }

    /** A new handle. Nothing is opened here. */
    public JdbcJournal build() {
      return new JdbcJournal(
          new PostgresDatabase(source, schema, new Outages(maxOutage, listener), grace));
    }
  }
}
