package dev.muster.checkpoint.rewind.internal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.muster.checkpoint.capture.internal.CaptureSettings;
import dev.muster.checkpoint.capture.internal.ContentReader;
import dev.muster.checkpoint.snapshot.domain.PathChange;
import dev.muster.checkpoint.snapshot.domain.PathContent;
import dev.muster.checkpoint.snapshot.internal.FileStat;
import dev.muster.checkpoint.snapshot.internal.Hashes;
import dev.muster.checkpoint.snapshot.internal.Snapshots;
import dev.muster.core.MusterException;
import dev.muster.core.files.internal.AtomicFile;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.internal.Failures;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.text.internal.RelativePaths;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Writes changes to a folder, one path at a time, through no link and into no {@code .git}. Its
 * methods block, and are called one at a time.
 *
 * <p>Someone may save a file at any moment, so none is ever renamed over or deleted unseen. It is
 * first renamed to a name of ours, and compared there. Its successor takes the name by a link,
 * which fails if the name is in use again. The old file stays open until the next sync, and is then
 * compared once more, for a writer that had opened it before.
 */
final class FileRestorer implements AutoCloseable {
  private static final int MOST_OPEN = 64;
  private static final int OWNER_WRITES = 0300;

  private final Path root;
  private final Snapshots snapshots;
  private final String id;
  private final String draftName;
  private final Deque<Replaced> replaced = new ArrayDeque<>();
  private final List<Path> keptAside = new ArrayList<>();
  private final Set<Path> unsynced = new LinkedHashSet<>();
  private final Set<Path> touched = new LinkedHashSet<>();

  private record Replaced(PathChange step, InputStream content) {}

  /** A path is not as a step expects. */
  private static final class PathChangedException extends MusterException {
    PathChangedException(PathChange step) {
      super(Excerpts.line(step.path(), 200) + " changed during the rewind");
    }
  }

  private interface IoAction {
    void run() throws IOException;
  }

  /** The id names its temporary files, so that whoever undoes it can remove them. */
  FileRestorer(Path root, Snapshots snapshots, String id) {
    this.root = root;
    this.snapshots = snapshots;
    this.id = id;
    this.draftName = ".muster-" + digest(id) + ".tmp";
  }

  private static String digest(String text) {
    return Hashes.of(FileNames.encode(text)).toString().substring(0, 12);
  }

  /**
   * Throws a {@link MusterException} unless the path is as the step expects, and it succeeds. After
   * that, the step must be taken back.
   */
  void write(PathChange step) {
    try {
      if (!isSafeToWrite(step.path())) {
        throw new PathChangedException(step);
      }
      inWritableFolder(step, () -> apply(step));
    } catch (IOException e) {
      throw failure(step, e);
    }
  }

  /** Takes a step back, unless it was never taken or the path has been changed since. */
  void unwrite(PathChange step) {
    try {
      if (!isSafeToWrite(step.path())) {
        return;
      }
      Path file = file(step);
      if (Files.exists(file.resolveSibling(draftName), NOFOLLOW_LINKS)) {
        Files.delete(file.resolveSibling(draftName));
      }
      restoreAside(step.reversed());
      restoreAside(step);
      // A new folder's mode is set in a second act, which a crash may have prevented.
      if (step.before().isAbsent() && step.after().isFolder()) {
        if (Files.isDirectory(file, NOFOLLOW_LINKS)) {
          inWritableFolder(step, () -> Files.delete(file));
        }
      } else if (matches(file, step.after())) {
        applyUnlessChanged(step.reversed());
      }
    } catch (DirectoryNotEmptyException inUse) {
      // What someone has put there since is theirs.
    } catch (IOException e) {
      throw failure(step, e);
    }
  }

  /** Takes a step, or leaves the path to whoever changes it meanwhile. */
  private void applyUnlessChanged(PathChange step) throws IOException {
    try {
      inWritableFolder(step, () -> apply(step));
    } catch (PathChangedException e) {
      restoreAside(step);
    }
  }

  /** If the step left a file under our name, that gets its own again, or else one beside it. */
  private void restoreAside(PathChange step) throws IOException {
    Path file = file(step);
    Path aside = aside(step);
    if (!Files.exists(aside, NOFOLLOW_LINKS)) {
      return;
    }
    if (!step.after().isAbsent() && matches(file, step.after())) {
      applyUnlessChanged(new PathChange(step.path(), step.after(), PathContent.ABSENT));
    }
    inWritableFolder(
        step,
        () -> {
          try {
            rename(aside, file);
          } catch (FileAlreadyExistsException taken) {
            if (matches(aside, step.before()) && matches(file, step.before())) {
              Files.delete(aside);
            } else {
              Path beside = file.resolveSibling("muster-kept-" + asideDigest(step));
              rename(aside, beside);
              keptAside.add(beside);
              touched.add(beside);
            }
          }
        });
  }

  /** Whether every path is as the last of its steps leaves it. */
  boolean hasWritten(List<PathChange> steps) {
    if (steps.stream().anyMatch(step -> Files.exists(aside(step), NOFOLLOW_LINKS))) {
      return false;
    }
    Map<String, PathChange> last = new HashMap<>();
    steps.forEach(step -> last.put(step.path(), step));
    for (PathChange step : last.values()) {
      try {
        if (!(isSafeToWrite(step.path())
            ? matches(file(step), step.after())
            : step.after().isAbsent())) {
          return false;
        }
      } catch (IOException e) {
        throw failure(step, e);
      }
    }
    return true;
  }

  void sync() {
    try {
      for (Path folder : unsynced) {
        AtomicFile.syncFolder(folder);
      }
      unsynced.clear();
      closeReplaced(0);
    } catch (IOException e) {
      throw new MusterException("the files could not be made durable: " + Failures.describe(e), e);
    }
  }

  /** Compares the oldest replaced files for the last time, until only this many are open. */
  private void closeReplaced(int left) throws IOException {
    PathChangedException late = null;
    while (replaced.size() > left) {
      Replaced old = replaced.remove();
      try (InputStream in = old.content()) {
        byte[] content = in.readAllBytes();
        if (!Hashes.of(content).equals(old.step().before().id())) {
          inWritableFolder(
              old.step(), () -> create(aside(old.step()), old.step().reversed(), content));
          late = new PathChangedException(old.step());
        }
      }
    }
    if (late != null) {
      throw late;
    }
  }

  @Override
  public void close() {
    while (!replaced.isEmpty()) {
      try {
        replaced.remove().content().close();
      } catch (IOException e) {
        // It was only open for reading.
      }
    }
  }

  /** The files that hold a save whose own name another save had taken. */
  List<Path> keptAside() {
    return List.copyOf(keptAside);
  }

  /** Every path that it has changed. */
  List<Path> touched() {
    return List.copyOf(touched);
  }

  private static MusterException failure(PathChange step, IOException cause) {
    return new MusterException(
        Excerpts.line(step.path(), 200) + " could not be written: " + Failures.describe(cause),
        cause);
  }

  private boolean isSafeToWrite(String path) throws IOException {
    if (RelativePaths.isInVersionControl(path)) {
      return false;
    }
    // The root is a real path, so any link on the way makes the parent's real path another.
    Path parent = FileNames.resolve(root, RelativePaths.parent(path));
    return Files.isDirectory(parent) && parent.toRealPath().equals(parent);
  }

  private Path file(PathChange step) {
    return FileNames.resolve(root, step.path());
  }

  private Path aside(PathChange step) {
    return file(step).resolveSibling(".muster-" + asideDigest(step) + ".old");
  }

  private String asideDigest(PathChange step) {
    PathContent old = step.before();
    return digest(id + " " + old.kind() + " " + old.mode() + " " + old.id() + " " + step.path());
  }

  private static boolean matches(Path file, PathContent expected) throws IOException {
    FileStat stat;
    try {
      stat = FileStat.of(file);
    } catch (NoSuchFileException gone) {
      return expected.isAbsent();
    }
    if (stat.kind() != expected.kind() || stat.mode() != expected.mode()) {
      return false;
    }
    return expected.isFolder()
        || (stat.size() <= CaptureSettings.LARGEST_FILE
            && Hashes.of(ContentReader.content(file, stat, (int) stat.size()))
                .equals(expected.id()));
  }

  private void inWritableFolder(PathChange step, IoAction work) throws IOException {
    Path file = file(step);
    Path folder = requireNonNull(file.getParent());
    int mode = FileStat.of(folder).mode();
    boolean isReadOnly = FileStat.hasModes(folder) && (mode & OWNER_WRITES) != OWNER_WRITES;
    if (isReadOnly) {
      setMode(folder, mode | OWNER_WRITES);
    }
    try {
      work.run();
      touched.add(file);
      unsynced.add(folder);
    } finally {
      if (isReadOnly) {
        setMode(folder, mode);
      }
    }
  }

  private void apply(PathChange step) throws IOException {
    Path file = file(step);
    if (!step.before().isFolder() && !step.after().isFolder()) {
      replace(step, file);
    } else if (!matches(file, step.before())) {
      throw new PathChangedException(step);
    } else if (step.after().isAbsent()) {
      // While there is still a folder to put them back in.
      closeReplaced(0);
      Files.delete(file);
    } else {
      if (step.before().isAbsent()) {
        Files.createDirectory(file);
      }
      setMode(file, step.after().mode());
    }
  }

  private void replace(PathChange step, Path file) throws IOException {
    closeReplaced(MOST_OPEN);
    Path draft = file.resolveSibling(draftName);
    Path aside = aside(step);
    try {
      if (!step.after().isAbsent()) {
        create(draft, step, snapshots.bytes(step.after().id()));
      }
      if (!matches(file, step.before())) {
        throw new PathChangedException(step);
      }
      if (!step.before().isAbsent()) {
        Files.move(file, aside, StandardCopyOption.ATOMIC_MOVE);
      }
      if (!step.after().isAbsent()) {
        rename(draft, file);
      }
    } catch (FileAlreadyExistsException | NoSuchFileException e) {
      throw new PathChangedException(step);
    } finally {
      Files.deleteIfExists(draft);
    }
    if (!step.before().isAbsent()) {
      if (!matches(aside, step.before())) {
        throw new PathChangedException(step);
      }
      if (step.before().kind() == PathContent.Kind.FILE) {
        replaced.add(new Replaced(step, Files.newInputStream(aside, NOFOLLOW_LINKS)));
      }
      Files.delete(aside);
    }
  }

  /** Throws {@link FileAlreadyExistsException} if the new name is in use. */
  private static void rename(Path from, Path to) throws IOException {
    try {
      if (Files.isSymbolicLink(from)) {
        Files.createSymbolicLink(to, Files.readSymbolicLink(from));
      } else {
        Files.createLink(to, from);
      }
    } catch (FileAlreadyExistsException taken) {
      throw taken;
    } catch (FileSystemException | UnsupportedOperationException noHardLinks) {
      // This looks and then renames, in two acts.
      Files.move(from, to);
      return;
    }
    Files.delete(from);
  }

  private void create(Path draft, PathChange step, byte[] content) throws IOException {
    if (step.after().kind() == PathContent.Kind.LINK) {
      Files.createSymbolicLink(
          draft, FileNames.path(root.getFileSystem(), FileNames.decode(content)));
      return;
    }
    try (FileChannel out =
        FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      if (step.before().kind() == PathContent.Kind.FILE) {
        keepOwner(file(step), draft);
      }
      // Private while it is written; and the mode comes last, since a write clears set-user-id.
      setMode(draft, 0600);
      for (ByteBuffer left = ByteBuffer.wrap(content); left.hasRemaining(); ) {
        out.write(left);
      }
      setMode(draft, step.after().mode());
      out.force(true);
    }
  }

  private static void keepOwner(Path file, Path draft) {
    try {
      if (FileStat.hasModes(file)) {
        for (String owner : List.of("unix:gid", "unix:uid")) {
          Files.setAttribute(
              draft, owner, Files.getAttribute(file, owner, NOFOLLOW_LINKS), NOFOLLOW_LINKS);
        }
      }
    } catch (IOException notAllowed) {
      // It is then ours, as after any editor that saves by renaming.
    }
  }

  private static void setMode(Path path, int mode) throws IOException {
    if (FileStat.hasModes(path)) {
      Files.setAttribute(path, "unix:mode", mode);
    }
  }
}
