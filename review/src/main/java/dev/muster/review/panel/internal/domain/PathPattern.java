package dev.muster.review.panel.internal.domain;

import dev.muster.core.machine.internal.Preconditions;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.text.internal.Glob;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What {@code exclude} and {@code include} take: a {@link Glob} that also matches all that is below
 * a folder. Only stars and question marks are special, so {@code [id].tsx} is one file's name, and
 * two stars cross folders wherever they stand.
 *
 * @param globs a path matches if any of them covers it
 */
public record PathPattern(List<Glob> globs) {
  /** Two stars that are not a whole name, which to a glob are one. */
  private static final Pattern INNER_STARS =
      Pattern.compile("(?<![/*])\\*{2,}+/?|\\*{2,}+(?=[^/])");

  /** Each doubles the globs. */
  private static final int MAX_INNER_STARS = 8;

  /** Throws {@link IllegalArgumentException} if it is malformed. */
  public static PathPattern parse(String given) {
    String pattern =
        Preconditions.notBlank("a path pattern", given)
            .replaceFirst("^\\./", "/")
            .replaceFirst("/$", "");
    String rooted = pattern.contains("/") ? pattern.replaceFirst("^/?", "/") : "/**/" + pattern;
    if (rooted.contains("//") || rooted.endsWith("/")) {
      throw malformed(given, "has an empty name; give a path from the repository's root");
    }
    if (INNER_STARS.matcher(rooted).results().count() > MAX_INNER_STARS) {
      throw malformed(given, "has ** inside more than " + MAX_INNER_STARS + " names; write /**/");
    }
    String escaped = rooted.replace("\\", "\\\\").replace("[", "\\[");
    return new PathPattern(spellings(escaped).map(glob -> Glob.parse(glob).orElseThrow()).toList());
  }

  boolean matches(String path) {
    return globs.stream().anyMatch(glob -> glob.covers(path));
  }

  /** Inner stars either stay within their name, or end it and go on in a later one. */
  private static Stream<String> spellings(String glob) {
    Matcher stars = INNER_STARS.matcher(glob);
    if (!stars.find()) {
      return Stream.of(glob);
    }
    List<String> ways = stars.group().endsWith("/") ? List.of("", "*/**/") : List.of("*", "*/**/*");
    return ways.stream()
        .flatMap(
            way -> spellings(glob.substring(0, stars.start()) + way + glob.substring(stars.end())));
  }

  private static IllegalArgumentException malformed(String given, String why) {
    return new IllegalArgumentException(
        "the path pattern '" + Excerpts.line(given, 100) + "' " + why);
  }
}
