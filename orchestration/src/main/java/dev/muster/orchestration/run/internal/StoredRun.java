package dev.muster.orchestration.run.internal;

import dev.muster.core.engine.internal.Engine;
import dev.muster.core.session.domain.HistoryPage;
import dev.muster.core.session.internal.SessionRegistry;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.RunLog;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunState;
import dev.muster.orchestration.team.domain.Member;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A run's log, read from the journal alone. */
final class StoredRun implements RunLog {

  private final Engine engine;
  private final RunStore store;
  private final SessionRegistry registry;
  private final OpenReads reads;
  private final RunEvent.RunStarted started;
  private final RunFollower follower;

  StoredRun(
      Engine engine,
      RunStore store,
      SessionRegistry registry,
      OpenReads reads,
      RunEvent.RunStarted started) {
    this.engine = engine;
    this.store = store;
    this.registry = registry;
    this.reads = reads;
    this.started = started;
    List<String> members = started.spec().team().members().stream().map(Member::name).toList();
    this.follower =
        new RunFollower(engine, store.codec(), registry.codec(), started.run(), members);
  }

  /** Empty if the project has no such run. */
  static CompletableFuture<Optional<RunLog>> find(
      Engine engine, RunStore store, SessionRegistry registry, OpenReads reads, String run) {
    return store
        .started(run)
        .thenCompose(
            started ->
                started
                    .map(store::owns)
                    .orElse(CompletableFuture.completedFuture(false))
                    .thenApply(
                        ours ->
                            started
                                .filter(known -> ours)
                                .map(
                                    known ->
                                        new StoredRun(engine, store, registry, reads, known))));
  }

  @Override
  public RunEvent.RunStarted started() {
    return started;
  }

  @Override
  public CompletableFuture<List<RunEvent>> events() {
    return read(() -> store.load(started.run()).thenApply(RunStore.Stored::events));
  }

  @Override
  public CompletableFuture<RunState> state() {
    return read(() -> store.load(started.run()).thenApply(run -> run.folded().state()));
  }

  @Override
  public CompletableFuture<List<Entry>> follow(String after) {
    Cursor from =
        parse(after)
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "'" + Excerpts.line(after, 60) + "' is no cursor of " + started.run()));
    return reads.start(() -> follower.follow(from));
  }

  @Override
  public CompletableFuture<Boolean> has(String cursor) {
    return read(
        () ->
            parse(cursor)
                .map(follower::has)
                .orElseGet(() -> CompletableFuture.completedFuture(false)));
  }

  private Optional<Cursor> parse(String cursor) {
    return Cursor.parse(cursor, started.run(), follower.members().size());
  }

  @Override
  public CompletableFuture<Map<String, List<String>>> sessions() {
    return read(
        () -> registry.ofTeam(started.run()).thenApply(ids -> byMember(new HashSet<>(ids))));
  }

  private Map<String, List<String>> byMember(Set<String> stored) {
    Map<String, List<String>> all = new LinkedHashMap<>();
    for (String member : follower.members()) {
      List<String> ids = new ArrayList<>();
      while (stored.contains(SessionRegistry.id(started.run(), member, ids.size() + 1L))) {
        ids.add(SessionRegistry.id(started.run(), member, ids.size() + 1L));
      }
      all.put(member, List.copyOf(ids));
    }
    return Collections.unmodifiableMap(all);
  }

  @Override
  public CompletableFuture<HistoryPage> history(String session, long before, int limit) {
    CompletableFuture<HistoryPage> page = registry.history(session, before, limit);
    return read(() -> page);
  }

  @Override
  public CompletableFuture<List<RunEvent.FindingsMerged>> panelReviews() {
    return read(() -> new PanelReviews(engine, store.codec()).of(started.run()));
  }

  private <T> CompletableFuture<T> read(Supplier<CompletableFuture<T>> call) {
    return reads.start(() -> engine.forHost(engine.journalCalls().timed(call)));
  }
}
