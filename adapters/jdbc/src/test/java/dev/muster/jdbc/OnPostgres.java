package dev.muster.jdbc;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A base for tests that each have a schema of their own on the shared server. */
@ExtendWith(Postgres.Shared.class)
@Timeout(value = 90, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class OnPostgres {
  private final List<AutoCloseable> opened = new ArrayList<>();
  Postgres server;
  String schema;
  @TempDir Path folder;

  @BeforeEach
  void takeSchema(Postgres shared) {
    server = shared;
    schema = shared.newSchema();
  }

  @AfterEach
  void closeAll() throws Exception {
    server.sql("SELECT pg_advisory_unlock_all()");
    for (AutoCloseable one : opened) {
      one.close();
    }
  }

  JdbcJournal open() {
    return open(server.source(), builder -> builder);
  }

  JdbcJournal open(DataSource source, UnaryOperator<JdbcJournal.Builder> settings) {
    JdbcJournal journal =
        settings.apply(JdbcJournal.postgresBuilder(source).schema(schema)).build();
    opened.add(journal);
    return journal;
  }

  /** Another process on this schema. SQLite's driver is not on its class path. */
  JournalProcess child() throws IOException {
    JournalProcess child = new JournalProcess(server.url(), schema);
    opened.add(child);
    return child;
  }

  /** Makes any transaction that writes such a row stop inside its commit, until let go. */
  void holdCommits(String table, String condition) throws SQLException {
    server.sql("SELECT pg_advisory_lock(1)");
    server.sql(
        """
        CREATE FUNCTION $.hold() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0
          AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END';
        CREATE CONSTRAINT TRIGGER hold AFTER INSERT OR UPDATE ON $.%s INITIALLY DEFERRED
          FOR EACH ROW WHEN (%s) EXECUTE FUNCTION $.hold()"""
            .replace("$", schema)
            .formatted(table, condition));
  }

  void awaitHeldCommit() throws SQLException {
    server.await("EXISTS (SELECT FROM pg_stat_activity WHERE wait_event = 'advisory')");
  }

  void letCommitsGo() throws SQLException {
    server.sql("SELECT pg_advisory_unlock(1)");
  }
}
