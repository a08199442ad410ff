package dev.muster.core.journal.spi;

import dev.muster.core.MusterException;
import org.jspecify.annotations.Nullable;

/** A journal refused a call, or is broken. */
public final class JournalException extends MusterException {
  private final Kind kind;

  public JournalException(Kind kind, String message) {
    this(kind, message, null);
  }

  public JournalException(Kind kind, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }

  /** Why. More kinds may be added. */
  public enum Kind {
    /** The stream is not at the expected position. */
    CONFLICT,
    /** The caller is not the stream's driver, or no longer is. */
    FENCED,
    /** The stream has another driver. */
    HELD,
    /** The data was written by a newer version of Muster. */
    NEWER,
    /** The data is not Muster's. */
    FOREIGN,
    /** The data cannot be read. */
    DAMAGED,
    /** The store cannot be reached or written for now, as when its disk is full. */
    UNAVAILABLE,
    /** The journal was closed. */
    CLOSED
  }
}
