package dev.muster.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.Journal.Append;
import dev.muster.core.journal.spi.Journal.Event;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.journal.spi.JournalException.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractStringAssert;
import org.sqlite.SQLiteConfig;

/** Shorthand for this module's tests. */
final class Journals {
  private Journals() {}

  static List<Event> event(String json) {
    return List.of(new Event("noted", 1, Instant.EPOCH, json));
  }

  static CompletableFuture<Void> append(Journal journal, String stream, long at, String json) {
    return journal.append(List.of(Append.to(stream, at, event(json))));
  }

  static List<String> read(Journal journal, String stream) {
    return journal.readForwards(stream, 0, Journal.MAX_PAGE).join().stream()
        .map(entry -> entry.event().json())
        .toList();
  }

  /** Goes on to assert on the message. */
  static AbstractStringAssert<?> assertRefused(Kind kind, CompletableFuture<?> call) {
    Throwable failure = call.handle((value, e) -> e).join();
    assertThat(failure).isInstanceOf(JournalException.class);
    assertThat(((JournalException) failure).kind()).as("%s", failure).isEqualTo(kind);
    return assertThat(failure.getMessage()).hasLineCount(1);
  }

  /** Runs statements as another program would, and leaves its connection open. */
  static Connection connect(Path file, String... statements) throws SQLException {
    Connection connection = new SQLiteConfig().createConnection("jdbc:sqlite:" + file);
    for (String text : statements) {
      try (Statement statement = connection.createStatement()) {
        statement.execute(text);
      }
    }
    return connection;
  }

  static List<String> filesIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    }
  }
}
