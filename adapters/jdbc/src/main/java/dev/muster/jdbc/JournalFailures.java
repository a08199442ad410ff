package dev.muster.jdbc;

import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.journal.spi.JournalException.Kind;
import org.jspecify.annotations.Nullable;

/** Words for a store that cannot be used: one line, which names it. */
final class JournalFailures {
  private JournalFailures() {}

  static JournalException of(Kind kind, Object store, String detail) {
    return of(kind, store, detail, null);
  }

  static JournalException of(Kind kind, Object store, String detail, @Nullable Throwable cause) {
    String message =
        switch (kind) {
          case NEWER -> "the journal " + store + " was written by a newer Muster: " + detail;
          case FOREIGN -> store + " is not a Muster journal: " + detail;
          case DAMAGED -> "the journal " + store + " is damaged: " + detail;
          default -> "the journal " + store + " cannot be used: " + detail;
        };
    return new JournalException(kind, message.replaceAll("\\R", " "), cause);
  }

  static JournalException closed(Object store) {
    return of(Kind.CLOSED, store, "it is closed");
  }
}
