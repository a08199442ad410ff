package dev.muster.review.change.internal.domain;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A hunk whose lines are still coming. Its header says how many. */
final class HunkDraft {
  private static final int PIECE_SIZE = 16 * 1024;
  private static final Pattern HEADER =
      Pattern.compile("@@ -(\\d{1,9})(?:,(\\d{1,9}))? \\+(\\d{1,9})(?:,(\\d{1,9}))? @@");

  private final DiffHunk empty;
  private final List<DiffHunk.Piece> pieces = new ArrayList<>();
  private final StringBuilder text = new StringBuilder();
  private int oldLine;
  private int newLine;
  private int pieceOldLine;
  private int pieceNewLine;

  private HunkDraft(DiffHunk empty) {
    this.empty = empty;
    oldLine = empty.oldStart();
    newLine = empty.newStart();
    pieceOldLine = oldLine;
    pieceNewLine = newLine;
  }

  /** Empty if the line is no hunk header. */
  static Optional<HunkDraft> begin(String header) {
    Matcher numbers = HEADER.matcher(header);
    if (!numbers.lookingAt()) {
      return Optional.empty();
    }
    return Optional.of(
        new HunkDraft(
            new DiffHunk(
                header,
                number(numbers, 1),
                number(numbers, 2),
                number(numbers, 3),
                number(numbers, 4),
                List.of())));
  }

  private static int number(Matcher numbers, int group) {
    return numbers.group(group) == null ? 1 : Integer.parseInt(numbers.group(group));
  }

  /** Adds a line, and tells whether the header left room for one with its sign. */
  boolean add(String line) {
    switch (line.charAt(0)) {
      case ' ' -> {
        oldLine++;
        newLine++;
      }
      case '-' -> oldLine++;
      case '+' -> newLine++;
      case '\\' -> {}
      default -> {
        return false;
      }
    }
    text.append(line).append('\n');
    if (text.length() >= PIECE_SIZE) {
      endPiece();
    }
    return oldLine <= empty.last(true) + 1 && newLine <= empty.last(false) + 1;
  }

  /** Whether it has got as far as the first line of the file after the change, and no further. */
  boolean isAfterFirstLine() {
    return newLine == 2;
  }

  boolean isWhole() {
    return oldLine > empty.last(true) && newLine > empty.last(false);
  }

  DiffHunk finish() {
    endPiece();
    return new DiffHunk(
        empty.header(),
        empty.oldStart(),
        empty.oldCount(),
        empty.newStart(),
        empty.newCount(),
        List.copyOf(pieces));
  }

  private void endPiece() {
    if (!text.isEmpty()) {
      pieces.add(new DiffHunk.Piece(pieceOldLine, pieceNewLine, text.toString()));
      text.setLength(0);
      pieceOldLine = oldLine;
      pieceNewLine = newLine;
    }
  }
}
