package dev.muster.orchestration.reflect.internal.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.orchestration.reflect.domain.Plan;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.MemberTurn.Purpose;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunEvent.IterationEnded;
import dev.muster.orchestration.run.domain.RunEvent.IterationVerdict;
import dev.muster.orchestration.run.domain.RunEvent.Judged;
import dev.muster.orchestration.run.domain.RunEvent.MemberTurnEnded;
import dev.muster.orchestration.run.domain.RunEvent.WorkSaved;
import dev.muster.orchestration.workspace.domain.RadarSurvey;
import dev.muster.review.finding.domain.ReviewReport;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What has happened in one iteration.
 *
 * @param events in order, without the turns and checks that are to be made again
 */
public record Iteration(int number, List<RunEvent> events) {
  public List<MemberTurn> turns(Purpose... purposes) {
    return all(MemberTurnEnded.class)
        .map(MemberTurnEnded::turn)
        .filter(turn -> List.of(purposes).contains(turn.purpose()))
        .toList();
  }

  public List<MemberTurn> turns(String member, Purpose... purposes) {
    return Immutable.without(turns(purposes), turn -> !turn.member().equals(member));
  }

  /** The turn in which each worker's work ended, which for a reviewer may not be its first. */
  public List<MemberTurn> lastWorkTurns() {
    return turns(Purpose.WORK).stream()
        .map(first -> turns(first.member(), Purpose.WORK, Purpose.REVIEW))
        .map(turns -> turns.get(turns.size() - 1))
        .distinct()
        .toList();
  }

  /** Each of the orchestrator's attempts, as read. */
  public List<Plan> plans() {
    return all(RunEvent.PlanRead.class).map(RunEvent.PlanRead::plan).toList();
  }

  /** The plan that the iteration goes by. */
  public Optional<Plan> plan() {
    return last(RunEvent.PlanKept.class)
        .map(RunEvent.PlanKept::plan)
        .or(() -> plans().stream().filter(plan -> !plan.assignments().isEmpty()).findFirst());
  }

  public Optional<String> task(String worker) {
    return plan().stream()
        .flatMap(plan -> plan.assignments().stream())
        .filter(assignment -> assignment.worker().equals(worker))
        .map(Plan.Assignment::task)
        .findFirst();
  }

  public boolean changedFiles(String member) {
    return all(WorkSaved.class)
        .anyMatch(saved -> saved.changed() && saved.member().equals(Optional.of(member)));
  }

  /** Whether the user stopped one of this member's turns. */
  public boolean wasStopped(String member) {
    return events.contains(new RunEvent.MemberStopped(member));
  }

  /** Those of a member's collisions that git would not notice, as the radar last saw each. */
  public List<RadarSurvey.Collision> breaks(String member) {
    Map<String, RadarSurvey.Collision> byPeer = new LinkedHashMap<>();
    for (RunEvent event : events) {
      if (event instanceof RunEvent.Surveyed surveyed) {
        surveyed.survey().collisions().stream()
            .filter(pair -> pair.involves(member) && !pair.breaks().orElse(List.of()).isEmpty())
            .forEach(pair -> byPeer.put(pair.peerOf(member), pair));
      }
    }
    return List.copyOf(byPeer.values());
  }

  public long mergeRefusals(String member) {
    return all(RunEvent.MergeRefused.class).filter(e -> e.member().equals(member)).count();
  }

  public Optional<ReviewReport> review() {
    return last(RunEvent.FindingsMerged.class).map(RunEvent.FindingsMerged::report);
  }

  public Optional<MemberTurn> judgeTurn() {
    return turns(Purpose.JUDGE).stream().findFirst();
  }

  public Optional<Judged> judged() {
    return last(Judged.class);
  }

  /** The judge's turn, if it got as far as a judgement. */
  Optional<MemberTurn> judgement() {
    return judged().flatMap(read -> judgeTurn());
  }

  /**
   * The turn whose words are a member's verdict: its latest for this purpose, or the one in which
   * it was then asked for the marker alone.
   */
  public Optional<MemberTurn> verdictTurn(String member, Purpose purpose) {
    return turns(member, purpose, Purpose.VERDICT).stream().reduce((earlier, later) -> later);
  }

  /** Whether the user has written to the team or to a member. */
  public boolean hasMessage() {
    return last(RunEvent.MessageSent.class).isPresent();
  }

  /** Whether a member has had a turn to mend a check since the user last answered in words. */
  public boolean hasMended() {
    return !since(event -> event instanceof RunEvent.UserAnswered e && !e.text().isBlank())
        .turns(Purpose.MEND)
        .isEmpty();
  }

  /** Without what was concluded by the rules of a run that required no proof. */
  Iteration reopened() {
    boolean wentOn = end().filter(end -> end.verdict() != IterationVerdict.COMPLETE).isPresent();
    return wentOn
        ? this
        : new Iteration(
            number,
            Immutable.without(
                events, event -> event instanceof Judged || event instanceof IterationEnded));
  }

  /** What has happened since the latest event that passes the test; all of it if none does. */
  public Iteration since(Predicate<RunEvent> test) {
    int from = events.size();
    while (from > 0 && !test.test(events.get(from - 1))) {
      from--;
    }
    return new Iteration(number, events.subList(from, events.size()));
  }

  public Optional<IterationEnded> end() {
    return last(IterationEnded.class);
  }

  <E extends RunEvent> Optional<E> last(Class<E> kind) {
    for (int at = events.size() - 1; at >= 0; at--) {
      if (kind.isInstance(events.get(at))) {
        return Optional.of(kind.cast(events.get(at)));
      }
    }
    return Optional.empty();
  }

  <E extends RunEvent> Stream<E> all(Class<E> kind) {
    return events.stream().filter(kind::isInstance).map(kind::cast);
  }
}
