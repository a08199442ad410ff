package dev.muster.review.report.internal;

import dev.muster.review.finding.domain.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts others' words into Markdown so that they stay words. */
final class MarkdownText {
  /**
   * A short code span, inside which nothing is markup; or a character that may be. An underscore
   * inside a word is not. Block markup needs the start of a line, where callers put their own text.
   */
  private static final Pattern SPECIAL =
      Pattern.compile(
          "((?<!`)`[^`<>]{1,200}+`(?!`))|[\\\\`*\\[\\]<>&~$]|(?<![\\p{L}\\d])_|_(?![\\p{L}\\d])|(?<!\\w)@(?=\\w)|#(?=\\d)");

  private MarkdownText() {}

  static String escape(String words) {
    return SPECIAL
        .matcher(ReportText.line(words))
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    found.group(1) != null ? found.group() : escapeCharacter(found.group())));
  }

  /** GitHub finds mentions and references after it has undone escapes, so those are broken up. */
  private static String escapeCharacter(String character) {
    return switch (character) {
      case "<" -> "&lt;";
      case ">" -> "&gt;";
      case "&" -> "&amp;";
      case "@", "#" -> character + "&#8288;";
      default -> "\\" + character;
    };
  }

  /** A finding's severity, words and sources, as the lines of a paragraph. */
  static List<String> finding(Finding finding, boolean withPlace) {
    String place =
        finding.location().file().isEmpty() ? "" : " " + escape(finding.location().toString());
    List<String> lines = new ArrayList<>();
    lines.add(
        (finding.dismissed() ? "Dismissed: **" : "**")
            + finding.severity()
            + "**"
            + (withPlace ? place + (finding.anchored() ? "" : " (unanchored)") : "")
            + ": "
            + escape(finding.problem()));
    if (!finding.fix().isEmpty()) {
      lines.add("Fix: " + escape(finding.fix()));
    }
    lines.add(
        "Votes: "
            + finding.votes()
            + " ("
            + escape(ReportText.reviewers(finding))
            + ")"
            + (finding.category().isEmpty() ? "" : "; " + escape(finding.category()))
            + (finding.standing() ? "; standing" : ""));
    ReportText.otherWordings(finding).forEach(wording -> lines.add(escape(wording)));
    return lines;
  }
}
