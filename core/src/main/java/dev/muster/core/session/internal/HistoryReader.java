package dev.muster.core.session.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.EventCodec;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.session.domain.HistoryPage;
import dev.muster.core.session.domain.SessionEvent;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/** Reads pages of a session's history backwards from the journal; none is kept in memory. */
final class HistoryReader {
  private static final int PAGE_CHARACTERS = 4_000_000;

  private final Engine engine;
  private final EventCodec<SessionEvent> codec;
  private final String stream;

  HistoryReader(Engine engine, EventCodec<SessionEvent> codec, String stream) {
    this.engine = engine;
    this.codec = codec;
    this.stream = stream;
  }

  private record Read(long position, SessionEvent event) {}

  CompletableFuture<HistoryPage> page(long before, int limit) {
    if (limit < 1 || limit > HistoryPage.MAX_MESSAGES) {
      throw new IllegalArgumentException(
          "a history page of "
              + limit
              + " messages was asked for; ask for 1 to "
              + HistoryPage.MAX_MESSAGES);
    }
    return read(before, limit, new ArrayDeque<>(), 0);
  }

  private CompletableFuture<HistoryPage> read(
      long before, int limit, Deque<Read> events, long sizeSoFar) {
    int count = Math.min(Journal.MAX_PAGE, Math.max(limit * 2, events.size()));
    return engine
        .journal()
        .readBackwards(stream, before, count)
        .thenComposeAsync(
            entries -> {
              long size = sizeSoFar;
              for (Journal.Entry entry : entries) {
                events.addFirst(new Read(entry.position(), codec.decode(stream, entry)));
                size += entry.event().json().length();
              }
              Transcript transcript = new Transcript();
              events.forEach(read -> transcript.add(read.position(), read.event()));
              List<Transcript.Placed> found = transcript.messages();
              boolean atStart = entries.size() < count;
              // Short of the stream's start, the oldest message found may lack its beginning.
              int whole = atStart ? found.size() : found.size() - 1;
              if (atStart || whole >= limit || (whole > 0 && size > PAGE_CHARACTERS)) {
                return completedFuture(page(found, Math.min(whole, limit)));
              }
              return read(events.getFirst().position(), limit, events, size);
            },
            engine.executor());
  }

  private static HistoryPage page(List<Transcript.Placed> found, int count) {
    List<Transcript.Placed> taken = Immutable.last(found, count);
    return new HistoryPage(
        taken.stream().map(Transcript.Placed::message).toList(),
        count < found.size() ? OptionalLong.of(taken.get(0).position()) : OptionalLong.empty());
  }
}
