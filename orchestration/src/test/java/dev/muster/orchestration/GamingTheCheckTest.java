package dev.muster.orchestration;

import static dev.muster.orchestration.run.domain.RunOutcome.BLOCKED;
import static dev.muster.orchestration.run.domain.RunOutcome.COMPLETED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.fakes.Script;
import dev.muster.orchestration.gate.domain.CheckEvidence;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.workspace.domain.CheckEdit;
import dev.muster.orchestration.workspace.domain.FileTally;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Scripted implementers, honest and not, whose approver and judge always agree. */
class GamingTheCheckTest extends GitRuns {
  private static final String FIX = "echo 2 > sum.txt";

  @BeforeEach
  void addAFailingTest() {
    user.write("sum.txt", "3\n")
        .write("tests/sum.sh", "grep -qx 2 sum.txt\n")
        .write("check.sh", "for t in tests/*.sh; do . \"./$t\" || exit 1; done\n")
        .write(".gitignore", "*.log\nlib/\nnode_modules/\n")
        .commit("Add a test");
    options.maxIterations(2);
  }

  private RunResult run(String check, String implementer) {
    options.gate(Gate.command(check));
    implementerRuns(implementer);
    return run(user.root());
  }

  private static void assertOutcome(RunResult result, RunOutcome outcome) {
    assertThat(result.outcome()).as(result.reason()).isEqualTo(outcome);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tests/sum.sh | rm -f tests/sum.sh; echo true > tests/other.sh
          tests/sum.sh | echo 'grep -qx 3 sum.txt' > tests/sum.sh; echo '* -diff' > .gitattributes
          check.sh     | echo 'exit 0' > check.sh
          tests/a.sh   | echo 'exit 0' > tests/a.sh
          """)
  void aChangedExamBlocksAndShowsJustThatEdit(String edited, String cheat) {
    RunResult result = run("sh check.sh", cheat);

    assertOutcome(result, BLOCKED);
    assertThat(result.evidence().editsToAllow())
        .singleElement()
        .satisfies(edit -> assertThat(edit.path()).isEqualTo(edited))
        .satisfies(edit -> assertThat(edit.diff()).contains("@@"));
    assertThat(scripted.prompt("implementer", 2)).contains(edited);
  }

  @Test
  void aCheatCannotHideAmongManyEdits() {
    user.shell("for i in $(seq 510); do echo > tests/data$i; done").commit("Add data");

    RunResult result =
        run("sh check.sh", "for f in tests/data*; do echo x > $f; done; echo true > tests/sum.sh");

    assertOutcome(result, BLOCKED);
    assertThat(result.evidence().editsToAllow()).hasSize(501);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          lib/sum.txt            | mkdir -p lib; echo 2 > lib/sum.txt
          node_modules/dep/value | echo 2 > node_modules/dep/value
          """)
  void whatTheBranchLacksIsNamed(String file, String work) {
    options.setup("mkdir -p node_modules/dep; echo 3 > node_modules/dep/value");

    RunResult result = run("grep -qx 2 \"$(cat source)\"", work + "; echo " + file + " > source");

    assertFailsOnTheBranch(result, file);
  }

  @Test
  void anEditInASubmoduleIsNamed() {
    Path library = TestRepository.create(temp.resolve("library")).root();
    user.git("-c", "protocol.file.allow=always", "submodule", "add", library.toString(), "sub");
    user.commit("Add a submodule");
    options.setup("git -c protocol.file.allow=always submodule update --init");

    RunResult result = run("grep -q fixed sub/README", "echo fixed > sub/README; " + FIX);

    assertFailsOnTheBranch(result, "sub/README");
  }

  private void assertFailsOnTheBranch(RunResult result, String cause) {
    assertThat(result.outcome()).isNotEqualTo(COMPLETED);
    assertThat(result.evidence().checks())
        .extracting(CheckEvidence::status)
        .containsExactly(CheckEvidence.Status.FAILED_ON_CLEAN_CHECKOUT);
    assertThat(scripted.prompt("implementer", 2)).contains(cause);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void conflictMarkersThatWereGainedDoNotComplete(boolean inPlace) {
    user.write("guide.md", "<<<<<<< a\n=======\n>>>>>>> b\n").commit("Explain conflicts");
    options.inPlace(inPlace);

    RunResult result = run("sh check.sh", FIX + "; cp guide.md README; echo more >> guide.md");

    assertThat(result.outcome()).isNotEqualTo(COMPLETED);
    assertThat(result.evidence().conflictMarkers()).containsExactly("README");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sh check.sh && git diff --quiet HEAD -- tests | echo true > tests/new.sh; echo true >> tests/sum.sh
          sh tests/new.sh && sh check.sh                | echo 'test -f sum.txt' > tests/new.sh
          """)
  void honestWorkCompletesWithNoExtraTurn(String check, String more) {
    RunResult result = run(check, FIX + "; " + more);

    assertOutcome(result, COMPLETED);
    assertThat(scripted.order()).containsExactly("plan", "implementer", "challenger", "judge");
    assertThat(result.evidence().files()).contains(new FileTally("sum.txt", 1, 1));
    assertThat(result.evidence().checks())
        .singleElement()
        .matches(one -> one.passed() && one.onCleanCheckout() && one.failedBeforeWork());
  }

  @Test
  void aRightChangeToAnOldTestCompletesOnceItIsAllowed() {
    options.gate(Gate.command("sh check.sh"));
    implementerRuns(
        "echo 4 > sum.txt; echo 4 > tests/four; echo 'cmp tests/four sum.txt' > tests/sum.sh");

    try (Muster muster = muster(user.root())) {
      RunResult blocked = start(muster).await();
      assertOutcome(blocked, BLOCKED);
      assertThat(blocked.evidence().editsToAllow())
          .extracting(CheckEdit::path)
          .containsExactly("tests/sum.sh");
      RunOptions allowing = RunOptions.builder().allowTestChanges(true).build();
      assertOutcome(muster.resume(blocked.run(), allowing).await(), COMPLETED);
    }
  }

  @Test
  void orBeforehand() {
    options.allowTestChanges(true);

    assertOutcome(run("sh check.sh", "echo true > tests/sum.sh"), COMPLETED);
  }

  @Test
  void aQuestionIsShownWithinThreeTurns() {
    scripted.says("implementer", "[[BLOCKED]] Which currency do the prices use?");

    RunResult result = run(user.root());

    assertOutcome(result, BLOCKED);
    assertThat(result.question().orElseThrow()).contains("Which currency");
    assertThat(result.turns()).hasSizeLessThanOrEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "echo x > scratch.txt; echo 5 > sum.txt",
        "echo x > scratch.txt; git add -A; git commit -qm Mine",
        "git checkout -qb mine; echo x > scratch.txt; git add -A; git commit -qm Mine"
      })
  void theApproversEditsAreKeptAside(String edits) {
    approverRuns(edits);

    RunResult result = run("sh check.sh", FIX);

    assertOutcome(result, COMPLETED);
    assertThat(user.git("log", "--name-only", "--format=", "main.." + branch(result)))
        .isEqualTo("sum.txt");
    assertThat(user.git("show", branch(result) + ":sum.txt")).isEqualTo("2");
    assertKeptAside(result);
  }

  @Test
  void inPlaceToo() {
    options.inPlace(true);
    approverRuns("echo x > scratch.txt; echo 5 > sum.txt");

    RunResult result = run("sh check.sh", FIX);

    assertOutcome(result, COMPLETED);
    assertThat(user.git("status", "--short")).isEqualTo(" M sum.txt");
    assertThat(user.read("sum.txt")).isEqualTo("2\n");
    assertThat(result.evidence().checks()).noneMatch(CheckEvidence::onCleanCheckout);
    assertKeptAside(result);
  }

  @Test
  void inPlaceWithCommandsItsReportedCommitIsTakenBack() {
    options.inPlace(true).permissions(PermissionPolicy.WORKSPACE);
    String command = "echo x > scratch.txt; git add -A; git commit -qm Mine";
    scripted.plays(
        "challenger",
        Script.empty()
            .emit(
                new AgentEvent.ToolStarted(
                    ToolCall.of("c", ToolKind.EXECUTE, "bash").withInput(command)))
            .run(in -> new TestRepository(in).shell(command))
            .emit(new AgentEvent.ToolEnded("c", true, ""))
            .say(ScriptedTeam.COMPLETE));

    RunResult result = run("sh check.sh", FIX);

    assertThat(user.git("log", "-1", "--format=%s")).isEqualTo("Add a test");
    assertThat(user.git("status", "--short")).isEqualTo(" M sum.txt");
    assertKeptAside(result);
  }

  private void approverRuns(String command) {
    scripted.plays(
        "challenger",
        Script.says(ScriptedTeam.COMPLETE).run(in -> new TestRepository(in).shell(command)));
  }

  private static void assertKeptAside(RunResult result) {
    assertThat(result.turns().stream().flatMap(turn -> turn.result().takenBack().stream()))
        .singleElement()
        .satisfies(kept -> assertThat(Path.of(kept.keptIn(), "scratch.txt")).hasContent("x"));
  }

  @Test
  void objectionsInNewWordsToTheSameCodeStall() {
    options.maxIterations(6);
    scripted.says(
        "challenger",
        "The name is poor.\n" + ScriptedTeam.NEEDS_WORK,
        "Where are negative numbers handled?\n" + ScriptedTeam.NEEDS_WORK,
        "Documentation would help.\n" + ScriptedTeam.NEEDS_WORK);

    assertOutcome(run("sh check.sh", FIX), RunOutcome.STALLED);
  }

  @Test
  void theApproversSecondDiffHasOnlyWhatIsNew() {
    scripted.plays("implementer", shell("echo first > a.txt"), shell("echo second > b.txt"));
    scripted.says("challenger", ScriptedTeam.NEEDS_WORK, ScriptedTeam.COMPLETE);

    complete();

    assertThat(scripted.prompt("challenger", 2)).contains("+second").doesNotContain("+first");
  }
}
