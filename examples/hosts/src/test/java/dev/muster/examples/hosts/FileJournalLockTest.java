package dev.muster.examples.hosts;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileJournalLockTest {
  @TempDir Path folder;

  @Test
  void aSecondHandleInThisProcessIsRefusedUntilTheFirstCloses() throws IOException {
    Path file = folder.resolve("twice");
    try (Journal first = new FileJournal(file)) {
      assertThatThrownBy(() -> new FileJournal(folder.resolve("./twice")))
          .isInstanceOf(JournalException.class)
          .hasMessageContaining("already open");
      first.acquire("s").join();
    }
    new FileJournal(file).close();
  }
}
