package dev.muster.jdbc;

import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

record SqliteUrl(Path path) implements JournalUrl {
  static final String PREFIX = "jdbc:sqlite:";

  @Override
  public Optional<Path> file() {
    return Optional.of(path);
  }

  @Override
  public Set<String> revealingVariables() {
    return Set.of();
  }

  @Override
  public JdbcJournal open(Executor executor, Consumer<Optional<String>> outages) {
    return JdbcJournal.sqlite(path);
  }

  @Override
  public String toString() {
    return PREFIX + path;
  }
}
