package dev.muster.langchain4j.files.internal;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Optional;
import java.util.UUID;

/** Writes a file so that a reader, or a crash, finds either all of the old or all of the new. */
final class AtomicFile {
  private AtomicFile() {}

  static void write(Path file, byte[] bytes) throws IOException {
    Optional<PosixFileAttributes> earlier = Optional.empty();
    if (Files.exists(file)) {
      PosixFileAttributeView view = Files.getFileAttributeView(file, PosixFileAttributeView.class);
      earlier = view == null ? Optional.empty() : Optional.of(view.readAttributes());
      // A rename asks only the folder's leave, and root needs nobody's.
      boolean locked =
          earlier
              .filter(a -> !a.permissions().contains(PosixFilePermission.OWNER_WRITE))
              .isPresent();
      if (locked || !Files.isWritable(file)) {
        throw new IOException("the file is read-only");
      }
    }
    Path draft = file.resolveSibling(".muster-" + UUID.randomUUID() + ".tmp");
    try {
      if (Files.exists(file)) {
        // The one way in Java to give a new file another's ACL and extended attributes.
        Files.copy(file, draft, StandardCopyOption.COPY_ATTRIBUTES);
      }
      try (FileChannel channel =
          FileChannel.open(
              draft,
              StandardOpenOption.CREATE,
              StandardOpenOption.TRUNCATE_EXISTING,
              StandardOpenOption.WRITE)) {
        if (earlier.isPresent()) {
          copy(earlier.get(), Files.getFileAttributeView(draft, PosixFileAttributeView.class));
        }
        for (ByteBuffer rest = ByteBuffer.wrap(bytes); rest.hasRemaining(); ) {
          channel.write(rest);
        }
        channel.force(true);
      }
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private static void copy(PosixFileAttributes from, PosixFileAttributeView to) throws IOException {
    to.setPermissions(from.permissions());
    try {
      to.setGroup(from.group());
      to.setOwner(from.owner());
    } catch (FileSystemException ignored) {
      // Only root may give a file away. It becomes the host's user's, as when git checks it out.
    }
  }
}
