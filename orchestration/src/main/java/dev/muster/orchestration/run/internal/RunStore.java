package dev.muster.orchestration.run.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.MusterException;
import dev.muster.core.UnknownIdException;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.EventCodec;
import dev.muster.core.engine.internal.StreamFold;
import dev.muster.core.internal.Failures;
import dev.muster.core.internal.Futures;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.run.domain.RunState;
import dev.muster.orchestration.run.domain.RunSummary;
import dev.muster.orchestration.run.spi.RunFormat;
import dev.muster.orchestration.workspace.domain.ProjectId;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.spi.Project;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * Where runs lie in the journal, which other projects may share: each is the stream {@code
 * run/<id>}.
 */
final class RunStore {
  private static final String PREFIX = RunFormat.stream("");

  /** A run has its workspace within so many events, unless it was steered a great deal first. */
  private static final int FIRST_EVENTS = 20;

  private final Engine engine;
  private final Project project;
  private final EventCodec<RunEvent> codec = new EventCodec<>(RunEvent.class);

  RunStore(Engine engine, Project project) {
    this.project = project;
    this.engine = engine;
  }

  static String stream(String run) {
    return PREFIX + run;
  }

  EventCodec<RunEvent> codec() {
    return codec;
  }

  /** A run as the journal has it. */
  record Stored(
      String id, RunSpec spec, List<RunEvent> events, StreamFold.Folded<RunState> folded) {
    RunEvent.RunStarted started() {
      return (RunEvent.RunStarted) events.get(0);
    }

    /** Its workspaces, by owner. */
    Map<Optional<String>, Site> sites() {
      Map<Optional<String>, Site> sites = new LinkedHashMap<>();
      for (RunEvent event : events) {
        if (event instanceof RunEvent.WorkspaceReady e) {
          sites.put(Optional.empty(), e.site());
          e.members().forEach((member, site) -> sites.put(Optional.of(member), site));
        } else if (event instanceof RunEvent.WorkspaceMoved e) {
          sites.computeIfPresent(
              e.owner(), (owner, site) -> new Site(e.folder(), site.branch(), site.start()));
        }
      }
      return sites;
    }

    static Stored nothingYet(String id, RunSpec spec) {
      return new Stored(id, spec, List.of(), new StreamFold.Folded<>(RunState.initial(), 0));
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
    return StreamFold.fold(
            engine, codec, stream(run), new StreamFold.Folded<>(RunState.initial(), 0), apply)
        .thenApply(
            folded -> {
              if (events.isEmpty() || !(events.get(0) instanceof RunEvent.RunStarted started)) {
                throw new UnknownIdException(
                    "there is no run '" + Excerpts.line(run, 100) + "' in this journal");
              }
              return new Stored(run, started.spec(), List.copyOf(events), folded);
            });
  }

  /** The start of a run, whichever project's it is; empty if there is no such run. */
  CompletableFuture<Optional<RunEvent.RunStarted>> started(String run) {
    return engine
        .journal()
        .readForwards(stream(run), 0, 1)
        .thenApplyAsync(
            first ->
                !first.isEmpty()
                        && codec.decode(stream(run), first.get(0))
                            instanceof RunEvent.RunStarted started
                    ? Optional.of(started)
                    : Optional.empty(),
            engine.executor());
  }

  /** Whether a run is this project's. */
  CompletableFuture<Boolean> owns(RunEvent.RunStarted started) {
    return started
        .project()
        .map(this::owns)
        .orElseGet(
            () ->
                Hosted.find(engine, started.run())
                    .thenCompose(
                        hosted ->
                            hosted.isEmpty()
                                ? ownsByWorkspace(started.run())
                                : hosted
                                    .get()
                                    .project()
                                    .map(this::owns)
                                    .orElse(completedFuture(true))));
  }

  private CompletableFuture<Boolean> owns(ProjectId startedIn) {
    return engine.blocking(() -> project.owns(startedIn));
  }

  private CompletableFuture<Boolean> ownsByWorkspace(String run) {
    return engine
        .journal()
        .readForwards(stream(run), 1, FIRST_EVENTS)
        .exceptionally(damaged -> List.of())
        .thenApplyAsync(
            entries ->
                entries.stream()
                    .filter(
                        entry ->
                            entry
                                .event()
                                .type()
                                .equals(RunEvent.WorkspaceReady.class.getSimpleName()))
                    .allMatch(
                        entry ->
                            project.owns(
                                ((RunEvent.WorkspaceReady) codec.decode(stream(run), entry))
                                    .site())),
            engine.executor());
  }

  /** Whether a run is known to be another project's. Never fails. */
  CompletableFuture<Boolean> isAnothers(String run) {
    return started(run)
        .thenCompose(started -> started.map(this::owns).orElse(completedFuture(true)))
        .handle((ours, unreadable) -> unreadable == null && !ours);
  }

  /** Whether a run has ended for good, by its last event. */
  CompletableFuture<Boolean> isOver(String run) {
    return end(run).thenApply(end -> end.filter(ended -> !ended.canBeResumed()).isPresent());
  }

  private CompletableFuture<Optional<RunEvent.RunEnded>> end(String run) {
    return engine
        .journal()
        .readBackwards(stream(run), Long.MAX_VALUE, 1)
        .thenApplyAsync(
            last ->
                !last.isEmpty()
                        && codec.decode(stream(run), last.get(0)) instanceof RunEvent.RunEnded ended
                    ? Optional.of(ended)
                    : Optional.empty(),
            engine.executor());
  }

  /** The project's runs, newest first, from the first and last event of each. */
  CompletableFuture<List<RunSummary>> list(int skip, int limit) {
    long wanted = (long) skip + limit;
    return list(Long.MAX_VALUE, (int) Math.min(wanted, Journal.MAX_PAGE), wanted, List.of())
        .thenApply(all -> all.stream().skip(skip).limit(limit).toList());
  }

  private CompletableFuture<List<RunSummary>> list(
      long before, int count, long wanted, List<RunSummary> newer) {
    return engine
        .journal()
        .streams(PREFIX, before, count)
        .thenCompose(
            heads -> {
              List<CompletableFuture<Optional<RunSummary>>> page =
                  heads.stream()
                      .map(head -> summary(head.stream().substring(PREFIX.length())))
                      .toList();
              return Futures.allSettled(page)
                  .thenApply(
                      settled ->
                          Stream.concat(
                                  newer.stream(), page.stream().flatMap(run -> run.join().stream()))
                              .toList())
                  .thenCompose(
                      all ->
                          heads.size() < count || all.size() >= wanted
                              ? completedFuture(all)
                              : list(
                                  heads.get(heads.size() - 1).ordinal(),
                                  Math.min(2 * count, Journal.MAX_PAGE),
                                  wanted,
                                  all));
            });
  }

  /** Empty for another project's run. */
  private CompletableFuture<Optional<RunSummary>> summary(String run) {
    return started(run)
        .thenApply(
            started ->
                started.orElseThrow(
                    () -> new MusterException("its first event is not the start of a run")))
        .thenCompose(
            started ->
                owns(started)
                    .thenCompose(
                        ours ->
                            ours
                                ? end(run)
                                    .thenApply(end -> Optional.of(RunSummary.of(started, end)))
                                : completedFuture(Optional.<RunSummary>empty())))
        .exceptionally(
            failure -> Optional.of(RunSummary.unreadable(run, Failures.describe(failure))));
  }
}
