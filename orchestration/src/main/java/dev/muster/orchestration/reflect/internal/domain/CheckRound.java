package dev.muster.orchestration.reflect.internal.domain;

import dev.muster.orchestration.gate.domain.CheckEvidence;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.gate.domain.Evidence;
import dev.muster.orchestration.reflect.domain.ReflectCycle.Move;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunEvent.GateEnded;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.workspace.domain.CheckEdit;
import dev.muster.orchestration.workspace.domain.Inspection;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The checks of one iteration since its work last changed, and what is still to run.
 *
 * <p>The gates run in the workspace, the work is inspected, and if all passed each gate is proven
 * on a clean checkout. A review panel costs turns, so it runs only once all else says yes. In a run
 * that requires no proof, that holds for every gate.
 */
public final class CheckRound {
  private final CycleState state;
  private final Iteration round;
  private final List<RunSpec.Check> gates;

  /** How many of the gates run before anybody's verdict. */
  private final int early;

  /**
   * One gate's part of the evidence.
   *
   * @param deciding the run that its status rests on
   */
  record Outcome(CheckEvidence evidence, CheckResult deciding, List<CheckEdit> editsToAllow) {}

  CheckRound(CycleState state, Iteration iteration) {
    this.state = state;
    round = iteration.since(this::outdatesChecks);
    gates = state.spec().gates();
    boolean reviewed =
        gates.contains(RunSpec.Check.REVIEW) && iteration.number() > 0 && state.requiresProof();
    early = gates.size() - (reviewed ? 1 : 0);
  }

  /** A turn may change what git ignores too. One whose edits are taken back changes nothing. */
  private boolean outdatesChecks(RunEvent event) {
    if (event instanceof RunEvent.MemberTurnEnded e) {
      return !state.requiresProof()
          || switch (e.turn().purpose()) {
            case JUDGE, SUMMARY, VERDICT -> false;
            default -> !state.isFinalApprover(e.turn().member());
          };
    }
    if (event instanceof RunEvent.UserAnswered e) {
      return e.allowsAll() || !e.allowed().isEmpty();
    }
    return state.requiresProof() && changesCode(event) && !isByCheck(event);
  }

  static boolean changesCode(RunEvent event) {
    return event instanceof RunEvent.WorkSaved saved
        ? saved.changed() && saved.owner().isEmpty()
        : event instanceof RunEvent.WorkMerged merged && merged.changed();
  }

  private static boolean isByCheck(RunEvent event) {
    return event instanceof RunEvent.WorkSaved saved
        && changesCode(saved)
        && saved.member().isEmpty()
        && !saved.byUser().orElse(false);
  }

  int iteration() {
    return round.number();
  }

  boolean isEmpty() {
    return inWorkspace().isEmpty() && inspected().isEmpty();
  }

  /** What is to be done before anybody is asked for a verdict. */
  public Optional<Move> next() {
    if (earlyRuns().size() < earlyRunsNeeded()) {
      return Optional.of(new Move.Check(earlyRuns().size() % early));
    }
    if (round.number() == 0 || !state.requiresProof()) {
      return Optional.empty();
    }
    if (inspected().isEmpty()) {
      return Optional.of(inspect());
    }
    for (int gate = 0; gate < early && isProvable(); gate++) {
      Optional<List<String>> restored = proof(gate).next();
      if (restored.isPresent()) {
        return Optional.of(new Move.CheckClean(gate, restored.get(), state.allowedEdits()));
      }
    }
    return round.last(RunEvent.EvidenceGathered.class).isEmpty()
        ? Optional.of(
            new Move.RecordEvent(new RunEvent.EvidenceGathered(round.number(), evidence())))
        : Optional.empty();
  }

  public Move inspect() {
    return new Move.Inspect(state.allowedEdits());
  }

  /** The review panel, if the run has one and it has not run. */
  public Optional<Move> review() {
    return early < gates.size() && reviewRun().isEmpty()
        ? Optional.of(new Move.Check(early))
        : Optional.empty();
  }

  /** If a check changed the code, passing the earlier ones proved nothing, so all are run again. */
  private int earlyRunsNeeded() {
    boolean again =
        round.number() > 0
            && round.events().stream().anyMatch(CheckRound::isByCheck)
            && earlyRuns().stream().limit(early).allMatch(check -> check.result().passed());
    return again ? 2 * early : early;
  }

  private Stream<GateEnded> workspaceRuns() {
    return round.all(GateEnded.class).filter(check -> check.clean().isEmpty());
  }

  private boolean isReview(GateEnded check) {
    return early < gates.size() && check.gate().equals(RunSpec.Check.REVIEW.label());
  }

  private List<GateEnded> earlyRuns() {
    return workspaceRuns().filter(check -> !isReview(check)).toList();
  }

  private Optional<GateEnded> reviewRun() {
    return workspaceRuns().filter(this::isReview).findFirst();
  }

  /** Each gate's latest run in the workspace, in order, as far as they have run. */
  List<GateEnded> inWorkspace() {
    List<GateEnded> runs = earlyRuns();
    return Stream.concat(runs.stream().skip(runs.size() > early ? early : 0), reviewRun().stream())
        .toList();
  }

  /** Not one from before a check changed the code. */
  private Optional<RunEvent.WorkInspected> inspected() {
    return round.since(CheckRound::changesCode).last(RunEvent.WorkInspected.class);
  }

  Inspection inspection() {
    return inspected().map(RunEvent.WorkInspected::inspection).orElse(Inspection.NOTHING);
  }

  private boolean isProvable() {
    return inspection().canCheckOut()
        && inWorkspace().stream().limit(early).allMatch(check -> check.result().passed());
  }

  private CheckProof proof(int gate) {
    List<CheckResult> runs =
        round
            .all(GateEnded.class)
            .filter(check -> check.clean().filter(clean -> clean.gate() == gate).isPresent())
            .map(GateEnded::result)
            .toList();
    return CheckProof.of(runs, state.allowsAllEdits() ? List.of() : inspection().checkEdits());
  }

  /** A gate whose proof is unfinished has none, so that it is never shown as passed too soon. */
  List<Outcome> outcomes() {
    List<Outcome> outcomes = new ArrayList<>();
    List<GateEnded> runs = inWorkspace();
    boolean unproven = state.requiresProof() && round.number() > 0 && inspected().isEmpty();
    for (int gate = 0; gate < runs.size(); gate++) {
      CheckResult own = runs.get(gate).result();
      boolean clean = gate < early && isProvable();
      CheckProof proof = clean ? proof(gate) : CheckProof.decided(CheckProof.statusOf(own), own);
      if (proof.next().isEmpty() && !(unproven && own.passed())) {
        CheckEvidence evidence =
            new CheckEvidence(
                runs.get(gate).gate(),
                proof.status(),
                clean || gates.get(gate).equals(RunSpec.Check.REVIEW),
                failedBeforeWork(gate),
                proof.deciding().summary(),
                gate < early ? changedChecks(proof.editsToAllow()) : List.of());
        outcomes.add(new Outcome(evidence, proof.deciding(), proof.editsToAllow()));
      }
    }
    return outcomes;
  }

  private boolean failedBeforeWork(int gate) {
    return state.baseline().stream()
        .skip(gate)
        .limit(1)
        .anyMatch(check -> !check.result().passed());
  }

  private List<String> changedChecks(List<CheckEdit> needed) {
    return Stream.concat(
            inspection().checkEdits().stream()
                .filter(edit -> !edit.added() || needed.contains(edit))
                .map(CheckEdit::path),
            state.allowedEdits().keySet().stream())
        .distinct()
        .sorted()
        .toList();
  }

  public Evidence evidence() {
    List<Outcome> outcomes = outcomes();
    List<CheckEdit> needed =
        outcomes.stream().flatMap(one -> one.editsToAllow().stream()).distinct().toList();
    return Evidence.of(
        inspection().files(),
        outcomes.stream().map(Outcome::evidence).toList(),
        changedChecks(needed),
        needed,
        inspection().conflictMarkers());
  }

  static boolean needsUser(Evidence evidence) {
    return !evidence.editsToAllow().isEmpty() || !evidence.conflictMarkers().isEmpty();
  }

  /**
   * Whether all that stands against the work is for the user to allow, who has not yet been asked.
   */
  public boolean awaitsUser() {
    return needsUser(evidence())
        && outcomes().stream()
            .allMatch(one -> one.evidence().passed() || !one.editsToAllow().isEmpty())
        && round
            .since(RunEvent.EvidenceGathered.class::isInstance)
            .last(RunEvent.UserAnswered.class)
            .isEmpty();
  }

  /** Whether every gate but a review panel ran on a clean checkout. */
  public boolean isProven() {
    return inspection().canCheckOut();
  }
}
