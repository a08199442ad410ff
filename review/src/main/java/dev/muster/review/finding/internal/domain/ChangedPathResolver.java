package dev.muster.review.finding.internal.domain;

import dev.muster.core.text.internal.RelativePaths;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds the changed file that a reviewer meant. */
public final class ChangedPathResolver {
  private static final Pattern ABSOLUTE = Pattern.compile("/|[A-Za-z]:/|file:/");

  private final Set<String> paths;
  private final Map<String, List<String>> byName = new HashMap<>();

  public ChangedPathResolver(Collection<String> paths) {
    this.paths = new HashSet<>(paths);
    this.paths.forEach(
        path -> byName.computeIfAbsent(name(path), name -> new ArrayList<>()).add(path));
  }

  /** The known path that this stands for, if just one does; otherwise this, tidied. */
  public String resolve(String said) {
    if (paths.contains(said)) {
      return said;
    }
    String path = undotted(said.replace('\\', '/'));
    // Only the diff can tell whether a/ or b/ is git's prefix or a folder.
    if (!paths.contains(path)
        && (path.startsWith("b/")
            || (path.startsWith("a/") && paths.contains(path.substring(2))))) {
      path = undotted(path.substring(2));
    }
    if (paths.contains(path)) {
      return path;
    }
    String tidy = path;
    List<String> namesakes = byName.getOrDefault(name(path), List.of());
    if (ABSOLUTE.matcher(path).lookingAt()) {
      return namesakes.stream()
          .filter(known -> tidy.endsWith("/" + known))
          .max(Comparator.comparingInt(String::length))
          .orElse(path);
    }
    String ending = lower("/" + path);
    List<String> matches =
        namesakes.stream().filter(known -> lower("/" + known).endsWith(ending)).limit(2).toList();
    return matches.size() == 1 ? matches.get(0) : path;
  }

  private static String undotted(String path) {
    int at = 0;
    while (path.startsWith("./", at)) {
      at += 2;
    }
    return path.substring(at);
  }

  private static String name(String path) {
    return lower(RelativePaths.name(path));
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
