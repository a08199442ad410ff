package dev.muster.core.git.internal;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Tells, by its name, what a tool can make again. It is only asked about paths that git ignores or
 * that were copied. A path is relative, and a folder's ends in a slash.
 */
public final class GeneratedFiles {
  /** Names that folders of sources have too, as {@code src/build} may. */
  static final Set<String> MAY_HOLD_SOURCES =
      words("build _build target dist out bin obj coverage vendor deps venv");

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
          "(?s).*\\.(log|pid|class|pyc|o|obj|a|so|dll|dylib|exe|pdb|jar|gcda|gcno|tsbuildinfo|coverage|eslintcache|DS_Store)"
              + "|(.*/)?((a|nohup|coverage)\\.out|coverage\\.xml|lcov\\.info|next-env\\.d\\.ts|\\.flattened-pom\\.xml)");

  private GeneratedFiles() {}

  /**
   * Whether it is build output, a log or an installed dependency. A folder above it with a name
   * such as {@code build} says nothing, since that one may be tracked: to judge what lies in an
   * ignored folder, ask about the folder first.
   */
  public static boolean includes(String path) {
    if (isInToolsFolder(path)) {
      return true;
    }
    if (!path.endsWith("/")) {
      return OUTPUT_FILE.matcher(path).matches();
    }
    return isGenerated(
        path.substring(path.lastIndexOf('/', path.length() - 2) + 1, path.length() - 1));
  }

  /** Whether it is, or lies in, a folder with a name that only tools use. */
  public static boolean isInToolsFolder(String path) {
    return folders(path).stream()
        .anyMatch(name -> isGenerated(name) && !MAY_HOLD_SOURCES.contains(name));
  }

  private static boolean isGenerated(String folder) {
    return DEPENDENCIES.contains(folder) || OUTPUT.contains(folder) || folder.endsWith(".egg-info");
  }

  /** A {@code deps/.env} is the project's own. */
  static boolean isDependency(String path) {
    return folders(path).stream()
        .filter(DEPENDENCIES::contains)
        .anyMatch(name -> !MAY_HOLD_SOURCES.contains(name) || !SecretKeys.isEnvFile(path));
  }

  private static List<String> folders(String path) {
    return List.of(path.substring(0, path.lastIndexOf('/') + 1).split("/", -1));
  }

  private static Set<String> words(String text) {
    return Set.of(text.split(" ", -1));
  }
}
