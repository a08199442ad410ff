package dev.muster.examples.benchmarks;

import dev.muster.core.journal.spi.ForwardingJournal;
import dev.muster.core.journal.spi.Journal;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Tells of each event as soon as its append has completed, and before the engine hears of it. */
final class AckingJournal extends ForwardingJournal {
  private final Consumer<Ack> acks;

  AckingJournal(Journal journal, Consumer<Ack> acks) {
    super(journal);
    this.acks = acks;
  }

  @Override
  public CompletableFuture<Void> append(List<Append> appends) {
    return super.append(appends).thenRun(() -> appends.forEach(this::acknowledge));
  }

  private void acknowledge(Append append) {
    long position = append.expectedPosition();
    for (Event event : append.events()) {
      acks.accept(Ack.of(append.stream(), new Entry(++position, event)));
    }
  }
}
