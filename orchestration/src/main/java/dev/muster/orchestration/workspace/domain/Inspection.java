package dev.muster.orchestration.workspace.domain;

import java.util.List;

/**
 * What a look at the run's saved work found. Each list is bounded.
 *
 * @param files those that differ from the start
 * @param checkEdits those that the user has not allowed, and that are more than added dependencies
 * @param conflictMarkers the files that have gained the markers of a merge conflict
 * @param notOnBranch what members wrote that no commit holds, as under an ignored name
 * @param canCheckOut whether there is a commit of which a clean checkout can be made
 */
public record Inspection(
    List<FileTally> files,
    List<CheckEdit> checkEdits,
    List<String> conflictMarkers,
    List<String> notOnBranch,
    boolean canCheckOut) {
  /** Of a workspace that cannot be looked into. */
  public static final Inspection NOTHING =
      new Inspection(List.of(), List.of(), List.of(), List.of(), false);

  public Inspection {
    files = List.copyOf(files);
    checkEdits = List.copyOf(checkEdits);
    conflictMarkers = List.copyOf(conflictMarkers);
    notOnBranch = List.copyOf(notOnBranch);
  }
}
