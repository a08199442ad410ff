package dev.muster.core.guard.internal;

import dev.muster.core.files.internal.TempFolder;
import dev.muster.core.guard.internal.Baseline.Change;
import dev.muster.core.guard.internal.EditCheck.Findings;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.TurnResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Takes an agent's changes back to a baseline, and words what was found.
 *
 * @param keptUnder where the folder for the agent's files is made
 * @param commands whether the turn may run commands, whose new, ignored files then stay
 */
record TakeBack(Baseline baseline, Path keptUnder, boolean commands) {
  /** Once ignore rules are put back, more changes can show. */
  private static final int PASSES = 4;

  /**
   * Blocks.
   *
   * @param inDoubt whether the agent may have made the other changes too
   */
  Findings of(Predicate<Change> byAgent, boolean inDoubt) throws IOException {
    return of(byAgent, change -> false, inDoubt);
  }

  /** The same, where some changes hold work that the user allowed, and so stay. */
  Findings of(Predicate<Change> byAgent, Predicate<Change> allowed, boolean inDoubt)
      throws IOException {
    Set<String> taken = new TreeSet<>();
    Optional<Path> keptIn = Optional.empty();
    List<Change> left = baseline.changes(!commands);
    for (int pass = 0; pass < PASSES; pass++) {
      List<Change> next =
          left.stream()
              .filter(change -> change.known() && !taken.contains(change.path()))
              .filter(byAgent.and(allowed.negate()))
              .toList();
      if (next.isEmpty()) {
        break;
      }
      keptIn = keptIn.or(() -> Optional.of(TempFolder.in(keptUnder, "muster-taken-back-").path()));
      baseline.takeBack(next, keptIn.orElseThrow());
      next.forEach(change -> taken.add(change.path()));
      left = baseline.changes(!commands);
    }
    List<String> notices = new ArrayList<>();
    List<String> paths = List.copyOf(taken);
    keptIn.ifPresent(
        kept ->
            notices.add(
                "the turn may not edit, so its changes to "
                    + Excerpts.some(paths)
                    + " were taken back; the files as it left them are in "
                    + kept));
    List<String> notRestored = left.stream().filter(byAgent).map(Change::path).toList();
    if (!notRestored.isEmpty()) {
      notices.add(
          "the turn may not edit, but its changes to "
              + Excerpts.some(notRestored)
              + " could not be taken back");
    }
    List<String> unexplained =
        left.stream().filter(byAgent.or(allowed).negate()).map(Change::path).toList();
    if (!unexplained.isEmpty()) {
      notices.add(
          "the turn may not edit, and "
              + Excerpts.some(unexplained)
              + " changed meanwhile; that may be your own work, so it was left as it is"
              + (inDoubt ? keepEarlier(unexplained) : ""));
    }
    return new Findings(
        keptIn.map(kept -> new TurnResult.TakenBack(paths, kept.toString())), notices);
  }

  /** If it was the agent after all, uncommitted work would be gone with the baseline. */
  private String keepEarlier(List<String> paths) throws IOException {
    List<String> uncommitted = paths.stream().filter(baseline::hasCopy).toList();
    if (uncommitted.isEmpty()) {
      return "";
    }
    Path kept = TempFolder.in(keptUnder, "muster-before-turn-").path();
    baseline.copyTo(kept, uncommitted);
    return "; what was uncommitted before the turn is in " + kept;
  }
}
