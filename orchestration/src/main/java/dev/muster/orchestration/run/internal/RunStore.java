package dev.muster.orchestration.run.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.EventCodec;
import dev.muster.core.engine.internal.Failures;
import dev.muster.core.journal.spi.Journal;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunSummary;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Where runs lie in the journal: each is the stream {@code run/<id>}. */
final class RunStore {
  private static final String PREFIX = "run/";

  private final Engine engine;
  private final EventCodec<RunEvent> codec = new EventCodec<>(RunEvent.class);

  RunStore(Engine engine) {
    this.engine = engine;
  }

  static String stream(String run) {
    return PREFIX + run;
  }

  EventCodec<RunEvent> codec() {
    return codec;
  }

  /** Every run, newest first, from the first and last event of each. */
  CompletableFuture<List<RunSummary>> list() {
    return list(Long.MAX_VALUE, List.of());
  }

  private CompletableFuture<List<RunSummary>> list(long before, List<RunSummary> newer) {
    return engine
        .journal()
        .streams(PREFIX, before, Journal.MAX_PAGE)
        .thenCompose(
            heads -> {
              List<CompletableFuture<RunSummary>> page = heads.stream().map(this::summary).toList();
              return Failures.allSettled(page)
                  .thenApply(
                      settled ->
                          Stream.concat(newer.stream(), page.stream().map(CompletableFuture::join))
                              .toList())
                  .thenCompose(
                      all ->
                          heads.size() < Journal.MAX_PAGE
                              ? completedFuture(all)
                              : list(heads.get(heads.size() - 1).ordinal(), all));
            });
  }

  private CompletableFuture<RunSummary> summary(Journal.Head head) {
    String run = head.stream().substring(PREFIX.length());
    Journal journal = engine.journal();
    return journal
        .readForwards(head.stream(), 0, 1)
        .thenCombineAsync(
            journal.readBackwards(head.stream(), Long.MAX_VALUE, 1),
            (first, last) ->
                summary(
                    run,
                    codec.decode(head.stream(), first.get(0)),
                    codec.decode(head.stream(), last.get(0))),
            engine.executor())
        .exceptionally(failure -> RunSummary.unreadable(run, Failures.describe(failure)));
  }

  private static RunSummary summary(String run, RunEvent first, RunEvent last) {
    if (first instanceof RunEvent.RunStarted started) {
      return RunSummary.of(
          started,
          last instanceof RunEvent.RunEnded ended
              ? Optional.of(ended.outcome())
              : Optional.empty());
    }
    return RunSummary.unreadable(run, "its first event is not the start of a run");
  }
}
