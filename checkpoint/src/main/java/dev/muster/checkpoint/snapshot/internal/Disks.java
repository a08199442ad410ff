package dev.muster.checkpoint.snapshot.internal;

import dev.muster.core.internal.Failures;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** What the store and the workspace both need of a disk. */
public final class Disks {
  private Disks() {}

  /** Makes a folder's list of names durable, on the systems that let a folder be opened. */
  public static void syncFolder(Path folder) throws IOException {
    FileChannel channel;
    try {
      channel = FileChannel.open(folder, StandardOpenOption.READ);
    } catch (IOException cannotOpen) {
      return;
    }
    try (channel) {
      channel.force(true);
    }
  }

  /** The cause of a failure in words, which the JDK leaves out of its commonest ones. */
  public static String why(IOException failure) {
    if (failure instanceof FileSystemException e && e.getReason() == null) {
      String reason =
          e instanceof AccessDeniedException
              ? "permission denied"
              : e instanceof NoSuchFileException
                  ? "no such file or folder"
                  : e instanceof NotDirectoryException || e instanceof FileAlreadyExistsException
                      ? "a file is in the way"
                      : e instanceof DirectoryNotEmptyException
                          ? "the folder is not empty"
                          : e.getClass().getSimpleName();
      return e.getFile() + ": " + reason;
    }
    return failure.getMessage() == null ? Failures.describe(failure) : failure.getMessage();
  }
}
