package dev.muster.fakes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.journal.spi.Journal;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class InMemoryJournalTest extends JournalContract {
  @Override
  protected Journal emptyJournal() {
    return Journal.inMemory();
  }

  @Test
  void aFollowerIsCompletedOutsideTheLock() {
    Journal journal = Journal.inMemory();
    var locked = journal.follow("s", 0, 1).thenApply(page -> Thread.holdsLock(journal));
    var lockedOnClose = journal.follow("t", 0, 1).handle((page, e) -> Thread.holdsLock(journal));
    var event = new Journal.Event("noted", 1, Instant.EPOCH, "{}");
    journal.append(List.of(Journal.Append.to("s", 0, List.of(event))));
    journal.close();
    assertThat(locked).isCompletedWithValue(false);
    assertThat(lockedOnClose).isCompletedWithValue(false);
  }
}
