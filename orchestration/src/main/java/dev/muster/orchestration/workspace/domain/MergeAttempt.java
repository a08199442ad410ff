package dev.muster.orchestration.workspace.domain;

import java.util.List;

/**
 * What came of a {@link MergeOffer}.
 *
 * @param snapshot the run's workspace after it
 * @param conflicts the files that kept it from being merged; empty if it was
 */
public record MergeAttempt(String member, Snapshot snapshot, List<String> conflicts) {
  public MergeAttempt {
    conflicts = conflicts.stream().limit(100).toList();
  }
}
