package dev.muster.orchestration.run.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.engine.internal.Engine;
import dev.muster.core.internal.Futures;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.session.domain.HistoryPage;
import dev.muster.core.session.internal.SessionRegistry;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.RunLog;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunState;
import dev.muster.orchestration.run.internal.RunCursor.StreamIndex;
import dev.muster.orchestration.run.spi.RunFormat;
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
final class JournalRunLog implements RunLog {

  private static final int PAGE = 100;

  private final Engine engine;
  private final RunStore store;
  private final PendingReads reads;
  private final RunEvent.RunStarted started;
  private final String run;
  private final List<String> members;

  JournalRunLog(RunStore store, PendingReads reads, RunEvent.RunStarted started) {
    this.engine = store.engine();
    this.store = store;
    this.reads = reads;
    this.started = started;
    this.run = started.run();
    this.members = started.spec().team().members().stream().map(Member::name).toList();
  }

  @Override
  public RunEvent.RunStarted started() {
    return started;
  }

  @Override
  public CompletableFuture<List<RunEvent>> events() {
    return read(() -> store.load(run).thenApply(RunStore.Stored::events));
  }

  @Override
  public CompletableFuture<RunState> state() {
    return read(() -> store.load(run).thenApply(stored -> stored.folded().state()));
  }

  @Override
  public CompletableFuture<List<Entry>> follow(String after) {
    Optional<RunCursor> from = parse(after);
    if (from.isEmpty()) {
      throw new IllegalArgumentException(
          "'" + Excerpts.line(after, 60) + "' is no cursor of " + run);
    }
    return reads.start(() -> next(from.get()));
  }

  @Override
  public CompletableFuture<Boolean> isDriven() {
    return read(() -> store.isDriven(run));
  }

  @Override
  public CompletableFuture<Boolean> has(String cursor) {
    return read(() -> parse(cursor).map(this::reaches).orElse(completedFuture(false)));
  }

  private Optional<RunCursor> parse(String cursor) {
    return RunCursor.parse(cursor, run, members.size());
  }

  @Override
  public CompletableFuture<Map<String, List<String>>> sessions() {
    return read(() -> store.sessions().ofTeam(run).thenApply(ids -> byMember(new HashSet<>(ids))));
  }

  private Map<String, List<String>> byMember(Set<String> stored) {
    Map<String, List<String>> all = new LinkedHashMap<>();
    for (String member : members) {
      List<String> ids = new ArrayList<>();
      while (stored.contains(SessionRegistry.id(run, member, ids.size() + 1L))) {
        ids.add(SessionRegistry.id(run, member, ids.size() + 1L));
      }
      all.put(member, List.copyOf(ids));
    }
    return Collections.unmodifiableMap(all);
  }

  @Override
  public CompletableFuture<HistoryPage> history(String session, long before, int limit) {
    CompletableFuture<HistoryPage> page = store.sessions().history(session, before, limit);
    return read(() -> page);
  }

  @Override
  public CompletableFuture<List<RunEvent.FindingsMerged>> panelReviews() {
    return read(() -> store.reviews().of(run));
  }

  private <T> CompletableFuture<T> read(Supplier<CompletableFuture<T>> call) {
    return reads.start(() -> engine.forHost(engine.journalCalls().timed(call)));
  }

  /** Waits until the run's stream or a member's has grown. */
  private CompletableFuture<List<Entry>> next(RunCursor from) {
    CompletableFuture<List<Entry>> result = new CompletableFuture<>();
    List<CompletableFuture<List<Journal.Entry>>> waits =
        from.indexes().stream()
            .map(index -> engine.journal().follow(stream(index), from.position(index), 1))
            .toList();
    Runnable stopWaiting = () -> waits.forEach(wait -> wait.cancel(false));
    result.whenComplete((entries, failure) -> stopWaiting.run());
    CompletableFuture.anyOf(waits.toArray(CompletableFuture<?>[]::new))
        .thenCompose(
            grown -> {
              stopWaiting.run();
              return readPages(from);
            })
        .whenComplete(
            (entries, failure) -> {
              if (!result.isDone()) {
                engine.runOffScheduler(() -> Futures.settle(result, entries, failure));
              }
            });
    return result;
  }

  /**
   * The sessions are read after the run, so they hold every cause of its events. The run is then
   * looked at again: if it has grown, it may hold causes of theirs.
   */
  private CompletableFuture<List<Entry>> readPages(RunCursor from) {
    List<StreamIndex> indexes = from.indexes();
    List<CompletableFuture<List<Journal.Entry>>> reading =
        indexes.stream()
            .map(index -> engine.journal().readForwards(stream(index), from.position(index), PAGE))
            .toList();
    CompletableFuture<Long> end = end(indexes.get(0));
    return Futures.all(reading)
        .thenCombineAsync(
            end,
            (read, runEnd) -> {
              List<EventInterleaver.Page> pages = new ArrayList<>();
              for (int i = 0; i < indexes.size(); i++) {
                StreamIndex index = indexes.get(i);
                List<Journal.Entry> entries = reading.get(i).join();
                boolean cut =
                    index.isRun()
                        ? from.position(index) + entries.size() < runEnd
                        : entries.size() == PAGE;
                pages.add(page(from, index, entries, cut));
              }
              return EventInterleaver.of(from, pages.get(0), pages.subList(1, pages.size()));
            },
            engine.executor())
        .thenCompose(entries -> entries.isEmpty() ? readPages(from) : completedFuture(entries));
  }

  /** What comes before an entry that cannot be read is given first; the next read then fails. */
  private EventInterleaver.Page page(
      RunCursor from, StreamIndex index, List<Journal.Entry> entries, boolean cut) {
    List<EventInterleaver.Stored> events = new ArrayList<>();
    for (Journal.Entry entry : entries) {
      try {
        long due = from.position(index) + events.size() + 1;
        if (entry.position() != due) {
          throw new JournalException(
              JournalException.Kind.DAMAGED,
              "entry " + due + " of " + stream(index) + " is missing");
        }
        events.add(new EventInterleaver.Stored(decode(index, entry), entry.event().at(), due));
      } catch (JournalException e) {
        if (events.isEmpty()) {
          throw e;
        }
        return new EventInterleaver.Page(index, session(index), events, true);
      }
    }
    return new EventInterleaver.Page(index, session(index), events, cut);
  }

  private RunEvent decode(StreamIndex index, Journal.Entry entry) {
    return index.isRun()
        ? store.codec().decode(stream(index), entry)
        : new RunEvent.MemberActivity(
            member(index), store.sessions().codec().decode(stream(index), entry));
  }

  private CompletableFuture<Boolean> reaches(RunCursor cursor) {
    CompletableFuture<Boolean> all = completedFuture(true);
    for (StreamIndex index : cursor.indexes()) {
      all =
          all.thenCompose(
              soFar ->
                  soFar
                      ? end(index).thenApply(end -> cursor.position(index) <= end)
                      : completedFuture(false));
    }
    return all;
  }

  private CompletableFuture<Long> end(StreamIndex index) {
    return engine.journalCalls().end(stream(index));
  }

  private String member(StreamIndex index) {
    return members.get(index.row() - 1);
  }

  private Optional<String> session(StreamIndex index) {
    return index.isRun()
        ? Optional.empty()
        : Optional.of(SessionRegistry.id(run, member(index), index.session() + 1L));
  }

  private String stream(StreamIndex index) {
    return session(index).map(SessionRegistry::stream).orElseGet(() -> RunFormat.stream(run));
  }
}
