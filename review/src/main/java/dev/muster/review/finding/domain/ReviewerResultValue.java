package dev.muster.review.finding.domain;

import dev.muster.core.machine.internal.Added;
import dev.muster.core.turn.domain.Usage;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

record ReviewerResultValue(
    String name,
    ReviewerStatus status,
    String reason,
    Duration time,
    int toolCalls,
    Optional<Usage> usage,
    List<Answer> answers,
    List<Remark> remarks,
    List<String> unread,
    Optional<Coverage> coverage,
    @Added Optional<Integer> asideCount)
    implements ReviewerResult {
  @Override
  public List<String> asides() {
    return unread.subList(unread.size() - asideCount.orElse(0), unread.size());
  }
}
