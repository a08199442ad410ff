package dev.muster.jdbc;

import static dev.muster.jdbc.Journals.append;
import static dev.muster.jdbc.Journals.assertRefused;
import static dev.muster.jdbc.Journals.connect;
import static dev.muster.jdbc.Journals.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException.Kind;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GroupCommitTest {
  private final AtomicInteger commits = new AtomicInteger();
  private final AtomicInteger failuresUntilThereIsSpace = new AtomicInteger();
  private final Semaphore polls = new Semaphore(0);
  private final Semaphore paused = new Semaphore(0);
  private final Semaphore mayGoOn = new Semaphore(0);
  private volatile boolean pauseAtCommit;
  private volatile Thread worker;
  private Sql connection;
  private Path file;
  private Journal journal;

  /** Opens a real SQLite journal whose use of the database can be counted and held up. */
  @BeforeEach
  void open(@TempDir Path folder) {
    file = folder.resolve("journal.db");
    Database real = new SqliteDatabase(file, Duration.ofMillis(200));
    Object watched =
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {Database.class},
            (proxy, method, args) -> {
              before(method.getName());
              try {
                Object result = method.invoke(real, args);
                if (result instanceof Sql sql) {
                  connection = sql;
                }
                return result;
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
    journal = new JdbcJournal((Database) watched);
    append(journal, "first", 0, "1").join();
  }

  private void before(String method) throws SQLException {
    if (method.equals("recover") && failuresUntilThereIsSpace.decrementAndGet() == 0) {
      connection.number("PRAGMA max_page_count = 1000000");
    } else if (method.equals("poll")) {
      polls.release();
    } else if (method.equals("commit")) {
      worker = Thread.currentThread();
      commits.incrementAndGet();
      if (pauseAtCommit) {
        pauseAtCommit = false;
        paused.release();
        mayGoOn.acquireUninterruptibly();
      }
    }
  }

  /** Holds the journal's thread just before a commit, so that later calls queue up. */
  private CompletableFuture<Void> pause() {
    pauseAtCommit = true;
    CompletableFuture<Void> held = append(journal, "held", 0, "1");
    paused.acquireUninterruptibly();
    commits.set(0);
    return held;
  }

  @AfterEach
  void close() {
    mayGoOn.release();
    journal.close();
  }

  @Test
  void commitsGoToALogThatIsSynced() throws SQLException {
    assertThat(connection.list("PRAGMA journal_mode", row -> row.getString(1)))
        .containsExactly("wal");
    assertThat(connection.number("PRAGMA synchronous")).isEqualTo(2);
  }

  @Test
  void nothingIsAcknowledgedBeforeItsCommit() {
    var held = pause();
    assertThat(held).isNotDone();
    mayGoOn.release();
    held.join();
    assertThat(read(journal, "held")).containsExactly("1");
  }

  @Test
  void waitingCallsOfEveryKindShareOneCommit() {
    Journal.Lease lease = journal.acquire("led").join();
    pause();
    List<CompletableFuture<?>> calls = new ArrayList<>();
    calls.add(journal.release(lease));
    var refused = append(journal, "first", 0, "again");
    for (int i = 0; i < 100; i++) {
      calls.add(append(journal, "s" + i, 0, "1"));
      calls.add(journal.saveFold("s" + i, new Journal.Fold(1, 1, "1")));
      calls.add(journal.loadFold("s" + i));
      calls.add(journal.acquire("s" + i));
    }
    mayGoOn.release();
    calls.forEach(CompletableFuture::join);
    assertRefused(Kind.CONFLICT, refused);
    assertThat(commits).hasValue(1);
  }

  @Test
  void aFullDiskFailsOnlyWhatDoesNotFitAndOnlyWhileItIsFull() throws SQLException {
    connection.number("PRAGMA max_page_count = " + connection.number("PRAGMA page_count"));
    String large = "9".repeat(100_000);
    pause();
    var small = append(journal, "first", 1, "2");
    var tooLarge = append(journal, "first", 2, large);
    var after = append(journal, "first", 3, "4");
    var reading = journal.readForwards("first", 0, 10);
    mayGoOn.release();

    small.join();
    assertRefused(Kind.UNAVAILABLE, tooLarge).contains(file.toString(), "disk is full");
    assertRefused(Kind.CONFLICT, after);
    assertThat(reading.join()).hasSize(2);

    connection.number("PRAGMA max_page_count = 1000000");
    append(journal, "first", 2, large).join();
    assertThat(read(journal, "first")).containsExactly("1", "2", large);
  }

  @Test
  void aWriteWaitsForSpaceThatSoonComes() throws SQLException {
    connection.number("PRAGMA max_page_count = " + connection.number("PRAGMA page_count"));
    failuresUntilThereIsSpace.set(1);
    append(journal, "first", 1, "9".repeat(100_000)).join();
    assertThat(failuresUntilThereIsSpace).hasValue(0);
    assertThat(read(journal, "first")).hasSize(2);
  }

  @Test
  void aLockThatIsKeptFailsWritesButNotReads() throws SQLException {
    try (Connection other = connect(file, "BEGIN IMMEDIATE")) {
      var write = append(journal, "first", 1, "2");
      assertThat(read(journal, "first")).containsExactly("1");
      assertRefused(Kind.UNAVAILABLE, write).contains("locked");
    }
    append(journal, "first", 1, "2").join();
    assertThat(read(journal, "first")).containsExactly("1", "2");
  }

  @Test
  void aDriversLaterAppendsAreCheckedAsItsFirstIs() {
    Journal.Lease lease = journal.acquire("led").join();
    appendUnder(lease, 0, "1").join();
    appendUnder(lease, 1, "2").join();
    assertRefused(Kind.CONFLICT, appendUnder(lease, 1, "again"));

    // Another stream takes the deleted one's row, at the same position.
    journal.delete(lease).join();
    append(journal, "heir", 0, "a").join();
    append(journal, "heir", 1, "b").join();
    assertRefused(Kind.CONFLICT, appendUnder(lease, 2, "3"));
    appendUnder(lease, 0, "anew").join();

    journal.release(lease).join();
    assertRefused(Kind.FENCED, appendUnder(lease, 1, "released"));
    Journal.Lease next = journal.acquire("led").join();
    assertRefused(Kind.FENCED, appendUnder(lease, 1, "replaced"));
    appendUnder(next, 1, "next").join();

    assertThat(read(journal, "led")).containsExactly("anew", "next");
    assertThat(read(journal, "heir")).containsExactly("a", "b");
  }

  private CompletableFuture<Void> appendUnder(Journal.Lease lease, long after, String json) {
    List<Journal.Event> events = List.of(new Journal.Event("Said", 1, Instant.EPOCH, json));
    return journal.append(List.of(Journal.Append.under(lease, after, events)));
  }

  @Test
  void theQueueIsBounded() {
    pause();
    var queued =
        Stream.generate(() -> journal.loadFold("s")).limit(JournalThread.MOST_WAITING).toList();
    assertRefused(Kind.UNAVAILABLE, journal.loadFold("s")).contains("waiting");
    mayGoOn.release();
    queued.forEach(CompletableFuture::join);
    assertThat(read(journal, "first")).containsExactly("1");
  }

  @Test
  void anAppendWhoseFutureWasCancelledStillWakesFollowers() {
    var waiting = journal.follow("s", 0, 1);
    polls.acquireUninterruptibly(2);
    pause();
    append(journal, "s", 0, "1").cancel(false);
    mayGoOn.release();
    assertThat(waiting.join()).hasSize(1);
  }

  @Test
  void pollingReadsNothingAndStopsWithTheLastFollower() throws InterruptedException {
    var waiting = journal.follow("quiet", 0, 1);
    polls.acquire(2);
    commits.set(0);
    polls.acquire(2);
    assertThat(commits).hasValue(0);
    waiting.cancel(false);
    read(journal, "first");
    polls.drainPermits();
    assertThat(polls.tryAcquire(200, TimeUnit.MILLISECONDS)).isFalse();
  }

  @Test
  void closeJoinsTheDaemonThreadEvenIfInterrupted() {
    assertThat(worker.isDaemon()).isTrue();
    Thread.currentThread().interrupt();
    journal.close();
    assertThat(Thread.interrupted()).isTrue();
    assertThat(worker.isAlive()).isFalse();
  }

  @Test
  void aCallbackMayCloseTheJournal() {
    var closed = pause().thenRun(journal::close);
    var earlier = append(journal, "first", 1, "2");
    mayGoOn.release();
    earlier.join();
    assertThat(closed).isCompleted();
    assertRefused(Kind.CLOSED, journal.loadFold("s"));
  }
}
