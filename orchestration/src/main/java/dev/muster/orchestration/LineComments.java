package dev.muster.orchestration;

import dev.muster.core.MusterException;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.Instruction.LineComment;
import dev.muster.orchestration.apply.domain.WorkChange;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts comments on a change in words for the team, each with the line that it is about. */
final class LineComments {
  private static final Pattern HUNK = Pattern.compile("@@ -(\\d{1,9})\\S* \\+(\\d{1,9})");
  private static final int LINE_LIMIT = 300;

  private LineComments() {}

  /**
   * The lines come from the diff, which has no secret. Blocks.
   *
   * @throws MusterException if a comment's line is not in it
   */
  static String describe(List<LineComment> comments, WorkChange change) {
    Map<String, String> diffs = new HashMap<>();
    StringBuilder text = new StringBuilder("My comments on lines of your change:");
    for (LineComment comment : comments) {
      String path = Excerpts.line(comment.path(), LINE_LIMIT);
      if (change.files().stream().noneMatch(file -> file.path().equals(comment.path()))) {
        throw new MusterException("a comment is on " + path + ", which the run has not changed");
      }
      String place = path + (comment.removed() ? ", removed line " : ", line ") + comment.line();
      String line =
          find(comment, diffs.computeIfAbsent(comment.path(), file -> change.patch(file).text()))
              .orElseThrow(
                  () ->
                      new MusterException(
                          "a comment is on " + place + ", which is not in the run's diff"));
      text.append("\n\n").append(place).append(":\n> ").append(Excerpts.line(line, LINE_LIMIT));
      text.append("\n\n").append(comment.text().strip());
    }
    return text.toString();
  }

  private static Optional<String> find(LineComment comment, String diff) {
    String marks = comment.removed() ? "-" : "+ ";
    // The number of the next line on the comment's side; 0 outside a hunk.
    int next = 0;
    for (String line : diff.split("\n", -1)) {
      Matcher hunk = HUNK.matcher(line);
      if (hunk.lookingAt()) {
        next = Integer.parseInt(hunk.group(comment.removed() ? 1 : 2));
      } else if (line.startsWith("diff ")) {
        next = 0;
      } else if (next > 0 && !line.isEmpty()) {
        boolean ofSide = marks.indexOf(line.charAt(0)) >= 0;
        if (ofSide && next == comment.line()) {
          return Optional.of(line.substring(1));
        }
        next += ofSide || line.startsWith(" ") ? 1 : 0;
      }
    }
    return Optional.empty();
  }
}
