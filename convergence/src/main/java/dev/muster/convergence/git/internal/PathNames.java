package dev.muster.convergence.git.internal;

import java.util.ArrayList;
import java.util.List;

/** Paths from a repository's root, as text. */
final class PathNames {
  private PathNames() {}

  /** The folders that hold a path, outermost first and without the root. */
  static List<String> above(String path) {
    List<String> folders = new ArrayList<>();
    for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
      folders.add(path.substring(0, slash));
    }
    return folders;
  }

  static boolean isNamed(String path, String name) {
    return path.equals(name) || path.endsWith("/" + name);
  }

  /** Whether two paths are the same, or one holds the other. */
  static boolean meet(String a, String b) {
    return (a + "/").startsWith(b + "/") || (b + "/").startsWith(a + "/");
  }
}
