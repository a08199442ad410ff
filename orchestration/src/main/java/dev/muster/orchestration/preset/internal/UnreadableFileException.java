package dev.muster.orchestration.preset.internal;

import dev.muster.core.internal.Failures;
import java.io.IOException;

/** Why a file or folder gives nothing. The message goes after its path. */
final class UnreadableFileException extends Exception {
  UnreadableFileException(String why) {
    super(why);
  }

  UnreadableFileException(String why, Throwable cause) {
    super(why, cause);
  }

  static UnreadableFileException of(IOException cause) {
    return new UnreadableFileException("it cannot be read: " + Failures.describe(cause), cause);
  }

  String reason() {
    return String.valueOf(getMessage());
  }
}
