package dev.muster.orchestration.reflect.domain;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.workspace.domain.MergeConflict;
import dev.muster.orchestration.workspace.domain.RadarSurvey;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * How the worktrees that members have to themselves stand towards the run's branch.
 *
 * @param byMember in roster order
 * @param survey the radar's latest word
 * @param surveyed whether no file has changed since
 */
record Desks(Map<String, Desk> byMember, RadarSurvey survey, boolean surveyed) {
  /**
   * One member's worktree.
   *
   * @param unmerged whether it holds work that the run's branch lacks
   * @param behind whether the run's branch has moved since it was merged in here
   * @param refused whether its work conflicted with that branch, which it has yet to take in
   * @param workedOn whether the member has completed a turn since the conflict was looked at
   * @param oneSideMeant whether that turn said that it kept one side on purpose
   */
  record Desk(
      boolean unmerged,
      boolean behind,
      boolean refused,
      Optional<MergeConflict> conflict,
      boolean workedOn,
      boolean oneSideMeant) {
    static final Desk CLEAR = new Desk(false, false, false, Optional.empty(), false, false);

    boolean isReady() {
      return unmerged && !refused && conflict.isEmpty();
    }

    private Desk apply(RunEvent event, String member, boolean branchMoved) {
      if (event instanceof RunEvent.CaughtUp e && e.member().equals(member)) {
        boolean stillOpen =
            e.conflict().isPresent()
                && conflict
                    .map(MergeConflict::landed)
                    .equals(e.conflict().map(MergeConflict::landed));
        return new Desk(
            unmerged || e.conflict().isPresent(),
            behind && stillOpen,
            false,
            e.conflict(),
            false,
            false);
      }
      if (event instanceof RunEvent.MemberTurnEnded e
          && e.turn().member().equals(member)
          && conflict.isPresent()) {
        return new Desk(
            unmerged,
            behind,
            refused,
            conflict,
            e.turn().outcome() == TurnOutcome.COMPLETED,
            MergePrompts.keepsOneSide(e.turn().text()));
      }
      boolean worked =
          event instanceof RunEvent.WorkSaved e
              && e.changed()
              && (e.byUser().orElse(false) ? e.owner() : e.member()).equals(Optional.of(member));
      boolean landed = event instanceof RunEvent.WorkMerged e && e.member().equals(member);
      return new Desk(
          (unmerged || worked) && !landed,
          behind || branchMoved,
          refused || (event instanceof RunEvent.MergeRefused e && e.member().equals(member)),
          conflict,
          workedOn,
          oneSideMeant);
    }
  }

  static Desks of(RunSpec spec) {
    Map<String, Desk> desks = new LinkedHashMap<>();
    spec.isolated().forEach(member -> desks.put(member, Desk.CLEAR));
    return new Desks(
        Collections.unmodifiableMap(desks), new RadarSurvey(List.of(), List.of()), false);
  }

  /** A member with no worktree of its own is never behind, and has nothing to merge. */
  Desk of(String member) {
    return byMember.getOrDefault(member, Desk.CLEAR);
  }

  List<String> where(Predicate<Desk> test) {
    return byMember.keySet().stream().filter(member -> test.test(of(member))).toList();
  }

  Desks apply(RunEvent event) {
    if (byMember.isEmpty()) {
      return this;
    }
    if (event instanceof RunEvent.Surveyed e) {
      return new Desks(byMember, e.survey(), true);
    }
    boolean branchMoved =
        event instanceof RunEvent.WorkMerged
            || (event instanceof RunEvent.WorkSaved e && e.changed() && e.owner().isEmpty());
    boolean changed =
        branchMoved
            || event instanceof RunEvent.CaughtUp
            || (event instanceof RunEvent.WorkSaved e && e.changed());
    Map<String, Desk> next = new LinkedHashMap<>();
    byMember.forEach((member, desk) -> next.put(member, desk.apply(event, member, branchMoved)));
    return new Desks(Collections.unmodifiableMap(next), survey, surveyed && !changed);
  }

  /** These members in the radar's order; those that it did not place come last. */
  List<String> inLandingOrder(List<String> members) {
    return Stream.concat(survey.order().stream().filter(members::contains), members.stream())
        .distinct()
        .toList();
  }

  /** What stands against completing, a sentence for each member whose work has not landed. */
  List<String> objections() {
    return where(Desk::unmerged).stream()
        .map(
            member ->
                "the work of "
                    + member
                    + " is not merged"
                    + of(member)
                        .conflict()
                        .map(
                            open ->
                                ": it has not resolved its conflict in "
                                    + Excerpts.line(String.join(", ", open.files()), 300))
                        .orElse(""))
        .toList();
  }
}
