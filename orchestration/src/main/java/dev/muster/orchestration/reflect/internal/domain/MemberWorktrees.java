package dev.muster.orchestration.reflect.internal.domain;

import dev.muster.orchestration.reply.internal.domain.ReplyMarkers;
import dev.muster.orchestration.run.domain.RunEvent;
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
 * @param survey the radar's latest
 * @param surveyIsCurrent whether no file has changed since
 */
public record MemberWorktrees(
    Map<String, Status> byMember, RadarSurvey survey, boolean surveyIsCurrent) {
  /**
   * One member's worktree.
   *
   * @param unmerged whether it holds work that the run's branch lacks
   * @param behind whether the run's branch has moved since it was merged in here
   * @param refused whether its work conflicted with that branch, which it has yet to take in
   * @param workedOn whether the member has completed a turn since the conflict was looked at
   * @param oneSideMeant whether that turn said that it kept one side on purpose
   */
  public record Status(
      boolean unmerged,
      boolean behind,
      boolean refused,
      Optional<MergeConflict> conflict,
      boolean workedOn,
      boolean oneSideMeant) {
    static final Status UP_TO_DATE =
        new Status(false, false, false, Optional.empty(), false, false);

    public boolean canCatchUp() {
      return behind && conflict.isEmpty();
    }

    /** Whether it has work that can be offered for merging. */
    public boolean isReady() {
      return unmerged && !refused && conflict.isEmpty();
    }

    private Status apply(RunEvent event, String member, boolean branchMoved) {
      if (event instanceof RunEvent.CaughtUp e && e.member().equals(member)) {
        boolean stillOpen =
            e.conflict().isPresent()
                && conflict
                    .map(MergeConflict::landed)
                    .equals(e.conflict().map(MergeConflict::landed));
        return new Status(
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
        return new Status(
            unmerged,
            behind,
            refused,
            conflict,
            TurnReader.completed(e.turn()),
            ReplyMarkers.keepsOneSide(e.turn().text()));
      }
      boolean worked =
          event instanceof RunEvent.WorkSaved e
              && e.changed()
              && (e.byUser().orElse(false) ? e.owner() : e.member()).equals(Optional.of(member));
      boolean merged = event instanceof RunEvent.WorkMerged e && e.member().equals(member);
      return new Status(
          (unmerged || worked) && !merged,
          behind || branchMoved,
          refused || (event instanceof RunEvent.MergeRefused e && e.member().equals(member)),
          conflict,
          workedOn,
          oneSideMeant);
    }
  }

  static MemberWorktrees forMembers(List<String> members) {
    Map<String, Status> all = new LinkedHashMap<>();
    members.forEach(member -> all.put(member, Status.UP_TO_DATE));
    return new MemberWorktrees(
        Collections.unmodifiableMap(all), new RadarSurvey(List.of(), List.of()), false);
  }

  /** A member with no worktree of its own is never behind, and has nothing to merge. */
  public Status of(String member) {
    return byMember.getOrDefault(member, Status.UP_TO_DATE);
  }

  public List<String> where(Predicate<Status> test) {
    return byMember.keySet().stream().filter(member -> test.test(of(member))).toList();
  }

  MemberWorktrees apply(RunEvent event) {
    if (byMember.isEmpty()) {
      return this;
    }
    if (event instanceof RunEvent.Surveyed e) {
      return new MemberWorktrees(byMember, e.survey(), true);
    }
    boolean branchMoved =
        event instanceof RunEvent.WorkMerged
            || event instanceof RunEvent.UsersWorkMerged
            || (event instanceof RunEvent.WorkSaved e && e.changed() && e.owner().isEmpty());
    boolean changed =
        branchMoved
            || event instanceof RunEvent.CaughtUp
            || (event instanceof RunEvent.WorkSaved e && e.changed());
    Map<String, Status> next = new LinkedHashMap<>();
    byMember.forEach(
        (member, status) -> next.put(member, status.apply(event, member, branchMoved)));
    return new MemberWorktrees(
        Collections.unmodifiableMap(next), survey, surveyIsCurrent && !changed);
  }

  /** These members in the radar's order; those that it did not place come last. */
  public List<String> inMergeOrder(List<String> members) {
    return Stream.concat(survey.order().stream().filter(members::contains), members.stream())
        .distinct()
        .toList();
  }

  /** A member's collisions with others whose work is about to be merged. */
  public List<RadarSurvey.Collision> collisions(String member) {
    return survey.collisions().stream()
        .filter(pair -> pair.involves(member))
        .filter(pair -> of(pair.memberA()).isReady() && of(pair.memberB()).isReady())
        .toList();
  }
}
