package dev.muster.checkpoint.rewind.domain;

import dev.muster.checkpoint.snapshot.domain.PathDiff;
import dev.muster.checkpoint.snapshot.domain.Uncovered;
import java.util.List;
import java.util.Optional;

/** What a rewind would do. Making one changes nothing. Immutable, and equal by value. */
public sealed interface RewindPlan permits RewindPlanValue {
  Target target();

  /** Why it cannot be done at all; then the plan is empty. */
  Optional<String> refusal();

  /** What would happen to each path, with conflicts resolved as force would resolve them. */
  List<PlannedChange> changes();

  /** Paths where someone else's later change is in the way. Only force overwrites them. */
  List<String> conflicts();

  /** What was never captured, then or now, and is left as it is. */
  List<Uncovered> uncovered();

  /** How the conversation would move, if it would. */
  Optional<Move> move();

  /** What else the user should know, such as that HEAD has moved since. */
  List<String> notices();

  /**
   * Those of the changes that were made during a turn, and that its agent did not report. A command
   * of the agent's may have made them, or the user.
   */
  List<String> unreported();

  /** Paths that have changed and would stay so: they are uncovered, or another checkout's. */
  List<String> unrestored();

  /** Why the folder would not be as it was; then the outcome is {@code PARTIAL}. */
  Optional<String> shortfall();

  /**
   * What was asked for.
   *
   * @param checkpoint the one to return to; for a redo, the one that the rewind saved
   * @param folder the folder that it is of
   * @param file the one file or folder to restore; empty for all
   * @param redo whether only that rewind's own changes are taken back
   */
  record Target(
      String checkpoint, String folder, RewindScope scope, Optional<String> file, boolean redo) {}

  /** A conversation going from one mark to another. */
  record Move(String session, String from, String to) {}

  /** One path's part in the plan. */
  record PlannedChange(Action action, PathDiff diff) {
    public String path() {
      return diff.path();
    }
  }

  /** What happens to a path. */
  enum Action {
    /** It becomes exactly what it was. */
    RESTORE,
    DELETE,
    /** The agent's changes go, and the user's stay. */
    MERGE
  }
}
