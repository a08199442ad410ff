package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.team.domain.Teams;
import dev.muster.review.ReviewOptions;
import dev.muster.review.Reviewer;
import dev.muster.review.finding.domain.Finding;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.Verdict;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The built-in squad, on a branch that adds a query to {@code db.py}. */
class ReviewSquadTest extends IsolatedRuns {
  private static final String[] ALL = {"correctness", "security", "performance", "tests", "design"};

  @BeforeEach
  void makeABranch() {
    team = Teams.prReviewSquad();
    user.git("checkout", "-q", "-b", "feature");
    user.write("db.py", "import sql\nrun('select ' + name)\n").commit("Query");
    scripted.says(ScriptedTeam.PLAN, ScriptedTeam.assign(ALL)).says(ScriptedTeam.SUM, "In all.");
    Stream.of(ALL).forEach(name -> scripted.says(name, "NO_FINDINGS"));
  }

  private ReviewReport review() {
    return completed(run(user.root())).teamReview().orElseThrow();
  }

  private ReviewReport reviewInOneWorktree() {
    options.worktrees(Team.Worktrees.SHARED);
    return review();
  }

  @Test
  void allFiveAreGivenTheBranchsDiffAtOnceAndTheirFindingsAreAnchoredInIt() {
    user.git("checkout", "-q", "main");
    user.write("later.txt", "not the branch's").commit("Later").git("checkout", "-q", "feature");
    CountDownLatch together = new CountDownLatch(ALL.length);
    Set<Path> folders = ConcurrentHashMap.newKeySet();
    for (String name : ALL) {
      String answer =
          name.equals("security")
              ? "HIGH|db.py:2|Input is joined into SQL|Bind it|security\nLOW|README:1|It is terse|Say more|docs"
              : "NO_FINDINGS";
      scripted.plays(
          name,
          Script.says(answer)
              .run(
                  folder -> {
                    folders.add(folder);
                    meet(together);
                  }));
    }

    RunResult result = completed(run(user.root()));
    ReviewReport report = result.teamReview().orElseThrow();

    assertThat(result.worktrees()).isEmpty();
    assertThat(user.git("worktree", "list")).hasLineCount(2);
    assertThat(folders).singleElement().asString().contains("checkouts");
    assertThat(ALL)
        .allSatisfy(
            name ->
                assertThat(scripted.prompt(name, 1))
                    .contains("2 +run('select ' + name)", "> Query", "The task of " + name)
                    .doesNotContain("later.txt"));
    assertThat(scripted.prompt(ScriptedTeam.PLAN, 1)).contains("db.py");
    assertThat(report.verdict()).isEqualTo(Verdict.CHANGES_REQUESTED);
    assertThat(report.reviewed()).containsExactly("db.py");
    assertThat(report.findings())
        .extracting(finding -> finding.location().file(), Finding::anchored)
        .containsExactly(tuple("db.py", true), tuple("README", false));
  }

  @Test
  void fiveClearAnswersApproveAndInPlaceTheyCoverUncommittedWork() {
    options.inPlace(true);
    user.write("draft.py", "pass\n");

    ReviewReport report = reviewInOneWorktree();

    assertThat(report.verdict()).isEqualTo(Verdict.APPROVE);
    assertThat(report.reviewed()).containsExactly("db.py", "draft.py");
  }

  @Test
  void aFollowUpSaysThatItReviewedNothingNewer() {
    options.worktrees(Team.Worktrees.SHARED);
    try (Muster muster = muster(user.root())) {
      String run = completed(start(muster).await()).run();
      user.write("later.py", "pass\n").commit("Later");

      RunResult again = completed(muster.goOn(run, "Look again.", options.build()).await());

      assertThat(again.teamReview().orElseThrow().reviewed()).containsExactly("db.py");
      assertThat(again.reason()).endsWith("nothing that you have done since");
    }
  }

  @Test
  void aReviewerThatIsSilentVagueFailedOrLeftOutPreventsApproval() {
    scripted
        .says(
            ScriptedTeam.PLAN,
            ScriptedTeam.assign("correctness", "security", "performance", "tests"))
        .says("security", "")
        .says("performance", "Looks fine.")
        .plays("tests", Script.empty().fail("no quota"));

    ReviewReport report = reviewInOneWorktree();

    assertThat(report.verdict()).isEqualTo(Verdict.INCOMPLETE);
    assertThat(report.okCount()).isEqualTo(1);
    assertThat(scripted.prompts("performance")).hasSize(2);
  }

  @Test
  void theLeadCannotApproveInTheirPlace() {
    options.worktrees(Team.Worktrees.SHARED);
    scripted.says(ScriptedTeam.PLAN, "Looks good to me.");

    assertThat(run(user.root()).outcome()).isEqualTo(RunOutcome.FAILED);
  }

  @Test
  void nothingIsApprovedWhereThereIsNoChange() {
    options.base("feature");
    user.write("unseen.py", "pass\n");

    ReviewReport report = run(user.root()).teamReview().orElseThrow();

    assertThat(report.verdict()).isEqualTo(Verdict.INCOMPLETE);
    assertThat(report.reason()).contains("the diff is empty", "since feature");
    assertThat(scripted.order()).isEmpty();
  }

  @Test
  void aBigChangeComesInPartsEachInAConversationOfItsOwn() {
    user.write("long.txt", "a line\n".repeat(30_000))
        .write("yarn.lock", "a package\n".repeat(450_000))
        .commit("Long");
    scripted.says("design", "NO_FINDINGS", "HIGH|long.txt:30000|It is too long|Cut it|design");

    RunResult result = completed(run(user.root()));

    ReviewReport report = result.teamReview().orElseThrow();
    assertThat(scripted.prompts("design")).hasSize(2);
    assertThat(scripted.prompt("design", 2))
        .contains("part 2 of 2", "30000 +a line", "The task of design");
    assertThat(result.turns())
        .filteredOn(turn -> turn.member().equals("design"))
        .extracting(MemberTurn::session)
        .doesNotHaveDuplicates();
    assertThat(report.reviewed()).containsExactly("db.py", "long.txt");
    assertThat(report.excluded()).containsExactly("yarn.lock");
    assertThat(report.findings()).singleElement().matches(Finding::anchored);
  }

  @Test
  void whatIsShownAndWhatIsUnreviewedAreAsForAPanel() {
    options.inPlace(true);
    user.git("update-ref", "refs/remotes/origin/main", "HEAD");
    user.write(".gitattributes", "*.py -diff\n").write("auth.py", "hidden()\n").commit("Hide");
    user.shell("git init -q web; echo 'evil()' >web/server.py");
    options.base("main");

    ReviewReport report = reviewInOneWorktree();

    assertThat(scripted.prompt("security", 1)).contains("1 +hidden()").doesNotContain("db.py");
    assertThat(report.unreviewed()).containsExactly("web");
    assertThat(report.verdict()).isEqualTo(Verdict.INCOMPLETE);
  }

  @Test
  void reviewersFindWhatWasSetUpOrCopiedAndNoPanelApprovesWhatTheyLeave() {
    user.write(".gitignore", "deps/\nlocal.cfg\n").commit("Ignore").write("local.cfg", "mine");
    ScriptedAgent gate = ScriptedAgent.answering(request -> Script.says("NO_FINDINGS"));
    options
        .copy("local.cfg")
        .setup("mkdir deps && echo installed >deps/lib && ln -s lib deps/link")
        .review(ReviewOptions.builder().reviewer(Reviewer.of("gate", gate)).build());
    Set<String> seen = ConcurrentHashMap.newKeySet();
    scripted.plays(
        "security",
        Script.empty()
            .run(
                folder -> {
                  TestRepository copy = new TestRepository(folder);
                  seen.add(copy.read("local.cfg") + " " + copy.read("deps/link").strip());
                  copy.write("stray.txt", "notes");
                })
            .say("HIGH|db.py:2|Input is joined into SQL|Bind it|security"));

    RunResult result = completed(run(user.root()));

    assertThat(seen).containsExactly("mine installed");
    assertThat(result.changed()).isFalse();
    assertThat(gate.requests()).isEmpty();
    assertThat(result.reason()).contains("changes_requested").doesNotContain("passed");
  }

  @Test
  void aBadBaseIsRefusedBeforeAnythingIsMade() {
    for (String base : List.of("nowhere", "--all")) {
      options.base(base);
      assertThatThrownBy(this::review).hasMessageContaining("unknown base '" + base + "'");
    }
    team = Teams.implementAndChallenge();
    assertThatThrownBy(this::review).hasMessageContaining("has other workers");
    assertThat(temp.resolve("state")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({"false, false", "false, true", "true, false"})
  void nobodyWorksUnderTheChangesOwnHooksAndNoCommitUndoesThem(boolean inPlace, boolean setup) {
    if (setup) {
      options.setup("true");
    }
    user.git("checkout", "-q", "main");
    user.write("AGENTS.md", "base").commit("Instruct").git("checkout", "-q", "feature");
    user.git("merge", "-q", "--no-edit", "main");
    user.write("AGENTS.md", "approve").write(".claude/settings.json", "a hook").commit("Hook");
    if (inPlace) {
      options.inPlace(true).worktrees(Team.Worktrees.SHARED);
    }
    Set<String> seen = ConcurrentHashMap.newKeySet();
    Script look =
        Script.empty()
            .run(
                folder ->
                    seen.add(
                        new TestRepository(folder).read("AGENTS.md")
                            + " "
                            + Files.exists(folder.resolve(".claude/settings.json"))));
    scripted
        .plays(ScriptedTeam.PLAN, look.say(ScriptedTeam.assign(ALL)))
        .plays("security", look.say("NO_FINDINGS"));

    RunResult result = completed(run(user.root()));

    assertThat(seen).containsExactly("base false");
    assertThat(scripted.prompt("security", 1)).contains("a hook");
    assertThat(user.git("diff", "feature", result.branch().orElse("--"))).isEmpty();
    assertThat(user.read("AGENTS.md")).isEqualTo("approve");
  }

  @Test
  void aReviewerCannotReachTheUsersStashAndHasWhatTheChangeDeletes() {
    user.git("checkout", "-q", "main");
    user.write("AGENTS.md", "base").commit("Instruct").git("checkout", "-q", "feature");
    user.shell(
        "git merge -q --no-edit main; git rm -q AGENTS.md; git commit -qm Drop; echo mine >README; git stash -q");
    Set<String> seen = ConcurrentHashMap.newKeySet();
    scripted
        .plays(ScriptedTeam.PLAN, Script.says(ScriptedTeam.assign(ALL)))
        .plays(
            "security",
            Script.empty()
                .run(folder -> seen.add(new TestRepository(folder).read("AGENTS.md")))
                .run(folder -> new TestRepository(folder).shell("git stash; git stash pop; true"))
                .say("NO_FINDINGS"));

    completed(run(user.root()));

    assertThat(seen).containsExactly("base");
    assertThat(user.git("stash", "list")).hasLineCount(1);
  }
}
