package dev.muster.convergence.radar.internal.domain;

import static java.util.stream.Collectors.joining;

import dev.muster.convergence.change.domain.LineRange;
import dev.muster.convergence.collision.domain.Collision;
import dev.muster.convergence.collision.domain.CollisionSeverity;
import dev.muster.convergence.collision.domain.Overlap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;

/**
 * Words a nudge. Its lists are cut, and names are quoted so that none can pass for an instruction.
 */
final class NudgeText {
  private static final int MOST_PEERS = 10;
  private static final int MOST_FILES = 20;
  private static final int MOST_RANGES = 8;
  private static final int LONGEST_NAME = 300;

  private NudgeText() {}

  static String of(String session, List<Collision> collisions) {
    List<String> lines = new ArrayList<>();
    boolean hot =
        collisions.stream().anyMatch(collision -> collision.severity() == CollisionSeverity.HOT);
    lines.add(
        hot
            ? "Your changes would conflict with another agent's if they were merged now."
            : "Your changes overlap with another agent's, although they would merge for now.");
    for (Collision collision : collisions.stream().limit(MOST_PEERS).toList()) {
      lines.add("");
      lines.add("With " + quote(collision.peerOf(session)) + ":");
      collision.files().stream()
          .sorted(Comparator.comparing(Overlap::severity))
          .limit(MOST_FILES)
          .forEach(
              file ->
                  lines.add("- " + quote(file.path()) + where(file.ranges()) + ": " + why(file)));
      if (collision.files().size() > MOST_FILES) {
        lines.add("- and " + (collision.files().size() - MOST_FILES) + " more");
      }
      // Both get a nudge, and if both gave way the work would be lost or clash again.
      lines.add(
          collision.sessionA().equals(session)
              ? "They are asked to move aside. Keep your change, and do not widen it here."
              : "They are asked to keep their change. Move yours to other lines or another file if you can.");
    }
    if (collisions.size() > MOST_PEERS) {
      lines.add("");
      lines.add("Other agents that you collide with: " + (collisions.size() - MOST_PEERS) + ".");
    }
    lines.add("");
    lines.add(
        "Line numbers are those of the base that you share. Work only in your own folder, and drop"
            + " nothing that your task needs. If the overlap cannot be avoided, say so in your answer.");
    return String.join("\n", lines);
  }

  private static String where(List<LineRange> ranges) {
    if (ranges.isEmpty()) {
      return "";
    }
    boolean one = ranges.size() == 1 && ranges.get(0).start() == ranges.get(0).end();
    return (one ? ", line " : ", lines ")
        + ranges.stream().limit(MOST_RANGES).map(LineRange::toString).collect(joining(", "))
        + (ranges.size() > MOST_RANGES ? " and more" : "");
  }

  private static String why(Overlap file) {
    return switch (file.kind()) {
      case Overlap.CONTENT -> file.isHot() ? "your edits overlap or touch" : "you both changed it";
      case Overlap.IDENTICAL -> "you both made the same change";
      case Overlap.DELETE_EDIT -> "one of you deleted it, and the other changed it";
      case Overlap.ADD_ADD -> "you both created it";
      case Overlap.BINARY -> "you both changed it, and it is not merged by lines";
      case Overlap.RENAME -> "you disagree on where it belongs";
      case Overlap.FILE_FOLDER -> "it is a file for one of you, and a folder for the other";
      case Overlap.MIGRATION_NUMBER -> "you both added a migration with this number";
      default -> quote(file.kind());
    };
  }

  private static String quote(String name) {
    StringBuilder quoted = new StringBuilder("\"");
    name.codePoints()
        .limit(LONGEST_NAME)
        .forEach(
            point -> {
              if (Character.isISOControl(point) || point == 0x2028 || point == 0x2029) {
                quoted.append("\\u").append(HexFormat.of().toHexDigits((char) point));
              } else {
                quoted.append(point == '"' || point == '\\' ? "\\" : "").appendCodePoint(point);
              }
            });
    return quoted + (name.codePointCount(0, name.length()) > LONGEST_NAME ? "...\"" : "\"");
  }
}
