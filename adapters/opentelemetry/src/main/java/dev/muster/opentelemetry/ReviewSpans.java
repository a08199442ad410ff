package dev.muster.opentelemetry;

import dev.muster.orchestration.MusterEvent;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.finding.domain.ReviewerStatus;
import dev.muster.review.finding.domain.Verdict;
import dev.muster.review.panel.domain.ReviewEvent;
import java.time.Instant;

/** The spans of one review: its own, and one for each reviewer, above that one's turns. */
record ReviewSpans(OpenSpan span) {
  void take(MusterEvent.FromReview from) {
    Instant at = from.at();
    if (from.event() instanceof ReviewEvent.ChangeRead e) {
      span.set("muster.review.files", e.files());
    } else if (from.event() instanceof ReviewEvent.PartStarted e) {
      reviewer(e.reviewer(), at);
    } else if (from.event() instanceof ReviewEvent.ReviewerEnded e) {
      ReviewerResult result = e.result();
      reviewer(result.name(), at)
          .end(
              result.status().label(),
              result.status() == ReviewerStatus.FAILED,
              result.reason(),
              at);
    } else if (from.event() instanceof ReviewEvent.ReviewEnded) {
      from.report()
          .ifPresentOrElse(report -> end(report, at), () -> span.end("failed", true, "", at));
    }
  }

  OpenSpan reviewer(String name, Instant at) {
    return span.child(name)
        .orElseGet(() -> span.start(name, SpanFactory.Subject.of(Operation.REVIEWER, name), at));
  }

  private void end(ReviewReport report, Instant at) {
    span.set("muster.review.findings", report.openFindings().size())
        .end(report.verdict().label(), report.verdict() == Verdict.INCOMPLETE, report.reason(), at);
  }
}
