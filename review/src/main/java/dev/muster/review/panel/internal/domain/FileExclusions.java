package dev.muster.review.panel.internal.domain;

import dev.muster.core.machine.internal.Preconditions;
import dev.muster.review.change.internal.domain.FileDiff;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Which files are left out of a review on purpose.
 *
 * @param kept those that are reviewed whatever else says
 */
public record FileExclusions(List<Pattern> left, List<Pattern> kept) {
  public FileExclusions {
    left = List.copyOf(left);
    kept = List.copyOf(kept);
  }

  /**
   * As in {@code .gitignore}: with no slash inside it matches at any depth, and so does a folder.
   */
  public static Pattern glob(String given) {
    String glob =
        Preconditions.notBlank("a path pattern", given)
            .replaceFirst("^\\./", "/")
            .replaceFirst("/$", "");
    StringBuilder regex = new StringBuilder(glob.contains("/") ? "" : "(?:.*/)?");
    Pattern.compile("\\*\\*+/?|\\*|\\?|[^*?]+")
        .matcher(glob.startsWith("/") ? glob.substring(1) : glob)
        .results()
        .map(MatchResult::group)
        .forEach(
            token ->
                regex.append(
                    token.startsWith("**")
                        ? token.endsWith("/") ? "(?:.*/)?" : ".*"
                        : token.equals("*")
                            ? "[^/]*"
                            : token.equals("?") ? "[^/]" : Pattern.quote(token)));
    return Pattern.compile(regex + "(?:/.*)?", Pattern.DOTALL);
  }

  /** A file that was moved needs both of its paths excluded, or moving code would hide its loss. */
  boolean excludes(FileDiff file) {
    return Stream.of(file.path(), file.oldPath())
        .allMatch(
            path -> !matches(kept, path) && (matches(left, path) || FileKinds.isNoise(path, file)));
  }

  private static boolean matches(List<Pattern> globs, String path) {
    return globs.stream().anyMatch(glob -> glob.matcher(path).matches());
  }
}
