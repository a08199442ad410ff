package dev.muster.convergence.radar.internal;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Names the worktrees that the host has not. */
final class SessionNames {
  private SessionNames() {}

  /** Each gets its folder's last name, or as many of its last names as tell it from the others. */
  static Map<String, Path> of(Map<String, Path> named, List<Path> discovered) {
    Map<String, Path> all = new TreeMap<>(named);
    List<Path> waiting =
        discovered.stream().distinct().filter(folder -> !isNamed(folder, named)).toList();
    for (int names = 1; !waiting.isEmpty(); names++) {
      Map<String, List<Path>> byName = new TreeMap<>();
      for (Path folder : waiting) {
        byName.computeIfAbsent(tail(folder, names), name -> new ArrayList<>()).add(folder);
      }
      List<Path> alike = new ArrayList<>();
      for (Map.Entry<String, List<Path>> entry : byName.entrySet()) {
        for (Path folder : entry.getValue()) {
          if (names > folder.getNameCount()) {
            all.put(entry.getKey() + " (" + all.size() + ")", folder);
          } else if (entry.getValue().size() > 1
              || all.putIfAbsent(entry.getKey(), folder) != null) {
            alike.add(folder);
          }
        }
      }
      waiting = alike;
    }
    return all;
  }

  private static boolean isNamed(Path folder, Map<String, Path> named) {
    return named.values().stream().anyMatch(other -> isSame(folder, other));
  }

  private static boolean isSame(Path a, Path b) {
    try {
      return a.equals(b) || Files.isSameFile(a, b);
    } catch (IOException gone) {
      return false;
    }
  }

  private static String tail(Path folder, int names) {
    int count = folder.getNameCount();
    return IntStream.range(Math.max(0, count - names), count)
        .mapToObj(i -> folder.getName(i).toString().replace('\n', ' '))
        .collect(joining("/"));
  }
}
