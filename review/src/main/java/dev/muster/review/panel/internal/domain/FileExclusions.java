package dev.muster.review.panel.internal.domain;

import dev.muster.review.change.internal.domain.FileDiff;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Which files are left out of a review on purpose.
 *
 * @param included those that are reviewed whatever else says
 */
public record FileExclusions(List<PathPattern> excluded, List<PathPattern> included) {
  public static final FileExclusions DEFAULTS = new FileExclusions(List.of(), List.of());

  private static final Pattern LOCK =
      Pattern.compile(
          "(?:^|/)(?:(?:yarn|bun|deno|cargo|gemfile|podfile|pipfile|poetry|pdm|uv|pixi|composer|flake|mix|rebar|pubspec|paket|conan|renv|chart|gopkg|glide|berksfile|brewfile|shard|stack\\.yaml|module\\.bazel)\\.lock"
              + "|bun\\.lockb|(?:[\\w-]+-)?gradle\\.lockfile|package-lock\\.json|packages\\.lock\\.json|pnpm-lock\\.yaml|\\.terraform\\.lock\\.hcl"
              + "|go\\.sum|go\\.work\\.sum|npm-shrinkwrap\\.json|package\\.resolved)$");

  /** The paths that nobody gives to code which is written by hand and shipped. */
  private static final Pattern BULK =
      Pattern.compile(
          "(?:^|/)(?:_*(?:fixtures|testdata|generated)_*|__snapshots__|vendor|third_party|node_modules|dist)/|[._-]generated\\."
              + "|\\.(?:min\\.js|min\\.css|map|snap|pb\\.go)$");

  /** A word that code may have in its path too, and so counts only with the extension of data. */
  private static final Pattern BULK_DATA =
      Pattern.compile(
          "(?:^|[/._-])(?:fixtures?|testdata|snapshots?|generated)(?:[/._-].*)?\\.(?:json|jsonl|csv|tsv|txt|xml|svg)$");

  private static final Pattern DATA =
      Pattern.compile("\\.(?:json|jsonl|ndjson|geojson|csv|tsv|svg|har)$");

  private static final int BULKY = 32_000;
  private static final int BULKY_DATA = 250_000;

  public FileExclusions {
    excluded = List.copyOf(excluded);
    included = List.copyOf(included);
  }

  /** A file that was moved needs both of its paths excluded, or moving code would hide its loss. */
  boolean excludes(FileDiff file) {
    return excludes(file, file.path()) && excludes(file, file.oldPath());
  }

  private boolean excludes(FileDiff file, String path) {
    return included.stream().noneMatch(pattern -> pattern.matches(path))
        && (excluded.stream().anyMatch(pattern -> pattern.matches(path))
            || isExcludedByDefault(file, path));
  }

  /**
   * Only what is known to be a file that nobody reads counts, so that code in a language that we
   * have not heard of is never left out.
   */
  private static boolean isExcludedByDefault(FileDiff file, String path) {
    String lower = path.toLowerCase(Locale.ROOT);
    return LOCK.matcher(lower).find()
        || file.needsNoText(path)
        || (file.size() > BULKY && (BULK.matcher(lower).find() || BULK_DATA.matcher(lower).find()))
        || (file.size() > BULKY_DATA && DATA.matcher(lower).find());
  }
}
