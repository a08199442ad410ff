package dev.muster.orchestration.run.domain;

import static dev.muster.orchestration.ScriptedTeam.COMPLETE;
import static dev.muster.orchestration.ScriptedTeam.NEEDS_WORK;
import static dev.muster.orchestration.ScriptedTeam.team;
import static dev.muster.orchestration.team.domain.Team.Mode.BROADCAST;
import static dev.muster.orchestration.team.domain.Team.Mode.REFLECT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.orchestration.gate.domain.CheckEvidence;
import dev.muster.orchestration.gate.domain.CheckEvidence.Status;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.gate.domain.CheckResult.Trouble;
import dev.muster.orchestration.workspace.domain.Inspection;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a gate's runs prove, and when they stop counting. */
class CleanProofTest extends CheckedTasks {
  private final Deque<CheckResult> cleanRuns = new ArrayDeque<>();

  /** One letter for each clean run: passed, failed, timed out, missing, or its setup failed. */
  private void cleanRunsGo(String letters) {
    for (int i = 0; i < letters.length(); i++) {
      cleanRuns.add(
          switch (letters.charAt(i)) {
            case 'P' -> CheckResult.pass();
            case 'T' -> CheckResult.fail("timed out after 1m").withTrouble(Trouble.TIMED_OUT);
            case 'M' -> CheckResult.fail("exited with code 127").withTrouble(Trouble.MISSING);
            case 'S' -> CheckResult.fail("its setup failed").withTrouble(Trouble.SETUP_FAILED);
            default -> FAILS;
          });
    }
    checks =
        (code, run) ->
            run.clean().isEmpty() || cleanRuns.isEmpty() ? CheckResult.pass() : cleanRuns.remove();
  }

  @Test
  void theWorkIsProvenBeforeAnybodySpeaksOfIt() {
    checks = (code, run) -> code.equals("start") ? FAILS : CheckResult.pass();
    RunResult result = run(pair());

    assertEnded(result, RunOutcome.COMPLETED, 1);
    assertThat(answered)
        .containsExactly(
            "tests 0", PLAN, "a work", "tests 1", "tests 1 clean", "ReadDiff", "b work", JUDGE);
    assertThat(result.reason()).endsWith("every check passed on a clean checkout of the branch");
    assertThat(result.evidence().files()).containsExactly(CODE);
    assertThat(result.evidence().checks())
        .containsExactly(
            new CheckEvidence("tests", Status.PASSED, true, true, "passed", List.of()));
    assertThat(events(RunEvent.EvidenceGathered.class))
        .containsExactly(new RunEvent.EvidenceGathered(1, result.evidence()));
  }

  @Test
  void addedTestsCostNoTurn() {
    checkEdits = List.of(OLD_TEST, NEW_FILE);
    RunResult result = run(pair());

    assertEnded(result, RunOutcome.COMPLETED, 1);
    assertThat(turns()).hasSize(4);
    assertThat(answered).contains("tests 1 without [old_test, conftest]");
    assertThat(result.evidence().changedChecks()).containsExactly("old_test");
  }

  @ParameterizedTest
  @CsvSource({
    "FF, FAILED_ON_CLEAN_CHECKOUT, MAX_ITERATIONS, on a clean checkout of the branch it exited",
    "MM, FAILED_ON_CLEAN_CHECKOUT, MAX_ITERATIONS, exited with code 127",
    "FP, FLAKY, MAX_ITERATIONS, is flaky",
    "PFP, FLAKY, MAX_ITERATIONS, is flaky",
    "PFFF, FLAKY, MAX_ITERATIONS, is flaky",
    "T, TIMED_OUT, MAX_ITERATIONS, on a clean checkout: timed out",
    "FT, TIMED_OUT, MAX_ITERATIONS, on a clean checkout: timed out",
    "PT, TIMED_OUT, MAX_ITERATIONS, with old_test as at the start: timed out",
    "PFT, TIMED_OUT, MAX_ITERATIONS, timed out",
    "PFFT, TIMED_OUT, MAX_ITERATIONS, timed out",
    "S, SETUP_FAILED, MAX_ITERATIONS, could not be run on a clean checkout",
    "PFFP, NEEDS_CHECK_EDITS, BLOCKED, passes only with the team's edits to old_test",
    "PMMP, MISSING, BLOCKED, its program is missing"
  })
  void theCleanRunsDecide(String runs, Status status, RunOutcome outcome, String reason) {
    checkEdits = List.of(OLD_TEST);
    cleanRunsGo(runs);
    RunResult result = run(pair().maxIterations(1));

    assertEnded(result, outcome, 1);
    assertThat(result.reason()).contains(reason);
    assertThat(result.evidence().checks())
        .extracting(CheckEvidence::status)
        .containsExactly(status);
    assertThat(result.evidence().editsToAllow().isEmpty()).isEqualTo(outcome != RunOutcome.BLOCKED);
    assertThat(answered).filteredOn(task -> task.startsWith("tests 1 ")).hasSize(runs.length());
    assertThat(turns()).containsExactly(PLAN, "a work");
  }

  @ParameterizedTest
  @EnumSource(names = {"MISSING", "TIMED_OUT"})
  void aCheckThatGivesNoVerdictInTheWorkspaceIsCalledThat(Trouble trouble) {
    checkEdits = List.of(OLD_TEST);
    checks = (code, run) -> FAILS.withTrouble(trouble);
    RunResult result = run(pair().maxIterations(2));

    assertEnded(result, RunOutcome.MAX_ITERATIONS, 2);
    assertThat(result.evidence().checks())
        .extracting(check -> check.status().name(), CheckEvidence::onCleanCheckout)
        .containsExactly(tuple(trouble.name(), false));
  }

  @Test
  void whatTheBranchLacksIsNamed() {
    notOnBranch = List.of("local/config");
    cleanRunsGo("FF");

    assertEnded(run(pair()), RunOutcome.COMPLETED, 2);
    assertThat(events(RunEvent.IterationEnded.class).get(0).reasons())
        .singleElement()
        .asString()
        .endsWith("the branch lacks local/config");
  }

  @Test
  void aFlakyCheckIsNotTriedUntilItPasses() {
    cleanRunsGo("FP");
    start(pair());
    until("tests 1");
    edits.clear();
    RunResult result = finish();

    assertEnded(result, RunOutcome.STALLED, 3);
    assertThat(result.reason()).contains("is flaky");
    assertThat(answered).filteredOn(task -> task.endsWith("clean")).hasSize(2);
  }

  @Test
  void newCodeGetsANewProofAndTheUserIsStillTold() {
    cleanRunsGo("FP");
    RunResult result = run(pair());

    assertEnded(result, RunOutcome.COMPLETED, 2);
    assertThat(result.notices()).singleElement().asString().contains("'tests' is flaky");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "F", "P", "PF", "PFF"})
  void aCancelInMidProofLeavesNoVerdict(String before) {
    checkEdits = List.of(OLD_TEST);
    cleanRunsGo(before + "F");
    start(pair());
    until("tests 1 clean");
    before.chars().forEach(any -> answerOne());
    tell(new RunInput.Cancel("enough"));
    RunResult result = finish();

    assertEnded(result, RunOutcome.CANCELLED, 1);
    assertThat(result.evidence().checks()).isEmpty();
    assertThat(result.evidence().editsToAllow()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"tests 1", "tests 1 clean", "ReadDiff", "b work", JUDGE})
  void whatTheUserChangesInAPauseIsCheckedAgain(String during) {
    checks =
        (code, run) ->
            code.equals("user's") && run.clean().isPresent() ? FAILS : CheckResult.pass();
    pauseAndEdit(during);
    RunResult result = finish();

    assertEnded(result, RunOutcome.MAX_ITERATIONS, 1);
    assertThat(result.evidence().checks().get(0).status())
        .isEqualTo(Status.FAILED_ON_CLEAN_CHECKOUT);
  }

  @Test
  void andIsShownToAnApproverThatHasAlreadySpoken() {
    pauseAndEdit("b work");

    assertEnded(finish(), RunOutcome.COMPLETED, 1);
    assertThat(turns()).containsExactly(PLAN, "a work", "b work", "b work", JUDGE);
    assertThat(prompt("b work", 2)).contains("user's");
  }

  private void pauseAndEdit(String during) {
    start(pair().maxIterations(1));
    until(during);
    tell(new RunInput.Pause());
    while (!machine.state.isPaused()) {
      answerOne();
    }
    write("user's");
    tell(new RunInput.Resume());
  }

  @Test
  void aCheckThatAlwaysChangesFilesIsProvenOnWhatItLeft() {
    edits.add("tests 1");
    start(pair());
    var clean = (RunEffect.CheckGate) until("tests 1 clean");

    assertThat(clean.clean().orElseThrow().snapshot().state()).isEqualTo("tests 1 #2");
    assertEnded(finish(), RunOutcome.COMPLETED, 1);
  }

  @Test
  void aChangeDuringTheReviewIsProvenToo() {
    edits.add("review panel 1");
    checks =
        (code, run) ->
            code.startsWith("review") && run.clean().isPresent() ? FAILS : CheckResult.pass();

    assertEnded(
        run(pair().gate(RunSpec.Check.REVIEW).maxIterations(1)), RunOutcome.MAX_ITERATIONS, 1);
  }

  @Test
  void thePanelRunsLastAndJoinsTheStoredEvidence() {
    reply("b work", said(NEEDS_WORK), said(COMPLETE));
    RunResult result = run(pair().gate(RunSpec.Check.REVIEW));

    assertThat(answered).doesNotContain("review panel 1").endsWith(JUDGE, "review panel 2");
    assertThat(result.evidence().checks()).hasSize(2).allMatch(CheckEvidence::passed);
    assertThat(events(RunEvent.EvidenceGathered.class))
        .last()
        .isEqualTo(new RunEvent.EvidenceGathered(2, result.evidence()));
  }

  @ParameterizedTest
  @CsvSource({"tests, 0", "tests, 1", "tests, 2", "review panel, 0", "review panel, 2"})
  void gatesOfOneNameAreKeptApart(String name, int failing) {
    checks =
        (code, run) ->
            run.gate() == failing && (run.clean().isPresent() || failing == 2)
                ? FAILS
                : CheckResult.pass();
    RunResult result =
        run(
            spec(team(BROADCAST, "a"))
                .gate(command(name))
                .gate(command(name))
                .gate(RunSpec.Check.REVIEW));

    assertEnded(result, RunOutcome.FAILED, 1);
    List<CheckEvidence> seen = result.evidence().checks();
    assertThat(seen).filteredOn(check -> !check.passed()).containsExactly(seen.get(failing));
  }

  @Test
  void mergedWorkIsWhatIsProven() {
    edits.add("c work");
    start(isolated(team(REFLECT, "a", "b", "c").approver("b")).gate(command("tests")));
    var clean = (RunEffect.CheckGate) until("tests 1 clean");

    assertThat(clean.clean().orElseThrow().snapshot().state()).contains("a work", "c work");
    assertThat(turns()).doesNotContain("b work");
  }

  @Test
  void aRewindTakesTheEvidenceBack() {
    start(pair().maxIterations(1));
    until(JUDGE);
    tell(new RunInput.Rewind(1, ""));
    cleanRunsGo("FF");

    assertEnded(finish(), RunOutcome.MAX_ITERATIONS, 1);
  }

  @Test
  void aRunInPlaceSaysThatItHasNoProof() {
    inspection =
        (code, allowed) ->
            new Inspection(List.of(CODE), List.of(OLD_TEST), List.of(), List.of(), false);
    RunResult result = run(pair().inPlace(true));

    assertThat(result.reason())
        .endsWith("a run in place has no proof on a clean one, nor without the edits to old_test");
    assertThat(result.evidence().checks()).noneMatch(CheckEvidence::onCleanCheckout).hasSize(1);
  }

  @Test
  void aRunThatFailsStillListsItsFiles() {
    reply("a work", ended(TurnOutcome.FAILED, ""));
    RunResult result = run(pair());

    assertEnded(result, RunOutcome.FAILED, 3);
    assertThat(result.evidence().files()).containsExactly(CODE);
    assertThat(result.evidence().checks()).isEmpty();
  }
}
