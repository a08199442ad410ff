package dev.muster.orchestration.gate.domain;

import dev.muster.orchestration.workspace.domain.CheckEdit;
import dev.muster.orchestration.workspace.domain.FileTally;
import java.util.List;

/**
 * What Muster itself saw of a run's work, as against what members said of it. Immutable, and equal
 * by value.
 */
public sealed interface Evidence permits EvidenceValue {
  /** For work that was not looked at since it last changed. */
  static Evidence none() {
    return of(List.of(), List.of(), List.of(), List.of(), List.of());
  }

  /** The run's machine makes these; a host needs this only for a test. */
  static Evidence of(
      List<FileTally> files,
      List<CheckEvidence> checks,
      List<String> changedChecks,
      List<CheckEdit> editsToAllow,
      List<String> conflictMarkers) {
    return new EvidenceValue(files, checks, changedChecks, editsToAllow, conflictMarkers);
  }

  /** The files that differ from the start. */
  List<FileTally> files();

  /** The gates that have run on this work, in order. */
  List<CheckEvidence> checks();

  /**
   * The tests, their configuration and the scripts that run them which the work has changed or
   * deleted, and any new one without which a check fails.
   */
  List<String> changedChecks();

  /** The edits among those without which a check fails, and that the user has not allowed. */
  List<CheckEdit> editsToAllow();

  /** The files that have gained the markers of a merge conflict. */
  List<String> conflictMarkers();
}
