package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.fakes.Script;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.review.ReviewOptions;
import dev.muster.review.Reviewer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Scripted agents let a secret slip. */
@DisabledOnOs(OS.WINDOWS)
class SecretsInRunsTest extends GitRuns {
  /** It does not look like a key, so only its file tells it. */
  private static final String WORD = "swordfish";

  private static final String KEY = "hunter2hunter2";

  private final CrashingJournal journal = new CrashingJournal();
  private Journal handle = journal.healthy();

  @Override
  Muster muster(Path project) {
    return Muster.builder()
        .project(project)
        .state(temp.resolve("state"))
        .agent(scripted.agent())
        .sharedJournal(handle)
        .review(ReviewOptions.builder().reviewer(Reviewer.of("security", scripted.agent())).build())
        .build();
  }

  @BeforeEach
  void plant() {
    user.write(".gitignore", ".env\n.npmrc\n")
        .commit("Ignore")
        .write(".env", "PORT=3000\nDB=" + WORD + "\n");
    scripted.says("security", "NO_FINDINGS");
  }

  private void assertNowhere(String secret) {
    LeakFinder hunt = new LeakFinder(secret);
    assertThat(hunt.inBranches(user)).isEmpty();
    assertThat(hunt.inPrompts(scripted)).isEmpty();
    assertThat(hunt.inStores(temp.resolve("state"))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "echo node_modules > .gitignore",
        "git add -f .env; cp .env README",
        "mv .env settings",
      })
  void inPlaceItReachesNoPromptAndNoStore(String slip) {
    options.inPlace(true);
    implementerRuns("echo tea > menu; " + slip);
    complete();
    assertNowhere(WORD);
    assertThat(scripted.prompt("security", 1)).contains("+tea");
  }

  @Test
  void whatAnAgentCommitsInPlaceIsReviewedLessTheSecret() {
    options.inPlace(true);
    implementerRuns("echo tea > menu; git add -Af; git commit -qm Mine; echo more >> .env");
    complete();
    assertThat(scripted.prompt("security", 1)).contains("+tea").doesNotContain(WORD);
    assertThat(new LeakFinder(WORD).inStores(temp.resolve("state"))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sed -i.bak s/PORT/P/ .env",
        "echo MORE=1 >> .env; cp .env README",
        "cp .env README; git commit -qam Mine; git checkout -q HEAD~ README",
        "git commit -q --allow-empty -m \"$(cat .env)\""
      })
  void aCopyReachesNoBranch(String slip) {
    options.copy(".env");
    implementerRuns(slip + "; echo tea > menu");
    RunResult result = complete();
    assertNowhere(WORD);
    assertThat(user.git("diff", "--name-only", "main", branch(result))).isEqualTo("menu");
  }

  @Test
  void aCopyFromTheUsersCheckoutIsLeftOutAndNamed() {
    implementerRuns("cp '" + user.root() + "/.env' local.cfg; echo PORT=3000 > .env.example");
    RunResult result = complete();
    assertNowhere(WORD);
    assertThat(user.git("diff", "--name-only", "main", branch(result))).isEqualTo(".env.example");
    assertThat(result.notices())
        .anyMatch(notice -> notice.matches(".*equal one.*left out.*local.cfg"));
    assertThat(scripted.prompt("challenger", 1))
        .contains("left out of the work: local.cfg", "+PORT=3000");
  }

  @ParameterizedTest
  @CsvSource({
    "git add -Af; git commit -qm Mine; git checkout -q HEAD~, muster/*.kept-*",
    "git checkout -qb side; git add -Af; git commit -qm Mine; git checkout -q -, side"
  })
  void commitsThatAreLeftBehindKeepTheirWorkWithoutIt(String slip, String pattern) {
    options.copy(".env");
    implementerRuns("echo tea > menu; " + slip);
    complete();
    assertNowhere(WORD);
    String kept = user.git("branch", "--list", "--format=%(refname)", pattern);
    assertThat(user.git("diff", "--name-only", "main", kept)).isEqualTo("menu");
  }

  @Test
  void whatSetupFetchedIsASecretTooAndACheckCannotPrintIt() {
    user.write("fetch", "echo _auth=$(echo hsifnoil | rev) > .npmrc; cat .npmrc").commit("Fetch");
    options.setup("sh fetch").gate(Gate.command("grep -H . .npmrc; ls npmrc.old; test -f menu"));
    scripted.plays("implementer", shell("cp .npmrc npmrc.old"), shell("touch menu"));
    complete();
    assertNowhere("lionfish");
    assertThat(scripted.prompt("implementer", 2)).contains(".npmrc:[a secret, left out]");
  }

  @Test
  void aKeyThatIsPastedOrSaidReachesNoBranchAndNoOtherMember() {
    user.write(".env", "API_KEY=" + KEY + "\n");
    String paste = "echo 'connect(\"" + KEY + "\")' >> README; echo tea > menu";
    scripted.plays(
        "implementer",
        Script.says("I used " + KEY + ".").run(folder -> new TestRepository(folder).shell(paste)));
    options.noReview();
    RunResult result = complete();
    LeakFinder hunt = new LeakFinder(KEY);
    assertThat(hunt.inBranches(user)).isEmpty();
    assertThat(hunt.inPrompts(scripted)).isEmpty();
    assertThat(result.notices()).anyMatch(notice -> notice.matches(".*hold a key.*: README"));
    assertThat(workspace(result).read("README")).contains(KEY);
  }

  @Test
  void aCopyIsNotKeptAmongTheFilesThatAreTakenBack() {
    options.copy(".env").permissions(PermissionPolicy.NO_EDITS);
    implementerRuns("cp .env copy; echo tea > menu");
    complete();
    assertNowhere(WORD);
    assertThat(new LeakFinder("tea\n").inStores(temp.resolve("state/taken-back"))).hasSize(1);
  }

  @Test
  void whatAToolPrintsOfItIsNotStored() {
    options.copy(".env");
    scripted.plays(
        "implementer",
        Script.says("Read.")
            .tool(ToolCall.of("1", ToolKind.READ, "Read .env"), "     2→DB=" + WORD + "\nthe end"));
    complete();
    assertThat(new LeakFinder(WORD).inStreams(journal.store())).isEmpty();
    assertThat(new LeakFinder("2→[a secret, left out]").inStreams(journal.store())).hasSize(1);
  }

  @Test
  void liveOutputThatSplitsItAndADiffThatHoldsItAreNotStored() {
    options.copy(".env");
    ToolCall.Diff diff =
        new ToolCall.Diff(".env", Optional.of("DB=" + WORD + "\n"), "DB=" + WORD + "\nMORE=1\n");
    ToolCall call = ToolCall.of("1", ToolKind.EXECUTE, "cat .env").withDiffs(List.of(diff));
    scripted.plays(
        "implementer",
        Script.says("Read.")
            .emit(new AgentEvent.ToolStarted(call))
            .emit(new AgentEvent.ToolOutput("1", "live: DB=" + WORD.substring(0, 4)))
            .emit(new AgentEvent.ToolOutput("1", WORD.substring(4) + "\n"))
            .ask(call, Script.empty(), Script.empty())
            .emit(new AgentEvent.ToolEnded("1", true, "")));
    complete();
    assertThat(new LeakFinder(WORD).inStreams(journal.store())).isEmpty();
    assertThat(new LeakFinder("live: [a secret, left out]").inStreams(journal.store())).hasSize(1);
    assertThat(new LeakFinder("MORE=1").inStreams(journal.store())).isNotEmpty();
  }

  @Test
  void inPlaceAFileWithAKeyIsShownWithoutIt() {
    user.write(".env", "API_KEY=" + KEY + "\n");
    options.inPlace(true);
    implementerRuns("echo 'connect(" + KEY + ")' > app.py");
    complete();
    assertThat(new LeakFinder(KEY).inPrompts(scripted)).isEmpty();
    assertThat(scripted.prompt("security", 1)).contains("+connect([a secret, left out])");
  }

  private RunResult interruptedAfterTheImplementer() {
    handle = journal.failingAt("MemberTurnEnded", 2);
    RunResult failed = run(user.root());
    assertThat(failed.reason()).contains("the disk is full");
    handle = journal.healthy();
    return failed;
  }

  private void resume(RunResult failed) {
    try (Muster muster = muster(user.root())) {
      RunResult result = muster.resume(failed.run(), RunOptions.defaults()).await();
      assertThat(result.outcome()).as(result.reason()).isEqualTo(RunOutcome.COMPLETED);
    }
    assertNowhere(WORD);
    assertThat(scripted.prompt("security", 1)).contains("+tea");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theRuleOutlastsAResumeThoughNothingIsIgnoredAnyMore(boolean inPlace) {
    options.inPlace(inPlace).copy(".env");
    implementerRuns(": > .gitignore; mv .env settings; echo tea > menu");
    RunResult failed = interruptedAfterTheImplementer();
    user.shell("rm -f .env");
    resume(failed);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRunThatStoredNoRuleGetsOneWhenItIsResumed(boolean inPlace) throws IOException {
    options.inPlace(inPlace).copy(".env");
    implementerRuns("cp .env .env.bak; echo tea > menu");
    RunResult failed = interruptedAfterTheImplementer();
    Path scratch = temp.resolve("state/runs/" + failed.run());
    Files.delete(scratch.resolve("secrets"));
    Files.deleteIfExists(scratch.resolve("start"));
    resume(failed);
  }

  @Test
  void aWorktreeThatIsMadeAnewDoesNotTrustItsBranchAndARewindKeepsTheWork() {
    options.copy(".env").noReview();
    implementerRuns("echo tea > menu");
    RunResult first = complete();
    workspace(first).shell("echo cake > more; git add -Af; git commit -qm Mine; rm -rf \"$PWD\"");
    try (Muster muster = muster(user.root())) {
      assertThat(muster.rewind(first.run(), 1, "Again", RunOptions.defaults()).await().outcome())
          .isEqualTo(RunOutcome.COMPLETED);
    }
    assertNowhere(WORD);
    assertThat(user.files(branch(first) + ".rewound-1")).contains("menu", "more");
  }

  @Test
  void aRewindDoesNotWriteOverAFileThatItsKeyKeptOffTheBranch() {
    user.write(".env", "API_KEY=" + KEY + "\n");
    options.noReview();
    scripted
        .plays(
            "implementer",
            shell("echo tea >> README"),
            shell("echo " + KEY + " >> README"),
            shell("true"))
        .says(ScriptedTeam.JUDGE, "More.", ScriptedTeam.COMPLETE);
    RunResult first = complete();
    try (Muster muster = muster(user.root())) {
      muster.rewind(first.run(), 1, "Again", RunOptions.defaults()).await();
    }
    assertThat(workspace(first).read("README")).isEqualTo("hello\n");
    workspace(first).shell("grep -q " + KEY + " unsaved-*");
    assertThat(new LeakFinder(KEY).inBranches(user)).isEmpty();
  }
}
