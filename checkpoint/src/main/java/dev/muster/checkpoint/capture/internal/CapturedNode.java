package dev.muster.checkpoint.capture.internal;

import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.domain.PathContent;
import dev.muster.checkpoint.snapshot.internal.FileStat;
import dev.muster.checkpoint.snapshot.internal.Hashes;
import dev.muster.checkpoint.snapshot.internal.Snapshots;
import dev.muster.core.files.internal.FileNames;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A captured path, with what the next capture needs to skip it. Immutable, and shared between
 * captures.
 */
final class CapturedNode {

  final String name;
  final PathContent entry;

  /** Of a file's stat and id together, or of a folder's stat; 0 if its stat cannot be relied on. */
  final long statHash;

  /** A file's {@link FileStat#shortStamp}; 0 if its stat cannot be relied on. */
  final long shortStamp;

  /** By name. */
  final List<CapturedNode> children;

  /** These six count the node and all that is under it. */
  final int entries;

  final long bytes;

  /** What is uncovered and not ignored. */
  final int skipped;

  final int hardLinks;

  /** What is uncovered, but for generated files, which can be very many. */
  final int uncovered;

  /** All that is uncovered. */
  final int allUncovered;

  /** Whether there is a file or link here, or under here, that is not ignored. */
  final boolean isIncluded;

  /** Whether it is a file that nobody had written since its folder was checked out. */
  private final boolean asCheckedOut;

  CapturedNode(String name, PathContent entry) {
    this(name, entry, 0, null, false);
  }

  CapturedNode(
      String name,
      PathContent entry,
      long statHash,
      @Nullable FileStat stat,
      boolean asCheckedOut) {
    this.asCheckedOut = asCheckedOut;
    this.shortStamp = stat == null || statHash == 0 ? 0 : stat.shortStamp();
    this.hardLinks = stat != null && stat.linked() ? 1 : 0;
    this.name = name;
    this.entry = entry;
    this.statHash = statHash;
    this.children = List.of();
    this.entries = 1;
    this.bytes = stat == null ? 0 : stat.size();
    this.isIncluded =
        switch (entry.kind()) {
          case IGNORED, GIT, SECRET, CHECKOUT -> false;
          default -> true;
        };
    this.skipped =
        (isIncluded && !entry.isCovered()) || entry.kind() == PathContent.Kind.SECRET ? 1 : 0;
    this.allUncovered = entry.isCovered() ? 0 : 1;
    this.uncovered =
        entry.isCovered() || entry.equals(PathContent.of(PathContent.Kind.IGNORED)) ? 0 : 1;
  }

  CapturedNode(String name, PathContent entry, long statHash, List<CapturedNode> children) {
    this.asCheckedOut = false;
    this.shortStamp = 0;
    this.name = name;
    this.entry = entry;
    this.statHash = statHash;
    this.children = List.copyOf(children);
    int entries = 1;
    long bytes = 0;
    int skipped = 0;
    int hardLinks = 0;
    int uncovered = 0;
    int allUncovered = 0;
    boolean isIncluded = false;
    for (CapturedNode child : children) {
      entries += child.entries;
      bytes += child.bytes;
      skipped += child.skipped;
      hardLinks += child.hardLinks;
      uncovered += child.uncovered;
      allUncovered += child.allUncovered;
      isIncluded |= child.isIncluded;
    }
    this.entries = entries;
    this.bytes = bytes;
    this.skipped = skipped;
    this.hardLinks = hardLinks;
    this.uncovered = uncovered;
    this.allUncovered = allUncovered;
    this.isIncluded = isIncluded;
  }

  /** A stored snapshot, with no stat hashes. */
  static CapturedNode load(Snapshots snapshots, String name, PathContent entry) {
    if (!entry.isFolder()) {
      return new CapturedNode(name, entry);
    }
    List<CapturedNode> children = new ArrayList<>();
    snapshots
        .tree(entry.id())
        .forEach((inner, value) -> children.add(load(snapshots, inner, value)));
    return new CapturedNode(name, entry, 0, children);
  }

  static long statHash(FileStat stat, ObjectId id) {
    return Hashes.mix(stat.stamp(), id.a()) | 1;
  }

  /** Whether a file with this stat, in a fresh checkout of the same commit, holds the same. */
  boolean matchesCopy(FileStat stat) {
    return asCheckedOut
        && entry.kind() == stat.kind()
        && entry.mode() == stat.mode()
        && bytes == stat.size()
        && hardLinks == 0
        && !stat.linked();
  }

  CapturedNode withoutStatHashes() {
    return entry.isFolder()
        ? new CapturedNode(
            name, entry, 0, children.stream().map(CapturedNode::withoutStatHashes).toList())
        : new CapturedNode(name, entry);
  }

  @Nullable CapturedNode child(String wanted) {
    for (int low = 0, high = children.size() - 1; low <= high; ) {
      int middle = (low + high) >>> 1;
      int order = children.get(middle).name.compareTo(wanted);
      if (order == 0) {
        return children.get(middle);
      } else if (order < 0) {
        low = middle + 1;
      } else {
        high = middle - 1;
      }
    }
    return null;
  }

  /** Visits all that is under this folder, each folder before its contents. */
  void walk(String path, Predicate<CapturedNode> wanted, BiConsumer<String, CapturedNode> visitor) {
    for (CapturedNode child : children) {
      if (wanted.test(child)) {
        String inner = FileNames.child(path, child.name);
        visitor.accept(inner, child);
        child.walk(inner, wanted, visitor);
      }
    }
  }
}
