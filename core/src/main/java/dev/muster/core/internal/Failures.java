package dev.muster.core.internal;

import dev.muster.core.MusterException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;

/** Turns what a port threw into words for an outcome. */
public final class Failures {
  private Failures() {}

  /** The exception inside the wrappers that futures add. */
  public static Throwable unwrap(Throwable failure) {
    Throwable cause = failure.getCause();
    boolean wrapper =
        failure instanceof CompletionException || failure instanceof ExecutionException;
    return wrapper && cause != null ? unwrap(cause) : failure;
  }

  /** The messages of our own exceptions and the disk's stand alone; others need their class. */
  public static String describe(Throwable failure) {
    Throwable cause = unwrap(failure);
    String message = cause.getMessage();
    if (message == null) {
      return cause.getClass().getSimpleName();
    }
    if (cause instanceof FileSystemException e) {
      return e.getReason() == null ? message + ": " + reason(e) : message;
    }
    boolean standsAlone =
        cause instanceof MusterException
            || cause.getClass() == IOException.class
            || (cause instanceof IOException
                && cause.getClass().getName().startsWith("dev.muster."));
    return standsAlone ? message : cause.getClass().getSimpleName() + ": " + message;
  }

  /** The JDK's commonest file errors give a path and no reason. */
  private static String reason(FileSystemException e) {
    if (e instanceof AccessDeniedException) {
      return "permission denied";
    } else if (e instanceof NoSuchFileException) {
      return "no such file or folder";
    } else if (e instanceof NotDirectoryException || e instanceof FileAlreadyExistsException) {
      return "a file is in the way";
    }
    return e instanceof DirectoryNotEmptyException
        ? "the folder is not empty"
        : e.getClass().getSimpleName();
  }
}
