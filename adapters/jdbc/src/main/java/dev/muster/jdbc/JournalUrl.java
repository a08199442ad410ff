package dev.muster.jdbc;

import dev.muster.core.MusterException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * Where a journal is, for a host that needs more than {@link JdbcJournal#open}. Its {@code
 * toString} is a URL that holds no password, and so may be shown. Immutable.
 */
public sealed interface JournalUrl permits SqliteUrl, PostgresUrl {
  /**
   * Reads a URL as {@link JdbcJournal#open} does.
   *
   * @param setting what a refusal calls the URL, such as the option that gave it
   * @throws IllegalArgumentException if it is malformed, with a message that quotes none of it
   * @throws MusterException if it is PostgreSQL's, and the host lacks that driver
   */
  static JournalUrl parse(String setting, String url) {
    String text = url.strip();
    if (text.startsWith(SqliteUrl.PREFIX)) {
      String file = text.substring(SqliteUrl.PREFIX.length());
      if (file.isEmpty() || file.matches(":.*|file:.*|.*\\?.*=.*")) {
        throw new IllegalArgumentException(
            setting + " takes only a file's path after " + SqliteUrl.PREFIX);
      }
      return sqlite(Path.of(file));
    }
    return PostgresUrl.parse(text, System.getenv())
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    setting
                        + " must be jdbc:postgresql://HOST:PORT/DATABASE?user=NAME or"
                        + " jdbc:sqlite:FILE, with each value URL-encoded (& as %26), and only the driver's settings after a password"));
  }

  static JournalUrl sqlite(Path file) {
    return new SqliteUrl(file.toAbsolutePath());
  }

  /** The SQLite file; empty for PostgreSQL. */
  Optional<Path> file();

  /**
   * The names of this process's environment variables that hold one of the passwords, or this URL
   * with one in it. Make them private, so that no agent inherits them.
   */
  Set<String> revealingVariables();

  /**
   * A new handle, which connects at its first call.
   *
   * @param outages is told of PostgreSQL's, as {@link JdbcJournal.Builder#onOutage} describes
   */
  JdbcJournal open(Executor executor, Consumer<Optional<String>> outages);
}
