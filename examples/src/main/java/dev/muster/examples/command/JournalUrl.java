package dev.muster.examples.command;

import dev.muster.jdbc.JdbcJournal;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;

/** Where a journal is. {@code toString} gives a URL for it that holds no password. */
sealed interface JournalUrl permits JournalUrl.Sqlite, PostgresUrl {
  /**
   * Reads what the user gave for an option.
   *
   * @throws IllegalArgumentException with a message that quotes none of it
   */
  static JournalUrl parse(String option, String text) {
    String url = text.strip();
    if (url.startsWith(Sqlite.PREFIX)) {
      String file = url.substring(Sqlite.PREFIX.length());
      if (file.isEmpty() || file.matches(":.*|file:.*|.*\\?.*=.*")) {
        throw new IllegalArgumentException(
            option + " takes only a file's path after " + Sqlite.PREFIX);
      }
      return new Sqlite(Path.of(file).toAbsolutePath());
    }
    return PostgresUrl.parse(url, System.getenv())
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    option
                        + " must be jdbc:postgresql://HOST:PORT/DATABASE?user=NAME or"
                        + " jdbc:sqlite:FILE, with each value URL-encoded (& as %26), and only the driver's settings after a password"));
  }

  /**
   * A new handle, whose listener is told when an outage begins and ends. It connects at its first
   * call.
   */
  JdbcJournal open(Consumer<Optional<String>> outages);

  record Sqlite(Path file) implements JournalUrl {
    private static final String PREFIX = "jdbc:sqlite:";

    @Override
    public JdbcJournal open(Consumer<Optional<String>> outages) {
      return JdbcJournal.sqlite(file);
    }

    @Override
    public String toString() {
      return PREFIX + file;
    }
  }
}
