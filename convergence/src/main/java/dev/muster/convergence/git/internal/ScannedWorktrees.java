package dev.muster.convergence.git.internal;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.muster.convergence.change.domain.FileChange;
import dev.muster.convergence.change.domain.LineRange;
import dev.muster.convergence.collision.domain.Collision;
import dev.muster.convergence.collision.domain.Overlap;
import dev.muster.convergence.collision.domain.RemovedName;
import dev.muster.core.git.internal.Secrets;
import dev.muster.core.text.internal.Excerpts;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The worktrees as one scan recorded them, by session. Immutable, so it can be read while the next
 * scan runs.
 */
public final class ScannedWorktrees {

  private static final int MOST_FILES = 4;
  private static final int MOST_DIFF_BYTES = 1 << 20;
  private static final Pattern HUNK =
      Pattern.compile("@@ -(\\d{1,9})(?:,(\\d{1,9}))? \\+(\\d{1,9})(?:,(\\d{1,9}))?");

  private final Map<String, WorktreeSnapshot> snapshots;
  private final Optional<Path> scratch;

  ScannedWorktrees(Map<String, WorktreeSnapshot> snapshots, Optional<Path> scratch) {
    this.snapshots = snapshots;
    this.scratch = scratch;
  }

  /** As before the first scan, or with a differ that is not git. */
  public static ScannedWorktrees none() {
    return new ScannedWorktrees(Map.of(), Optional.empty());
  }

  /** Where merges among these sessions are made. */
  public TrialCheckout trialsAmong(List<String> sessions) {
    Map<String, WorktreeSnapshot> among = new TreeMap<>(snapshots);
    among.keySet().retainAll(sessions);
    return new TrialCheckout(among, scratch.orElseThrow());
  }

  /** The part of a session's diff that a collision is about, without its secrets. Blocks. */
  public String hunks(String session, Collision collision) {
    WorktreeSnapshot side = snapshots.get(session);
    if (side == null) {
      return "";
    }
    Map<String, List<LineRange>> oldLines = new LinkedHashMap<>();
    Map<String, List<LineRange>> newLines = new HashMap<>();
    for (Overlap file : collision.files()) {
      if (file.check().isPresent()) {
        side.changes().files().forEach(change -> linesOf(oldLines, change.path()));
      } else if (!file.kind().equals(Overlap.REMOVED_NAME)) {
        linesOf(oldLines, file.path()).addAll(file.ranges());
      }
      for (RemovedName name : file.names().orElse(List.of())) {
        if (collision.removerOf(name).equals(session)) {
          linesOf(oldLines, name.removedPath())
              .add(new LineRange(name.removedLine(), name.removedLine()));
        } else {
          linesOf(oldLines, file.path());
          linesOf(newLines, file.path()).add(new LineRange(name.usedLine(), name.usedLine()));
        }
      }
    }
    Secrets secrets = Secrets.ignoredIn(side.git(), side.root(), scratch.stream().toList());
    return side.changes().files().stream()
        .filter(
            change -> oldLines.containsKey(change.path()) || oldLines.containsKey(change.origin()))
        .filter(change -> !secrets.covers(side.root(), change.path()))
        .limit(MOST_FILES)
        .map(
            change ->
                secrets.mask(
                    hunks(
                        side,
                        change,
                        oldLines.getOrDefault(
                            change.path(), oldLines.getOrDefault(change.origin(), List.of())),
                        linesOf(newLines, change.path()))))
        .collect(joining());
  }

  /** Those that touch the given lines; for no lines, all. */
  private static String hunks(
      WorktreeSnapshot side,
      FileChange change,
      List<LineRange> oldLines,
      List<LineRange> newLines) {
    String header =
        "--- "
            + Excerpts.line(change.origin(), 300)
            + "\n+++ "
            + (change.isDeleted() ? "(deleted)" : Excerpts.line(change.path(), 300))
            + "\n";
    String[] command =
        GitPathLists.commandFor(
            List.of(change.origin(), change.path()),
            "diff-tree",
            "-r",
            "-p",
            "-M",
            "--unified=2",
            "--no-ext-diff",
            "--no-textconv",
            "--no-color",
            side.history().fork(),
            side.commit());
    // A command line that cannot carry the paths gives every file's diff.
    if (command[command.length - 1].equals("--")) {
      return header;
    }
    StringBuilder shown = new StringBuilder(header);
    for (String hunk :
        side.gitWithoutAttributes()
            .head(MOST_DIFF_BYTES, command)
            .text()
            .split("\n(?=@@ |diff )", -1)) {
      Matcher place = HUNK.matcher(hunk);
      if (place.lookingAt()
          && ((oldLines.isEmpty() && newLines.isEmpty())
              || touches(place, 1, oldLines)
              || touches(place, 3, newLines))) {
        shown.append(hunk).append('\n');
      }
    }
    return shown.toString();
  }

  private static boolean touches(Matcher hunk, int group, List<LineRange> lines) {
    int start = Integer.parseInt(hunk.group(group));
    int end = start + Integer.parseInt(requireNonNullElse(hunk.group(group + 1), "1"));
    return lines.stream().anyMatch(range -> range.start() <= end && range.end() >= start);
  }

  private static List<LineRange> linesOf(Map<String, List<LineRange>> lines, String path) {
    return lines.computeIfAbsent(path, key -> new ArrayList<>());
  }
}
