package dev.muster.checkpoint.capture.internal;

import dev.muster.core.MusterException;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.internal.Failures;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.StringJoiner;

/** A folder's name as it is stored: its real path as text, the same for every way to it. */
public final class FolderNames {
  private FolderNames() {}

  /** Blocks. */
  public static String of(Path folder) {
    try {
      Path real = folder.toRealPath();
      if (!Files.isDirectory(real)) {
        throw new MusterException("the workspace " + folder + " is not a folder");
      }
      return FileNames.text(real);
    } catch (IOException e) {
      throw new MusterException("the workspace cannot be read: " + Failures.describe(e), e);
    }
  }

  /** As {@link #of}, for a folder that may be gone. */
  public static String ofPossiblyGone(Path folder) {
    return Files.isDirectory(folder)
        ? of(folder)
        : FileNames.text(folder.toAbsolutePath().normalize());
  }

  public static Path toPath(String name) {
    return FileNames.path(FileSystems.getDefault(), name);
  }

  /** Whether two folders are the same, or one holds the other. */
  public static boolean overlap(String one, String other) {
    return toPath(one).startsWith(toPath(other)) || toPath(other).startsWith(toPath(one));
  }

  /** A path as a snapshot of the folder has it; empty if it is outside. */
  public static Optional<String> relative(Path folder, Path path) {
    if (!path.startsWith(folder)) {
      return Optional.empty();
    }
    StringJoiner names = new StringJoiner("/");
    folder.relativize(path).forEach(name -> names.add(FileNames.text(name)));
    return Optional.of(names.toString());
  }

  /** The file that an agent means by a path or a {@code file:} URI; empty if it can be none. */
  public static Optional<Path> named(Path root, String given) {
    try {
      return Optional.of(
          root.resolve(
              given.startsWith("file:")
                  ? Path.of(URI.create(given))
                  : FileNames.path(root.getFileSystem(), given)));
    } catch (IllegalArgumentException impossible) {
      return Optional.empty();
    }
  }
}
