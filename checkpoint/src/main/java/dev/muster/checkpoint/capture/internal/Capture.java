package dev.muster.checkpoint.capture.internal;

import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.domain.PathContent;
import dev.muster.checkpoint.snapshot.domain.Uncovered;
import dev.muster.checkpoint.snapshot.internal.Snapshots;
import dev.muster.core.text.internal.RelativePaths;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A folder at one moment, whose objects are all in the store. Immutable. */
public final class Capture {
  final CapturedNode root;

  Capture(CapturedNode root) {
    this.root = root;
  }

  /** Stands for a folder that was not looked at. */
  public static Capture empty() {
    return new Capture(new CapturedNode("", PathContent.ABSENT));
  }

  /** The files that have another name too. */
  public Set<String> hardLinks() {
    return leaves(node -> node.hardLinks > 0).keySet();
  }

  public ObjectId id() {
    return root.entry.id();
  }

  private CapturedNode find(String path) {
    CapturedNode node = root;
    for (String name : path.split("/", -1)) {
      CapturedNode child = node.child(name);
      if (child == null) {
        return new CapturedNode(name, Snapshots.unlistedChild(node.entry));
      }
      node = child;
    }
    return node;
  }

  /** What is at a path. Under a folder that was not captured, that folder's entry. */
  public PathContent at(String path) {
    return Snapshots.shallow(find(path).entry);
  }

  /** The paths of all that is under a folder, at any depth. */
  public List<String> under(String folder) {
    List<String> paths = new ArrayList<>();
    find(folder).walk(folder, node -> true, (path, node) -> paths.add(path));
    return paths;
  }

  /** What was not captured, but for each {@code .git}. */
  public List<Uncovered> uncovered() {
    return uncovered(node -> node.allUncovered > 0 && node.entry.kind() != PathContent.Kind.GIT);
  }

  /** What is uncovered, by its path, but for generated files. */
  Map<String, PathContent> uncoveredContents() {
    return leaves(node -> node.uncovered > 0);
  }

  /** The folders under the top one that are checkouts of their own. */
  public Set<String> nestedCheckouts() {
    return uncoveredContents().entrySet().stream()
        .filter(
            left -> left.getValue().kind() == PathContent.Kind.GIT && left.getKey().contains("/"))
        .map(left -> RelativePaths.parent(left.getKey()))
        .collect(Collectors.toSet());
  }

  /** What was wanted and could not be captured: all that is uncovered and not ignored. */
  public List<Uncovered> skipped() {
    return uncovered(node -> node.skipped > 0);
  }

  private List<Uncovered> uncovered(Predicate<CapturedNode> wanted) {
    return leaves(wanted).entrySet().stream()
        .map(leaf -> new Uncovered(leaf.getKey(), leaf.getValue().kind()))
        .toList();
  }

  /** The wanted entries that are not folders, in order, in the folders that are wanted. */
  private Map<String, PathContent> leaves(Predicate<CapturedNode> wanted) {
    Map<String, PathContent> found = new LinkedHashMap<>();
    root.walk(
        "",
        wanted,
        (path, node) -> {
          if (!node.entry.isFolder()) {
            found.put(path, node.entry);
          }
        });
    return found;
  }
}
