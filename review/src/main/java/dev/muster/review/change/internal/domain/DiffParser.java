package dev.muster.review.change.internal.domain;

import static java.util.Objects.requireNonNull;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.review.change.domain.Diff;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a diff a line at a time. Inside a hunk only the header's counts say where it ends, so a
 * changed line that looks like a header is never taken for one.
 */
public final class DiffParser {
  private static final Pattern NOTE =
      Pattern.compile("(?:old|new|new file|deleted file) mode |(?:rename|copy) from ");
  private static final Pattern DIFFERS =
      Pattern.compile("(?:Binary files|Files|Symbolic links) (.{1,4096}) and (.{1,4096}) differ");
  private static final Pattern OTHER_TYPE =
      Pattern.compile("File (.{1,4096}) is a [a-z ]+ while file (.{1,4096}) is a [a-z ]+");
  private static final Pattern SUBMODULE =
      Pattern.compile(
          "Submodule (.{1,4096}) (?:contains \\w+ content|\\p{XDigit}+\\.{2,3}\\p{XDigit}+(?: \\([a-z ]+\\))?:?)");
  private static final Pattern POINTER =
      Pattern.compile(
          "\\+Subproject commit \\p{XDigit}{40,64}(?:-dirty)?|[+ ]version https://git-lfs\\.github\\.com/spec/v1");

  private static final Pattern ONLY_IN = Pattern.compile("Only in .{1,4096}?: ");

  private final Map<String, FileDiff.Builder> files = new TreeMap<>();
  private final StringBuilder unfinishedLine = new StringBuilder();
  private FileDiff.@Nullable Builder file;
  private DiffHunk.@Nullable Builder hunk;
  private @Nullable String minusLine;

  /** Whether git has begun a file, and its lines of minus and plus signs may still come. */
  private boolean inGitHeader;

  private boolean expectsHunk;
  private boolean afterHunk;
  private boolean sawText;

  /** Whether it has commit messages, in which any line may stand. */
  private boolean hasMessages;

  private long size;
  private int lineNumber;

  /** Takes the next piece of the text, which may end anywhere. */
  public void feed(String text) {
    size += text.length();
    if (size > Diff.MAX_SIZE) {
      throw new IllegalArgumentException(
          "the diff is longer than the limit of 64 MB; review less of it at once");
    }
    int at = 0;
    for (int end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', at)) {
      takeLine(
          unfinishedLine.isEmpty()
              ? text.substring(at, end)
              : unfinishedLine.append(text, at, end).toString());
      unfinishedLine.setLength(0);
      at = end + 1;
    }
    unfinishedLine.append(text, at, text.length());
  }

  public ParsedDiff finish() {
    if (!unfinishedLine.isEmpty()) {
      takeLine(unfinishedLine.toString());
    }
    boolean bareHeader = inGitHeader && requireNonNull(file).notes.isEmpty();
    if (hunk != null || expectsHunk || bareHeader || (minusLine != null && inGitHeader)) {
      throw malformed("it ends in the middle of a file, so it may have been cut off");
    }
    endFile();
    if (files.isEmpty() && sawText) {
      throw new IllegalArgumentException(
          "the diff is malformed: it has no 'diff --git' line, and no '---' and '+++' pair");
    }
    Map<String, FileDiff> finished = new LinkedHashMap<>();
    files.forEach((path, builder) -> finished.put(path, builder.build()));
    return new ParsedDiff(finished);
  }

  private void takeLine(String raw) {
    int start = lineNumber++ == 0 && raw.startsWith("\uFEFF") ? 1 : 0;
    String line = raw.substring(start, raw.length() - (raw.endsWith("\r") ? 1 : 0));
    if (lineNumber == 1 && line.contains("\r@@ ")) {
      throw malformed("its lines end in a lone carriage return; save it with line feeds");
    }
    if (hunk != null) {
      // Editors and mailers strip the one space of an empty line of context.
      inHunk(requireNonNull(file), hunk, line.isEmpty() ? " " : line);
    } else {
      sawText |= !line.isBlank();
      hasMessages |= line.startsWith("From ") || line.startsWith("commit ");
      betweenHunks(line);
    }
  }

  private void inHunk(FileDiff.Builder current, DiffHunk.Builder builder, String line) {
    if (!builder.add(line)) {
      throw malformed("the hunk's lines do not match the counts in its header");
    }
    // A pointer is the whole of its file, so a page that quotes one further down is text.
    current.opaque |= builder.isAfterFirstLine() && POINTER.matcher(line).matches();
    current.added += line.charAt(0) == '+' ? 1 : 0;
    current.removed += line.charAt(0) == '-' ? 1 : 0;
    current.size += line.length() + 1;
    if (builder.isWhole()) {
      current.hunks.add(builder.build());
      hunk = null;
      afterHunk = true;
    }
  }

  private void betweenHunks(String line) {
    String minus = minusLine;
    boolean justAfterHunk = afterHunk;
    minusLine = null;
    afterHunk = justAfterHunk && line.startsWith("\\");
    if (line.startsWith("@@")) {
      beginHunk(line);
    } else if (expectsHunk) {
      throw malformed("a hunk should begin here, with '@@'");
    } else if (line.startsWith("diff --cc ") || line.startsWith("diff --combined ")) {
      throw malformed("it is the combined diff of a merge; compare with one parent");
    } else if (line.startsWith("diff --git ")) {
      beginFile().path = DiffPaths.ofGitHeader(line.substring(11));
      inGitHeader = true;
    } else if (line.startsWith("--- ")) {
      minusLine = line;
    } else if (minus != null && line.startsWith("+++ ")) {
      nameFile(DiffPaths.ofMarker(minus.substring(4)), DiffPaths.ofMarker(line.substring(4)));
    } else if (justAfterHunk && isHunkLine(line)) {
      throw malformed("the hunk has more lines than its header says");
    } else if (line.startsWith("Submodule ") && SUBMODULE.matcher(line).matches()) {
      beginOpaque(SUBMODULE.matcher(line).replaceFirst("$1"));
    } else if (inGitHeader) {
      gitHeader(requireNonNull(file), line);
    } else if (!hasMessages && ONLY_IN.matcher(line).lookingAt()) {
      throw malformed(
          "it names a file that was added or removed, and does not show it; run diff with -N");
    } else if (!hasMessages || line.startsWith("Binary files ")) {
      Matcher names = (line.startsWith("File ") ? OTHER_TYPE : DIFFERS).matcher(line);
      if (names.matches()) {
        beginOpaque(DiffPaths.choose(names.group(1), names.group(2)));
      }
    }
  }

  private void beginOpaque(String path) {
    FileDiff.Builder named = beginFile();
    named.path = path;
    named.opaque = true;
    inGitHeader = false;
  }

  /** Two dashes begin a mail's signature. */
  private static boolean isHunkLine(String line) {
    return !line.isBlank() && "+- ".indexOf(line.charAt(0)) >= 0 && !line.strip().equals("--");
  }

  private void gitHeader(FileDiff.Builder current, String line) {
    if (NOTE.matcher(line).lookingAt()) {
      current.notes.add(line);
    }
    if (line.startsWith("new file mode ")) {
      current.kind = FileDiff.Kind.ADDED;
    } else if (line.startsWith("deleted file mode ")) {
      current.kind = FileDiff.Kind.DELETED;
    } else if (line.startsWith("rename to ") || line.startsWith("copy to ")) {
      current.kind = line.startsWith("copy") ? FileDiff.Kind.ADDED : FileDiff.Kind.RENAMED;
      current.path = DiffPaths.unquote(line.substring(line.indexOf(" to ") + 4));
    } else if (line.startsWith("Binary files ") || line.equals("GIT binary patch")) {
      current.opaque = true;
      inGitHeader = false;
    }
  }

  private void nameFile(String before, String after) {
    FileDiff.Builder current = inGitHeader ? requireNonNull(file) : beginFile();
    if (current.path.isEmpty()) {
      current.path = DiffPaths.choose(before, after);
    }
    if (before.equals(DiffPaths.NO_FILE)) {
      current.kind = FileDiff.Kind.ADDED;
    } else if (after.equals(DiffPaths.NO_FILE)) {
      current.kind = FileDiff.Kind.DELETED;
    }
    inGitHeader = false;
    expectsHunk = true;
  }

  private void beginHunk(String line) {
    if (file == null || !(expectsHunk || !file.hunks.isEmpty())) {
      throw malformed("a hunk comes before the '---' and '+++' lines that name its file");
    }
    hunk =
        DiffHunk.Builder.begin(line)
            .filter(builder -> !builder.isWhole())
            .orElseThrow(() -> malformed("'" + Excerpts.line(line, 60) + "' is no hunk header"));
    expectsHunk = false;
  }

  private FileDiff.Builder beginFile() {
    endFile();
    file = new FileDiff.Builder();
    return file;
  }

  private void endFile() {
    if (file == null) {
      return;
    }
    if (file.path.isEmpty() || file.path.equals(DiffPaths.NO_FILE)) {
      throw malformed("the file before this line has no name");
    }
    files.merge(file.path, file, FileDiff.Builder::merge);
    if (files.size() > Diff.MAX_FILES) {
      throw new IllegalArgumentException(
          "the diff has more than the limit of " + Diff.MAX_FILES + " files");
    }
  }

  private IllegalArgumentException malformed(String cause) {
    return new IllegalArgumentException(
        "the diff is malformed at line " + lineNumber + ": " + cause);
  }
}
