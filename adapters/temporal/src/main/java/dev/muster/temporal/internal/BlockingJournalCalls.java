package dev.muster.temporal.internal;

import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Blocking calls to a journal, each with a time limit. */
final class BlockingJournalCalls {
  private static final String IDENTITY = "fleet/journal";

  private BlockingJournalCalls() {}

  static <T> T await(CompletableFuture<T> call, Duration limit) {
    try {
      return call.get(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      throw new JournalException(
          JournalException.Kind.UNAVAILABLE,
          "the journal did not answer within " + limit.toSeconds() + " s");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("interrupted while waiting for the journal");
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    }
  }

  /** False if the stream is elsewhere. */
  static boolean appendIfAt(
      Journal journal, String stream, long position, List<Journal.Event> events, Duration limit) {
    try {
      await(journal.append(List.of(Journal.Append.to(stream, position, events))), limit);
      return true;
    } catch (JournalException e) {
      if (e.kind() != JournalException.Kind.CONFLICT) {
        throw e;
      }
      return false;
    }
  }

  static Optional<Journal.Event> first(Journal journal, String stream, Duration limit) {
    Optional<Journal.Event> first =
        await(journal.readForwards(stream, 0, 1), limit).stream()
            .map(Journal.Entry::event)
            .findFirst();
    if (first.filter(event -> event.version() > 1).isPresent()) {
      throw new JournalException(
          JournalException.Kind.NEWER, stream + " was written by a newer Muster; upgrade this one");
    }
    return first;
  }

  static List<Journal.Event> all(Journal journal, String stream, Duration limit) {
    List<Journal.Event> events = new ArrayList<>();
    List<Journal.Entry> page;
    do {
      page = await(journal.readForwards(stream, events.size(), Journal.MAX_PAGE), limit);
      page.forEach(entry -> events.add(entry.event()));
    } while (page.size() == Journal.MAX_PAGE);
    return events;
  }

  /** A random name that the journal is given once, and that its copies keep. */
  static String identity(Journal journal, Duration limit) {
    if (first(journal, IDENTITY, limit).isEmpty()) {
      String json = "{\"id\":\"" + UUID.randomUUID().toString().substring(0, 8) + "\"}";
      appendIfAt(
          journal,
          IDENTITY,
          0,
          List.of(new Journal.Event("JournalNamed", 1, Instant.now(), json)),
          limit);
    }
    return value(first(journal, IDENTITY, limit).orElseThrow());
  }

  /** The one field of an event of ours, which never needs escaping. */
  static String value(Journal.Event event) {
    String json = event.json();
    return json.substring(json.indexOf(":\"") + 2, json.lastIndexOf('"'));
  }
}
