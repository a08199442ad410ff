package dev.muster.acp;

import java.util.HashSet;
import java.util.Set;

/** What an agent has reported lately. To report any of it again is a heartbeat. */
final class RecentReports {
  private static final int REMEMBERED = 1_000;

  private final Set<Integer> fingerprints = new HashSet<>();

  /** Remembers a report, and tells whether it had not been made. */
  boolean isNew(Object report) {
    if (fingerprints.size() >= REMEMBERED) {
      fingerprints.clear();
    }
    return fingerprints.add(report.hashCode());
  }
}
