package dev.muster.orchestration.run.internal;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.MusterException;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.JournalCalls;
import dev.muster.core.internal.Failures;
import dev.muster.core.internal.Futures;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.process.internal.ProcessRecords;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** The leases that one piece of work has taken, to be given back together. Thread-safe. */
final class HeldLeases {
  private final Engine engine;
  private final JournalCalls journal;
  private final List<Runnable> claims = new CopyOnWriteArrayList<>();
  private final List<Journal.Lease> held = new CopyOnWriteArrayList<>();

  HeldLeases(Engine engine) {
    this.engine = engine;
    this.journal = engine.journalCalls();
  }

  /**
   * @param ifHeld the failure's message, if another has the stream
   */
  CompletableFuture<Journal.Lease> acquire(String stream, String ifHeld) {
    return journal
        .acquire(stream)
        .exceptionallyCompose(failure -> failedFuture(explain(failure, ifHeld)))
        .thenApply(
            lease -> {
              held.add(lease);
              return lease;
            });
  }

  /** As {@link #acquire}, among the hosts of one state folder. */
  CompletableFuture<Void> claim(Path state, String what, String ifHeld) {
    return engine
        .blocking(
            () -> {
              try {
                return new ProcessRecords(state)
                    .claim(what)
                    .orElseThrow(() -> new MusterException(ifHeld));
              } catch (IOException e) {
                throw new MusterException(
                    "the state folder cannot be written: " + Failures.describe(e), e);
              }
            })
        .thenAccept(claims::add);
  }

  private static Throwable explain(Throwable failure, String ifHeld) {
    return Failures.unwrap(failure) instanceof JournalException e
            && e.kind() == JournalException.Kind.HELD
        ? new JournalException(e.kind(), ifHeld, e)
        : failure;
  }

  /** Never fails. */
  CompletableFuture<Void> release() {
    return Futures.allSettled(
        Stream.concat(
                held.stream().map(journal::release),
                claims.stream()
                    .map(claim -> CompletableFuture.runAsync(claim, engine::runOffScheduler)))
            .toList());
  }
}
