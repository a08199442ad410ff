package dev.muster.review.change.internal.domain;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One hunk. Its text is held in small pieces, so that a huge one needs no huge array.
 *
 * @param header its line that begins with two at signs
 */
record DiffHunk(
    String header, int oldStart, int oldCount, int newStart, int newCount, List<Piece> pieces) {
  /** Whole lines, each with its sign and its line feed, and the numbers that the first one has. */
  record Piece(int oldLine, int newLine, String text) {
    int first(boolean old) {
      return old ? oldLine : newLine;
    }

    Stream<Line> lines(boolean old) {
      List<Line> lines = new ArrayList<>();
      int next = first(old);
      for (String line : text.split("\n", 0)) {
        char sign = line.charAt(0);
        lines.add(new Line(sign, isOn(old, sign) ? next++ : -1, line.substring(1)));
      }
      return lines.stream();
    }
  }

  /** A line with its number on one side of the change, which is negative if that side lacks it. */
  record Line(char sign, int number, String text) {
    boolean isOnThisSide() {
      return number >= 0;
    }

    String numbered(int width) {
      String digits = isOnThisSide() ? Integer.toString(number) : "";
      return " ".repeat(width - digits.length()) + digits + " " + sign + text + "\n";
    }
  }

  int first(boolean old) {
    return old ? oldStart : newStart;
  }

  /** Less than {@link #first} if the hunk has no line on that side. */
  int last(boolean old) {
    return first(old) + (old ? oldCount : newCount) - 1;
  }

  /** The text of a line that is in this hunk. */
  String line(int number, boolean old) {
    Piece piece = pieces.get(0);
    for (Piece later : pieces) {
      if (later.first(old) <= number) {
        piece = later;
      }
    }
    return piece
        .lines(old)
        .filter(line -> line.number() == number)
        .findFirst()
        .orElseThrow()
        .text();
  }

  /** All of its lines, numbered on one side. */
  Stream<Line> lines(boolean old) {
    return pieces.stream().flatMap(piece -> piece.lines(old));
  }

  /** The text of the lines that one side has. */
  List<String> texts(boolean old) {
    return lines(old).filter(Line::isOnThisSide).map(Line::text).toList();
  }

  /** Gives the header, and then each line after its number on one side. */
  void numbered(boolean old, Consumer<String> out) {
    out.accept(header + "\n");
    int width = Integer.toString(Math.max(1, last(old))).length();
    lines(old).forEach(line -> out.accept(line.numbered(width)));
  }

  private static boolean isOn(boolean old, char sign) {
    return sign == ' ' || sign == (old ? '-' : '+');
  }

  /** A hunk whose lines are still coming. Its header says how many. */
  static final class Builder {
    private static final int PIECE_SIZE = 16 * 1024;
    private static final Pattern HEADER =
        Pattern.compile("@@ -(\\d{1,9})(?:,(\\d{1,9}))? \\+(\\d{1,9})(?:,(\\d{1,9}))? @@");

    private final String header;
    private final int oldStart;
    private final int oldCount;
    private final int newStart;
    private final int newCount;
    private final List<Piece> pieces = new ArrayList<>();
    private final StringBuilder text = new StringBuilder();
    private int oldSeen;
    private int newSeen;
    private int oldBeforePiece;
    private int newBeforePiece;

    private Builder(String header, Matcher numbers) {
      this.header = header;
      oldStart = number(numbers, 1);
      oldCount = number(numbers, 2);
      newStart = number(numbers, 3);
      newCount = number(numbers, 4);
    }

    /** Empty if the line is no hunk header. */
    static Optional<Builder> begin(String header) {
      Matcher numbers = HEADER.matcher(header);
      return numbers.lookingAt() ? Optional.of(new Builder(header, numbers)) : Optional.empty();
    }

    private static int number(Matcher numbers, int group) {
      return numbers.group(group) == null ? 1 : Integer.parseInt(numbers.group(group));
    }

    /** Adds a line, and tells whether the header left room for one with its sign. */
    boolean add(String line) {
      char sign = line.charAt(0);
      oldSeen += isOn(true, sign) ? 1 : 0;
      newSeen += isOn(false, sign) ? 1 : 0;
      text.append(line).append('\n');
      if (text.length() >= PIECE_SIZE) {
        endPiece();
      }
      return " -+\\".indexOf(sign) >= 0 && oldSeen <= oldCount && newSeen <= newCount;
    }

    /** Whether it has got as far as the first line of the file after the change, and no further. */
    boolean isAfterFirstLine() {
      return newStart + newSeen == 2;
    }

    boolean isWhole() {
      return oldSeen == oldCount && newSeen == newCount;
    }

    DiffHunk build() {
      endPiece();
      return new DiffHunk(header, oldStart, oldCount, newStart, newCount, List.copyOf(pieces));
    }

    private void endPiece() {
      if (!text.isEmpty()) {
        pieces.add(
            new Piece(oldStart + oldBeforePiece, newStart + newBeforePiece, text.toString()));
        text.setLength(0);
        oldBeforePiece = oldSeen;
        newBeforePiece = newSeen;
      }
    }
  }
}
