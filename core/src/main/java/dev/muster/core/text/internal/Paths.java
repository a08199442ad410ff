package dev.muster.core.text.internal;

import java.util.ArrayList;
import java.util.List;

/** Relative paths as text: {@code /} between names, and the empty string for the root. */
public final class Paths {
  private Paths() {}

  public static String parent(String path) {
    return path.substring(0, Math.max(0, path.lastIndexOf('/')));
  }

  public static String name(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** The folders above a path, nearest first, without the root. */
  public static List<String> above(String path) {
    List<String> folders = new ArrayList<>();
    for (String folder = parent(path); !folder.isEmpty(); folder = parent(folder)) {
      folders.add(folder);
    }
    return folders;
  }

  /** Whether a path is another, or under it. */
  public static boolean isWithin(String path, String top) {
    return path.startsWith(top)
        && (path.length() == top.length() || path.charAt(top.length()) == '/');
  }

  public static boolean isGit(String name) {
    return name.equalsIgnoreCase(".git");
  }

  /** Whether two paths are the same, or one holds the other. */
  public static boolean meet(String a, String b) {
    return isWithin(a, b) || isWithin(b, a);
  }
}
