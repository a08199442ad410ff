package dev.muster.convergence.names.internal.domain;

import dev.muster.convergence.change.domain.FileChange;
import dev.muster.convergence.collision.domain.Overlap;
import dev.muster.convergence.collision.domain.RemovedName;
import dev.muster.convergence.names.internal.domain.Declaration.Scope;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;

/**
 * Finds the names that one side has removed and the other has begun to use. It reads words and not
 * syntax, so that it serves any language. Here each removed declaration is paired with the files
 * that gained its word, and {@link UseSearch} decides.
 */
public final class RemovedNames {
  private static final int MOST_CANDIDATES = 200;
  private static final int MOST_NAMES_IN_A_FILE = 20;

  private final ChangedSources remover;
  private final ChangedSources user;

  private RemovedNames(ChangedSources remover, ChangedSources user) {
    this.remover = remover;
    this.user = user;
  }

  /** A hot overlap for each file that has such a use. */
  public static List<Overlap> between(ChangedSources a, ChangedSources b) {
    Map<String, List<RemovedName>> byPath = new TreeMap<>();
    new RemovedNames(a, b).find(true, byPath);
    new RemovedNames(b, a).find(false, byPath);
    return byPath.entrySet().stream()
        .map(
            file ->
                Overlap.ofNames(
                    file.getKey(), file.getValue().stream().limit(MOST_NAMES_IN_A_FILE).toList()))
        .toList();
  }

  private void find(boolean removedByA, Map<String, List<RemovedName>> byPath) {
    Map<String, List<Map.Entry<FileChange, Declaration>>> removed = new HashMap<>();
    remover
        .files()
        .forEach(
            (home, names) ->
                names.removed.forEach(
                    one ->
                        removed
                            .computeIfAbsent(one.name(), name -> new ArrayList<>())
                            .add(Map.entry(home, one))));
    int candidates = 0;
    for (Map.Entry<FileChange, NameChanges> entry : user.files().entrySet()) {
      FileChange file = entry.getKey();
      for (String name :
          entry.getValue().added.stream().filter(removed::containsKey).sorted().toList()) {
        for (Map.Entry<FileChange, Declaration> gone : removed.getOrDefault(name, List.of())) {
          FileChange home = gone.getKey();
          Declaration declaration = gone.getValue();
          if (mayReach(home, declaration, file) && candidates++ < MOST_CANDIDATES) {
            OptionalInt line =
                user.after(file)
                    .map(read -> new UseSearch(remover, home, declaration, user, file, read).find())
                    .orElse(OptionalInt.empty());
            if (line.isPresent()) {
              byPath
                  .computeIfAbsent(file.path(), path -> new ArrayList<>())
                  .add(
                      new RemovedName(
                          name, removedByA, home.origin(), declaration.line(), line.getAsInt()));
              break;
            }
          }
        }
      }
    }
  }

  /** What can be told without reading a file. */
  private static boolean mayReach(FileChange home, Declaration declaration, FileChange file) {
    boolean same = !file.isAdded() && file.origin().equals(home.origin());
    if (same) {
      // Git itself refuses an edit of a deleted file.
      return !home.isDeleted()
          && declaration.scope() != Scope.FILE
          && declaration.scope() != Scope.EXPORT;
    }
    Language language = Language.of(home.origin()).orElseThrow();
    return language.covers(file.path())
        && switch (declaration.scope()) {
          case LOCAL, PRIVATE -> false;
          case IMPORT -> language.hasFileScope();
          case FILE, EXPORT, TOP, MEMBER -> true;
        };
  }
}
