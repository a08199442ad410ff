package dev.muster.checkpoint.capture.internal;

import dev.muster.checkpoint.git.internal.CheckoutRepository;
import dev.muster.checkpoint.git.internal.FolderIgnoreRules;
import dev.muster.checkpoint.git.internal.OptionalGit;
import dev.muster.checkpoint.snapshot.internal.FileStat;
import dev.muster.core.files.internal.FileNames;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The repositories in and around a captured folder. No event tells of their rules or their index,
 * so each capture looks for itself.
 */
final class FolderRepositories {
  private final Path root;
  private final Map<String, String> environment;
  private final Map<Path, CheckoutRepository> known = new ConcurrentHashMap<>();
  private final Map<Path, Long> stamps = new ConcurrentHashMap<>();
  private Map<Path, CheckoutRepository> earlier = Map.of();
  private final OptionalGit git = new OptionalGit();
  private FolderIgnoreRules inheritedRules = FolderIgnoreRules.none();
  private Optional<CheckoutRepository> enclosing = Optional.empty();

  FolderRepositories(Path root, Map<String, String> environment) {
    this.root = root;
    this.environment = environment;
  }

  /** Starts again, for a scan of everything. */
  void reset() {
    trackingChanged();
    earlier = Map.copyOf(known);
    known.clear();
    stamps.clear();
    inheritedRules = FolderIgnoreRules.none();
    enclosing = Optional.empty();
    Path top = root;
    while (top != null && at(top).isEmpty()) {
      top = top.getParent();
    }
    if (top == null || top.equals(root)) {
      return;
    }
    FolderIgnoreRules ignores = FolderIgnoreRules.of(at(top).orElseThrow());
    Path folder = top;
    for (Path step : top.relativize(root)) {
      String name = FileNames.text(step);
      watch(folder.resolve(FolderIgnoreRules.FILE));
      ignores = ignores.withFileIn(folder);
      if (ignores.matches(name, true)) {
        // As under a home folder whose repository ignores everything: it is no part of that one.
        return;
      }
      ignores = ignores.inside(name);
      folder = folder.resolve(step);
    }
    inheritedRules = ignores;
    enclosing = at(top);
  }

  /** The rules that reach the root from above it. */
  FolderIgnoreRules inheritedRules() {
    return inheritedRules;
  }

  Optional<CheckoutRepository> at(Path folder) {
    Optional<CheckoutRepository> found =
        Optional.ofNullable(known.get(folder))
            .or(
                () ->
                    Optional.ofNullable(earlier.get(folder)).filter(CheckoutRepository::isCurrent))
            .or(() -> CheckoutRepository.at(folder, environment, git));
    found
        .filter(repository -> known.putIfAbsent(folder, repository) == null)
        .ifPresent(repository -> repository.sources().forEach(this::watch));
    return found;
  }

  private void watch(Path file) {
    stamps.computeIfAbsent(file, FileStat::stampOf);
  }

  boolean rulesChanged() {
    return stamps.entrySet().stream()
        .anyMatch(file -> FileStat.stampOf(file.getKey()) != file.getValue());
  }

  boolean trackingChanged() {
    boolean changed = false;
    for (CheckoutRepository repository : known.values()) {
      changed |= repository.indexChanged();
    }
    return changed;
  }

  Map<String, CheckoutRepository> byFolder() {
    Map<String, CheckoutRepository> found = new TreeMap<>();
    enclosing.ifPresent(repository -> found.put("", repository));
    known.forEach(
        (folder, repository) ->
            FolderNames.relative(root, folder).ifPresent(path -> found.put(path, repository)));
    return found;
  }
}
