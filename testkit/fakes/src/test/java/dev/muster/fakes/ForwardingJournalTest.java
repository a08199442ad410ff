package dev.muster.fakes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.journal.spi.ForwardingJournal;
import dev.muster.core.journal.spi.Journal;
import java.lang.reflect.Modifier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ForwardingJournalTest extends JournalContract {
  @Override
  protected Journal emptyJournal() {
    return new ForwardingJournal(Journal.inMemory()) {};
  }

  /** The contract lets a journal leave the default methods alone, and a forwarder must not. */
  @Test
  void everyMethodOfThePortIsForwarded() {
    assertThat(Stream.of(ForwardingJournal.class.getMethods()))
        .filteredOn(method -> !Modifier.isStatic(method.getModifiers()))
        .isNotEmpty()
        .noneMatch(method -> method.getDeclaringClass() == Journal.class);
  }
}
