package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.fakes.Script;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.review.Change;
import dev.muster.review.ReviewOptions;
import dev.muster.review.ReviewPanel;
import dev.muster.review.Reviewer;
import dev.muster.review.finding.domain.Verdict;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Scripted agents in a repository that the real git-crypt has unlocked. */
class GitCryptIT extends GitRuns {
  private static final String PLAIN = "DB=swordfish\n";

  private final List<String> reviewersRead = new CopyOnWriteArrayList<>();
  private final ReviewOptions panel =
      ReviewOptions.builder().reviewer(Reviewer.of("security", scripted.agent())).build();

  @BeforeEach
  void unlock() {
    user.shell("git-crypt init")
        .write(".gitattributes", "*.vault filter=git-crypt diff=git-crypt\n")
        .write("db.vault", PLAIN)
        .commit("Encrypt");
    scripted.plays(
        "security",
        Script.says("NO_FINDINGS")
            .run(folder -> reviewersRead.add(new TestRepository(folder).read("db.vault"))));
  }

  @Test
  void theCleanCheckoutHasTheContentOfEncryptedAndLargeFilesEvenWhenPutBack() {
    user.shell("git lfs install --local --skip-repo; git lfs track '*.bin'")
        .write("tests/old.bin", "old\n")
        .commit("Add a large fixture");
    implementerRuns("echo new > menu.bin; echo old again > tests/old.bin");
    options.gate(
        Gate.command(
            "git lfs ls-files && grep -q sword db.vault && grep -q ^new menu.bin && grep -q ^old tests/old.bin"));

    assertThat(complete().evidence().changedChecks()).containsExactly("tests/old.bin");
  }

  @Test
  void membersAndReviewersReadTheFilesAndWhatIsCommittedIsEncrypted() {
    scripted
        .says(ScriptedTeam.PLAN, ScriptedTeam.assign("a", "b"))
        .plays("a", shell("echo MORE=1 >> db.vault; git commit -qam Mine"))
        .plays("b", shell("cp db.vault old.vault; echo tea > menu"));
    Team team =
        ScriptedTeam.team(Team.Mode.REFLECT, "a", "b")
            .worktrees(Team.Worktrees.FULLY_ISOLATED)
            .build();
    // No diff shows an encrypted file's text, so a panel approves only if it is excluded.
    options
        .gate(Gate.command("grep -q sword db.vault"))
        .review(
            ReviewOptions.builder()
                .reviewer(Reviewer.of("security", scripted.agent()))
                .exclude("*.vault")
                .build());
    RunResult result;
    try (Muster muster = muster(user.root())) {
      result = muster.start(team, "Add a setting", options.build()).await();
      assertThat(result.outcome()).as(result.reason()).isEqualTo(RunOutcome.COMPLETED);
      assertThat(result.notices()).isEmpty();
      user.git("merge", "-q", branch(result));
      assertThat(muster.clean().kept()).isEmpty();
    }

    assertThat(reviewersRead).containsExactly(PLAIN + "MORE=1\n");
    assertThat(user.git("log", "--format=%s")).contains("Mine");
    assertThat(user.read("db.vault")).isEqualTo(PLAIN + "MORE=1\n");
    assertThat(user.read("old.vault")).isEqualTo(PLAIN);
    assertThat(user.git("log", "-p", "--text", "--no-textconv", "--all"))
        .doesNotContain("swordfish");
    assertThat(user.root().resolve(".git/git-crypt/keys/default")).exists();
  }

  @Test
  void whatWasEncryptedIsNeverCommittedAsPlainText() {
    implementerRuns(
        ": > .gitattributes; cp db.vault db.txt; echo MORE=1 >> db.vault; git add -A; git commit -qm Mine");
    RunResult result = complete();

    assertThat(user.git("log", "--format=", "--name-only", "main.." + branch(result)))
        .isEqualTo(".gitattributes");
    assertThat(new LeakFinder("swordfish").inPrompts(scripted)).isEmpty();
  }

  @Test
  void aRunInPlaceAndAReviewOfItsOwnWork() {
    options.inPlace(true).review(panel);
    implementerRuns("echo tea > menu");
    complete();
    try (ReviewPanel reviews = ReviewPanel.builder().build()) {
      assertThat(reviews.start(Change.uncommitted(user.root()), panel).await().verdict())
          .isEqualTo(Verdict.APPROVE);
    }
    assertThat(reviewersRead).containsExactly(PLAIN, PLAIN);
  }
}
