package dev.muster.orchestration.reflect.domain;

import dev.muster.core.turn.domain.TurnResult;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.workspace.domain.Patch;
import dev.muster.review.finding.domain.ReviewAggregator;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.finding.domain.ReviewerStatus;
import dev.muster.review.panel.domain.PanelTurns;
import java.util.List;
import java.util.Optional;

/**
 * A team's reviewers in one iteration. What each is asked next, and what its answers come to, is
 * the review panel's decision, given the turns that it has had.
 */
final class Reviewers {
  private final Cycle cycle;
  private final List<Member> members;
  private final boolean hasChange;
  private final PanelTurns panel;

  Reviewers(Cycle cycle) {
    Optional<PanelTurns> ofChange = cycle.subject().panel();
    this.cycle = cycle;
    members = cycle.team().workers().stream().filter(Member::isReviewer).toList();
    hasChange = ofChange.isPresent();
    panel = ofChange.orElseGet(PanelTurns::withoutChange);
  }

  /** The report, if there is nothing that a reviewer could be shown. */
  Optional<ReviewReport> withoutAsking() {
    return panel
        .nothingToShow(cycle.subject().description())
        .filter(reason -> cycle.spec().reviewsAsPanel())
        .map(reason -> gap().orElse(reason))
        .map(
            reason ->
                panel
                    .aggregator()
                    .unfinished(reason)
                    .build()
                    .aggregate(members.stream().map(member -> skipped(member, reason)).toList()));
  }

  /** Those that have begun, and are to have another turn. */
  List<String> unfinished() {
    return members.stream()
        .filter(member -> cycle.spec().reviewsAsPanel() && !turns(member).isEmpty())
        .filter(member -> next(member) instanceof PanelTurns.Ask)
        .map(Member::name)
        .toList();
  }

  /** What the panel asks of a member now. Without a change, its first prompt is the team's own. */
  Optional<PanelTurns.Ask> question(String name) {
    return members.stream()
        .filter(member -> member.name().equals(name) && (hasChange || !turns(member).isEmpty()))
        .map(this::next)
        .filter(PanelTurns.Ask.class::isInstance)
        .map(PanelTurns.Ask.class::cast)
        .findFirst();
  }

  /** Empty if no reviewer worked. */
  Optional<ReviewReport> report() {
    if (members.stream().allMatch(member -> turns(member).isEmpty())) {
      return Optional.empty();
    }
    ReviewAggregator.Builder aggregator = panel.aggregator();
    gap().ifPresent(aggregator::unfinished);
    return Optional.of(aggregator.build().aggregate(members.stream().map(this::result).toList()));
  }

  /** Why the diff that they had may not be all of the change, if so. */
  private Optional<String> gap() {
    Optional<Patch> patch = cycle.subject().patch();
    if (patch.isEmpty()) {
      return Optional.empty();
    }
    if (!hasChange) {
      return Optional.of("the diff could not be read");
    }
    if (!patch.get().whole()) {
      return Optional.of("the diff was cut off; a review panel takes larger changes");
    }
    if (!cycle.spec().reviewsAsPanel() && patch.get().diff().length() > WorkPrompt.DIFF_LIMIT) {
      return Optional.of("the run began under a version that showed only the start of a long diff");
    }
    return panel.nothingToShow(cycle.subject().description());
  }

  private ReviewerResult result(Member member) {
    List<TurnResult> turns = turns(member);
    if (turns.isEmpty()) {
      return skipped(member, "it was not assigned");
    }
    // Only a run that gives each a single turn can stop short of the end.
    return next(member) instanceof PanelTurns.Done done
        ? done.result()
        : ReviewerResult.of(member.name(), turns.get(0));
  }

  private static ReviewerResult skipped(Member member, String reason) {
    return ReviewerResult.builder(member.name(), ReviewerStatus.SKIPPED).reason(reason).build();
  }

  private PanelTurns.Next next(Member member) {
    return panel.next(member.name(), member.tools(), turns(member));
  }

  private List<TurnResult> turns(Member member) {
    return cycle.round().work(member.name()).stream().map(MemberTurn::result).toList();
  }
}
