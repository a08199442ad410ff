package dev.muster.core.git.internal;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Tells, by its name, what a tool can make again. It is only asked about paths that git ignores or
 * that were copied, so a source folder named {@code build} never comes up. A path is relative, and
 * a folder's ends in a slash.
 */
public final class GeneratedFiles {
  private static final Set<String> DEPENDENCIES =
      words(
          "node_modules bower_components jspm_packages .pnpm-store .yarn vendor .venv venv"
              + " site-packages .tox .nox Pods Carthage deps elm-stuff");
  private static final Set<String> OUTPUT =
      words(
          "build _build .build target dist dist-newstyle out obj coverage htmlcov _site DerivedData"
              + " __pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .gradle .cache .next"
              + " .nuxt .svelte-kit .angular .turbo .parcel-cache .nyc_output .dart_tool .stack-work"
              + " .zig-cache zig-out .kotlin .eggs .terraform CMakeFiles TestResults");
  private static final Pattern OUTPUT_FILE =
      Pattern.compile(
          "(?s).*\\.(log|out|pid|class|pyc|o|obj|a|so|dll|dylib|exe|pdb|jar|gcda|gcno|tsbuildinfo|coverage|eslintcache|DS_Store)");

  private GeneratedFiles() {}

  /** Whether it is build output, a log or an installed dependency, or lies in a folder of them. */
  public static boolean includes(String path) {
    return isDependency(path)
        || folders(path).stream()
            .anyMatch(name -> OUTPUT.contains(name) || name.endsWith(".egg-info"))
        || OUTPUT_FILE.matcher(path).matches();
  }

  static boolean isDependency(String path) {
    return folders(path).stream().anyMatch(DEPENDENCIES::contains);
  }

  private static List<String> folders(String path) {
    return List.of(path.substring(0, path.lastIndexOf('/') + 1).split("/", -1));
  }

  private static Set<String> words(String text) {
    return Set.of(text.split(" ", -1));
  }
}
