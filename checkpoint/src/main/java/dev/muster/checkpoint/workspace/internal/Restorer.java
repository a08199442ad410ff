package dev.muster.checkpoint.workspace.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.muster.checkpoint.snapshot.domain.PathChange;
import dev.muster.checkpoint.snapshot.domain.PathContent;
import dev.muster.checkpoint.snapshot.internal.Disks;
import dev.muster.checkpoint.snapshot.internal.Hashes;
import dev.muster.checkpoint.snapshot.internal.Snapshots;
import dev.muster.checkpoint.snapshot.internal.Stat;
import dev.muster.core.MusterException;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.text.internal.Paths;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Writes changes to a folder, one path at a time. It looks at each path just before it acts, writes
 * through no link and into no {@code .git}, and replaces a file in one rename. Its methods block,
 * and are called one at a time.
 */
public final class Restorer {
  private static final int OWNER_WRITES = 0300;

  private final Path root;
  private final Snapshots snapshots;
  private final String draftName;
  private final Set<Path> unsynced = new LinkedHashSet<>();
  private final Set<Path> touched = new LinkedHashSet<>();

  /** The id names its temporary files, so that whoever undoes it can remove them. */
  public Restorer(Path root, Snapshots snapshots, String id) {
    this.root = root;
    this.snapshots = snapshots;
    this.draftName =
        ".muster-" + Hashes.of(id.getBytes(UTF_8)).toString().substring(0, 12) + ".tmp";
  }

  /** Throws a {@link MusterException} unless the path is as the step expects, and it succeeds. */
  public void write(PathChange step) {
    try {
      if (!isReachable(step.path()) || !is(step.path(), step.before())) {
        throw new MusterException(Excerpts.line(step.path(), 200) + " changed during the rewind");
      }
      change(step);
    } catch (IOException e) {
      throw failure(step, e);
    }
  }

  /** Takes a step back, unless it was never taken or the path has been changed since. */
  public void unwrite(PathChange step) {
    try {
      if (isReachable(step.path())) {
        Path file = FileNames.resolve(root, step.path());
        if (Files.exists(file.resolveSibling(draftName), NOFOLLOW_LINKS)) {
          Files.delete(file.resolveSibling(draftName));
        }
        // A new folder's mode is set in a second act, which a crash may have prevented.
        boolean isNewFolder = step.before().isAbsent() && step.after().isFolder();
        if (isNewFolder ? Files.isDirectory(file, NOFOLLOW_LINKS) : is(step.path(), step.after())) {
          change(step.reversed());
        }
      }
    } catch (DirectoryNotEmptyException inUse) {
      // What someone has put there since is theirs.
    } catch (IOException e) {
      throw failure(step, e);
    }
  }

  /** Whether every path is as the last of its steps leaves it. */
  public boolean hasWritten(List<PathChange> steps) {
    Map<String, PathChange> last = new HashMap<>();
    steps.forEach(step -> last.put(step.path(), step));
    for (PathChange step : last.values()) {
      try {
        if (!(isReachable(step.path()) ? is(step.path(), step.after()) : step.after().isAbsent())) {
          return false;
        }
      } catch (IOException e) {
        throw failure(step, e);
      }
    }
    return true;
  }

  public void sync() {
    try {
      for (Path folder : unsynced) {
        Disks.syncFolder(folder);
      }
      unsynced.clear();
    } catch (IOException e) {
      throw new MusterException("the files could not be made durable: " + Disks.why(e), e);
    }
  }

  /** Every path that it has changed. */
  public List<Path> touched() {
    return List.copyOf(touched);
  }

  private static MusterException failure(PathChange step, IOException cause) {
    return new MusterException(
        Excerpts.line(step.path(), 200) + " could not be written: " + Disks.why(cause), cause);
  }

  private boolean isReachable(String path) throws IOException {
    if (Paths.isInVersionControl(path)) {
      return false;
    }
    // The root is a real path, so any link on the way makes the parent's real path another.
    Path parent = FileNames.resolve(root, Paths.parent(path));
    return Files.isDirectory(parent) && parent.toRealPath().equals(parent);
  }

  private boolean is(String path, PathContent expected) throws IOException {
    Path file = FileNames.resolve(root, path);
    Stat stat;
    try {
      stat = Stat.of(file);
    } catch (NoSuchFileException gone) {
      return expected.isAbsent();
    }
    if (stat.kind() != expected.kind() || stat.mode() != expected.mode()) {
      return false;
    }
    return expected.isFolder()
        || (stat.size() <= Bounds.LARGEST_FILE
            && Hashes.of(Intake.content(file, stat, (int) stat.size())).equals(expected.id()));
  }

  private void change(PathChange step) throws IOException {
    Path file = FileNames.resolve(root, step.path());
    Path folder = requireNonNull(file.getParent());
    int mode = Stat.of(folder).mode();
    boolean isShut = Stat.hasModes(folder) && (mode & OWNER_WRITES) != OWNER_WRITES;
    if (isShut) {
      setMode(folder, mode | OWNER_WRITES);
    }
    try {
      act(step, file);
      touched.add(file);
      unsynced.add(folder);
    } finally {
      if (isShut) {
        setMode(folder, mode);
      }
    }
  }

  private void act(PathChange step, Path file) throws IOException {
    PathContent after = step.after();
    if (after.isAbsent()) {
      Files.delete(file);
    } else if (after.isFolder()) {
      if (step.before().isAbsent()) {
        Files.createDirectory(file);
      }
      setMode(file, after.mode());
    } else {
      Path draft = file.resolveSibling(draftName);
      try {
        create(draft, step, file);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    }
  }

  private void create(Path draft, PathChange step, Path file) throws IOException {
    byte[] content = snapshots.bytes(step.after().id());
    if (step.after().kind() == PathContent.Kind.LINK) {
      Files.createSymbolicLink(
          draft, FileNames.path(root.getFileSystem(), FileNames.decode(content)));
      return;
    }
    try (FileChannel out =
        FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      if (step.before().kind() == PathContent.Kind.FILE) {
        keepOwner(file, draft);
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
      if (Stat.hasModes(file)) {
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
    if (Stat.hasModes(path)) {
      Files.setAttribute(path, "unix:mode", mode);
    }
  }
}
