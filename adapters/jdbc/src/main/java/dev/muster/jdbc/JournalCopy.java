package dev.muster.jdbc;

import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.Journal.Append;
import dev.muster.core.journal.spi.Journal.Entry;
import dev.muster.core.journal.spi.Journal.Head;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.journal.spi.JournalException.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** A copy of one journal into another, and what came of it. Immutable. */
public final class JournalCopy {
  /** Events can be large, and a page from each journal is in memory at once. */
  private static final int PAGE = 200;

  private final long streams;
  private final long events;
  private final long added;
  private final boolean current;

  private JournalCopy(long streams, long events, long added, boolean current) {
    this.streams = streams;
    this.events = events;
    this.added = added;
    this.current = current;
  }

  /**
   * Gives the target every event and fold of the source, with the streams in the same order, and
   * then compares the events. Blocks. The source is only read, leases are not copied, and neither
   * journal is closed. A copy that is repeated, or was cut short, adds what is missing.
   *
   * @throws JournalException of kind {@code CONFLICT}, before anything is written, if the target
   *     holds an event that the source does not; or as either journal fails
   */
  public static JournalCopy copy(Journal source, Journal target) {
    // The target first: if both are one live store, it then cannot seem to be ahead.
    Map<String, Long> had = positions(target);
    Map<String, Long> wanted = positions(source);
    requireUndamaged(source);
    requireUndamaged(target);
    had.forEach(
        (stream, position) -> {
          long common = Math.min(position, wanted.getOrDefault(stream, 0L));
          long alike = lastEqualPosition(source, target, stream, 0, common);
          if (alike < position) {
            throw new JournalException(
                Kind.CONFLICT,
                "the target has diverged: its event "
                    + (alike + 1)
                    + " of "
                    + stream
                    + " is not in the source; nothing was copied");
          }
        });
    wanted.forEach(
        (stream, end) -> transfer(source, target, stream, had.getOrDefault(stream, 0L), end));
    boolean current = positions(source).equals(wanted);
    requireUndamaged(source);
    return new JournalCopy(wanted.size(), sum(wanted), sum(wanted) - sum(had), current);
  }

  /** How many streams the source had. */
  public long streams() {
    return streams;
  }

  /** How many events the source had. Each was read from the target and found to be the same. */
  public long events() {
    return events;
  }

  /** How many of those the target lacked. */
  public long added() {
    return added;
  }

  /** False if the source was written to meanwhile. Stop its writers, and copy again. */
  public boolean isCurrent() {
    return current;
  }

  @Override
  public String toString() {
    return "copy of " + events + " events in " + streams + " streams, " + added + " of them new";
  }

  private static void transfer(Journal source, Journal target, String stream, long had, long end) {
    for (long at = had; at < end; at += PAGE) {
      List<Entry> page = await(page(source, stream, at, end));
      await(
          target.append(List.of(Append.to(stream, at, page.stream().map(Entry::event).toList()))));
    }
    long alike = lastEqualPosition(source, target, stream, had, end);
    if (alike < end) {
      throw new JournalException(
          Kind.DAMAGED, "event " + (alike + 1) + " of " + stream + " came out changed in the copy");
    }
    await(source.loadFold(stream))
        .filter(fold -> fold.position() <= end)
        .ifPresent(fold -> await(target.saveFold(stream, fold)));
  }

  /** The position before the first difference that lies after {@code from}; at most {@code end}. */
  private static long lastEqualPosition(
      Journal one, Journal other, String stream, long from, long end) {
    for (long at = from; at < end; at += PAGE) {
      CompletableFuture<List<Entry>> coming = page(other, stream, at, end);
      List<Entry> ours = await(page(one, stream, at, end));
      List<Entry> theirs = await(coming);
      for (int i = 0; i < Math.min(PAGE, end - at); i++) {
        if (i >= ours.size() || i >= theirs.size() || !ours.get(i).equals(theirs.get(i))) {
          return at + i;
        }
      }
    }
    return end;
  }

  private static CompletableFuture<List<Entry>> page(
      Journal journal, String stream, long after, long end) {
    return journal.readForwards(stream, after, (int) Math.min(PAGE, end - after));
  }

  /** Where each stream ends, in the order in which they were begun. */
  private static Map<String, Long> positions(Journal journal) {
    List<Head> heads = new ArrayList<>();
    List<Head> page;
    do {
      long before = heads.isEmpty() ? Long.MAX_VALUE : heads.get(heads.size() - 1).ordinal();
      page = await(journal.streams("", before, Journal.MAX_PAGE));
      heads.addAll(page);
    } while (page.size() == Journal.MAX_PAGE);
    Collections.reverse(heads);
    Map<String, Long> positions = new LinkedHashMap<>();
    heads.forEach(head -> positions.put(head.stream(), head.position()));
    return positions;
  }

  /** A damaged file lists only the streams that are left, so its copy would seem to be whole. */
  private static void requireUndamaged(Journal journal) {
    if (journal instanceof JdbcJournal jdbc) {
      jdbc.damage()
          .ifPresent(
              how -> {
                throw new JournalException(Kind.DAMAGED, how);
              });
    }
  }

  private static long sum(Map<String, Long> positions) {
    return positions.values().stream().mapToLong(Long::longValue).sum();
  }

  private static <T> T await(CompletableFuture<T> call) {
    try {
      return call.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
