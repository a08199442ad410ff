package dev.muster.core.session.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.EventCodec;
import dev.muster.core.engine.internal.StreamFold;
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
import java.util.function.ToIntFunction;

/**
 * Reads pages of a session's history backwards from the journal; none is kept in memory. At a
 * rewind it jumps to the place that was returned to.
 */
record HistoryReader(Engine engine, EventCodec<SessionEvent> codec, String stream) {
  /** The most characters that a summariser is given. */
  static final int SUMMARY_INPUT = 4_000_000;

  private static final int PAGE_CHARACTERS = 4_000_000;
  private static final int CONTEXT_PAGE = 200;

  /** Makes a bound on characters a bound on messages too, however short they are. */
  private static final int MESSAGE_WEIGHT = 200;

  private record PositionedEvent(long position, SessionEvent event) {}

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
  CompletableFuture<List<Message>> sinceSummary(long before, int characters) {
    return gather(
        before,
        characters,
        new ArrayDeque<>(),
        message ->
            message.role() == Message.Role.SUMMARY
                ? characters
                : Math.min(message.text().length(), Preamble.HISTORY_LIMIT / 4));
  }

  /** All the messages before a position; or the newest of them, once they are past this size. */
  CompletableFuture<List<Message>> newest(long before, int characters) {
    return gather(before, characters, new ArrayDeque<>(), message -> message.text().length());
  }

  private CompletableFuture<List<Message>> gather(
      long before, long room, Deque<Message> newer, ToIntFunction<Message> weight) {
    return page(before, CONTEXT_PAGE)
        .thenCompose(
            page -> {
              long left = room;
              for (int i = page.messages().size() - 1; i >= 0; i--) {
                Message message = page.messages().get(i);
                newer.addFirst(message);
                left -= MESSAGE_WEIGHT + weight.applyAsInt(message);
                if (left <= 0) {
                  return completedFuture(List.copyOf(newer));
                }
              }
              return page.older().isPresent()
                  ? gather(page.older().getAsLong(), left, newer, weight)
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
      long before, int limit, Deque<PositionedEvent> events, long sizeSoFar) {
    int count = Math.min(Journal.MAX_PAGE, Math.max(limit * 2, events.size()));
    return engine
        .journal()
        .readBackwards(stream, before, count)
        .thenComposeAsync(
            entries -> {
              long size = sizeSoFar;
              long next = before;
              for (Journal.Entry entry : entries) {
                if (entry.position() < next) {
                  SessionEvent event = codec.decode(stream, entry);
                  events.addFirst(new PositionedEvent(entry.position(), event));
                  size += entry.event().json().length();
                  next =
                      event instanceof SessionEvent.Rewound e
                          ? Math.min(e.position() + 1, entry.position())
                          : entry.position();
                }
              }
              HistoryFold fold = new HistoryFold();
              events.forEach(read -> fold.add(read.position(), read.event()));
              List<HistoryFold.Entry> found = fold.messages();
              boolean atStart = entries.size() < count;
              // Short of the stream's start, the oldest message found may lack its beginning.
              int whole = atStart ? found.size() : found.size() - 1;
              if (atStart || whole >= limit || (whole > 0 && size > PAGE_CHARACTERS)) {
                long last = events.isEmpty() ? 0 : events.getLast().position();
                return fillInCalls(fold, last)
                    .thenApply(done -> page(fold.messages(), Math.min(whole, limit)));
              }
              return read(next, limit, events, size);
            },
            engine.executor());
  }

  /** Reads on past a page's end for as long as one of its calls is open. */
  private CompletableFuture<Void> fillInCalls(HistoryFold fold, long after) {
    if (!fold.hasOpenCalls()) {
      return CompletableFuture.allOf();
    }
    return engine
        .journal()
        .readForwards(stream, after, StreamFold.PAGE)
        .thenComposeAsync(
            entries -> {
              entries.forEach(entry -> fold.refine(codec.decode(stream, entry)));
              return entries.size() < StreamFold.PAGE
                  ? CompletableFuture.allOf()
                  : fillInCalls(fold, after + entries.size());
            },
            engine.executor());
  }

  private static HistoryPage page(List<HistoryFold.Entry> found, int count) {
    List<HistoryFold.Entry> taken = Immutable.last(found, count);
    return new HistoryPage(
        taken.stream().map(HistoryFold.Entry::message).toList(),
        count < found.size() ? OptionalLong.of(taken.get(0).position()) : OptionalLong.empty());
  }
}
