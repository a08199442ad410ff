package dev.muster.acp;

/**
 * What one running call has printed. Some agents send each piece once, and some all of it so far.
 * It is passed on in whole lines, so that a key which came in two pieces can still be masked.
 */
final class LiveOutput {
  private static final int LONGEST_LINE = 4_000;
  private static final int OVERLAP = 200;

  private final int limit;
  private final StringBuilder kept = new StringBuilder();
  private long leftOut;
  private String unfinishedLine = "";
  private int snapshotLength;
  private String snapshotEnd = "";

  /** Keeps the start and the end of the pieces, {@code limit} characters together. */
  LiveOutput(int limit) {
    this.limit = limit;
  }

  /** Takes the next piece, and gives the lines that it completes. */
  String piece(String text) {
    kept.append(text);
    if (kept.length() > limit) {
      leftOut += kept.length() - limit;
      kept.delete(limit / 2, kept.length() - limit / 2);
    }
    String waiting = unfinishedLine + text;
    int end = endOfLines(waiting);
    end = waiting.length() - end > LONGEST_LINE ? waiting.length() : end;
    unfinishedLine = waiting.substring(end);
    return waiting.substring(0, end);
  }

  /** Takes all the output so far, or its end if it has grown long, and gives the new lines. */
  String snapshot(String text) {
    String lines = text.substring(0, endOfLines(text));
    if (lines.isEmpty()) {
      return "";
    }
    int overlap =
        lines.startsWith(snapshotEnd, snapshotLength - snapshotEnd.length())
            ? snapshotLength - snapshotEnd.length()
            : lines.lastIndexOf(snapshotEnd);
    String added = overlap < 0 ? lines : lines.substring(overlap + snapshotEnd.length());
    snapshotLength = lines.length();
    snapshotEnd = lines.substring(Math.max(0, lines.length() - OVERLAP));
    return added;
  }

  /** The pieces together. Where some are left out, so are the halves of lines at the cut. */
  String pieces() {
    if (leftOut == 0) {
      return kept.toString();
    }
    String start = kept.substring(0, endOfLines(kept.substring(0, limit / 2)));
    int lineBreak = kept.indexOf("\n", limit / 2);
    boolean oneLine = lineBreak < 0 || lineBreak == kept.length() - 1;
    String end = kept.substring(oneLine ? limit / 2 : lineBreak + 1);
    long count = leftOut + limit - start.length() - end.length();
    return start + "[" + count + " characters left out]\n" + end;
  }

  private static int endOfLines(String text) {
    return Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1;
  }
}
