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
import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.journal.spi.JournalException.Kind;
import dev.muster.core.session.internal.SessionRegistry;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.run.domain.RunState;
import dev.muster.orchestration.run.domain.RunSummary;
import dev.muster.orchestration.run.spi.RunFormat;
import dev.muster.orchestration.workspace.domain.ProjectId;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.spi.Project;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/**
 * Reads a project's runs from the journal, which other projects may share. Each is the stream
 * {@code run/<id>}, beside its members' sessions and its panel's reviews.
 */
public record RunStore(
    Engine engine,
    Project project,
    SessionRegistry sessions,
    ExternalRuns external,
    EventCodec<RunEvent> codec,
    EventRelay events) {
  private static final String PREFIX = RunFormat.stream("");

  /** A run has its workspace within so many events, unless it was steered a great deal first. */
  private static final int FIRST_EVENTS = 20;

  public PanelReviews reviews() {
    return new PanelReviews(engine, codec);
  }

  /** Blocks. */
  public boolean isExternal(String run) {
    return engine.journalCalls().await(() -> external.find(run).thenApply(Optional::isPresent));
  }

  /** A run as the journal has it. */
  public record Stored(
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

    public static Stored nothingYet(String id, RunSpec spec) {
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
            engine,
            codec,
            RunFormat.stream(run),
            new StreamFold.Folded<>(RunState.initial(), 0),
            apply)
        .thenApply(
            folded -> {
              if (events.isEmpty() || !(events.get(0) instanceof RunEvent.RunStarted started)) {
                throw new UnknownIdException(
                    "there is no run '" + Excerpts.line(run, 100) + "' in this journal");
              }
              return new Stored(run, started.spec(), List.copyOf(events), folded);
            });
  }

  /** As {@link #load}, and refuses another project's run. Blocks. */
  public Stored loadOwn(String run) {
    Stored stored = engine.journalCalls().await(() -> load(run));
    if (!engine.journalCalls().await(() -> owns(stored.started()))) {
      throw new MusterException(
          "run "
              + run
              + " belongs to another project"
              + stored.started().project().map(its -> "; it began in " + its.folder()).orElse(""));
    }
    return stored;
  }

  /** The start of a run; empty if this project has no such run. */
  CompletableFuture<Optional<RunEvent.RunStarted>> startedHere(String run) {
    return started(run)
        .thenCompose(
            started ->
                started
                    .map(this::owns)
                    .orElse(completedFuture(false))
                    .thenApply(ours -> started.filter(any -> ours)));
  }

  /** The start of a run, whichever project's it is; empty if there is no such run. */
  private CompletableFuture<Optional<RunEvent.RunStarted>> started(String run) {
    return only(
        RunEvent.RunStarted.class, run, engine.journal().readForwards(RunFormat.stream(run), 0, 1));
  }

  private <E> CompletableFuture<Optional<E>> only(
      Class<E> kind, String run, CompletableFuture<List<Journal.Entry>> page) {
    return page.thenApplyAsync(
        entries ->
            entries.stream()
                .map(entry -> codec.decode(RunFormat.stream(run), entry))
                .filter(kind::isInstance)
                .map(kind::cast)
                .findFirst(),
        engine.executor());
  }

  /** Whether a run is this project's. */
  CompletableFuture<Boolean> owns(RunEvent.RunStarted started) {
    if (started.project().isPresent()) {
      return owns(started.project().get());
    }
    return external
        .find(started.run())
        .thenCompose(
            note ->
                note.isEmpty()
                    ? ownsByWorkspace(started.run())
                    : note.get().project().map(this::owns).orElse(completedFuture(true)));
  }

  private CompletableFuture<Boolean> owns(ProjectId startedIn) {
    return engine.blocking(() -> project.owns(startedIn));
  }

  private CompletableFuture<Boolean> ownsByWorkspace(String run) {
    String stream = RunFormat.stream(run);
    String ready = RunEvent.WorkspaceReady.class.getSimpleName();
    return engine
        .journal()
        .readForwards(stream, 1, FIRST_EVENTS)
        .exceptionally(damaged -> List.of())
        .thenApplyAsync(
            entries ->
                entries.stream()
                    .filter(entry -> entry.event().type().equals(ready))
                    .map(entry -> (RunEvent.WorkspaceReady) codec.decode(stream, entry))
                    .allMatch(event -> project.owns(event.site())),
            engine.executor());
  }

  /** Whether a run is known to be another project's. Never fails. */
  CompletableFuture<Boolean> isOfAnotherProject(String run) {
    return started(run)
        .thenCompose(started -> started.map(this::owns).orElse(completedFuture(true)))
        .handle((ours, unreadable) -> unreadable == null && !ours);
  }

  CompletableFuture<Boolean> isDriven(String run) {
    return external
        .find(run)
        .thenCompose(
            note -> note.isPresent() ? end(run).thenApply(Optional::isEmpty) : isLeased(run));
  }

  /**
   * Taking the lease would turn away a host that wants it just then. An append past the stream's
   * end always fails, and a journal must say whether a lease was the first thing in its way.
   */
  private CompletableFuture<Boolean> isLeased(String run) {
    Journal.Event never = codec.encode(new RunEvent.RunResumed(), Instant.EPOCH);
    return engine
        .journal()
        .append(List.of(Journal.Append.to(RunFormat.stream(run), 1L << 62, List.of(never))))
        .thenApply(stored -> false)
        .exceptionallyCompose(
            failure ->
                Failures.unwrap(failure) instanceof JournalException e
                        && (e.kind() == Kind.FENCED || e.kind() == Kind.CONFLICT)
                    ? completedFuture(e.kind() == Kind.FENCED)
                    : CompletableFuture.failedFuture(failure));
  }

  /** Whether a run has ended for good, by its last event. */
  CompletableFuture<Boolean> isOver(String run) {
    return end(run).thenApply(end -> end.filter(ended -> !ended.canBeResumed()).isPresent());
  }

  private CompletableFuture<Optional<RunEvent.RunEnded>> end(String run) {
    return only(
        RunEvent.RunEnded.class,
        run,
        engine.journal().readBackwards(RunFormat.stream(run), Long.MAX_VALUE, 1));
  }

  /** The project's runs, newest first, from the first and last event of each. */
  CompletableFuture<List<RunSummary>> list(int skip, int limit) {
    long wanted = (long) skip + limit;
    return list(Long.MAX_VALUE, (int) Math.min(wanted, Journal.MAX_PAGE), wanted, new ArrayList<>())
        .thenApply(all -> all.stream().skip(skip).limit(limit).toList());
  }

  /** A page of streams may hold other projects' runs, so pages grow until there are enough. */
  private CompletableFuture<List<RunSummary>> list(
      long before, int count, long wanted, List<RunSummary> found) {
    return engine
        .journal()
        .streams(PREFIX, before, count)
        .thenCompose(
            heads -> {
              List<CompletableFuture<Optional<RunSummary>>> page =
                  heads.stream()
                      .map(
                          head ->
                              summary(head.stream().substring(PREFIX.length()), head.position()))
                      .toList();
              return Futures.all(page)
                  .thenCompose(
                      read -> {
                        page.forEach(run -> run.join().ifPresent(found::add));
                        if (heads.size() < count || found.size() >= wanted) {
                          return completedFuture(found);
                        }
                        long last = heads.get(count - 1).ordinal();
                        return list(last, Math.min(2 * count, Journal.MAX_PAGE), wanted, found);
                      });
            });
  }

  /** Empty for another project's run. Never fails. */
  private CompletableFuture<Optional<RunSummary>> summary(String run, long position) {
    return started(run)
        .thenApply(
            first ->
                first.orElseThrow(
                    () -> new MusterException("its first event is not the start of a run")))
        .thenCompose(started -> owns(started).thenCompose(ours -> summary(started, ours, position)))
        .exceptionally(
            failure -> Optional.of(RunSummary.unreadable(run, Failures.describe(failure))));
  }

  private CompletableFuture<Optional<RunSummary>> summary(
      RunEvent.RunStarted started, boolean ours, long position) {
    return ours
        ? end(started.run()).thenApply(end -> Optional.of(RunSummary.of(started, end, position)))
        : completedFuture(Optional.empty());
  }
}
