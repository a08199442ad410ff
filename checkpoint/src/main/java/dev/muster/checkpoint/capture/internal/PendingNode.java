package dev.muster.checkpoint.capture.internal;

import static java.util.Objects.requireNonNull;

import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.domain.PathContent;
import dev.muster.checkpoint.snapshot.internal.Hashes;
import dev.muster.checkpoint.snapshot.internal.Listings;
import dev.muster.checkpoint.snapshot.internal.ObjectBatch;
import dev.muster.checkpoint.snapshot.internal.Snapshots;
import dev.muster.checkpoint.snapshot.spi.SnapshotStore;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A path while it is being captured. One thread at a time works on it. */
final class PendingNode {
  final String name;
  final @Nullable CapturedNode previous;

  /** What it has come to; null if it is gone, or if it is a folder or file still to be read. */
  @Nullable CapturedNode node;

  /** A listed folder's entries, by name. */
  @Nullable List<PendingNode> children;

  /** A folder's. */
  int mode;

  long statHash;

  PendingNode(String name, @Nullable CapturedNode previous) {
    this.name = name;
    this.previous = previous;
  }

  boolean wasIncluded() {
    return previous != null && previous.isIncluded;
  }

  /** The entries of a folder that has the names that it had. */
  List<PendingNode> previousEntries() {
    List<CapturedNode> known = requireNonNull(previous).children;
    List<PendingNode> entries = new ArrayList<>(known.size());
    for (CapturedNode child : known) {
      entries.add(new PendingNode(child.name, child));
    }
    return entries;
  }

  /** Keeps the previous node if that says the same, so that its folder counts as unchanged. */
  void leaveUncovered(PathContent entry) {
    node =
        previous != null && previous.entry.equals(entry) ? previous : new CapturedNode(name, entry);
  }

  /** Makes the node, storing the trees of the folders that changed. */
  @Nullable CapturedNode toNode(SnapshotStore store, ObjectBatch trees, boolean storeIntact) {
    if (children == null) {
      return node;
    }
    List<CapturedNode> nodes = new ArrayList<>(children.size());
    for (PendingNode child : children) {
      CapturedNode finished = child.toNode(store, trees, storeIntact);
      if (finished != null) {
        nodes.add(finished);
      }
    }
    if (storeIntact
        && previous != null
        && Snapshots.shallow(previous.entry).equals(PathContent.folder(mode))
        && nodes.equals(previous.children)) {
      return previous.statHash == statHash
          ? previous
          : new CapturedNode(name, previous.entry, statHash, nodes);
    }
    byte[] tree = Listings.tree(nodes, child -> child.name, child -> child.entry);
    ObjectId id = Hashes.of(tree);
    if (!store.has(id)) {
      trees.add(id, tree);
    }
    return new CapturedNode(
        name, new PathContent(PathContent.Kind.FOLDER, mode, id), statHash, nodes);
  }
}
