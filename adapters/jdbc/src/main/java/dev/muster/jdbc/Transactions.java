package dev.muster.jdbc;

import dev.muster.core.journal.spi.JournalException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Runs calls in order in as few transactions as it can, and completes every one of them. */
final class Transactions {
  private final Database database;

  Transactions(Database database) {
    this.database = database;
  }

  void run(List<Call<?>> calls) {
    // Reads at the front need not wait for the write lock, or for the disk.
    int reads = (int) calls.stream().takeWhile(call -> !call.writes()).count();
    together(calls.subList(0, reads), false);
    together(calls.subList(reads, calls.size()), true);
  }

  /** See {@link Database#changeStamp}. Empty if it could not be had. */
  OptionalLong changeStamp() {
    try {
      return OptionalLong.of(database.changeStamp());
    } catch (Throwable e) {
      database.abort(e);
      return OptionalLong.empty();
    }
  }

  private void together(List<Call<?>> calls, boolean write) {
    if (calls.isEmpty()) {
      return;
    }
    Optional<Sql> sql;
    try {
      sql = write ? Optional.of(database.beginWrite()) : database.beginRead();
    } catch (Throwable e) {
      // Not worth trying one by one: each would wait for the same lock, or meet the same refusal.
      JournalException failure = database.abort(e);
      calls.stream().filter(call -> call.writes() == write).forEach(call -> call.fail(failure));
      together(calls.stream().filter(call -> call.writes() != write).toList(), false);
      return;
    }
    try {
      if (sql.isPresent()) {
        for (Call<?> call : calls) {
          call.run(sql.get());
        }
        database.commit();
      }
    } catch (Throwable e) {
      JournalException failure = database.abort(e);
      if (calls.size() == 1) {
        calls.get(0).fail(failure);
      } else {
        // One call may be to blame, such as an event too large for the space that is left.
        calls.forEach(Call::undo);
        calls.forEach(call -> together(List.of(call), call.writes()));
      }
      return;
    }
    calls.forEach(Call::finish);
  }
}
