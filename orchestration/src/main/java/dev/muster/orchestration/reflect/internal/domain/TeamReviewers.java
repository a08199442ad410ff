package dev.muster.orchestration.reflect.internal.domain;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.MemberTurn.Purpose;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.workspace.domain.Patch;
import dev.muster.review.change.domain.Diff;
import dev.muster.review.finding.domain.ReviewAggregator;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.finding.domain.ReviewerStatus;
import dev.muster.review.panel.domain.PanelTurns;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A team's reviewers in one iteration. What each is asked next, and what its answers come to, is
 * the review panel's decision, given the turns that it has had. It serves for one move.
 */
public final class TeamReviewers {
  /** The most characters of diff that are stored. */
  public static final int CHANGE_LIMIT = 4_000_000;

  private static final PanelTurns WITHOUT_CHANGE = PanelTurns.withoutDiff();

  private final CycleState state;
  private final List<Member> members;

  /** Empty for a team that has other workers too, and in a workspace with no history. */
  private final Optional<Patch> patch;

  private final boolean hasChange;
  private final PanelTurns panel;

  /** The panel reads all of a reviewer's answers each time that it is asked. */
  private final Map<String, PanelTurns.Next> nextByMember = new HashMap<>();

  public TeamReviewers(CycleState state) {
    this.state = state;
    members = state.team().workers().stream().filter(Member::isReviewer).toList();
    patch = state.change().flatMap(RunEvent.ChangeFound::patch);
    Optional<PanelTurns> ofChange = patch.flatMap(TeamReviewers::parse);
    hasChange = ofChange.isPresent();
    panel = ofChange.orElse(WITHOUT_CHANGE);
  }

  private static Optional<PanelTurns> parse(Patch patch) {
    try {
      return Optional.of(PanelTurns.of(Diff.parse(patch.diff()), patch.messages().orElse("")));
    } catch (IllegalArgumentException malformed) {
      return Optional.empty();
    }
  }

  /** Such as "the changes since main". */
  String changeName() {
    return "the changes since " + Excerpts.line(patch.map(Patch::base).orElse("HEAD"), 100);
  }

  /** The change's files and commit messages; empty if there is no diff that can be read. */
  Optional<String> outline() {
    return hasChange ? Optional.of(panel.outline()) : Optional.empty();
  }

  /** The report, if there is nothing that a reviewer could be shown. */
  public Optional<ReviewReport> reportIfNothingToShow() {
    return panel
        .reasonToSkip(changeName())
        .filter(reason -> state.spec().reviewsAsPanel())
        .map(reason -> whyIncomplete().orElse(reason))
        .map(
            reason ->
                panel
                    .aggregator()
                    .unfinished(reason)
                    .build()
                    .aggregate(members.stream().map(member -> skipped(member, reason)).toList()));
  }

  /** Those that have begun, and are to have another turn. */
  public List<String> unfinished() {
    return members.stream()
        .filter(member -> state.spec().reviewsAsPanel() && !turns(member).isEmpty())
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
  public Optional<ReviewReport> report() {
    if (members.stream().allMatch(member -> turns(member).isEmpty())) {
      return Optional.empty();
    }
    ReviewAggregator.Builder aggregator = panel.aggregator();
    whyIncomplete().ifPresent(aggregator::unfinished);
    return Optional.of(aggregator.build().aggregate(members.stream().map(this::result).toList()));
  }

  /** Why the diff that they had may not be all of the change, if so. */
  private Optional<String> whyIncomplete() {
    if (patch.isEmpty()) {
      return Optional.empty();
    }
    if (!hasChange) {
      return Optional.of("the diff could not be read");
    }
    if (!patch.get().whole()) {
      return Optional.of("the diff was cut off; a review panel takes larger changes");
    }
    if (!state.spec().reviewsAsPanel() && patch.get().diff().length() > TurnPrompts.DIFF_LIMIT) {
      return Optional.of("the run began under a version that showed only the start of a long diff");
    }
    return panel.reasonToSkip(changeName());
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
    return nextByMember.computeIfAbsent(
        member.name(), name -> panel.next(name, member.tools(), turns(member)));
  }

  private List<TurnResult> turns(Member member) {
    return state.current().turns(member.name(), Purpose.WORK, Purpose.REVIEW).stream()
        .map(MemberTurn::result)
        .toList();
  }
}
