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
          "(?:\\.lock|\\.lockb|\\.lockfile|[-.]lock\\.(?:json|yaml|hcl)|(?:^|/)(?:go\\.sum|go\\.work\\.sum|npm-shrinkwrap\\.json|package\\.resolved))$");
  private static final Pattern BULK =
      Pattern.compile(
          "(?:^|[/._-])(?:fixtures?|testdata|snapshots?|generated)[/._-]|(?:^|/)(?:vendor|third_party|node_modules|dist)/"
              + "|\\.(?:min\\.js|min\\.css|map|snap|pb\\.go)$");

  /** Of those, the paths that nobody gives to code which is written by hand and shipped. */
  private static final Pattern BULK_CODE =
      Pattern.compile(
          "(?:^|/)(?:_*(?:fixtures|testdata|generated)_*|__snapshots__|vendor|third_party|node_modules|dist)/|[._-]generated\\.|\\.(?:min\\.js|pb\\.go)$");

  /**
   * Text that is not code but runs or configures it, and scripts, which often have no extension.
   */
  private static final Pattern TEXT =
      Pattern.compile(
          "\\.(?:html?|css|scss|svelte|xml|json|ini|cfg|conf|properties|env|mk|cmake|cmd|zsh|psm1|gitattributes)$|(?:^|/)(?:[^./]++|dockerfile\\.\\w++)$");

  private static final Pattern DATA =
      Pattern.compile("\\.(?:json|jsonl|ndjson|geojson|csv|tsv|svg|har)$");
  private static final Pattern SOURCE =
      Pattern.compile(
          "\\.(?:c|cc|cpp|h|hpp|cs|go|rs|java|kt|kts|scala|groovy|gradle|swift|m|py|rb|php|pl|lua|js|jsx|mjs|cjs|ts|tsx|vue|dart|ex|exs"
              + "|sh|bash|ps1|bat|sql|tf|yml|yaml|toml)$");

  private static final int BULKY = 32_000;
  private static final int BULKY_DATA = 250_000;

  private FileKinds() {}

  /**
   * Whether nobody would read it. Source code that git calls binary is not such a file: one NUL
   * byte or one attribute would otherwise get any change approved unseen.
   */
  static boolean isNoise(FileDiff file) {
    boolean source = has(SOURCE, file);
    int bulky = source && !has(BULK_CODE, file) ? BULKY_DATA : BULKY;
    return has(LOCK, file)
        || (file.isBinary()
            && (!(source || has(TEXT, file)) || file.kind() == FileDiff.Kind.DELETED))
        || (file.size() > bulky && has(BULK, file))
        || (file.size() > BULKY_DATA && has(DATA, file));
  }

  /** Sensitive code, other code, and then tests and docs; in each, the most changed lines first. */
  static List<FileDiff> rank(List<FileDiff> files) {
    record Ranked(int tier, FileDiff file) {}
    return files.stream()
        .map(file -> new Ranked(has(SECONDARY, file) ? 2 : has(SENSITIVE, file) ? 0 : 1, file))
        .sorted(
            Comparator.comparingInt(Ranked::tier)
                .thenComparingInt(ranked -> -ranked.file().added() - ranked.file().removed()))
        .map(Ranked::file)
        .toList();
  }

  private static boolean has(Pattern pattern, FileDiff file) {
    return pattern.matcher(file.path().toLowerCase(Locale.ROOT)).find();
  }
}
