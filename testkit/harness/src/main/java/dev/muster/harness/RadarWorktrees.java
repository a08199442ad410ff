package dev.muster.harness;

import dev.muster.convergence.change.domain.Changes;
import dev.muster.convergence.change.domain.FileChange;
import dev.muster.convergence.change.domain.Hunk;
import dev.muster.convergence.change.spi.WorkspaceDiffer;
import dev.muster.core.MusterException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Three worktrees in memory. Each time that two of them begin to clash they do so in a file of a
 * new name, so that a stored event or a prompt tells which clash it is about.
 */
final class RadarWorktrees implements WorkspaceDiffer {
  static final List<String> SESSIONS = List.of("ann", "bob", "cy");
  static final List<List<String>> PAIRS =
      List.of(List.of("ann", "bob"), List.of("ann", "cy"), List.of("bob", "cy"));

  private static final Pattern FILE = Pattern.compile("clash\\d+\\.txt");

  private final Map<List<String>, String> clashes = new LinkedHashMap<>();
  private final Set<String> broken = new HashSet<>();
  private Consumer<Path> listener = worktree -> {};
  private int files;
  private int shift;

  static Path folder(String session) {
    return Path.of("/simulated", session).toAbsolutePath();
  }

  /** The clashes that a text names. */
  static List<String> filesIn(String text) {
    return FILE.matcher(text).results().map(MatchResult::group).distinct().toList();
  }

  /** The file in which each pair clashes now. */
  Map<List<String>, String> clashes() {
    return clashes;
  }

  /** Ends a pair's clash, or else begins one. */
  void toggle(List<String> pair, boolean announced) {
    if (clashes.remove(pair) == null) {
      clashes.put(pair, "clash" + ++files + ".txt");
    }
    if (announced) {
      pair.forEach(session -> listener.accept(folder(session)));
    }
  }

  /** Moves every clash down a line, and gives both sides new text. */
  void shift() {
    shift++;
    SESSIONS.forEach(session -> listener.accept(folder(session)));
  }

  /** Makes a worktree unreadable, or else mends it. */
  void toggleBroken(String session) {
    if (!broken.remove(session)) {
      broken.add(session);
    }
  }

  void heal() {
    broken.clear();
  }

  @Override
  public Changes diff(Path worktree) {
    String session = String.valueOf(worktree.getFileName());
    if (broken.contains(session)) {
      throw new MusterException("it cannot be read");
    }
    String text = session + shift;
    List<Hunk> hunks = List.of(new Hunk(1 + shift, 1, 1, "the line", text));
    return Changes.of(
        "base" + shift,
        clashes.entrySet().stream()
            .filter(clash -> clash.getKey().contains(session))
            .map(clash -> FileChange.edited(clash.getValue(), "base" + shift, text, hunks))
            .toList());
  }

  @Override
  public void listen(Consumer<Path> changed) {
    listener = changed;
  }
}
