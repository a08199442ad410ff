package dev.muster.review.finding.internal.domain;

import dev.muster.review.finding.domain.Location;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the places in the code that prose names. They look the same in every language. */
final class ProseLocations {
  private static final String LETTER = "[\\w\\p{IsLatin}\\p{IsCyrillic}./\\\\@-]";

  static final String FILE =
      "(?<!"
          + LETTER
          + ")(?:"
          + LETTER
          + "{0,300}\\w\\w?\\.[A-Za-z]\\w{0,9}+|"
          + LETTER
          + "{0,300}[A-Z][a-z]{1,12}file)(?![\\w/]|\\.\\w)";

  private static final Pattern ANY_FILE = Pattern.compile(FILE);
  private static final Pattern WITH_LINE =
      Pattern.compile(
          "("
              + FILE
              + ")[`*]{0,3}+(?:[:\uFF1A]\\h?L?|#L|,?\\h\\(?(?:at |on )?(?i:lines?)\\h)(\\d{1,9}+(?:\\h?[-\u2013]\\h?L?\\d{1,9}+)?)");
  private static final Pattern NUMBER = Pattern.compile("(?<![\\w./])\\d{1,6}+(?![\\w/]|\\.\\w)");
  private static final Pattern LINE_ALONE =
      Pattern.compile("[A-Za-z]:\\d|\\bL\\d|\\b(?i:lines?)\\h\\d");

  private ProseLocations() {}

  /** The first file that is given with a line. */
  static Optional<Location> first(String text) {
    return all(text).findFirst();
  }

  static Stream<Location> all(String text) {
    return WITH_LINE
        .matcher(text)
        .results()
        .map(found -> FindingFields.location(found.group(1), found.group(2)));
  }

  /** Whether it begins with a file and a line, as a finding does. */
  static boolean leads(String text) {
    return WITH_LINE.matcher(FindingFields.bare(text)).lookingAt();
  }

  /** The first name that can only be a file's, since it has a folder. */
  static Optional<Location> firstPath(String text) {
    return ANY_FILE
        .matcher(text)
        .results()
        .map(MatchResult::group)
        .filter(name -> name.indexOf('/') > 0)
        .findFirst()
        .map(FindingFields::location);
  }

  /** Whether it points at a line, whatever words stand between the file and the number. */
  static boolean isNamedIn(String text) {
    return LINE_ALONE.matcher(text).find()
        || (ANY_FILE.matcher(text).find() && NUMBER.matcher(text).find());
  }

  static boolean hasLineOf(String text, Location place) {
    return NUMBER
        .matcher(text)
        .results()
        .map(number -> Integer.parseInt(number.group()))
        .anyMatch(line -> line > 0 && line >= place.line() && line <= place.endLine());
  }

  /** Less the places that it gives with a line. */
  static String without(String text) {
    return WITH_LINE.matcher(text).replaceAll("");
  }

  static boolean inOneFile(Location a, Location b) {
    String one = "/" + a.file().replace('\\', '/');
    String other = "/" + b.file().replace('\\', '/');
    return one.endsWith(other) || other.endsWith(one);
  }

  static boolean overlap(Location a, Location b) {
    return inOneFile(a, b) && a.line() <= b.endLine() && b.line() <= a.endLine();
  }
}
