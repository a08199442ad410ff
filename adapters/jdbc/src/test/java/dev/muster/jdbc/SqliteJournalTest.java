package dev.muster.jdbc;

import dev.muster.core.journal.spi.Journal;
import dev.muster.fakes.JournalContract;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.io.TempDir;

class SqliteJournalTest extends JournalContract {
  @TempDir Path folder;

  @Override
  protected Journal emptyJournal() {
    return JdbcJournal.sqlite(folder.resolve("journal.db"));
  }

  @Override
  protected Optional<Journal> anotherHandle() {
    return Optional.of(JdbcJournal.sqlite(folder.resolve("journal.db")));
  }
}
