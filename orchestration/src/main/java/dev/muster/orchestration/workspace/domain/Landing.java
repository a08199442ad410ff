package dev.muster.orchestration.workspace.domain;

import java.util.List;

/**
 * What came of an {@link Offer}.
 *
 * @param snapshot the run's workspace after it
 * @param conflicts the files that kept it from being merged; empty if it was
 */
public record Landing(String member, Snapshot snapshot, List<String> conflicts) {
  public Landing {
    conflicts = conflicts.stream().limit(100).toList();
  }
}
