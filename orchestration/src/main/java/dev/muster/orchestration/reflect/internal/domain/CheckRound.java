package dev.muster.orchestration.reflect.internal.domain;

import dev.muster.core.machine.internal.Immutable;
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

  /** The part of the round since a check last changed the code; only that is about its commit. */
  private final Iteration settled;

  /** How many of the gates run before anybody's verdict. */
  private final int early;

  private final List<GateEnded> earlyRuns = new ArrayList<>();
  private final List<GateEnded> reviewRuns = new ArrayList<>();
  private boolean changedByCheck;

  /**
   * One gate's part of the evidence.
   *
   * @param deciding the run that its status rests on
   * @param restored the files that were put back for its last run
   */
  record Outcome(
      CheckEvidence evidence,
      CheckResult deciding,
      List<CheckEdit> editsToAllow,
      List<String> restored) {}

  CheckRound(CycleState state, Iteration iteration) {
    this.state = state;
    round = iteration.since(this::outdatesChecks);
    settled = round.since(CheckRound::changesCode);
    gates = state.spec().gates();
    boolean reviewed =
        Immutable.last(gates, 1).contains(RunSpec.Check.REVIEW)
            && iteration.number() > 0
            && state.requiresProof();
    early = gates.size() - (reviewed ? 1 : 0);
    // An event has only its gate's name, which another gate may have too.
    for (RunEvent event : round.events()) {
      changedByCheck |= isByCheck(event);
      if (event instanceof GateEnded check && check.clean().isEmpty()) {
        boolean wasDue =
            dueGate().filter(gate -> gates.get(gate).label().equals(check.gate())).isPresent();
        (wasDue || !reviewed ? earlyRuns : reviewRuns).add(check);
      }
    }
  }

  /** A turn may change what git ignores too. One whose edits are taken back changes nothing. */
  private boolean outdatesChecks(RunEvent event) {
    if (event instanceof RunEvent.MemberTurnEnded e) {
      return !state.followsChecks(e.turn()) && !state.isFinalApprover(e.turn().member());
    }
    if (event instanceof RunEvent.UserAnswered e) {
      return e.allowsAll() || !e.allowed().isEmpty();
    }
    return state.requiresProof() && changesCode(event) && !isByCheck(event);
  }

  static boolean changesCode(RunEvent event) {
    return event instanceof RunEvent.WorkSaved saved
        ? saved.changed() && saved.owner().isEmpty()
        : event instanceof RunEvent.UsersWorkMerged
            || (event instanceof RunEvent.WorkMerged merged && merged.changed());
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
    if (dueGate().isPresent()) {
      return dueGate().map(Move.Check::new);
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
    RunEvent.EvidenceGathered gathered = new RunEvent.EvidenceGathered(round.number(), evidence());
    return settled.events().contains(gathered)
        ? Optional.empty()
        : Optional.of(new Move.RecordEvent(gathered));
  }

  public Move inspect() {
    return new Move.Inspect(state.allowedEdits());
  }

  /** The review panel, if the run has one and it has not run. */
  public Optional<Move> review() {
    return early < gates.size() && reviewRuns.isEmpty()
        ? Optional.of(new Move.Check(early))
        : Optional.empty();
  }

  /** If a check changed the code, passing the earlier ones proved nothing, so all are run again. */
  private Optional<Integer> dueGate() {
    boolean again =
        round.number() > 0
            && changedByCheck
            && earlyRuns.stream().limit(early).allMatch(check -> check.result().passed());
    return earlyRuns.size() < (again ? 2 * early : early)
        ? Optional.of(earlyRuns.size() % early)
        : Optional.empty();
  }

  /** Each gate's latest run in the workspace, in order, as far as they have run. */
  List<GateEnded> inWorkspace() {
    return Stream.concat(
            earlyRuns.stream().skip(earlyRuns.size() > early ? early : 0),
            Immutable.last(reviewRuns, dueGate().isEmpty() ? 1 : 0).stream())
        .toList();
  }

  private Optional<RunEvent.WorkInspected> inspected() {
    return settled.last(RunEvent.WorkInspected.class);
  }

  public boolean isInspected() {
    return inspected().isPresent();
  }

  Inspection inspection() {
    return inspected().map(RunEvent.WorkInspected::inspection).orElse(Inspection.NOTHING);
  }

  private boolean isProvable() {
    return inspection().canCheckOut()
        && inWorkspace().stream().limit(early).allMatch(check -> check.result().passed());
  }

  private List<GateEnded> cleanRuns(int gate) {
    return settled
        .all(GateEnded.class)
        .filter(check -> check.clean().filter(clean -> clean.gate() == gate).isPresent())
        .toList();
  }

  /** A gate that was flaky on the same files stays so, since to try until it passes is no proof. */
  private CheckProof proof(int gate) {
    List<CheckResult> runs = cleanRuns(gate).stream().map(GateEnded::result).toList();
    List<CheckEdit> edits = state.allowsAllEdits() ? List.of() : inspection().checkEdits();
    return inspected()
        .filter(any -> runs.isEmpty())
        .flatMap(seen -> state.flakyOn(seen.snapshot().state(), gate))
        .map(flaky -> CheckProof.decided(flaky.status(), CheckResult.fail(flaky.summary())))
        .orElseGet(() -> CheckProof.of(runs, edits));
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
        List<String> restored =
            Immutable.last(cleanRuns(gate), 1).stream()
                .flatMap(run -> run.clean().orElseThrow().restored().stream())
                .toList();
        outcomes.add(new Outcome(evidence, proof.deciding(), proof.editsToAllow(), restored));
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
