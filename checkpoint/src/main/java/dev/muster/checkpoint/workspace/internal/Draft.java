package dev.muster.checkpoint.workspace.internal;

import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.domain.PathContent;
import dev.muster.checkpoint.snapshot.internal.Batch;
import dev.muster.checkpoint.snapshot.internal.Hashes;
import dev.muster.checkpoint.snapshot.internal.Listings;
import dev.muster.checkpoint.snapshot.internal.Snapshots;
import dev.muster.checkpoint.snapshot.spi.SnapshotStore;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A path while it is being captured. One thread at a time works on it. */
final class Draft {
  final String name;
  final @Nullable Node previous;

  /** What it has come to; null if it is gone, or if it is a folder or file still to be read. */
  @Nullable Node node;

  /** A listed folder's entries, by name. */
  @Nullable List<Draft> children;

  /** A folder's. */
  int mode;

  long proof;

  Draft(String name, @Nullable Node previous) {
    this.name = name;
    this.previous = previous;
  }

  /** Makes the node, storing the trees of the folders that changed. */
  @Nullable Node finish(SnapshotStore store, Batch trees, boolean trusting) {
    if (children == null) {
      return node;
    }
    List<Node> nodes = new ArrayList<>(children.size());
    for (Draft child : children) {
      Node finished = child.finish(store, trees, trusting);
      if (finished != null) {
        nodes.add(finished);
      }
    }
    if (trusting
        && previous != null
        && Snapshots.shallow(previous.entry).equals(PathContent.folder(mode))
        && nodes.equals(previous.children)) {
      return previous.proof == proof ? previous : new Node(name, previous.entry, proof, nodes);
    }
    byte[] tree = Listings.tree(nodes, child -> child.name, child -> child.entry);
    ObjectId id = Hashes.of(tree);
    if (!store.has(id)) {
      trees.add(id, tree);
    }
    return new Node(name, new PathContent(PathContent.Kind.FOLDER, mode, id), proof, nodes);
  }
}
