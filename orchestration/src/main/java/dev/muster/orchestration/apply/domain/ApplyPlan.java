package dev.muster.orchestration.apply.domain;

import java.util.List;
import java.util.Optional;

/**
 * What applying a change would do to the user's checkout. Making one changes nothing. With no
 * refusal, conflict, change or message, the checkout has it all already. Immutable. It may gain
 * methods, so only Muster implements it.
 */
public interface ApplyPlan {
  /** The id of the run or chat whose change it is. */
  String source();

  /** The root of the user's checkout. */
  String folder();

  ApplyOptions options();

  /** Why it cannot be done at all; then the plan is empty. */
  Optional<String> refusal();

  /** What would happen to each file that is not among the conflicts. */
  List<PlannedFile> changes();

  /** The paths where the user's own work is in the way. With any, nothing is applied. */
  List<String> conflicts();

  /** The message of the commit, if one would be made. */
  Optional<String> message();

  /** What else the user should know, such as why a conflict is one. */
  List<String> notices();

  /**
   * One file's part in the plan.
   *
   * @param diff from the user's file as it is; or a line that says why there is none
   */
  record PlannedFile(String path, Action action, String diff) {}

  /** What happens to a file. */
  enum Action {
    ADD,
    /** It becomes the team's. */
    REPLACE,
    /** It gains the team's changes, and keeps the user's. */
    MERGE,
    DELETE
  }
}
