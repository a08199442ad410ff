package dev.muster.jdbc;

import dev.muster.core.journal.spi.JournalException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One call to the journal. Its outcome is held back until its transaction has committed. */
final class JournalCall<T extends @Nullable Object> {
  private final Work<T> work;
  private final Set<String> written;
  private final CompletableFuture<T> result = new CompletableFuture<>();
  private Runnable ifNotRun = () -> {};
  private @Nullable Runnable outcome;

  private JournalCall(Work<T> work, Set<String> written) {
    this.work = work;
    this.written = written;
  }

  /** A read, which gives {@code ifNoStore} when it is finished without having run. */
  static <T> JournalCall<T> read(T ifNoStore, Work<T> work) {
    JournalCall<T> call = new JournalCall<>(work, Set.of());
    call.ifNotRun = () -> call.result.complete(ifNoStore);
    return call;
  }

  static <T> JournalCall<T> write(String stream, Work<T> work) {
    return new JournalCall<>(work, Set.of(stream));
  }

  @SuppressWarnings("NullAway") // Void has no other value.
  static JournalCall<Void> change(Set<String> streams, Change change) {
    return new JournalCall<>(
        sql -> {
          change.run(sql);
          return null;
        },
        streams);
  }

  boolean writes() {
    return !written.isEmpty();
  }

  /** The streams whose events, fold or lease it may change. */
  Set<String> written() {
    return written;
  }

  CompletableFuture<T> result() {
    return result;
  }

  /** Does the work, again if its transaction was undone. A refusal is an outcome like any other. */
  void run(Sql sql) throws SQLException, IOException {
    try {
      T value = work.run(sql);
      outcome = () -> result.complete(value);
    } catch (JournalException refusal) {
      outcome = () -> fail(refusal);
    }
  }

  /** Forgets an outcome whose transaction was undone. */
  void undo() {
    outcome = null;
  }

  void finish() {
    (outcome == null ? ifNotRun : outcome).run();
  }

  void fail(JournalException failure) {
    result.completeExceptionally(failure);
  }

  interface Work<T extends @Nullable Object> {
    T run(Sql sql) throws SQLException, IOException;
  }

  interface Change {
    void run(Sql sql) throws SQLException, IOException;
  }
}
