package dev.muster.core.guard.internal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.util.Objects.requireNonNull;

import dev.muster.core.files.internal.FileNames;
import dev.muster.core.files.internal.PortableFiles;
import dev.muster.core.git.internal.GitPath;
import dev.muster.core.guard.internal.FolderListing.Entry;
import dev.muster.core.guard.internal.FolderListing.Status;
import dev.muster.core.text.internal.RelativePaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A folder's files at one moment, to compare with and to go back to. It leaves out what is inside
 * the ignored folders, submodules and nested repositories of that moment. Every method blocks.
 *
 * <p>Git's index stands for every file that matches it. Only the others are copied, byte for byte,
 * so nothing is written in the repository.
 *
 * @param copies the folder of those copies
 * @param stamps of each path that the index does not stand for; empty if there was no file
 */
record Baseline(
    FolderListing listing, Path copies, Map<String, String> stamps, Optional<HeadPosition> head) {
  private static final long MAX_BYTES = 128 * 1024 * 1024;

  /**
   * A path that differs.
   *
   * @param known whether the baseline has enough to put it back
   * @param holdsNothingNew whether it is gone, or back to what git has
   */
  record Change(String path, Status status, boolean known, boolean holdsNothingNew) {}

  static Baseline take(FolderListing listing, Path copies) throws IOException {
    Map<String, String> stamps = new LinkedHashMap<>();
    long room = MAX_BYTES;
    for (Entry entry : listing.entries()) {
      Path file = listing.file(entry.path());
      Optional<FileStamp> stamp = stamp(listing, entry.path());
      stamps.put(entry.path(), text(stamp));
      if (stamp.isPresent()
          && stamp.get().size() <= room
          && stamps.size() <= FolderListing.MAX_FILES) {
        try {
          copy(file, FileNames.resolve(copies, entry.path()));
          room -= stamp.get().size();
        } catch (IOException goneOrUnreadable) {
          // A change to it is still seen, and reported as one that cannot be taken back.
          Files.deleteIfExists(FileNames.resolve(copies, entry.path()));
        }
      }
    }
    return new Baseline(listing, copies, stamps, listing.git().flatMap(HeadPosition::of));
  }

  /**
   * What differs now, in the order of its paths.
   *
   * @param newIgnored whether files that are new and ignored count
   */
  List<Change> changes(boolean newIgnored) throws IOException {
    Map<String, Status> listed = new TreeMap<>();
    for (Entry entry : listing.entries()) {
      if (!isLeftOut(entry.path()) && (newIgnored || entry.status() != Status.IGNORED)) {
        for (String path :
            entry.isFolder() ? listing.filesUnder(entry.path()) : List.of(entry.path())) {
          listed.merge(path, entry.status(), (first, second) -> first);
        }
      }
    }
    Map<String, Change> changes = new TreeMap<>();
    listed.forEach(
        (path, status) -> {
          if (!stamps.containsKey(path) && !isLeftOut(path)) {
            changes.put(path, new Change(path, status, true, stamp(listing, path).isEmpty()));
          }
        });
    for (Map.Entry<String, String> before : stamps.entrySet()) {
      String path = before.getKey();
      Optional<FileStamp> now = stamp(listing, path);
      if (!text(now).equals(before.getValue()) && !(now.isPresent() && equalsCopy(path))) {
        boolean known = before.getValue().isEmpty() || hasCopy(path);
        boolean reverted = newIgnored && !listed.containsKey(path);
        changes.put(path, new Change(path, Status.UNTRACKED, known, now.isEmpty() || reverted));
      }
    }
    return List.copyOf(changes.values());
  }

  /** Moves these files, as they are, under another folder, and puts back what was there. */
  void takeBack(List<Change> changes, Path keptIn) throws IOException {
    for (Change change : changes) {
      if (stamp(listing, change.path()).isPresent()) {
        Path kept = FileNames.resolve(keptIn, change.path());
        Files.createDirectories(requireNonNull(kept.getParent()));
        Files.move(listing.file(change.path()), kept, REPLACE_EXISTING);
        removeEmptyFoldersAbove(listing.file(change.path()));
      }
    }
    List<GitPath> fromIndex = new ArrayList<>();
    for (Change change : changes) {
      if (change.status() == Status.TRACKED) {
        fromIndex.add(GitPath.named(change.path()));
      } else if (hasCopy(change.path())) {
        copy(copyOf(change.path()), listing.file(change.path()));
      }
    }
    if (!fromIndex.isEmpty()) {
      listing
          .git()
          .orElseThrow()
          .runWithInput(
              GitPath.join(fromIndex), "checkout-index", "--force", "--index", "-z", "--stdin");
    }
  }

  boolean hasCopy(String path) {
    return Files.exists(copyOf(path), NOFOLLOW_LINKS);
  }

  void copyTo(Path folder, List<String> paths) throws IOException {
    for (String path : paths) {
      copy(copyOf(path), FileNames.resolve(folder, path));
    }
  }

  private boolean isLeftOut(String path) {
    return RelativePaths.above(path).stream().anyMatch(folder -> stamps.containsKey(folder + "/"));
  }

  /** Empty for a folder, and for a path that now leads through a link to some other file. */
  private static Optional<FileStamp> stamp(FolderListing listing, String path) {
    Path file = listing.file(path);
    Path parent = requireNonNull(file.getParent());
    return FileStamp.of(file)
        .filter(found -> !path.endsWith("/") && !found.isFolder())
        .filter(found -> PortableFiles.real(parent).equals(parent));
  }

  private static String text(Optional<FileStamp> stamp) {
    return stamp.map(file -> file.size() + " " + file.changed()).orElse("");
  }

  private boolean equalsCopy(String path) throws IOException {
    Path file = listing.file(path);
    Path copy = copyOf(path);
    if (Files.isSymbolicLink(file) && Files.isSymbolicLink(copy)) {
      return Files.readSymbolicLink(file).equals(Files.readSymbolicLink(copy));
    }
    return Files.isRegularFile(file, NOFOLLOW_LINKS)
        && Files.isRegularFile(copy, NOFOLLOW_LINKS)
        && Files.isExecutable(file) == Files.isExecutable(copy)
        && Files.mismatch(file, copy) < 0;
  }

  private Path copyOf(String path) {
    return FileNames.resolve(copies, path);
  }

  private static void copy(Path from, Path to) throws IOException {
    Files.createDirectories(requireNonNull(to.getParent()));
    Files.copy(from, to, COPY_ATTRIBUTES, REPLACE_EXISTING, NOFOLLOW_LINKS);
    if (!Files.isSymbolicLink(to)) {
      // The copy's time is rounded, and a run knows a command's by-products by theirs.
      Files.setLastModifiedTime(to, Files.getLastModifiedTime(from));
    }
  }

  private void removeEmptyFoldersAbove(Path file) {
    try {
      for (Path above = file.getParent();
          above != null && !above.equals(listing.root());
          above = above.getParent()) {
        Files.delete(above);
      }
    } catch (IOException notEmpty) {
      // Nor, then, is any above it.
    }
  }
}
