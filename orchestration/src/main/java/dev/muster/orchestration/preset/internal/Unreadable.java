package dev.muster.orchestration.preset.internal;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Why a file or folder gives nothing. The message goes after its path. */
final class Unreadable extends Exception {
  Unreadable(String why) {
    super(why);
  }

  Unreadable(String why, Throwable cause) {
    super(why, cause);
  }

  static Unreadable of(IOException cause) {
    return new Unreadable("it cannot be read: " + reason(cause), cause);
  }

  /** Most of the JDK's file exceptions have only the path for a message. */
  static String reason(IOException cause) {
    if (cause instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (cause instanceof FileAlreadyExistsException inTheWay) {
      return inTheWay.getFile() + " is in the way";
    }
    if (cause instanceof NoSuchFileException) {
      return "no such file or folder";
    }
    String reason = cause instanceof FileSystemException of ? of.getReason() : cause.getMessage();
    return reason == null ? cause.getClass().getSimpleName() : reason;
  }

  String why() {
    return String.valueOf(getMessage());
  }
}
