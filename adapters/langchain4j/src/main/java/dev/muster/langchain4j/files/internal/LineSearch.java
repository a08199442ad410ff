package dev.muster.langchain4j.files.internal;

import static java.util.stream.Collectors.joining;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.muster.core.files.internal.UnicodeText.NotUnicodeException;
import dev.muster.langchain4j.tools.internal.ModelExcerpts;
import dev.muster.langchain4j.tools.internal.ToolArguments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;

/** One search for lines, bounded in time and output. It says when it did not see everything. */
final class LineSearch {
  private static final int SHOWN = 300;

  /** So few, and so short, that they fit among the notes. */
  private static final int NAMED_FILES = 3;

  private static final int NAME_LENGTH = 60;

  private final Pattern pattern;
  private final Predicate<String> glob;
  private final ToolOutput output;
  private final Duration timeLimit;
  private final long began = System.nanoTime();
  private final List<String> notUnicode = new ArrayList<>();
  private int passedOver;
  private long steps;

  LineSearch(ToolArguments arguments, ToolOutput output, Duration timeLimit) {
    this.pattern = SearchPatterns.regex(arguments.text("pattern"), arguments.flag("ignore_case"));
    String asked = arguments.has("glob") ? arguments.text("glob") : "";
    this.glob = asked.isEmpty() ? path -> true : SearchPatterns.glob(asked);
    this.output = output;
    this.timeLimit = timeLimit;
  }

  String in(ConfinedWorkspace workspace, Path start) throws IOException {
    try {
      if (Files.isDirectory(start)) {
        new FolderWalk(workspace, output)
            .below(start, Integer.MAX_VALUE, (file, kind) -> visit(workspace, start, file, kind));
      } else {
        scan(workspace.name(start), TextFile.read(start));
      }
    } catch (OutOfTime e) {
      output.note("Stopped at the time limit, with files unsearched. Narrow the path or pattern.");
    } catch (StackOverflowError e) {
      throw new IOException("the pattern is nested or repeated too deeply", e);
    }
    if (output.isFull()) {
      output.note("There are more matches. Narrow the path, glob or pattern.");
    }
    if (!notUnicode.isEmpty()) {
      output.note(
          "Not searched: "
              + firstNames(notUnicode)
              + ". Each is not UTF-8 text; save it as UTF-8.");
    }
    if (passedOver > 0) {
      output.note("Files passed over as binary, too large or unreadable: " + passedOver + ".");
    }
    return output.textOr("[No line was found.]");
  }

  private static String firstNames(List<String> names) {
    return names.stream()
            .limit(NAMED_FILES)
            .map(name -> ModelExcerpts.line(name, NAME_LENGTH))
            .collect(joining(", "))
        + (names.size() > NAMED_FILES ? " and " + (names.size() - NAMED_FILES) + " more" : "");
  }

  private boolean visit(
      ConfinedWorkspace workspace, Path start, Path file, BasicFileAttributes kind) {
    checkTime();
    String name = workspace.name(file);
    // Models write a glob from the workspace's root or from the folder that they search.
    String inner =
        start.equals(workspace.root()) ? name : name.substring(workspace.name(start).length() + 1);
    if (kind.isRegularFile() && (glob.test(name) || glob.test(inner))) {
      try {
        scan(name, TextFile.read(file));
      } catch (NotUnicodeException e) {
        notUnicode.add(name);
      } catch (IOException e) {
        passedOver++;
      }
    }
    return !output.isFull();
  }

  private void scan(String name, TextFile file) {
    Iterator<String> lines = file.text().lines().iterator();
    for (int number = 1; lines.hasNext() && !output.isFull(); number++) {
      String line = lines.next();
      step();
      Matcher match = pattern.matcher(new TimedLine(line));
      if (match.find()) {
        output.add(name + ":" + number + ": " + around(line, match.start()));
      }
    }
  }

  private static String around(String line, int match) {
    if (line.length() <= SHOWN || match < SHOWN / 2) {
      return ModelExcerpts.start(line, SHOWN);
    }
    int from = match - SHOWN / 3;
    from -= Character.isLowSurrogate(line.charAt(from)) ? 1 : 0;
    return "…" + ModelExcerpts.start(line.substring(from), SHOWN);
  }

  private void step() {
    if (++steps % 256 == 0) {
      checkTime();
    }
  }

  private void checkTime() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("the call was cancelled");
    }
    if (System.nanoTime() - began >= timeLimit.toNanos()) {
      throw new OutOfTime();
    }
  }

  private static final class OutOfTime extends RuntimeException {}

  /** Lets the time limit reach into a match, since one line may be megabytes long. */
  private final class TimedLine implements CharSequence {
    private final String line;

    TimedLine(String line) {
      this.line = line;
    }

    @Override
    public char charAt(int index) {
      step();
      return line.charAt(index);
    }

    @Override
    public int length() {
      return line.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return line.subSequence(start, end);
    }

    @Override
    public String toString() {
      return line;
    }
  }
}
