package dev.muster.orchestration.workspace.internal;

import dev.muster.core.files.internal.FileNames;
import dev.muster.core.files.internal.PortableFiles;
import dev.muster.core.guard.internal.FileStamp;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The size and time of everything in a folder, ignored or not, to tell later what has been made or
 * changed there. Every method blocks.
 */
final class FolderStamps {
  private static final int MOST_FILES = 500_000;
  private static final FileStamp FOLDER = new FileStamp(0, Instant.EPOCH, true);

  private final Path root;
  private final Map<String, FileStamp> stamps = new HashMap<>();

  private FolderStamps(Path root) {
    this.root = root;
  }

  /** Empty if it has too many files to remember. */
  static Optional<FolderStamps> of(Path root) throws IOException {
    FolderStamps taken = new FolderStamps(root);
    taken.walk(
        (path, stamp) -> taken.stamps.size() < MOST_FILES && taken.stamps.put(path, stamp) == null);
    return Optional.of(taken).filter(all -> all.stamps.size() < MOST_FILES);
  }

  /**
   * Removes all that is new, and makes lost folders again.
   *
   * @return the files that are changed or gone
   */
  List<String> removeAdded() throws IOException {
    Map<String, FileStamp> unseen = new HashMap<>(stamps);
    List<String> added = new ArrayList<>();
    walk(
        (path, now) -> {
          FileStamp was = stamps.get(path);
          if (was == null || was.isFolder() != now.isFolder()) {
            added.add(path);
            return false;
          }
          return unseen.remove(path, now);
        });
    for (String path : added) {
      delete(FileNames.resolve(root, path));
    }
    List<String> changed = new ArrayList<>();
    for (Map.Entry<String, FileStamp> was : unseen.entrySet()) {
      if (was.getValue().isFolder()) {
        Files.createDirectories(FileNames.resolve(root, was.getKey()));
      } else {
        changed.add(was.getKey());
      }
    }
    return changed;
  }

  /** Takes these files, as they are now, for what they should be. */
  void accept(List<String> paths) {
    for (String path : paths) {
      FileStamp.of(FileNames.resolve(root, path)).ifPresent(stamp -> stamps.put(path, stamp));
    }
  }

  private interface Visitor {
    /** For a folder, whether to enter it. */
    boolean visit(String path, FileStamp stamp);
  }

  private void walk(Visitor visitor) throws IOException {
    Files.walkFileTree(
        root,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes)
              throws IOException {
            if (Thread.currentThread().isInterrupted()) {
              throw new InterruptedIOException("stopped while reading " + root);
            }
            return visitor.visit(name(folder), FOLDER)
                ? FileVisitResult.CONTINUE
                : FileVisitResult.SKIP_SUBTREE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            FileStamp.of(file).ifPresent(stamp -> visitor.visit(name(file), stamp));
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException unreadable) {
            visitor.visit(name(file), FOLDER);
            return FileVisitResult.CONTINUE;
          }
        });
  }

  private String name(Path file) {
    return FileNames.text(root.relativize(file)).replace(root.getFileSystem().getSeparator(), "/");
  }

  /** Even a folder that may not be written to, as Go's module cache and some tests leave. */
  static void delete(Path top) throws IOException {
    if (Files.isDirectory(top, LinkOption.NOFOLLOW_LINKS)) {
      if (!Files.isWritable(top) || !Files.isReadable(top) || !Files.isExecutable(top)) {
        Files.setPosixFilePermissions(top, PosixFilePermissions.fromString("rwx------"));
      }
      try (Stream<Path> inside = Files.list(top)) {
        for (Path child : inside.toList()) {
          delete(child);
        }
      }
    }
    PortableFiles.delete(top);
  }
}
