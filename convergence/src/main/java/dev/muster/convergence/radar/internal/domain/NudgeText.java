package dev.muster.convergence.radar.internal.domain;

import static java.util.stream.Collectors.joining;

import dev.muster.convergence.change.domain.LineRange;
import dev.muster.convergence.collision.domain.Collision;
import dev.muster.convergence.collision.domain.Overlap;
import dev.muster.core.text.internal.Excerpts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Words a nudge. Its lists are cut, and names are quoted so that none can pass for an instruction.
 */
final class NudgeText {
  private static final int MOST_PEERS = 10;
  private static final int MOST_FILES = 20;
  private static final int MOST_RANGES = 8;
  private static final int LONGEST_NAME = 300;

  /** The characters of others' tasks, changes and output in one nudge. */
  private static final int QUOTED = 6_000;

  private NudgeText() {}

  static String of(
      String session,
      List<Collision> collisions,
      Map<String, RadarMachine.Peer> peers,
      List<String> keepsAgainst) {
    List<String> lines = new ArrayList<>();
    List<Overlap> hot =
        collisions.stream().flatMap(it -> it.files().stream()).filter(Overlap::isHot).toList();
    if (hot.isEmpty()) {
      lines.add("Your changes overlap with another agent's, although they would merge for now.");
    } else if (hot.stream().allMatch(Overlap::mergesAndBreaks)) {
      lines.add("Your changes would merge with another agent's, and the result would be broken.");
    } else {
      lines.add("Your changes would conflict with another agent's if they were merged now.");
    }
    int share = QUOTED / Math.min(MOST_PEERS, collisions.size());
    for (Collision collision : collisions.stream().limit(MOST_PEERS).toList()) {
      String name = collision.peerOf(session);
      RadarMachine.Peer peer = peers.getOrDefault(name, RadarMachine.Peer.UNKNOWN);
      lines.add("");
      lines.add("With " + quote(name) + ":");
      List<String> places =
          collision.files().stream()
              .sorted(Comparator.comparing(Overlap::severity))
              .flatMap(file -> places(session, collision, file))
              .toList();
      places.stream().limit(MOST_FILES).forEach(place -> lines.add("- " + place));
      if (places.size() > MOST_FILES) {
        lines.add("- and " + (places.size() - MOST_FILES) + " more");
      }
      collision.files().stream()
          .flatMap(file -> file.check().stream())
          .forEach(check -> addQuoted(lines, "The check's output:", check.excerpt(), share / 3));
      addQuoted(lines, "Their task, which is not yours:", peer.task(), share / 6);
      addQuoted(lines, "Their change, which is not in your folder:", peer.hunks(), share / 2);
      if (keepsAgainst.contains(name)) {
        lines.add("They are asked to move aside. Keep your change, and do not widen it here.");
      } else {
        lines.add(
            "They keep their change. "
                + (collision.files().stream().allMatch(Overlap::mergesAndBreaks)
                    ? "Make yours work both with and without it if you can, such as by keeping an old name usable or by not relying on one."
                    : "Move yours to other lines or another file if you can."));
      }
    }
    if (collisions.size() > MOST_PEERS) {
      lines.add("");
      lines.add("Other agents that you collide with: " + (collisions.size() - MOST_PEERS) + ".");
    }
    lines.add("");
    lines.add(
        "Where you both changed a file, line numbers are those of the base that you share. Work only in your own folder, and drop"
            + " nothing that your task needs. If the overlap cannot be avoided, say so in your answer.");
    return String.join("\n", lines);
  }

  private static Stream<String> places(String session, Collision collision, Overlap file) {
    Stream<String> names =
        file.names().orElse(List.of()).stream()
            .map(
                name -> {
                  boolean own = collision.removerOf(name).equals(session);
                  return (own ? "you" : "they")
                      + " removed, renamed or moved "
                      + quote(name.name())
                      + " ("
                      + quote(name.removedPath())
                      + ", line "
                      + name.removedLine()
                      + "), and "
                      + (own ? "they" : "you")
                      + " added a use of it ("
                      + quote(file.path())
                      + ", line "
                      + name.usedLine()
                      + ")";
                });
    Stream<String> checks =
        file.check().stream()
            .map(
                check ->
                    "the project's check fails on the merge of "
                        + check.sessions().stream()
                            .limit(MOST_PEERS)
                            .map(NudgeText::quote)
                            .collect(joining(", "))
                        + ", and passes on each alone");
    return Stream.concat(
        file.mergesAndBreaks()
            ? checks
            : Stream.of(quote(file.path()) + where(file.ranges()) + ": " + why(file)),
        names);
  }

  /** Each line is marked, so that none can pass for ours. */
  private static void addQuoted(List<String> lines, String title, String text, int limit) {
    if (!text.isBlank()) {
      lines.add(title);
      Stream.of(Excerpts.ends(text.stripTrailing(), limit).split("\\R", -1))
          .forEach(line -> lines.add("> " + line));
    }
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
