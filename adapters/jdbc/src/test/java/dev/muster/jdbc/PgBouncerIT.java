package dev.muster.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.fakes.JournalContract;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/**
 * The contract behind a pooler in transaction mode, and leases whose server process comes and goes.
 */
@ExtendWith(Postgres.Shared.class)
class PgBouncerIT extends JournalContract {
  private static PgBouncer pooler;

  private final Postgres server;
  private final String schema;

  PgBouncerIT(Postgres server) {
    this.server = server;
    schema = server.newSchema();
  }

  @BeforeAll
  static void startPooler(Postgres server, @TempDir Path folder) throws IOException {
    pooler = new PgBouncer(server, folder);
  }

  @AfterAll
  static void stopPooler() {
    pooler.close();
  }

  @Override
  protected Journal emptyJournal() {
    return JdbcJournal.postgresBuilder(pooler.source())
        .schema(schema)
        .maxOutage(Duration.ofSeconds(20))
        .build();
  }

  @Override
  protected Optional<Journal> anotherHandle() {
    return Optional.of(emptyJournal());
  }

  @Test
  void aLeaseOutlivesTheServerProcessThatTookItAndEndsWithSilence() throws SQLException {
    CompletableFuture<Void> frozen = new CompletableFuture<>();
    CompletableFuture<Void> thaw = new CompletableFuture<>();
    try (Journal holder = emptyJournal();
        Journal other = JdbcJournal.postgresBuilder(server.source()).schema(schema).build()) {
      Journal.Lease lease = holder.acquire("s").join();
      // Frozen, so that no heartbeat names a new process before the other looks.
      holder
          .follow("freezer", 0, 1)
          .thenRun(
              () -> {
                frozen.complete(null);
                thaw.join();
              });
      Journals.append(holder, "freezer", 0, "1");
      frozen.join();
      try {
        server.sql(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()");
        Journals.assertRefused(JournalException.Kind.HELD, other.acquire("s"));
        server.sql("UPDATE " + schema + ".holders SET seen = seen - interval '31 s'");
        assertThat(other.acquire("s").join().token()).isGreaterThan(lease.token());
      } finally {
        thaw.complete(null);
      }
    }
  }

  @Test
  void statementsThatAreRepeatedWorkOnEveryServerProcess() throws SQLException {
    try (Connection a = pooler.source().getConnection();
        Connection b = pooler.source().getConnection()) {
      for (Connection busy : List.of(a, b)) {
        busy.setAutoCommit(false);
        busy.createStatement().execute("SELECT 1");
      }
      for (Connection busy : List.of(a, b)) {
        busy.createStatement().execute("COMMIT");
      }
    }
    try (Journal journal = emptyJournal()) {
      for (int i = 0; i < 30; i++) {
        Journals.append(journal, "s", i, "1").join();
      }
      assertThat(Journals.read(journal, "s")).hasSize(30);
      assertThat(journal.downtime()).isZero();
    }
  }
}
