package dev.muster.checkpoint.capture.internal;

import dev.muster.checkpoint.git.internal.FolderIgnoreRules;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The paths that a capture must look at, as a tree. It is filled once, and only read after that.
 */
final class DirtyPaths {
  final Map<String, DirtyPaths> children = new HashMap<>();

  /** Everything under it is to be scanned. */
  boolean deep;

  /** It is to be read even if its stat is unchanged. */
  boolean reread;

  /** It, or something under it, is to be captured even if it is ignored. */
  boolean forced;

  DirtyPaths add(String path, boolean force) {
    DirtyPaths node = this;
    for (String name : path.split("/", -1)) {
      node = node.children.computeIfAbsent(name, unknown -> new DirtyPaths());
      node.forced |= force;
    }
    return node;
  }

  /** Whether the rules for what is under it may have changed. */
  boolean changesRules() {
    return Stream.of(FolderIgnoreRules.FILE, ".git")
        .map(children::get)
        .anyMatch(child -> child != null && child.deep);
  }
}
