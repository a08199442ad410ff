package dev.muster.core.text.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Relative paths as text: {@code /} between names, and the empty string for the root. */
public final class RelativePaths {
  private static final Set<String> VERSION_CONTROL =
      Set.of(".git", ".hg", ".jj", ".svn", ".sl", ".bzr", ".pijul", "_darcs");

  private RelativePaths() {}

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

  /** Whether this is the name of a version control tool's own folder. */
  public static boolean isVersionControl(String name) {
    return name.length() <= 6 && VERSION_CONTROL.contains(name.toLowerCase(Locale.ROOT));
  }

  /** Whether a path is such a folder, or lies in one. */
  public static boolean isInVersionControl(String path) {
    return Stream.of(path.split("/", -1)).anyMatch(RelativePaths::isVersionControl);
  }

  /** Whether two paths are the same, or one holds the other. */
  public static boolean overlap(String a, String b) {
    return isWithin(a, b) || isWithin(b, a);
  }
}
