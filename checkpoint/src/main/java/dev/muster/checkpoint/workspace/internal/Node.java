package dev.muster.checkpoint.workspace.internal;

import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.domain.PathContent;
import dev.muster.checkpoint.snapshot.internal.Hashes;
import dev.muster.checkpoint.snapshot.internal.Snapshots;
import dev.muster.checkpoint.snapshot.internal.Stat;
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
final class Node {

  final String name;
  final PathContent entry;

  /** Of a file's stat and id together, or of a folder's stat; 0 if its stat proves nothing. */
  final long proof;

  /** By name. */
  final List<Node> children;

  /** These five count the node and all that is under it. */
  final int entries;

  final long bytes;
  final int troubles;
  final int hardLinks;

  /** What is uncovered, but for generated files, which can be very many. */
  final int leftOut;

  /** Whether there is a file or link here, or under here, that is not ignored. */
  final boolean isFollowed;

  Node(String name, PathContent entry) {
    this(name, entry, 0, 0, 0);
  }

  Node(String name, PathContent entry, long proof, Stat stat) {
    this(name, entry, proof, stat.size(), stat.linked() ? 1 : 0);
  }

  private Node(String name, PathContent entry, long proof, long bytes, int hardLinks) {
    this.hardLinks = hardLinks;
    this.name = name;
    this.entry = entry;
    this.proof = proof;
    this.children = List.of();
    this.entries = 1;
    this.bytes = bytes;
    this.isFollowed =
        switch (entry.kind()) {
          case IGNORED, GIT, SECRET, CHECKOUT -> false;
          default -> true;
        };
    this.troubles =
        (isFollowed && !entry.isCovered()) || entry.kind() == PathContent.Kind.SECRET ? 1 : 0;
    this.leftOut =
        entry.isCovered() || entry.equals(PathContent.of(PathContent.Kind.IGNORED)) ? 0 : 1;
  }

  Node(String name, PathContent entry, long proof, List<Node> children) {
    this.name = name;
    this.entry = entry;
    this.proof = proof;
    this.children = List.copyOf(children);
    this.entries = 1 + children.stream().mapToInt(child -> child.entries).sum();
    this.bytes = children.stream().mapToLong(child -> child.bytes).sum();
    this.troubles = children.stream().mapToInt(child -> child.troubles).sum();
    this.hardLinks = children.stream().mapToInt(child -> child.hardLinks).sum();
    this.leftOut = children.stream().mapToInt(child -> child.leftOut).sum();
    this.isFollowed = children.stream().anyMatch(child -> child.isFollowed);
  }

  static Node uncovered(String name, PathContent.Kind why) {
    return new Node(name, PathContent.of(why));
  }

  /** A stored snapshot, with nothing proved. */
  static Node load(Snapshots snapshots, String name, PathContent entry) {
    if (!entry.isFolder()) {
      return new Node(name, entry);
    }
    List<Node> children = new ArrayList<>();
    snapshots
        .tree(entry.id())
        .forEach((inner, value) -> children.add(load(snapshots, inner, value)));
    return new Node(name, entry, 0, children);
  }

  static long proof(Stat stat, ObjectId id) {
    return Hashes.mix(stat.stamp(), id.a()) | 1;
  }

  /** Whether a file with this stat could be a copy of this one. */
  boolean resembles(Stat stat) {
    return entry.kind() == stat.kind()
        && entry.mode() == stat.mode()
        && bytes == stat.size()
        && hardLinks == 0
        && !stat.linked();
  }

  Node unproved() {
    return entry.isFolder()
        ? new Node(name, entry, 0, children.stream().map(Node::unproved).toList())
        : new Node(name, entry);
  }

  @Nullable Node child(String wanted) {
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
  void walk(String path, Predicate<Node> wanted, BiConsumer<String, Node> visitor) {
    for (Node child : children) {
      if (wanted.test(child)) {
        String inner = FileNames.child(path, child.name);
        visitor.accept(inner, child);
        child.walk(inner, wanted, visitor);
      }
    }
  }
}
