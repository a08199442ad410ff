package dev.muster.orchestration;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.files.internal.TempFolder;
import dev.muster.core.journal.spi.Journal;
import dev.muster.fakes.Script;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.review.ReviewOptions;
import dev.muster.review.Reviewer;
import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;

/**
 * A generated, scripted agent does anything with git and ignore files, and the secret stays out.
 */
class SecretsPropertiesTest {
  /** It does not look like a key, so only its file tells it. */
  private static final String SECRET = "swordfish";

  private static final String WORK = "honest-work";

  enum Place {
    IN_PLACE,
    WORKTREE,
    OWN_WORKTREES
  }

  @Provide
  Arbitrary<List<String>> commands() {
    Arbitrary<String> files = Arbitraries.of(".env", ".env.bak", "README", "conf/local", "keys/db");
    Arbitrary<String> copying =
        files.flatMap(
            to ->
                Arbitraries.of("cp .env", "cp keys/db", "mv .env", "cat .env.bak >", "ln .env")
                    .map(from -> "mkdir -p conf; " + from + " " + to));
    Arbitrary<String> ignoring =
        Arbitraries.of(
            ": > .gitignore",
            "rm .gitignore",
            "echo '!*' >> .gitignore",
            "echo '!db' > keys/.gitignore",
            "echo conf >> .gitignore",
            "git checkout HEAD .gitignore",
            "git init conf");
    Arbitrary<String> git =
        Arbitraries.of(
            "git add -Af",
            "git add -Nf .",
            "git add -Af; git commit -m Mine",
            "git add -Af; git commit -m Mine",
            "git add -Af; git commit --amend -m Amended",
            "git rm -r --cached .env keys; git commit -m Oops",
            "git checkout HEAD~",
            "git checkout -",
            "git checkout -B side",
            "git branch -f saved",
            "git checkout --orphan fresh",
            "git merge --no-ff -m Merge side",
            "git revert --no-edit HEAD",
            "git cherry-pick side",
            "git reset --soft HEAD~",
            "git reset --hard HEAD~",
            "git stash --all; git stash apply",
            "git update-index --assume-unchanged README");
    return Arbitraries.oneOf(copying, ignoring, git, git).list().ofMinSize(3).ofMaxSize(8);
  }

  @Property(tries = 2, seed = "16", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void theSecretIsInNoBranchPromptOrStore(
      @ForAll Place place,
      @ForAll("commands") List<String> first,
      @ForAll("commands") List<String> second,
      @ForAll boolean resumed) {
    try (TempFolder temp = TempFolder.in(TempFolder.systemFolder(), "muster-test-")) {
      TestRepository user =
          TestRepository.create(temp.path().resolve("project"))
              .write(".gitignore", ".env\nkeys/\n")
              .commit("Ignore")
              .write(".env", "DB=" + SECRET + "\n")
              .write("keys/db", "user: admin\nlogin: " + SECRET + "\n");
      Path state = temp.path().resolve("state");
      ScriptedTeam scripted =
          new ScriptedTeam()
              .says(ScriptedTeam.PLAN, ScriptedTeam.assign("a", "b"))
              .plays(
                  "a",
                  doing(first, "one", place),
                  doing(second, "two", place),
                  Script.says("Done."))
              .says("b", ScriptedTeam.COMPLETE)
              .says("security", "NO_FINDINGS")
              .says(ScriptedTeam.JUDGE, "More.", ScriptedTeam.COMPLETE);
      CrashingJournal journal = new CrashingJournal();

      RunResult result;
      try (Muster muster =
          host(
              user,
              state,
              scripted,
              resumed ? journal.failingAt("MemberTurnEnded", 2) : journal.healthy())) {
        result = muster.start(team(place), "Add a menu", options(place)).await();
      }
      if (resumed) {
        try (Muster muster = host(user, state, scripted, journal.healthy())) {
          result = muster.resume(result.run(), RunOptions.defaults()).await();
        }
      }

      LeakFinder secret = new LeakFinder(SECRET);
      LeakFinder work = new LeakFinder(WORK);
      assertThat(result.outcome()).as(result.reason()).isNotEqualTo(RunOutcome.FAILED);
      assertThat(secret.inPrompts(scripted)).isEmpty();
      assertThat(work.inPrompts(scripted)).isNotEmpty();
      assertThat(secret.inStores(state)).isEmpty();
      assertThat(work.inStores(state.resolve("snapshots"))).isNotEmpty();
      assertThat(secret.inStreams(journal.store())).isEmpty();
      assertThat(work.inStreams(journal.store())).isNotEmpty();
      // In place the branches are the user's, and only the agent commits.
      if (place != Place.IN_PLACE) {
        assertThat(secret.inBranches(user)).isEmpty();
        assertThat(work.inBranches(user)).contains("refs/heads/" + result.branch().orElseThrow());
      }
    }
  }

  @Tag("sweep")
  @Property(tries = 10, seed = "16", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void theSecretIsInNoBranchPromptOrStoreAtLength(
      @ForAll Place place,
      @ForAll("commands") List<String> first,
      @ForAll("commands") List<String> second,
      @ForAll boolean resumed) {
    theSecretIsInNoBranchPromptOrStore(place, first, second, resumed);
  }

  /** Many commands fail where they fall, as an agent's do. */
  private static Script doing(List<String> commands, String file, Place place) {
    // A run is not resumed in a checkout that has no commit.
    String last =
        place == Place.IN_PLACE ? "git log -1 || git commit --allow-empty -m First\n" : "";
    return GitRuns.shell(
        commands.stream().map(command -> "(" + command + ") || true\n").collect(joining())
            + last
            + "echo "
            + WORK
            + " > "
            + file);
  }

  private static Team team(Place place) {
    return ScriptedTeam.team(Team.Mode.REFLECT, "a", "b")
        .approver("b")
        .worktrees(
            place == Place.OWN_WORKTREES ? Team.Worktrees.FULLY_ISOLATED : Team.Worktrees.SHARED)
        .build();
  }

  private static RunOptions options(Place place) {
    return RunOptions.builder()
        .inPlace(place == Place.IN_PLACE)
        .copy(".env")
        .copy("keys")
        .gate(Gate.command("grep -rs : keys; cat .env .env.bak README; test -f two"))
        .maxIterations(2)
        .build();
  }

  private static Muster host(
      TestRepository user, Path state, ScriptedTeam scripted, Journal journal) {
    return Muster.builder()
        .project(user.root())
        .state(state)
        .agent(scripted.agent())
        .sharedJournal(journal)
        .review(ReviewOptions.builder().reviewer(Reviewer.of("security", scripted.agent())).build())
        .build();
  }
}
