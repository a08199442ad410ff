package dev.muster.examples.benchmarks;

import dev.muster.core.journal.spi.Journal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Tells of each event as soon as its append has completed, and before the engine hears of it. */
record AckingJournal(Journal journal, Consumer<Ack> acks) implements Journal {
  @Override
  public CompletableFuture<Void> append(List<Append> appends) {
    return journal.append(appends).thenRun(() -> appends.forEach(this::acknowledge));
  }

  private void acknowledge(Append append) {
    long position = append.expectedPosition();
    for (Event event : append.events()) {
      acks.accept(Ack.of(append.stream(), new Entry(++position, event)));
    }
  }

  @Override
  public CompletableFuture<List<Entry>> readForwards(String stream, long after, int limit) {
    return journal.readForwards(stream, after, limit);
  }

  @Override
  public CompletableFuture<List<Entry>> readBackwards(String stream, long before, int limit) {
    return journal.readBackwards(stream, before, limit);
  }

  @Override
  public CompletableFuture<List<Entry>> follow(String stream, long after, int limit) {
    return journal.follow(stream, after, limit);
  }

  @Override
  public CompletableFuture<List<Head>> streams(String prefix, long before, int limit) {
    return journal.streams(prefix, before, limit);
  }

  @Override
  public CompletableFuture<Void> saveFold(String stream, Fold fold) {
    return journal.saveFold(stream, fold);
  }

  @Override
  public CompletableFuture<Optional<Fold>> loadFold(String stream) {
    return journal.loadFold(stream);
  }

  @Override
  public CompletableFuture<Lease> acquire(String stream) {
    return journal.acquire(stream);
  }

  @Override
  public CompletableFuture<Void> release(Lease lease) {
    return journal.release(lease);
  }

  @Override
  public Duration downtime() {
    return journal.downtime();
  }

  @Override
  public void close() {
    journal.close();
  }
}
