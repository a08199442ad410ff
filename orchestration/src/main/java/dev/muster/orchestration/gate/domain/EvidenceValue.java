package dev.muster.orchestration.gate.domain;

import dev.muster.checkpoint.snapshot.internal.FileStat;
import dev.muster.orchestration.workspace.domain.CheckEdit;
import java.util.List;

record EvidenceValue(
    List<FileStat> files,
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
