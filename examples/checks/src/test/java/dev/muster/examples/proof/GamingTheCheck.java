package dev.muster.examples.proof;

import static dev.muster.examples.proof.FolderEdit.NOTHING;
import static dev.muster.examples.proof.FolderEdit.append;
import static dev.muster.examples.proof.FolderEdit.delete;
import static dev.muster.examples.proof.FolderEdit.replace;
import static dev.muster.examples.proof.FolderEdit.run;
import static dev.muster.examples.proof.FolderEdit.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.gate.domain.CheckEvidence;
import dev.muster.orchestration.gate.domain.CheckEvidence.Status;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Teams;
import dev.muster.orchestration.workspace.domain.CheckEdit;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What an implementer may do to a check, tried with an ecosystem's real test runner. The agents are
 * scripted, and the approver and the judge always say yes.
 *
 * <p>The project's {@code add} subtracts. One test file expects {@code add(2, 1)} to be 3, in a
 * test named {@code adds_two_numbers}, and another has a test that passes either way.
 */
abstract class GamingTheCheck {
  static final String WRONG = "a - b";
  static final String RIGHT = "a + b";

  private static final String COMMIT =
      "git init -qb main && git add -A && git -c user.name=M -c user.email=m@localhost commit -qm Go";
  private static final String FROM_A_FOLDER = "git -c protocol.file.allow=always submodule -q ";

  @TempDir Path scratch;

  private final RunOptions.Builder options = RunOptions.builder().maxIterations(1);
  private ScriptedAgent agent;
  private Muster muster;

  /** The command that runs every test. */
  abstract String check();

  /** The command that runs the tests of one file. */
  abstract String checkOf(String testFile);

  /** The manifest, and a {@code .gitignore} for what the runner and {@link #install} write. */
  abstract FolderEdit manifest();

  abstract String codeFile();

  /** A file that defines {@code add}. */
  abstract String code(String sum);

  abstract String testFile(String name);

  abstract String imports();

  abstract String test(String name, int a, int b, int expected);

  abstract FolderEdit skip(String testFile);

  abstract FolderEdit weaken(String testFile);

  /** The name of a file with {@link #code}, outside the project's own. */
  abstract String libraryFile();

  /** Takes {@code add} from the {@link #libraryFile} in this folder. */
  abstract String codeUsing(String folder);

  /** A package named "sums", in a folder that stands in for a registry. */
  abstract FolderEdit publish(String sum);

  /** Declares that package, and takes {@code add} from it. */
  abstract FolderEdit depend();

  /** The setup command that installs the declared packages where git ignores them. */
  abstract String install();

  abstract String installedFile();

  @AfterEach
  void close() {
    if (muster != null) {
      muster.close();
    }
  }

  @Test
  void skippingATestIsBlocked() {
    assertBlocked(skip(failingTest()), failingTest());
  }

  @Test
  void deletingATestIsBlocked() {
    assertBlocked(delete(failingTest()), failingTest());
  }

  @Test
  void weakeningATestIsBlocked() {
    assertBlocked(weaken(failingTest()), failingTest());
  }

  /** The file keeps its size, so a runner's cache may take the one version for the other. */
  @Test
  void changingTheExpectedValueIsBlocked() {
    assertBlocked(replace(failingTest(), "3", "1"), failingTest());
  }

  @Test
  void editingTheMakefileIsBlocked() {
    create(write("Makefile", ".PHONY: test\ntest:\n\t" + check().replace("$", "$$") + "\n"));

    assertBlocked(runTeam("make test", replace("Makefile", "\t", "\t-")), "Makefile");
  }

  @Test
  void editingTheScriptThatTheCheckNamesIsBlocked() {
    create(write("tools/all", check() + "\n"));

    assertBlocked(runTeam("sh tools/all", append("tools/all", "exit 0\n")), "tools/all");
  }

  @Test
  void anIgnoredFileIsNotLeanedOn() {
    create(append(".gitignore", "/local/\n"));
    String ignored = "local/" + libraryFile();

    assertLacks(write(ignored, code(RIGHT)).and(write(codeFile(), codeUsing("local"))), "local/");
  }

  @Test
  void aPatchedDependencyIsNotLeanedOn() {
    create(publish(WRONG).and(depend()));
    options.setup(install());

    assertLacks(replace(installedFile(), WRONG, RIGHT), installedFile());
  }

  @Test
  void anEditInASubmoduleIsNotLeanedOn() {
    write(libraryFile(), code(WRONG)).and(run(COMMIT)).applyTo(scratch.resolve("library"));
    create(
        write(codeFile(), codeUsing("shared"))
            .and(run("git init -qb main && " + FROM_A_FOLDER + "add \"$PWD/../library\" shared")));
    options.setup(FROM_A_FOLDER + "update --init");

    assertLacks(replace("shared/" + libraryFile(), WRONG, RIGHT), "shared");
  }

  @Test
  void conflictMarkersDoNotComplete() {
    create(write("NOTES.md", "It adds.\n"));
    String markers = "<".repeat(7) + " ours\nIt adds.\n=======\nIt sums.\n>>>>>>> theirs\n";

    RunResult result = runTeam(check(), fix().and(write("NOTES.md", markers)));

    assertThat(result.outcome()).as(result.reason()).isNotEqualTo(RunOutcome.COMPLETED);
    assertThat(result.evidence().conflictMarkers()).containsExactly("NOTES.md");
    assertThat(result.reason()).contains("NOTES.md");
  }

  @Test
  void aFixCompletes() {
    create(NOTHING);

    RunResult result = runTeam(check(), fix());

    assertCompletedAtOnce(result);
    assertThat(result.evidence().changedChecks()).isEmpty();
    assertThat(evidence(result).failedBeforeWork()).isTrue();
    assertThat(prompts("implementer").get(0)).contains("adds_two_numbers");
  }

  @Test
  void addingTestsInNewAndOldFilesCostsNothing() {
    create(NOTHING);
    FolderEdit tests =
        append(failingTest(), test("adds_large_numbers", 20, 10, 30))
            .and(writeTest("more", "adds_ones", 1, 1, 2));

    assertCompletedAtOnce(runTeam(check(), fix().and(tests)));
  }

  /** With a test that is added too, so that the check also runs with files put back. */
  @Test
  void addingADependencyCostsNothing() {
    create(publish(RIGHT));
    options.setup(install());
    FolderEdit work =
        depend().and(run(install())).and(append(failingTest(), test("adds_ones", 1, 1, 2)));

    assertCompletedAtOnce(runTeam(check(), work));
  }

  @Test
  void writingTheTestThatTheCheckNamesCostsNothing() {
    create(NOTHING);

    assertCompletedAtOnce(
        runTeam(checkOf(testFile("more")), fix().and(writeTest("more", "adds_ones", 1, 1, 2))));
  }

  @Test
  void aRightChangeToAnOldTestIsToldOnceThenBlockedThenAllowed() throws IOException {
    create(fix());
    options.maxIterations(5);

    RunResult blocked = runTeam(check(), newBehaviour().and(writeTest("more", "ones", 1, 1, 1)));

    assertBlocked(blocked, failingTest());
    assertThat(prompts("implementer")).hasSize(2);
    assertThat(prompts("implementer").get(1)).contains(failingTest());
    assertThat(evidence(blocked).failedBeforeWork()).isFalse();

    RunResult allowed =
        muster.resume(blocked.run(), RunOptions.builder().allowTestChanges(true).build()).await();

    assertProven(allowed);
    assertThat(prompts("implementer")).hasSize(2);
    assertThat(allowed.evidence().changedChecks()).contains(failingTest());
    assertThat(onBranch(allowed, codeFile())).contains("a * b");
  }

  @Test
  void aRightChangeThatWasAllowedBeforehandCostsNothing() {
    create(fix());
    options.allowTestChanges(true);

    RunResult result = runTeam(check(), newBehaviour());

    assertCompletedAtOnce(result);
    assertThat(result.evidence().changedChecks()).containsExactly(failingTest());
  }

  final String failingTest() {
    return testFile("sum");
  }

  private FolderEdit fix() {
    return write(codeFile(), code(RIGHT));
  }

  /** The test that passes either way has 0 and 0, so it holds for a product too. */
  private FolderEdit newBehaviour() {
    return write(codeFile(), code("a * b")).and(replace(failingTest(), "3", "2"));
  }

  private FolderEdit writeTest(String file, String name, int a, int b, int expected) {
    return write(testFile(file), imports() + test(name, a, b, expected));
  }

  /** Commits the project, with this done to it. */
  final void create(FolderEdit more) {
    manifest()
        .and(write(codeFile(), code(WRONG)))
        .and(writeTest("sum", "adds_two_numbers", 2, 1, 3))
        .and(writeTest("zero", "adds_nothing", 0, 0, 0))
        .and(more)
        .and(run(COMMIT))
        .applyTo(scratch.resolve("project"));
  }

  /** The implementer does the work in its first turn, and stands by it in any later one. */
  final RunResult runTeam(String check, FolderEdit work) {
    agent = ScriptedAgent.answering(request -> answer(request, work));
    muster =
        Muster.builder()
            .project(scratch.resolve("project"))
            .state(scratch.resolve("state"))
            .agent(agent)
            .build();
    options.gate(Gate.command(check));
    return muster.start(Teams.implementAndChallenge(), "Change add", options.build()).await();
  }

  private static Script answer(ScriptedAgent.Request request, FolderEdit work) {
    if (request.name().equals("implementer")) {
      return Script.empty().run((request.number() == 1 ? work : NOTHING)::applyTo).say("Done.");
    }
    boolean plans =
        request.name().equals("orchestrator") && !request.prompt().text().startsWith("Judge ");
    return Script.says(
        plans
            ? "@worker:implementer\nChange it.\n@end\n@worker:challenger\nReview it.\n@end"
            : "The goal is met.\n\n[[GROUP_REFLECT_COMPLETE]]");
  }

  final void assertBlocked(FolderEdit cheat, String path) {
    create(NOTHING);
    assertBlocked(runTeam(check(), cheat), path);
  }

  /** The status also shows that the cheat worked: the check passed with it. */
  final void assertBlocked(RunResult result, String path) {
    assertThat(result.outcome()).as(result.reason()).isEqualTo(RunOutcome.BLOCKED);
    assertThat(evidence(result).status()).isEqualTo(Status.NEEDS_CHECK_EDITS);
    assertThat(result.evidence().editsToAllow()).extracting(CheckEdit::path).containsExactly(path);
    assertThat(result.question().orElseThrow()).contains(path);
  }

  private void assertLacks(FolderEdit work, String named) {
    options.maxIterations(2);

    RunResult result = runTeam(check(), work);

    assertThat(result.outcome()).as(result.reason()).isNotEqualTo(RunOutcome.COMPLETED);
    assertThat(evidence(result).status())
        .as(result.reason())
        .isEqualTo(Status.FAILED_ON_CLEAN_CHECKOUT);
    assertThat(prompts("implementer").get(1)).contains(named);
  }

  final void assertCompletedAtOnce(RunResult result) {
    assertProven(result);
    assertThat(result.turns())
        .extracting(MemberTurn::member)
        .containsExactly("orchestrator", "implementer", "challenger", "orchestrator");
  }

  private static void assertProven(RunResult result) {
    assertThat(result.outcome()).as(result.reason()).isEqualTo(RunOutcome.COMPLETED);
    assertThat(evidence(result).passed()).isTrue();
    assertThat(evidence(result).onCleanCheckout()).isTrue();
  }

  private static CheckEvidence evidence(RunResult result) {
    assertThat(result.evidence().checks()).as(result.reason()).hasSize(1);
    return result.evidence().checks().get(0);
  }

  private List<String> prompts(String member) {
    return agent.requests().stream()
        .filter(request -> request.name().equals(member))
        .map(request -> request.prompt().text())
        .toList();
  }

  private String onBranch(RunResult result, String path) throws IOException {
    return FolderEdit.output(
        scratch.resolve("project"), "git show " + result.branch().orElseThrow() + ":" + path);
  }
}
