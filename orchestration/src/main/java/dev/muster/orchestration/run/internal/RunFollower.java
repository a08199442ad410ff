package dev.muster.orchestration.run.internal;

import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.EventCodec;
import dev.muster.core.internal.Futures;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.session.internal.SessionRegistry;
import dev.muster.orchestration.RunLog;
import dev.muster.orchestration.run.domain.RunEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Reads a run's stream and its members' together, from a cursor. */
record RunFollower(
    Engine engine,
    EventCodec<RunEvent> runCodec,
    EventCodec<SessionEvent> sessionCodec,
    String run,
    List<String> members) {
  private static final int PAGE = 100;

  CompletableFuture<List<RunLog.Entry>> follow(Cursor from) {
    CompletableFuture<List<RunLog.Entry>> result = new CompletableFuture<>();
    await(from, result);
    return result;
  }

  private void await(Cursor from, CompletableFuture<List<RunLog.Entry>> result) {
    List<CompletableFuture<List<Journal.Entry>>> waits =
        from.slots().stream()
            .map(slot -> engine.journal().follow(stream(slot), from.position(slot), 1))
            .toList();
    Runnable stopWaiting = () -> waits.forEach(wait -> wait.cancel(false));
    result.whenComplete((entries, failure) -> stopWaiting.run());
    CompletableFuture.anyOf(waits.toArray(CompletableFuture<?>[]::new))
        .thenCompose(
            stirred -> {
              stopWaiting.run();
              return read(from);
            })
        .whenComplete(
            (entries, failure) -> {
              if (!result.isDone()) {
                engine.handOver(() -> Futures.settle(result, entries, failure));
              }
            });
  }

  /**
   * The sessions are read after the run, so they hold every cause of its events. The run is then
   * looked at again: if it has grown, it may hold causes of theirs.
   */
  private CompletableFuture<List<RunLog.Entry>> read(Cursor from) {
    List<Cursor.Slot> slots = from.slots();
    List<CompletableFuture<List<Journal.Entry>>> pages =
        slots.stream()
            .map(slot -> engine.journal().readForwards(stream(slot), from.position(slot), PAGE))
            .toList();
    CompletableFuture<Long> end = end(slots.get(0));
    return Futures.all(pages)
        .thenCombineAsync(
            end,
            (read, runEnd) -> {
              List<Braid.Strand> strands = new ArrayList<>();
              for (int i = 0; i < slots.size(); i++) {
                Cursor.Slot slot = slots.get(i);
                List<Journal.Entry> page = pages.get(i).join();
                long reached = from.position(slot) + page.size();
                strands.add(
                    strand(
                        from, slot, page, slot.isRun() ? reached < runEnd : page.size() == PAGE));
              }
              return Braid.of(from, strands.get(0), strands.subList(1, strands.size()));
            },
            engine.executor())
        .thenCompose(
            entries -> entries.isEmpty() ? read(from) : CompletableFuture.completedFuture(entries));
  }

  /** What comes before an entry that cannot be read is given first; the next read then fails. */
  private Braid.Strand strand(
      Cursor from, Cursor.Slot slot, List<Journal.Entry> page, boolean cut) {
    List<Braid.Stored> events = new ArrayList<>();
    for (Journal.Entry entry : page) {
      try {
        long due = from.position(slot) + events.size() + 1;
        if (entry.position() != due) {
          throw new JournalException(
              JournalException.Kind.DAMAGED,
              "entry " + due + " of " + stream(slot) + " is missing");
        }
        events.add(new Braid.Stored(decode(slot, entry), entry.event().at(), due));
      } catch (JournalException e) {
        if (events.isEmpty()) {
          throw e;
        }
        return new Braid.Strand(slot, session(slot), events, true);
      }
    }
    return new Braid.Strand(slot, session(slot), events, cut);
  }

  private RunEvent decode(Cursor.Slot slot, Journal.Entry entry) {
    return slot.isRun()
        ? runCodec.decode(stream(slot), entry)
        : new RunEvent.MemberActivity(member(slot), sessionCodec.decode(stream(slot), entry));
  }

  CompletableFuture<Boolean> has(Cursor cursor) {
    CompletableFuture<Boolean> all = CompletableFuture.completedFuture(true);
    for (Cursor.Slot slot : cursor.slots()) {
      all =
          all.thenCompose(
              soFar ->
                  soFar
                      ? end(slot).thenApply(end -> cursor.position(slot) <= end)
                      : CompletableFuture.completedFuture(false));
    }
    return all;
  }

  private CompletableFuture<Long> end(Cursor.Slot slot) {
    return engine.journalCalls().end(stream(slot));
  }

  private String member(Cursor.Slot slot) {
    return members.get(slot.lane() - 1);
  }

  private Optional<String> session(Cursor.Slot slot) {
    return slot.isRun()
        ? Optional.empty()
        : Optional.of(SessionRegistry.id(run, member(slot), slot.session() + 1L));
  }

  private String stream(Cursor.Slot slot) {
    return session(slot).map(SessionRegistry::stream).orElseGet(() -> RunStore.stream(run));
  }
}
