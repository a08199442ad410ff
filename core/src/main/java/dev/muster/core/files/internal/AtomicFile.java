package dev.muster.core.files.internal;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;

/** Writes a file so that a reader, or a crash, finds all of the old or all of the new. Blocks. */
public final class AtomicFile {
  /** Begins the name of the draft that a crash may leave beside the file. */
  public static final String DRAFT_PREFIX = ".muster-";

  private AtomicFile() {}

  /** Returns once the file is on the disk. One that exists keeps its owner, mode and attributes. */
  public static void write(Path file, byte[] bytes) throws IOException {
    replace(file, bytes, true);
    syncFolder(requireNonNull(file.toAbsolutePath().getParent()));
  }

  /** Does not wait for the disk, so it is for files that need not outlive a power cut. */
  public static void writeUnsynced(Path file, byte[] bytes) throws IOException {
    replace(file, bytes, false);
  }

  /** Renames a file in one step, and waits for the disk. */
  public static void rename(Path from, Path to) throws IOException {
    Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    syncFolder(requireNonNull(to.toAbsolutePath().getParent()));
  }

  /** Makes a folder's list of names durable, on the systems that let a folder be opened. */
  public static void syncFolder(Path folder) throws IOException {
    FileChannel channel;
    try {
      channel = FileChannel.open(folder);
    } catch (IOException cannotOpen) {
      return;
    }
    try (channel) {
      channel.force(true);
    }
  }

  private static void replace(Path file, byte[] bytes, boolean sync) throws IOException {
    Path draft = file.resolveSibling(DRAFT_PREFIX + UUID.randomUUID() + ".tmp");
    try {
      if (Files.isRegularFile(file)) {
        // The one way in Java to give a new file another's ACL and extended attributes.
        Files.copy(file, draft, StandardCopyOption.COPY_ATTRIBUTES);
      }
      try (FileChannel out = FileChannel.open(draft, CREATE, TRUNCATE_EXISTING, WRITE)) {
        for (ByteBuffer rest = ByteBuffer.wrap(bytes); rest.hasRemaining(); ) {
          out.write(rest);
        }
        if (sync) {
          out.force(true);
        }
      }
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
