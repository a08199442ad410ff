package dev.muster.checkpoint.snapshot.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.files.internal.AtomicFile;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.files.internal.OwnerOnly;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files of a disk store, and the check that they are ours and of a version that we read. */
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

  Path lock(String name) {
    return path.resolve("locks").resolve(digest(name));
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
