package dev.muster.checkpoint.snapshot.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.muster.checkpoint.snapshot.spi.SnapshotStore;
import dev.muster.core.MusterException;
import dev.muster.core.files.internal.AtomicFile;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.files.internal.OwnerOnly;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files and locks of a disk store, and the check that they are ours and of a version that we
 * read.
 */
final class StoreFolder {
  /** A store of version 1 is read as it is, and is marked as 2 before anything is added. */
  private static final int VERSION = 2;

  private static final Pattern FORMAT = Pattern.compile("muster-snapshots (\\d{1,9})\\s*");
  private static final Pattern LOG = Pattern.compile("log-(\\d{1,18})");

  final Path path;
  private volatile boolean ready;
  private volatile boolean current;

  StoreFolder(Path path) {
    this.path = path;
  }

  /** Whether there is a store here. Throws if what is here is newer or not ours. */
  boolean exists() throws IOException {
    if (ready || !Files.exists(path)) {
      return ready;
    }
    List<String> names = names(path);
    if (!names.contains("format")) {
      if (names.stream().allMatch(StoreFolder::isDraft) || names(path).contains("format")) {
        return false;
      }
      throw new IOException(
          "it holds other files, and no 'format' file that says what they are; give the store a folder of its own");
    }
    byte[] format;
    try (InputStream in = Files.newInputStream(path.resolve("format"))) {
      format = in.readNBytes(100);
    }
    Matcher version = FORMAT.matcher(new String(format, UTF_8));
    if (!version.matches()) {
      throw new IOException("its 'format' file is damaged, or is another program's");
    }
    if (Integer.parseInt(version.group(1)) > VERSION) {
      throw new IOException(
          "it has format version "
              + version.group(1)
              + ", and this Muster reads up to "
              + VERSION
              + "; upgrade Muster");
    }
    Files.createDirectories(path.resolve("locks"));
    current = Integer.parseInt(version.group(1)) == VERSION;
    ready = true;
    return true;
  }

  /** What a crash may leave of the format file, under either name that a release has given it. */
  private static boolean isDraft(String name) {
    return name.startsWith("format-")
        || (name.startsWith(AtomicFile.DRAFT_PREFIX) && name.endsWith(".tmp"));
  }

  void create() throws IOException {
    if (exists() && current) {
      return;
    }
    OwnerOnly.createFolders(path);
    if (path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      // It will hold copies of files that only their owner may read.
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
    }
    AtomicFile.write(
        path.resolve("format"), ("muster-snapshots " + VERSION + "\n").getBytes(UTF_8));
    AtomicFile.syncFolder(path);
    AtomicFile.syncFolder(path.resolve(".."));
    ready = false;
    exists();
  }

  Path log(long generation) {
    return path.resolve("log-" + generation);
  }

  /** Where a sweep writes the next generation. */
  Path nextLog() {
    return path.resolve("log-next");
  }

  /**
   * Takes a lock that excludes other processes and other holders in this one, and that dies with
   * its process.
   *
   * <p>On POSIX, closing any descriptor of a file drops the process's lock on it, so a second
   * holder in this JVM must not even open the file. It is stopped by a shared lock on a guard file:
   * that never blocks another process, but the JVM refuses it twice, across class loaders too.
   */
  Optional<SnapshotStore.Lock> tryLock(String name) throws IOException {
    Path file = path.resolve("locks").resolve(digest(name));
    FileChannel guard = openLocked(file.resolveSibling(file.getFileName() + ".guard"), true);
    if (guard == null) {
      return Optional.empty();
    }
    FileChannel real = null;
    try {
      real = openLocked(file, false);
      FileChannel held = real;
      return held == null ? Optional.empty() : Optional.of(() -> release(held, guard));
    } finally {
      if (real == null) {
        guard.close();
      }
    }
  }

  private static @Nullable FileChannel openLocked(Path file, boolean shared) throws IOException {
    FileChannel channel = FileChannel.open(file, CREATE, READ, WRITE);
    boolean held = false;
    try {
      held = channel.tryLock(0, 1, shared) != null;
      return held ? channel : null;
    } catch (OverlappingFileLockException heldHere) {
      return null;
    } finally {
      if (!held) {
        channel.close();
      }
    }
  }

  private static void release(FileChannel real, FileChannel guard) {
    try (guard) {
      real.close();
    } catch (IOException e) {
      throw new MusterException("a lock could not be released: " + e.getMessage(), e);
    }
  }

  Path hint(String name) {
    return path.resolve("hint-" + digest(name));
  }

  /** The newest generation, once what a crash left of others is removed. Needs the lock. */
  long removeOldLogs() throws IOException {
    List<Long> generations = new ArrayList<>();
    for (String name : names(path)) {
      Matcher log = LOG.matcher(name);
      if (log.matches()) {
        generations.add(Long.parseLong(log.group(1)));
      }
    }
    long newest = generations.stream().max(Comparator.naturalOrder()).orElse(1L);
    generations.stream().filter(old -> old != newest).forEach(old -> discard(log(old)));
    discard(nextLog());
    return newest;
  }

  void dropHints() throws IOException {
    names(path).stream()
        .filter(name -> name.startsWith("hint-"))
        .forEach(name -> discard(path.resolve(name)));
  }

  static void discard(Path file) {
    try {
      Files.deleteIfExists(file);
    } catch (IOException openElsewhere) {
      // Windows keeps a file that another process has open. It is removed later.
    }
  }

  private static String digest(String name) {
    return Hashes.of(FileNames.encode(name)).toString().substring(0, 20);
  }

  private static List<String> names(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(file -> String.valueOf(file.getFileName())).toList();
    }
  }
}
