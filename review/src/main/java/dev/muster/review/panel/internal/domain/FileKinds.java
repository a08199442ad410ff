package dev.muster.review.panel.internal.domain;

import dev.muster.review.change.internal.domain.FileDiff;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** What a file's path says about it. */
final class FileKinds {
  private static final Pattern SENSITIVE =
      Pattern.compile(
          "auth(?!ors?\\b)|login|passw|secret|credential|token|crypt|secur|permission|privilege|session|sandbox|sanitiz|payment|billing"
              + "|migrat|\\.sql$|\\.env\\b|dockerfile|\\.github/workflows/|\\.gitlab-ci|\\.gitattributes$");
  private static final Pattern SECONDARY =
      Pattern.compile(
          "(?:^|/)(?:tests?|specs?|__tests__|docs?|examples?)/|(?:^|/)test_|[._-](?:test|spec)\\.\\w+$|\\.(?:md|rst|adoc)$");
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

  private FileKinds() {}

  /**
   * Whether nobody would read it, if it had this path. Only what is known to be such a file counts,
   * so that code in a language that we have not heard of is never left out.
   */
  static boolean isNoise(String path, FileDiff file) {
    return has(LOCK, path)
        || file.needsNoText(path)
        || (file.size() > BULKY && (has(BULK, path) || has(BULK_DATA, path)))
        || (file.size() > BULKY_DATA && has(DATA, path));
  }

  /** Sensitive code, other code, and then tests and docs; in each, the most changed lines first. */
  static List<FileDiff> rank(List<FileDiff> files) {
    record Ranked(int tier, FileDiff file) {}
    return files.stream()
        .map(
            file ->
                new Ranked(
                    has(SECONDARY, file.path()) ? 2 : has(SENSITIVE, file.path()) ? 0 : 1, file))
        .sorted(
            Comparator.comparingInt(Ranked::tier)
                .thenComparingInt(ranked -> -ranked.file().added() - ranked.file().removed()))
        .map(Ranked::file)
        .toList();
  }

  private static boolean has(Pattern pattern, String path) {
    return pattern.matcher(path.toLowerCase(Locale.ROOT)).find();
  }
}
