package dev.muster.core.process.internal;

import dev.muster.core.text.internal.Excerpts;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Picks from a command's output, line by line and in bounded memory, what says which test failed
 * and why. Output that is short enough stays as it is. Otherwise runs of stack frames are folded,
 * and the room goes to the end, the lines that name a failure, what is near those, and errors, in
 * that order. Not thread-safe.
 */
final class FailureExcerpt {
  /** Below a check's 8,000 characters, since masking a secret can make a line longer. */
  static final int LIMIT = 7600;

  private static final int END = 1500;
  private static final int SHARE = 2400;
  private static final int LONGEST_NEAR_FAILURE = 600;
  private static final int LINES_BEFORE = 3;
  private static final int LINES_AFTER = 16;
  private static final int FIRST_FRAMES = 2;
  private static final int MOST_FRAMES = 5;
  private static final int MOST_ALIKE = 10;
  private static final int GAP = "[1234567890 lines left out]\n".length();

  private static final Pattern FRAME =
      Pattern.compile(
          "^\\s*+(\\[ERROR]\\s++)?at \\S|^\\s++(File \".*\", line \\d|\\d++: \\S++$|/\\S+\\.go:\\d++( \\+0x\\w++)?$)"
              + "|^\\s++\\S[^(]*+\\(\\S+:\\d+\\)$|^[\\w./-]+\\.(\\(\\*?\\w+\\)\\.)?[\\w.]+\\((0x|\\{|\\.\\.\\.|\\))");
  private static final Pattern LIBRARY_FRAME =
      Pattern.compile(
          "node:|node_modules|site-packages|/lib/python|/rustc/|\\b(java|jdk|sun|junit|opentest4j|assertj|apache|gradle|System|Xunit|NUnit)[./]");
  private static final Pattern FAILURE =
      Pattern.compile(
          "\\bFAIL(ED|URE)?\\b|<<< ERROR|^\\s*+(not ok\\b|[●✖✕✗×] |Failed \\S|\\d++\\) \\S)|panicked at|^panic:"
              + "|^(_{3}|-{4} ).* (_{3,}|-{4})$|^ERROR[: ] ?\\S*test|^\\[ERROR] {3}\\S");

  /** A test that passed, or a line of a log, whatever words it has. */
  private static final Pattern HARMLESS =
      Pattern.compile(
          "^\\s*+(ok\\b|[✓✔√]|Passed |--- PASS|\\[?(INFO|DEBUG|TRACE|WARN))|\\bPASSED\\b|\\.\\.\\. ok$|● Console");

  private static final Pattern ERROR =
      Pattern.compile("(?i)\\berror\\b|\\w(Error|Exception)\\b|^E {2}|\\bfail|\\.go:\\d+:");

  private record Line(long number, String text) {}

  /** The first lines that it is given and the last, with so many characters of each. */
  private static final class Lines {
    final List<Line> first = new ArrayList<>();
    final Deque<Line> last = new ArrayDeque<>();
    private final int firstRoom;
    private final int lastRoom;
    private int firstSize;
    private int lastSize;

    Lines(int firstRoom, int lastRoom) {
      this.firstRoom = firstRoom;
      this.lastRoom = lastRoom;
    }

    void add(Line line) {
      if (firstSize < firstRoom) {
        first.add(line);
        firstSize += line.text().length() + 1;
        return;
      }
      last.add(line);
      lastSize += line.text().length() + 1;
      while (lastSize > lastRoom && last.size() > 1) {
        lastSize -= last.removeFirst().text().length() + 1;
      }
    }

    List<Line> all() {
      List<Line> all = new ArrayList<>(first);
      all.addAll(last);
      return all;
    }
  }

  private final StringBuilder whole = new StringBuilder();
  private final Lines end = new Lines(0, LIMIT);
  private final Lines failures = new Lines(SHARE / 2, SHARE / 3);
  private final Lines nearFailures = new Lines(SHARE, SHARE);
  private final Lines errors = new Lines(SHARE / 2, SHARE / 2);
  private final Deque<Line> recent = new ArrayDeque<>();
  private final Map<String, Integer> alike = new HashMap<>();
  private long lines;
  private int afterFailure;
  private int afterError;
  private int frames;
  private int framesShown;
  private String lastFolded = "";
  private boolean endsLine = true;
  private boolean afterPythonFrame;

  /**
   * @param terminated false for a last line that has no line break
   */
  void add(String raw, boolean terminated) {
    String text = Excerpts.withoutColours(raw);
    endsLine = terminated;
    if (whole.length() <= LIMIT) {
      whole.append(text).append(terminated ? "\n" : "");
    }
    String start = text.substring(0, Math.min(text.length(), LONGEST_NEAR_FAILURE)).stripTrailing();
    boolean source = afterPythonFrame && start.startsWith("    ");
    afterPythonFrame = source || start.startsWith("  File \"");
    if (!source && !FRAME.matcher(start).find()) {
      endFrames();
      take(text, start);
    } else if (++frames <= FIRST_FRAMES
        || (framesShown < MOST_FRAMES && !source && !LIBRARY_FRAME.matcher(start).find())) {
      framesShown++;
      lastFolded = "";
      take(text, "");
    } else {
      // Python puts the place of the failure last.
      lastFolded = afterPythonFrame ? (source ? lastFolded : text) : "";
    }
  }

  private void endFrames() {
    int folded = frames - framesShown - (lastFolded.isEmpty() ? 0 : 1);
    if (folded > 0) {
      take("\t[" + folded + " lines of stack frames left out]", "");
    }
    if (!lastFolded.isEmpty()) {
      take(lastFolded, "");
    }
    frames = 0;
    framesShown = 0;
    lastFolded = "";
  }

  /**
   * @param start the part of the line that may mark a failure
   */
  private void take(String text, String start) {
    Line line = new Line(lines++, text);
    end.add(line);
    boolean fits = text.length() <= LONGEST_NEAR_FAILURE;
    boolean counts = !HARMLESS.matcher(start).find();
    boolean error = counts && ERROR.matcher(start).find();
    // Secrets are masked by whole lines and words, so only a line that reports a failure is cut.
    Line brief = fits ? line : new Line(line.number(), start.replaceFirst("[\\w-]*+$", "") + "...");
    if (counts && FAILURE.matcher(start).find() && isNews(start)) {
      failures.add(brief);
      recent.forEach(nearFailures::add);
      recent.clear();
      afterFailure = LINES_AFTER;
    } else if (afterFailure > 0 && (fits || error)) {
      afterFailure -= text.isBlank() ? 0 : 1;
      nearFailures.add(brief);
    } else if (error && isNews(start)) {
      errors.add(brief);
      afterError = LINES_BEFORE;
    } else if (afterError > 0 && fits) {
      afterError--;
      errors.add(line);
    } else if (fits) {
      recent.add(line);
      if (recent.size() > LINES_BEFORE) {
        recent.removeFirst();
      }
    }
  }

  /** Not a line that a log repeats with other numbers. */
  private boolean isNews(String text) {
    if (alike.size() > 1000) {
      alike.clear();
    }
    return alike.merge(text.replaceAll("\\d+", ""), 1, (seen, one) -> Math.min(seen + 1, 99))
        <= MOST_ALIKE;
  }

  String text() {
    if (whole.length() <= LIMIT) {
      return whole.toString();
    }
    endFrames();
    List<Line> backwards = new ArrayList<>();
    end.last.descendingIterator().forEachRemaining(backwards::add);
    NavigableMap<Long, String> chosen = new TreeMap<>();
    int size = GAP;
    size += choose(backwards, END, chosen);
    size += choose(failures.all(), SHARE + SHARE / 4, chosen);
    size += choose(nearFailures.all(), LIMIT - size - SHARE / 3, chosen);
    size += choose(errors.all(), Math.min(SHARE, LIMIT - size), chosen);
    size += choose(backwards, LIMIT - size, chosen);
    if (!chosen.containsKey(lines - 1) && LIMIT - size > 2 * GAP) {
      String last = backwards.get(0).text();
      String tail = last.substring(Math.max(0, last.length() - (LIMIT - size - 2 * GAP)));
      chosen.put(lines - 1, "..." + tail.replaceFirst("^[\\w\\uDC00-\\uDFFF-]{0,500}", ""));
    }
    StringBuilder text = new StringBuilder();
    long next = 0;
    for (Map.Entry<Long, String> line : chosen.entrySet()) {
      if (line.getKey() > next) {
        text.append(
            next == 0
                ? "[earlier output left out]\n"
                : "[" + (line.getKey() - next) + " lines left out]\n");
      }
      text.append(line.getValue()).append('\n');
      next = line.getKey() + 1;
    }
    return text.substring(0, Math.max(0, text.length() - (endsLine ? 0 : 1)));
  }

  /** Takes lines until one does not fit, and gives the room that they and their gaps use. */
  private static int choose(List<Line> lines, int room, Map<Long, String> chosen) {
    int used = 0;
    for (Line line : lines) {
      if (!chosen.containsKey(line.number())) {
        boolean joins =
            chosen.containsKey(line.number() - 1) || chosen.containsKey(line.number() + 1);
        int size = line.text().length() + 1 + (joins ? 0 : GAP);
        if (used + size > room) {
          break;
        }
        chosen.put(line.number(), line.text());
        used += size;
      }
    }
    return used;
  }
}
