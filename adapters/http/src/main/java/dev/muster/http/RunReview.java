package dev.muster.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.orchestration.RunLog;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.workspace.domain.Patch;
import dev.muster.review.finding.domain.Finding;
import dev.muster.review.finding.domain.ReviewReport;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/**
 * One of a run's reviews.
 *
 * @param patch what a team of reviewers was shown; any other review is of the run's own change
 * @param start the commit that the run began from
 */
record RunReview(
    RunEvent.FindingsMerged merged,
    boolean byPanel,
    Optional<Patch> patch,
    Optional<String> start) {
  /**
   * The team's and the panel's. They are merged and not sorted, since after a rewind the latest
   * review is not the furthest one. Blocks.
   */
  static List<RunReview> all(RunLog log, List<RunEvent> events) {
    Deque<RunEvent.FindingsMerged> panel = new ArrayDeque<>(log.panelReviews().join());
    Optional<String> start = RunJson.start(RunJson.fold(events));
    Optional<Patch> patch = Optional.empty();
    List<RunReview> reviews = new ArrayList<>();
    for (RunEvent event : events) {
      if (event instanceof RunEvent.ChangeFound found) {
        patch = found.patch();
      } else if (event instanceof RunEvent.FindingsMerged review) {
        while (!panel.isEmpty() && panel.getFirst().iteration() < review.iteration()) {
          reviews.add(new RunReview(panel.removeFirst(), true, Optional.empty(), start));
        }
        reviews.add(new RunReview(review, false, patch, start));
      }
    }
    panel.forEach(review -> reviews.add(new RunReview(review, true, Optional.empty(), start)));
    return reviews;
  }

  /** Blocks. */
  static Optional<ReviewReport> latest(RunLog log, List<RunEvent> events) {
    return all(log, events).stream().reduce((earlier, later) -> later).map(RunReview::report);
  }

  ReviewReport report() {
    return merged.report();
  }

  /** The commit that holds what was reviewed, if one is known to. */
  Optional<String> commit() {
    return report().commit().or(() -> patch.flatMap(shown -> start));
  }

  JsonNode json(List<Finding.Known> dismissed) {
    ObjectNode json =
        EventJson.review(merged.iteration(), report().dismissing(dismissed))
            .put("by", byPanel ? "panel" : "team")
            .putNull("base");
    patch
        .map(Patch::from)
        .or(this::start)
        .ifPresent(
            commit ->
                json.putObject("base")
                    .put("name", patch.map(Patch::base).orElse(null))
                    .put("commit", commit));
    return json;
  }
}
