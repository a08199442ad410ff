package dev.muster.core.files.internal;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.UUID;

/**
 * Writes a file so that a reader, or a crash, finds all of the old or all of the new. Blocks.
 *
 * <p>A file that exists keeps its mode and attributes, and its owner and group where the system
 * allows. A symbolic link is replaced and not written through.
 */
public final class AtomicFile {
  /** Begins the name of the draft that a crash may leave beside the file. */
  public static final String DRAFT_PREFIX = ".muster-";

  private AtomicFile() {}

  /** Waits for the disk. If it throws, the file is unchanged. */
  public static void write(Path file, byte[] bytes) throws IOException {
    replace(file, bytes, true);
    trySyncingName(file);
  }

  /** The same, for a new file that only its owner may read. */
  public static void writeOwnerOnly(Path file, byte[] bytes) throws IOException {
    Path draft = Files.createTempFile(folderOf(file), DRAFT_PREFIX, ".tmp");
    try {
      replace(draft, bytes, true);
      rename(draft, file);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** Does not wait for the disk, so it is for files that need not outlive a power cut. */
  public static void writeUnsynced(Path file, byte[] bytes) throws IOException {
    replace(file, bytes, false);
  }

  /** Renames a file in one step, and waits for the disk. */
  public static void rename(Path from, Path to) throws IOException {
    Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    trySyncingName(to);
  }

  private static void trySyncingName(Path file) {
    try {
      syncFolder(folderOf(file));
    } catch (IOException unsupported) {
      // Some shared file systems cannot sync a folder, and the rename has been made.
    }
  }

  private static Path folderOf(Path file) {
    return requireNonNull(file.toAbsolutePath().getParent());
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
        copyModeAndGroup(file, draft);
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

  /** {@link Files#copy} sets neither when it cannot set the owner, as for another user's file. */
  private static void copyModeAndGroup(Path from, Path to) throws IOException {
    PosixFileAttributeView view = Files.getFileAttributeView(to, PosixFileAttributeView.class);
    if (view == null) {
      return;
    }
    PosixFileAttributes wanted = Files.readAttributes(from, PosixFileAttributes.class);
    if (!wanted.permissions().equals(view.readAttributes().permissions())) {
      view.setPermissions(wanted.permissions());
    }
    try {
      view.setGroup(wanted.group());
    } catch (FileSystemException notAMember) {
      // It gets this user's group, as when git checks it out.
    }
  }
}
