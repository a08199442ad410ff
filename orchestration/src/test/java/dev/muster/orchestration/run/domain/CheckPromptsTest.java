package dev.muster.orchestration.run.domain;

import static dev.muster.orchestration.ScriptedTeam.COMPLETE;
import static dev.muster.orchestration.ScriptedTeam.NEEDS_WORK;
import static dev.muster.orchestration.ScriptedTeam.team;
import static dev.muster.orchestration.team.domain.Team.Mode.BROADCAST;
import static dev.muster.orchestration.team.domain.Team.Mode.REFLECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.workspace.domain.CheckEdit;
import dev.muster.orchestration.workspace.domain.FileTally;
import dev.muster.orchestration.workspace.domain.Inspection;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What scripted members are told of the checks. */
class CheckPromptsTest extends ScriptedTasks {
  private final RunSpec.Builder pair =
      spec(team(REFLECT, "a", "b").approver("b")).gate(command("tests"));

  @BeforeEach
  void theWorkEditsATest() {
    edits.add("a work");
    inspection =
        (code, allowed) ->
            new Inspection(
                List.of(new FileTally("src/tabs.js", 12, 3)),
                List.of(new CheckEdit("test/tabs.js", false, "-it\n+it.skip")),
                List.of(),
                List.of("src/lib/util.js"),
                true);
  }

  @Test
  void theApproverAndTheJudgeAreShownTheEvidence() {
    failWhen(run -> run.iteration() == 0);
    run(pair);
    assertThat(List.of(prompt("b work", 1), prompt(JUDGE, 1)))
        .allSatisfy(
            prompt ->
                assertThat(prompt)
                    .contains(
                        "src/tabs.js +12 -3",
                        "'tests' passed on a clean checkout",
                        "what the checks are made of: test/tabs.js")
                    .doesNotContain("Do not wait for their results"));
    assertThat(prompt("b work", 1)).contains("'tests' was already failing before any work");
  }

  @Test
  void aWorkerIsToldWhatTheBranchLacks() {
    failWhen(run -> run.iteration() == 1 && run.clean().isPresent());
    run(pair);
    assertThat(prompt("a work", 2))
        .contains("the branch lacks: src/lib/util.js", "FAILED acceptsTabs")
        .doesNotContain("Undo");
  }

  @Test
  void aWorkerIsToldWhichEditsToUndoOrToJustify() {
    failWhen(run -> run.clean().filter(clean -> !clean.restored().isEmpty()).isPresent());
    run(pair);
    assertThat(prompt("a work", 2))
        .contains(
            "only with the team's edits to test/tabs.js",
            "FAILED acceptsTabs",
            "Undo those edits",
            "the user will then be asked");
  }

  @ParameterizedTest
  @CsvSource({
    "TIMED_OUT,It ran out of time",
    "SETUP_FAILED,a setup command failed on a clean checkout"
  })
  void aCheckThatGaveNoVerdictIsSaidToBeThatAndNobodysFault(
      CheckResult.Trouble trouble, String words) {
    checks =
        (code, run) ->
            run.iteration() == 1 && run.clean().isPresent()
                ? CheckResult.fail("ended").withTrouble(trouble)
                : CheckResult.pass();
    run(pair);
    assertThat(prompt("a work", 2)).contains(words).doesNotContain("Undo", "the branch lacks");
  }

  @Test
  void outputIsSentOnceAndAPassThatIsNoNewsNotAtAll() {
    failWhen(run -> run.iteration() <= 1);
    reply("b work", said(NEEDS_WORK), said(NEEDS_WORK), said(COMPLETE));
    run(pair);
    assertThat(prompt("a work", 1)).contains("FAILED acceptsTabs");
    assertThat(prompt("a work", 2))
        .contains("'tests' failed", "the same as you last saw")
        .doesNotContain("FAILED acceptsTabs");
    assertThat(prompt("a work", 3)).contains("'tests' passed");
    assertThat(prompt("a work", 4)).doesNotContain("## Checks");
  }

  @Test
  void aTurnToMendHasTheFailure() {
    failWhen(run -> run.iteration() == 1 && !answered.contains("a mend"));
    assertThat(run(spec(team(BROADCAST, "a")).gate(command("tests"))).outcome())
        .isEqualTo(RunOutcome.COMPLETED);
    assertThat(prompt("a mend", 1))
        .startsWith("You are a. The work did not pass its checks.")
        .contains("FAILED acceptsTabs");
  }

  private void failWhen(Predicate<RunEffect.CheckGate> fails) {
    checks =
        (code, run) ->
            fails.test(run)
                ? CheckResult.fail("exited with code 1").withOutput("FAILED acceptsTabs")
                : CheckResult.pass();
  }
}
