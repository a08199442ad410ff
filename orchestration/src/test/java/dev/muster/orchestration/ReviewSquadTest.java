package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.fakes.Script;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.team.domain.Teams;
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
    crew.says(Crew.PLAN, Crew.assign(ALL)).says(Crew.SUM, "In all.");
    Stream.of(ALL).forEach(name -> crew.says(name, "NO_FINDINGS"));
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
      crew.plays(
          name,
          Script.says(answer)
              .run(
                  folder -> {
                    folders.add(folder);
                    meet(together);
                  }));
    }

    ReviewReport report = review();

    assertThat(folders).singleElement().asString().contains("checkouts");
    assertThat(ALL)
        .allSatisfy(
            name ->
                assertThat(crew.prompt(name, 1))
                    .contains("since main", "+run('select ' + name)")
                    .doesNotContain("later.txt"));
    assertThat(crew.prompt(Crew.PLAN, 1)).contains("db.py");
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
  void aReviewerThatIsSilentVagueFailedOrLeftOutPreventsApproval() {
    crew.says(Crew.PLAN, Crew.assign("correctness", "security", "performance", "tests"))
        .says("security", "")
        .says("performance", "Looks fine.")
        .plays("tests", Script.empty().fail("no quota"));

    ReviewReport report = reviewInOneWorktree();

    assertThat(report.verdict()).isEqualTo(Verdict.INCOMPLETE);
    assertThat(report.reason())
        .isEqualTo("there is no usable answer from security, performance, tests, design");
  }

  @Test
  void theLeadCannotApproveInTheirPlace() {
    options.worktrees(Team.Worktrees.SHARED);
    crew.says(Crew.PLAN, "Looks good to me.");

    assertThat(run(user.root()).outcome()).isEqualTo(RunOutcome.FAILED);
  }

  @Test
  void nothingIsApprovedWhereThereIsNoChange() {
    options.base("feature");
    user.write("unseen.py", "pass\n");

    ReviewReport report = reviewInOneWorktree();

    assertThat(report.verdict()).isEqualTo(Verdict.INCOMPLETE);
    assertThat(report.reason()).contains("there is no change since feature");
  }

  @ParameterizedTest
  @CsvSource({"10000,used no tool to read the rest", "80000,over the limit of 500000 characters"})
  void norWhereTheyWereNotShownAllOfIt(int lines, String reason) {
    user.write("long.txt", "a line\n".repeat(lines)).commit("Long");

    ReviewReport report = reviewInOneWorktree();

    assertThat(report.verdict()).isEqualTo(Verdict.INCOMPLETE);
    assertThat(report.reason()).contains(reason);
    assertThat(crew.prompt("design", 1)).contains("+import sql").hasSizeLessThan(70_000);
  }

  @Test
  void aBadBaseIsRefusedBeforeAnythingIsMade() {
    for (String base : List.of("nowhere", "--all")) {
      options.base(base);
      assertThatThrownBy(this::review)
          .hasMessageContaining("the base '" + base + "' names no commit");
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
    crew.plays(Crew.PLAN, look.say(Crew.assign(ALL))).plays("security", look.say("NO_FINDINGS"));

    RunResult result = completed(run(user.root()));

    assertThat(seen).containsExactly("base false");
    assertThat(crew.prompt("security", 1)).contains("a hook");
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
    crew.plays(Crew.PLAN, Script.says(Crew.assign(ALL)))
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
