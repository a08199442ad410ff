package dev.muster.checkpoint.workspace.internal;

import dev.muster.checkpoint.rewind.domain.Present;
import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.domain.PathContent;
import dev.muster.checkpoint.snapshot.domain.Uncovered;
import dev.muster.checkpoint.snapshot.internal.Snapshots;
import dev.muster.core.text.internal.RelativePaths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** A workspace at one moment, whose objects are all in the store. Immutable. */
public final class Capture implements Present {
  final Node root;

  Capture(Node root) {
    this.root = root;
  }

  /** Stands for a folder that was not looked at. */
  public static Capture nothing() {
    return new Capture(new Node("", PathContent.ABSENT));
  }

  /** The files that have another name too. */
  public Set<String> hardLinks() {
    Set<String> paths = new HashSet<>();
    root.walk(
        "",
        node -> node.hardLinks > 0,
        (path, node) -> {
          if (!node.entry.isFolder()) {
            paths.add(path);
          }
        });
    return paths;
  }

  public ObjectId id() {
    return root.entry.id();
  }

  private Node find(String path) {
    Node node = root;
    for (String name : path.split("/", -1)) {
      Node child = node.child(name);
      if (child == null) {
        return new Node(name, Snapshots.beneath(node.entry));
      }
      node = child;
    }
    return node;
  }

  @Override
  public PathContent at(String path) {
    return Snapshots.shallow(find(path).entry);
  }

  @Override
  public List<String> under(String folder) {
    List<String> paths = new ArrayList<>();
    find(folder).walk(folder, node -> true, (path, node) -> paths.add(path));
    return paths;
  }

  @Override
  public List<Uncovered> uncovered() {
    return uncovered(
        node ->
            node.entry.isFolder()
                || (!node.entry.isCovered() && node.entry.kind() != PathContent.Kind.GIT));
  }

  /** What is uncovered, by its path, but for generated files. */
  Map<String, PathContent> leftOut() {
    Map<String, PathContent> found = new HashMap<>();
    root.walk(
        "",
        node -> node.leftOut > 0,
        (path, node) -> {
          if (!node.entry.isFolder()) {
            found.put(path, node.entry);
          }
        });
    return found;
  }

  /** The folders under the top one that are checkouts of their own. */
  public Set<String> nestedCheckouts() {
    Set<String> folders = new HashSet<>();
    leftOut()
        .forEach(
            (path, entry) -> {
              if (entry.kind() == PathContent.Kind.GIT && path.contains("/")) {
                folders.add(RelativePaths.parent(path));
              }
            });
    return folders;
  }

  /** What was wanted and could not be captured: all that is uncovered and not ignored. */
  public List<Uncovered> troubles() {
    return uncovered(node -> node.troubles > 0);
  }

  private List<Uncovered> uncovered(Predicate<Node> wanted) {
    List<Uncovered> found = new ArrayList<>();
    root.walk(
        "",
        wanted,
        (path, node) -> {
          if (!node.entry.isFolder()) {
            found.add(new Uncovered(path, node.entry.kind()));
          }
        });
    return found;
  }
}
