package dev.muster.orchestration.gate.domain;

import dev.muster.orchestration.workspace.domain.CheckEdit;
import dev.muster.orchestration.workspace.domain.FileTally;
import java.util.List;

record EvidenceValue(
    List<FileTally> files,
    List<CheckEvidence> checks,
    List<String> changedChecks,
    List<CheckEdit> editsToAllow,
    List<String> conflictMarkers)
    implements Evidence {
  EvidenceValue {
    files = List.copyOf(files);
    checks = List.copyOf(checks);
    changedChecks = List.copyOf(changedChecks);
    editsToAllow = List.copyOf(editsToAllow);
    conflictMarkers = List.copyOf(conflictMarkers);
  }
}
