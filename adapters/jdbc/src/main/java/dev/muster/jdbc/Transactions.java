package dev.muster.jdbc;

import dev.muster.core.journal.spi.JournalException;
import dev.muster.jdbc.Database.Recovery;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Runs calls in order in as few transactions as it can, and completes every one of them. */
final class Transactions {
  private final Database database;

  Transactions(Database database) {
    this.database = database;
  }

  void run(List<JournalCall<?>> calls) {
    // Reads at the front need not wait for the write lock, or for the disk.
    int reads = (int) calls.stream().takeWhile(call -> !call.writes()).count();
    runInOneTransaction(calls.subList(0, reads));
    runInOneTransaction(calls.subList(reads, calls.size()));
  }

  /** See {@link Database#poll}. If it fails, all: their followers then learn what is wrong. */
  Set<String> poll(Set<String> streams) {
    try {
      return database.poll(streams);
    } catch (Throwable e) {
      database.abort(e);
      return streams;
    }
  }

  private void runInOneTransaction(List<JournalCall<?>> calls) {
    boolean done = calls.isEmpty();
    while (!done) {
      done = attempt(calls);
    }
  }

  /** Completes every call and gives true, or completes none and gives false. */
  private boolean attempt(List<JournalCall<?>> calls) {
    Set<String> written = new HashSet<>();
    calls.forEach(call -> written.addAll(call.written()));
    boolean write = !written.isEmpty();
    boolean begun = false;
    try {
      Optional<Sql> sql = write ? Optional.of(database.beginWrite(written)) : database.beginRead();
      begun = true;
      if (sql.isPresent()) {
        for (JournalCall<?> call : calls) {
          call.run(sql.get());
        }
        database.commit();
      }
    } catch (Throwable e) {
      JournalException failure = database.abort(e);
      calls.forEach(JournalCall::undo);
      Recovery recovery = database.recover();
      if (recovery == Recovery.AGAIN) {
        return false;
      }
      if (recovery == Recovery.GIVE_UP || calls.size() == 1) {
        calls.forEach(call -> call.fail(failure));
      } else if (begun) {
        calls.forEach(call -> runInOneTransaction(List.of(call)));
      } else {
        // Not worth trying one by one: each would wait for the same lock, or meet the same refusal.
        calls.stream().filter(call -> call.writes() == write).forEach(call -> call.fail(failure));
        runInOneTransaction(calls.stream().filter(call -> call.writes() != write).toList());
      }
      return true;
    }
    calls.forEach(JournalCall::finish);
    return true;
  }
}
