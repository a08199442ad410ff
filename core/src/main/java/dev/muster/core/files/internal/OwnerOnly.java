package dev.muster.core.files.internal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps other users out of what we store, on file systems that have POSIX permissions. */
public final class OwnerOnly {
  private static final Logger LOG = LoggerFactory.getLogger(OwnerOnly.class);
  private static final Set<PosixFilePermission> FOLDER =
      Set.copyOf(PosixFilePermissions.fromString("rwx------"));
  private static final int STICKY = 01000;

  /** The folders that a state folder holds. The journal sees to its own files. */
  private static final Set<String> STATE_PARTS =
      Set.of(
          "checkouts",
          "processes",
          "radar",
          "reviews",
          "runs",
          "snapshots",
          "taken-back",
          "worktrees");

  private OwnerOnly() {}

  /** Makes a folder and any that are missing above it. Those that exist stay as they are. */
  public static Path createFolders(Path folder) throws IOException {
    if (Files.isDirectory(folder)) {
      return folder;
    }
    return hasModes(folder)
        ? Files.createDirectories(folder, PosixFilePermissions.asFileAttribute(FOLDER))
        : Files.createDirectories(folder);
  }

  /**
   * Closes a state folder to other users, if it exists. In one that serves other ends too, such as
   * {@code /tmp} or a home folder, only our own parts are closed. A failure is logged.
   */
  public static void restrictState(Path state) {
    if (!hasModes(state) || !Files.isDirectory(state)) {
      return;
    }
    try (Stream<Path> entries = Files.list(state)) {
      boolean onlyOurs = ((int) Files.getAttribute(state, "unix:mode") & STICKY) == 0;
      for (Path folder : entries.filter(Files::isDirectory).toList()) {
        if (STATE_PARTS.contains(String.valueOf(folder.getFileName()))) {
          restrict(folder);
        } else {
          onlyOurs = false;
        }
      }
      if (onlyOurs) {
        restrict(state);
      }
    } catch (IOException | UncheckedIOException e) {
      LOG.warn("The state folder {} could not be closed to other users", state, e);
    }
  }

  private static void restrict(Path folder) {
    try {
      Set<PosixFilePermission> modes = new HashSet<>(Files.getPosixFilePermissions(folder));
      if (modes.retainAll(FOLDER)) {
        Files.setPosixFilePermissions(folder, modes);
      }
    } catch (IOException e) {
      LOG.warn("{} could not be closed to other users: {}", folder, e.toString());
    }
  }

  private static boolean hasModes(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("unix");
  }
}
