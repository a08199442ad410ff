package dev.muster.convergence.git.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.muster.convergence.change.domain.FileChange;
import dev.muster.convergence.change.domain.Hunk;
import dev.muster.core.files.internal.Digests;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.git.internal.Git;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads git's diff of two commits, made as its merge would make it.
 *
 * <p>Paths come from the raw listing, and hunks are matched to them by blob ids, so no quoted name
 * is ever parsed. The patch has a line of context, since with none git first cuts off the files'
 * common end, which can move a hunk.
 */
final class CommitDiffs {
  /** The default limit of a merge, which is higher than that of a diff. */
  private static final String RENAME_LIMIT = "-l7000";

  private static final Pattern HUNK = Pattern.compile("@@ -(\\d+)(,0)?");

  private CommitDiffs() {}

  /** The changed files, with at least those of the given paths; for none, all. */
  static List<FileChange> between(Git git, String from, String to, Collection<String> paths) {
    String[] command =
        GitPathLists.commandFor(
            paths,
            "diff-tree",
            "-r",
            "-z",
            "--raw",
            "--patch",
            "--unified=1",
            "--inter-hunk-context=0",
            "--histogram",
            "--no-indent-heuristic",
            "-M",
            RENAME_LIMIT,
            "--no-rename-empty",
            "--irreversible-delete",
            "--full-index",
            "--no-abbrev",
            "--no-ext-diff",
            "--no-textconv",
            "--no-color",
            "--ignore-submodules=none",
            from,
            to);
    return parse(git.setting("core.bigFileThreshold", "16m").run(command));
  }

  /** Only which files differ, with no hunks. */
  static List<FileChange> names(Git git, String from, String to, boolean moves) {
    return parse(
        git.run(
            "diff-tree",
            "-r",
            "-z",
            "--raw",
            "--no-abbrev",
            RENAME_LIMIT,
            moves ? "-M" : "--no-renames",
            from,
            to));
  }

  private static List<FileChange> parse(Git.Output output) {
    String text = new String(output.bytes(), ISO_8859_1);
    int patch = text.indexOf("\0\0");
    Map<String, List<Hunk>> hunks = patch < 0 ? Map.of() : hunks(text, patch + 2);
    Iterator<String> fields =
        List.of(text.substring(0, patch < 0 ? text.length() : patch).split("\0", -1)).iterator();
    List<FileChange> files = new ArrayList<>();
    while (fields.hasNext()) {
      // ":mode mode id id status", then one path, or two for a move.
      String[] head = fields.next().split(" ", -1);
      if (head.length == 5) {
        String origin = name(fields.next());
        FileChange change = change(origin, head, hunks);
        files.add(head[4].startsWith("R") ? change.movedTo(name(fields.next())) : change);
      }
    }
    return files;
  }

  private static FileChange change(String path, String[] head, Map<String, List<Hunk>> hunks) {
    String before = version(head[0].substring(1), head[2]);
    String after = version(head[1], head[3]);
    boolean byLines = head[0].startsWith(":100") && head[1].startsWith("100");
    return switch (head[4]) {
      case "A" -> FileChange.added(path, after);
      case "D" -> FileChange.deleted(path, before);
      default ->
          FileChange.edited(
              path,
              before,
              after,
              byLines ? hunks.getOrDefault(head[2] + ".." + head[3], List.of()) : List.of());
    };
  }

  /** A link and a file with the same bytes are not the same. */
  private static String version(String mode, String id) {
    return mode.startsWith("100") ? id : id + " " + mode;
  }

  /** By "before..after". Each line of a file has a mark in front, so none can pass for a header. */
  private static Map<String, List<Hunk>> hunks(String text, int from) {
    Map<String, List<Hunk>> all = new HashMap<>();
    HunkBuilder hunk = null;
    List<Hunk> file = new ArrayList<>();
    for (int start = from; start < text.length(); ) {
      int end = text.indexOf('\n', start) + 1;
      char mark = text.charAt(start);
      if (hunk != null && (mark == '-' || mark == '+' || mark == '\\')) {
        hunk.add(mark, text, start + 1, end);
      } else if (hunk != null && (mark == ' ' || mark == '\n')) {
        hunk = hunk.end(file, 1);
      } else {
        if (hunk != null) {
          hunk.end(file, 0);
        }
        hunk = null;
        Matcher header = HUNK.matcher(text).region(start, end);
        if (header.lookingAt()) {
          hunk =
              new HunkBuilder(
                  Integer.parseInt(header.group(1)) + (header.group(2) == null ? 0 : 1));
        } else if (text.startsWith("index ", start)) {
          file = new ArrayList<>();
          all.put(text.substring(start + 6, end - 1).split(" ", 2)[0], file);
        }
      }
      start = end;
    }
    if (hunk != null) {
      hunk.end(file, 0);
    }
    return all;
  }

  /** The removed and added lines between two lines of context. */
  private static final class HunkBuilder {
    private final int start;
    private final StringBuilder before = new StringBuilder();
    private final StringBuilder after = new StringBuilder();
    private int removed;
    private int added;
    private char last = ' ';

    HunkBuilder(int start) {
      this.start = start;
    }

    void add(char mark, String text, int from, int to) {
      if (mark == '\\') {
        // The line above has no line break.
        if (last != ' ') {
          StringBuilder side = last == '-' ? before : after;
          side.setLength(side.length() - 1);
        }
        return;
      }
      last = mark;
      (mark == '-' ? before : after).append(text, from, to);
      removed += mark == '-' ? 1 : 0;
      added += mark == '+' ? 1 : 0;
    }

    /**
     * Adds its hunk, if any, and gives the builder that begins after this many lines of context.
     */
    HunkBuilder end(List<Hunk> hunks, int context) {
      if (last != ' ') {
        hunks.add(
            new Hunk(start, removed, added, digest(before.toString()), digest(after.toString())));
      }
      return new HunkBuilder(start + removed + context);
    }
  }

  static String digest(String text) {
    return Digests.hex(text, 8);
  }

  private static String name(String raw) {
    return FileNames.decode(raw.getBytes(ISO_8859_1));
  }
}
