package dev.muster.temporal;

import static dev.muster.temporal.ScriptedPair.await;

import dev.muster.core.journal.spi.Journal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;

/** A fleet's notes as version 1 wrote them: a journal's streams, a remote, and a worker's files. */
public final class StoredSample {
  static final Path FOLDER = Path.of("src/test/resources/fleet-v1").toAbsolutePath();

  private StoredSample() {}

  /** Its streams, with each event's version raised by this much. */
  public static Journal journal(int versionsLater) {
    Journal journal = Journal.inMemory();
    for (String line : text("streams.tsv").lines().toList()) {
      String[] row = line.split("\t", 4);
      var event =
          new Journal.Event(
              row[1], Integer.parseInt(row[2]) + versionsLater, Instant.EPOCH, row[3]);
      await(journal.append(List.of(Journal.Append.to(row[0], 0, List.of(event)))));
    }
    return journal;
  }

  /** Every stream with its events, to show that none has changed. */
  public static List<String> contents(Journal journal) {
    return await(journal.streams("", Long.MAX_VALUE, 100)).stream()
        .map(head -> head.stream() + " " + await(journal.readForwards(head.stream(), 0, 100)))
        .toList();
  }

  static String text(String file) {
    try {
      return Files.readString(FOLDER.resolve(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
