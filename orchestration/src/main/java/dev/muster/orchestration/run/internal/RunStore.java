package dev.muster.orchestration.run.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.MusterException;
import dev.muster.core.UnknownIdException;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.EventCodec;
import dev.muster.core.engine.internal.Failures;
import dev.muster.core.engine.internal.Replay;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.run.domain.RunState;
import dev.muster.orchestration.run.domain.RunSummary;
import dev.muster.orchestration.run.spi.RunFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Where runs lie in the journal: each is the stream {@code run/<id>}. */
final class RunStore {
  private static final String PREFIX = RunFormat.stream("");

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

  /** A run as the journal has it. */
  record Stored(String id, RunSpec spec, List<RunEvent> events, Replay.Folded<RunState> folded) {
    static Stored nothingYet(String id, RunSpec spec) {
      return new Stored(id, spec, List.of(), new Replay.Folded<>(RunState.initial(), 0));
    }
  }

  /** Fails with a {@link MusterException} if the run is unknown or cannot be read. */
  CompletableFuture<Stored> load(String run) {
    List<RunEvent> events = new ArrayList<>();
    BiFunction<RunState, RunEvent, RunState> apply =
        (state, event) -> {
          events.add(event);
          return state.apply(event);
        };
    return Replay.fold(
            engine, codec, stream(run), new Replay.Folded<>(RunState.initial(), 0), apply)
        .thenApply(
            folded -> {
              if (events.isEmpty() || !(events.get(0) instanceof RunEvent.RunStarted started)) {
                throw new UnknownIdException(
                    "there is no run '" + Excerpts.line(run, 100) + "' in this journal");
              }
              return new Stored(run, started.spec(), List.copyOf(events), folded);
            });
  }

  /** Every run, newest first, from the first and last event of each. */
  CompletableFuture<List<RunSummary>> list(int skip, int limit) {
    return list(Long.MAX_VALUE, skip, limit, List.of());
  }

  private CompletableFuture<List<RunSummary>> list(
      long before, int skip, int limit, List<RunSummary> newer) {
    return engine
        .journal()
        .streams(PREFIX, before, Journal.MAX_PAGE)
        .thenCompose(
            heads -> {
              List<CompletableFuture<RunSummary>> page =
                  heads.stream().skip(skip).limit(limit - newer.size()).map(this::summary).toList();
              return Failures.allSettled(page)
                  .thenApply(
                      settled ->
                          Stream.concat(newer.stream(), page.stream().map(CompletableFuture::join))
                              .toList())
                  .thenCompose(
                      all ->
                          heads.size() < Journal.MAX_PAGE || all.size() == limit
                              ? completedFuture(all)
                              : list(
                                  heads.get(heads.size() - 1).ordinal(),
                                  Math.max(0, skip - heads.size()),
                                  limit,
                                  all));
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
          started, last instanceof RunEvent.RunEnded ended ? Optional.of(ended) : Optional.empty());
    }
    return RunSummary.unreadable(run, "its first event is not the start of a run");
  }
}
