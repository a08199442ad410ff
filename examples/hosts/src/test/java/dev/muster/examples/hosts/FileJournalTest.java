package dev.muster.examples.hosts;

import dev.muster.core.journal.spi.Journal;
import dev.muster.fakes.JournalContract;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class FileJournalTest extends JournalContract {
  @TempDir Path folder;

  @Override
  protected Journal emptyJournal() {
    return HostPropertiesTest.open(folder.resolve("journal"));
  }
}
