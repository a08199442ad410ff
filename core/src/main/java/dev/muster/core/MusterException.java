package dev.muster.core;

import org.jspecify.annotations.Nullable;

/**
 * Muster cannot do what was asked, because of its input or its surroundings. The message is one
 * line that names the cause and is fit to show to a user.
 */
public class MusterException extends RuntimeException {
  public MusterException(String message) {
    super(message);
  }

  public MusterException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
