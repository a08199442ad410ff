package dev.muster.review.change.internal.domain;

import java.util.List;
import java.util.function.Consumer;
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
}
