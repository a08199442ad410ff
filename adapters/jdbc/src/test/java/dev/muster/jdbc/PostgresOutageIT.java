package dev.muster.jdbc;

import static dev.muster.jdbc.Journals.append;
import static dev.muster.jdbc.Journals.assertRefused;
import static dev.muster.jdbc.Journals.event;
import static dev.muster.jdbc.Journals.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.Journal.Append;
import dev.muster.core.journal.spi.Journal.Lease;
import dev.muster.core.journal.spi.JournalException.Kind;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** A server that goes away, and connections that drop at the worst moment. */
class PostgresOutageIT extends OnPostgres {
  private final BlockingQueue<Optional<String>> outages = new LinkedBlockingQueue<>();
  private volatile Connection latest;
  private volatile boolean cutOff;

  @Test
  void callsFollowersAndLeasesOutlastACrashOfTheServer() throws Exception {
    DataSource dataSource = server.source();
    String project = schema;
    try (Journal journal =
        JdbcJournal.postgresBuilder(dataSource)
            .schema(project)
            .maxOutage(Duration.ofMinutes(10))
            .onOutage(Runnable::run, outages::add)
            .build()) {
      Lease lease = journal.acquire("s").join();
      Journal away = open(watched(), builder -> builder);
      away.acquire("theirs").join();
      Journal impatient = open(server.source(), builder -> builder.maxOutage(Duration.ZERO));
      append(impatient, "t", 0, "1").join();
      Journal closed = open();
      Journal follower = open();
      var following = follower.follow("s", 0, 10);
      read(follower, "s");
      read(closed, "s");

      cutOff = true;
      server.order("crash");
      var appended = journal.append(List.of(Append.under(lease, 0, event("1"))));
      try {
        assertThat(outages.take().orElseThrow()).contains("the server is down");
        assertRefused(Kind.UNAVAILABLE, append(impatient, "t", 1, "2")).contains("server is down");
        assertRefused(Kind.UNAVAILABLE, open().loadFold("s")).contains("is down", "127.0.0.1");
        var cutShort = append(closed, "u", 0, "1");
        closed.close();
        assertRefused(Kind.UNAVAILABLE, cutShort);
        assertThat(appended).isNotDone();
        assertThat(journal.downtime()).isPositive();
      } finally {
        server.order("start");
      }

      appended.join();
      assertThat(outages.take()).isEmpty();
      Duration down = journal.downtime();
      assertThat(following.join()).hasSize(1);
      append(impatient, "t", 1, "2").join();
      assertRefused(Kind.HELD, impatient.acquire("s"));
      // However slow this machine is, the other holder's time to come back has not passed.
      server.sql("UPDATE " + schema + ".holders SET seen = now() + interval '1 hour'");
      assertRefused(Kind.UNAVAILABLE, impatient.acquire("theirs")).contains("may yet come back");
      var contested = follower.acquire("theirs");
      cutOff = false;
      assertRefused(Kind.HELD, contested);
      assertThat(journal.downtime()).as("the count has stopped").isEqualTo(down);
    }
  }

  @Test
  void aHolderThatIsNotBackAfterARestartIsReplacedOnceItsTimeHasPassed() throws Exception {
    try (Journal before = open()) {
      before.acquire("s").join();
    }
    server.sql("INSERT INTO " + schema + ".holders VALUES ('gone', 'epoch', 0, 'epoch', 0)");
    server.sql("UPDATE " + schema + ".leases SET holder = 'gone'");
    // Its time counts from the server's start, however long ago it was last seen.
    Journal early =
        open(
            server.source(), builder -> builder.grace(Duration.ofDays(1)).maxOutage(Duration.ZERO));
    assertRefused(Kind.UNAVAILABLE, early.acquire("s")).contains("may yet come back");

    server.sql("UPDATE " + schema + ".holders SET seen = now()");
    Journal waiting = open(server.source(), builder -> builder.grace(Duration.ofMillis(200)));
    assertThat(waiting.acquire("s").join().token()).isEqualTo(2);
  }

  @Test
  void aCommitThatLandsAfterItsConnectionDroppedIsNotDoubled() throws Exception {
    Journal journal = open(watched(), builder -> builder);
    append(journal, "s", 0, "1").join();
    holdCommits("events", "NEW.position = 2");
    var doubtful = append(journal, "s", 1, "2");
    awaitHeldCommit();
    latest.abort(Runnable::run);
    server.await("EXISTS (SELECT FROM pg_stat_activity WHERE wait_event = 'transactionid')");
    assertThat(doubtful).isNotDone();

    letCommitsGo();
    doubtful.join();
    assertThat(read(journal, "s")).containsExactly("1", "2");
  }

  @Test
  void aCommitThatDiesWithItsConnectionIsNotLost() throws Exception {
    Journal journal = open();
    append(journal, "s", 0, "1").join();
    holdCommits("events", "NEW.position = 2");
    var doubtful = append(journal, "s", 1, "2");
    awaitHeldCommit();
    server.sql(
        "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE wait_event = 'advisory'");

    letCommitsGo();
    doubtful.join();
    assertThat(read(journal, "s")).containsExactly("1", "2");
  }

  @Test
  void aLeaseThatNoCallerHasIsNotKeptForEver() throws Exception {
    Journal journal = open(watched(), builder -> builder.maxOutage(Duration.ZERO));
    Lease released = journal.acquire("released").join();
    holdCommits("leases", "NEW.name = 'doubtful' AND NEW.token = 1 AND NEW.holder IS NOT NULL");
    var doubtful = journal.acquire("doubtful");
    awaitHeldCommit();
    cutOff = true;
    latest.abort(Runnable::run);
    assertRefused(Kind.UNAVAILABLE, doubtful).contains("may or may not have been stored");
    assertRefused(Kind.UNAVAILABLE, journal.release(released));

    letCommitsGo();
    cutOff = false;
    assertThat(journal.acquire("doubtful").join().token()).isEqualTo(2);
    assertThat(journal.acquire("released").join().token()).isEqualTo(2);
  }

  /** A source whose latest connection the test can cut, and which it can make refuse more. */
  private DataSource watched() {
    return (DataSource)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {DataSource.class},
            (proxy, method, arguments) -> {
              if (cutOff) {
                throw new SQLException("no route", "08001");
              }
              latest = server.source().getConnection();
              return latest;
            });
  }
}
