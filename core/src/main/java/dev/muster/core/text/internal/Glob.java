package dev.muster.core.text.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A pattern for relative paths, as in {@code .gitignore}: {@code *}, {@code ?} and {@code [a-z]}
 * within a name, and {@code **} for any number of folders. With a slash in it, it matches from the
 * root; without, at any depth. Immutable, and never slower than its length times the path's.
 */
public final class Glob {
  /** One for each name of a path; empty stands for any number of names. */
  private final List<Optional<NameGlob>> names;

  private Glob(List<Optional<NameGlob>> names) {
    this.names = names;
  }

  /** Empty if it is malformed, as with a bracket left open. In git that matches nothing. */
  public static Optional<Glob> parse(String pattern) {
    List<Optional<NameGlob>> names = new ArrayList<>();
    if (!pattern.contains("/")) {
      names.add(Optional.empty());
    }
    String[] parts = pattern.substring(pattern.startsWith("/") ? 1 : 0).split("/", -1);
    for (int i = 0; i < parts.length; i++) {
      Optional<NameGlob> name = NameGlob.parse(parts[i]);
      if (name.isEmpty()) {
        return Optional.empty();
      }
      boolean anyDepth = parts[i].length() > 1 && parts[i].chars().allMatch(c -> c == '*');
      if (anyDepth) {
        names.add(Optional.empty());
      }
      // At the end, two stars stand for at least one name.
      if (!anyDepth || i == parts.length - 1) {
        names.add(name);
      }
    }
    return Optional.of(new Glob(List.copyOf(names)));
  }

  public boolean matches(String path) {
    return matches(List.of(path.split("/", -1)), false);
  }

  /** Whether it matches a path, or a folder above it. */
  public boolean covers(String path) {
    return matches(path) || RelativePaths.above(path).stream().anyMatch(this::matches);
  }

  /** From the end, since most patterns are settled by the last name alone. */
  boolean matches(List<String> path, boolean ignoreCase) {
    int part = names.size() - 1;
    int gap = -1;
    int gapAt = 0;
    for (int at = path.size() - 1; at >= 0; ) {
      if (part >= 0 && names.get(part).isEmpty()) {
        gap = part--;
        gapAt = at;
      } else if (part >= 0 && names.get(part).get().matches(path.get(at), ignoreCase)) {
        part--;
        at--;
      } else if (gap >= 0) {
        part = gap - 1;
        at = --gapAt;
      } else {
        return false;
      }
    }
    return names.subList(0, part + 1).stream().allMatch(Optional::isEmpty);
  }
}
