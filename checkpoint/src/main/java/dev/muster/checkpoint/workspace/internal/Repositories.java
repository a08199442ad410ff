package dev.muster.checkpoint.workspace.internal;

import dev.muster.checkpoint.git.internal.GitProgram;
import dev.muster.checkpoint.git.internal.Ignores;
import dev.muster.checkpoint.git.internal.Repository;
import dev.muster.checkpoint.snapshot.internal.Stat;
import dev.muster.core.files.internal.FileNames;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The repositories in and around a workspace. No event tells of their rules or their index, so each
 * capture looks for itself.
 */
final class Repositories {
  private final Path root;
  private final Map<String, String> environment;
  private final Map<Path, Repository> known = new ConcurrentHashMap<>();
  private final Map<Path, Long> stamps = new ConcurrentHashMap<>();
  private Map<Path, Repository> earlier = Map.of();
  private final GitProgram git = new GitProgram();
  private Ignores outer = Ignores.none();
  private Optional<Repository> around = Optional.empty();

  Repositories(Path root, Map<String, String> environment) {
    this.root = root;
    this.environment = environment;
  }

  /** Starts again, for a scan of everything. */
  void reset() {
    trackingChanged();
    earlier = Map.copyOf(known);
    known.clear();
    stamps.clear();
    outer = Ignores.none();
    around = Optional.empty();
    Path top = root;
    while (top != null && at(top).isEmpty()) {
      top = top.getParent();
    }
    if (top == null || top.equals(root)) {
      return;
    }
    Ignores ignores = Ignores.of(at(top).orElseThrow());
    Path folder = top;
    for (Path step : top.relativize(root)) {
      String name = FileNames.text(step);
      watch(folder.resolve(Ignores.FILE));
      ignores = ignores.withFileIn(folder);
      if (ignores.matches(name, true)) {
        // As under a home folder whose repository ignores everything: it is no part of that one.
        return;
      }
      ignores = ignores.inside(name);
      folder = folder.resolve(step);
    }
    outer = ignores;
    around = at(top);
  }

  /** The rules that reach the root from above it. */
  Ignores outer() {
    return outer;
  }

  Optional<Repository> at(Path folder) {
    Optional<Repository> found =
        Optional.ofNullable(known.get(folder))
            .or(() -> Optional.ofNullable(earlier.get(folder)).filter(Repository::isCurrent))
            .or(() -> Repository.at(folder, environment, git));
    found
        .filter(repository -> known.putIfAbsent(folder, repository) == null)
        .ifPresent(repository -> repository.sources().forEach(this::watch));
    return found;
  }

  private void watch(Path file) {
    stamps.computeIfAbsent(file, Stat::stampOf);
  }

  boolean rulesChanged() {
    return stamps.entrySet().stream()
        .anyMatch(file -> Stat.stampOf(file.getKey()) != file.getValue());
  }

  boolean trackingChanged() {
    boolean changed = false;
    for (Repository repository : known.values()) {
      changed |= repository.indexChanged();
    }
    return changed;
  }

  Map<String, Repository> byFolder() {
    Map<String, Repository> found = new TreeMap<>();
    around.ifPresent(repository -> found.put("", repository));
    known.forEach(
        (folder, repository) -> {
          if (folder.startsWith(root)) {
            StringJoiner path = new StringJoiner("/");
            root.relativize(folder).forEach(name -> path.add(FileNames.text(name)));
            found.put(path.toString(), repository);
          }
        });
    return found;
  }
}
