package dev.muster.core.session.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.EventCodec;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.session.domain.HistoryPage;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.Preamble;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/** Reads pages of a session's history backwards from the journal; none is kept in memory. */
final class HistoryReader {
  private static final int PAGE_CHARACTERS = 4_000_000;
  private static final int CONTEXT_PAGE = 200;

  /** Makes a bound on characters a bound on messages too, however short they are. */
  private static final int MESSAGE_WEIGHT = 200;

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

  /** The latest summary and what follows it; or the newest of that, once it is past this size. */
  CompletableFuture<List<Message>> sinceSummary(int characters) {
    return sinceSummary(Long.MAX_VALUE, characters, new ArrayDeque<>());
  }

  private CompletableFuture<List<Message>> sinceSummary(
      long before, long room, Deque<Message> newer) {
    return page(before, CONTEXT_PAGE)
        .thenCompose(
            page -> {
              long left = room;
              for (int i = page.messages().size() - 1; i >= 0; i--) {
                Message message = page.messages().get(i);
                newer.addFirst(message);
                left -=
                    MESSAGE_WEIGHT + Math.min(message.text().length(), Preamble.HISTORY_LIMIT / 4);
                if (message.role() == Message.Role.SUMMARY || left <= 0) {
                  return completedFuture(List.copyOf(newer));
                }
              }
              return page.older().isPresent()
                  ? sinceSummary(page.older().getAsLong(), left, newer)
                  : completedFuture(List.copyOf(newer));
            });
  }

  /** How many messages there are. It reads them all, a page at a time. */
  CompletableFuture<Long> count(long before, long soFar) {
    return page(before, HistoryPage.MAX_MESSAGES)
        .thenCompose(
            page ->
                page.older().isPresent()
                    ? count(page.older().getAsLong(), soFar + page.messages().size())
                    : completedFuture(soFar + page.messages().size()));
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
