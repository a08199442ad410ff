package dev.muster.opentelemetry;

import dev.muster.orchestration.MusterEvent;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.finding.domain.ReviewerStatus;
import dev.muster.review.finding.domain.Verdict;
import dev.muster.review.panel.domain.ReviewEvent;
import java.time.Instant;

/** The spans of one review: its own, and one for all the turns of each reviewer. */
record ReviewSpans(OpenSpan span) {
  void take(MusterEvent.FromReview from) {
    Instant at = from.at();
    if (from.event() instanceof ReviewEvent.ChangeRead e) {
      span.set("muster.review.files", e.files());
    } else if (from.event() instanceof ReviewEvent.PartStarted e) {
      reviewer(e.reviewer(), at);
    } else if (from.event() instanceof ReviewEvent.SessionOpened e) {
      span.child(e.reviewer()).ifPresent(open -> open.set("gen_ai.conversation.id", e.session()));
    } else if (from.event() instanceof ReviewEvent.ToolCalled e) {
      reviewer(e.reviewer(), at).event("muster.tool_call", at);
    } else if (from.event() instanceof ReviewEvent.ReviewerEnded e) {
      ReviewerResult result = e.result();
      OpenSpan reviewer = reviewer(result.name(), at);
      result.usage().ifPresent(reviewer::spent);
      reviewer.end(
          result.status().label(), result.status() == ReviewerStatus.FAILED, result.reason(), at);
    } else if (from.event() instanceof ReviewEvent.ReviewEnded) {
      from.report()
          .ifPresentOrElse(report -> end(report, at), () -> span.end("failed", true, "", at));
    }
  }

  private OpenSpan reviewer(String name, Instant at) {
    return span.child(name)
        .orElseGet(() -> span.start(name, SpanFactory.Subject.of(Operation.TURN, name), at));
  }

  private void end(ReviewReport report, Instant at) {
    span.set("muster.review.findings", report.openFindings().size())
        .end(report.verdict().label(), report.verdict() == Verdict.INCOMPLETE, report.reason(), at);
  }
}
