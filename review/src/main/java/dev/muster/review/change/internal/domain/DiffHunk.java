package dev.muster.review.change.internal.domain;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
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
    String text = piece.text();
    int next = piece.first(old);
    for (int at = 0; at < text.length(); at = text.indexOf('\n', at) + 1) {
      if (isOn(old, text.charAt(at)) && next++ == number) {
        return text.substring(at + 1, text.indexOf('\n', at));
      }
    }
    return "";
  }

  IntStream addedLines() {
    IntStream.Builder added = IntStream.builder();
    for (Piece piece : pieces) {
      String text = piece.text();
      int line = piece.newLine();
      for (int at = 0; at < text.length(); at = text.indexOf('\n', at) + 1) {
        if (text.charAt(at) == '+') {
          added.add(line);
        }
        line += isOn(false, text.charAt(at)) ? 1 : 0;
      }
    }
    return added.build();
  }

  /** The lines on one side, without their signs. */
  List<String> lines(boolean old) {
    return pieces.stream()
        .flatMap(piece -> Stream.of(piece.text().split("\n")))
        .filter(line -> isOn(old, line.charAt(0)))
        .map(line -> line.substring(1))
        .toList();
  }

  /** Gives the header, and then each line after its number on one side. */
  void numbered(boolean old, Consumer<String> out) {
    out.accept(header + "\n");
    int width = Integer.toString(Math.max(1, last(old))).length();
    int next = first(old);
    for (Piece piece : pieces) {
      String text = piece.text();
      for (int at = 0; at < text.length(); ) {
        int end = text.indexOf('\n', at) + 1;
        String number = isOn(old, text.charAt(at)) ? Integer.toString(next++) : "";
        out.accept(" ".repeat(width - number.length()) + number + " " + text.substring(at, end));
        at = end;
      }
    }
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
