package dev.muster.orchestration.checkfile.internal;

import dev.muster.core.text.internal.RelativePaths;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Puts back a file that lists dependencies too, and keeps those that were added or upgraded. */
final class Manifests {
  private Manifests() {}

  /**
   * The text to run the checks with, which is the work's own if only its dependencies changed.
   * Empty if the file is no manifest or cannot be read, and so goes back whole.
   */
  static Optional<String> putBack(
      String path, FileTree base, FileTree work, Predicate<String> isCheck) {
    if (!UsualChecks.isConfiguration(path)) {
      return Optional.empty();
    }
    Optional<String> old = base.paths().contains(path) ? base.text(path) : Optional.of("");
    if (RelativePaths.name(path).matches("(?s)(GNUm|[Mm])akefile|.*\\.mk")) {
      MakeSources sources = new MakeSources(base, work, isCheck);
      return old.flatMap(was -> work.text(path).flatMap(now -> sources.merged(was, now)));
    }
    return old.flatMap(was -> work.text(path).flatMap(now -> merged(path, was, now)));
  }

  private static Optional<String> merged(String path, String old, String now) {
    String name = RelativePaths.name(path);
    if (name.matches("package\\.json|Cargo\\.toml|pyproject\\.toml")) {
      return TreeManifest.merged(name, old, now);
    }
    if (name.equals("pnpm-workspace.yaml")) {
      return Optional.of(now).filter(any -> losesNoPackage(old, now));
    }
    if (name.matches("(?s)pom\\.xml|.*proj|Directory\\.Build\\.(props|targets)")) {
      return XmlManifest.merged(old, now, UsualChecks.isTest(path));
    }
    if (name.matches("(?s).*\\.gradle(\\.kts)?")) {
      return Optional.of(GradleManifest.merged(old, now));
    }
    return name.matches("setup\\.cfg|tox\\.ini|gradle\\.properties")
        ? Optional.of(IniManifest.merged(old, now))
        : Optional.empty();
  }

  private static boolean losesNoPackage(String old, String now) {
    List<String> before = old.lines().map(String::strip).toList();
    List<String> after = now.lines().map(String::strip).toList();
    return before.stream().filter(line -> line.matches("(-|packages:).*")).allMatch(after::contains)
        && after.stream().filter(line -> line.contains("!")).allMatch(before::contains);
  }
}
