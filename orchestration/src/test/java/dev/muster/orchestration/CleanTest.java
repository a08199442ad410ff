package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.journal.spi.Journal;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Teams;
import dev.muster.orchestration.workspace.domain.Cleanup;
import dev.muster.review.ReviewOptions;
import dev.muster.review.Reviewer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CleanTest extends IsolatedRuns {
  private Cleanup clean() {
    return withHost(muster -> muster.clean());
  }

  private List<String> branches() {
    return user.git("branch", "--list", "--format=%(refname:short)", "muster/*").lines().toList();
  }

  @Test
  void worktreesGoAndABranchGoesOnceItIsMerged() {
    user.write("secret.env", "key");
    options.copy("secret.env").setup("echo x > installed");
    RunResult result = complete();

    Cleanup first = clean();

    assertThat(first.removed())
        .hasSize(3)
        .allSatisfy(folder -> assertThat(Path.of(folder)).doesNotExist());
    assertThat(first.kept()).isEmpty();
    assertThat(first.keptBranches())
        .containsExactly(new Cleanup.Kept(branch(result), "it has work that is not merged"));
    assertThat(branches()).containsExactly(branch(result));

    user.git("merge", "-q", branch(result));
    assertThat(clean().removedBranches()).containsExactly(branch(result));
    assertThat(clean()).isEqualTo(Cleanup.NOTHING);
    assertThat(temp.resolve("state/runs")).isEmptyDirectory();
  }

  @Test
  void uncommittedChangesUnmergedWorkAndTheUsersOwnWorktreesStay() {
    options.noRadar().maxIterations(1);
    scripted.plays("a", shell("echo a > README")).plays("b", shell("echo b > README"));
    RunResult result = run(user.root());
    worktree(result, "a").write("notes", "mine");
    user.git("worktree", "add", "-q", "-b", "muster/mine", temp.resolve("mine").toString());

    Cleanup cleanup = clean();

    assertThat(cleanup.kept())
        .containsExactly(
            new Cleanup.Kept(
                worktree(result, "a").root().toString(),
                "it has changes that are not committed, such as notes"));
    assertThat(branches())
        .containsExactlyInAnyOrder(
            branch(result), branch(result) + ".1-a", branch(result) + ".2-b", "muster/mine");
    assertThat(temp.resolve("mine/README")).exists();
  }

  @Test
  void aRunThatCanBeResumedIsLeftAloneEvenIfNamed() {
    RunResult failed = failAt("WorkMerged", 1);

    assertThat(withHost(muster -> muster.clean(failed.run())).kept())
        .hasSize(3)
        .allSatisfy(kept -> assertThat(kept.reason()).contains("has not ended"));
    assertThat(user.files(branch(resume(failed)))).contains("a.txt", "b.txt");
  }

  @Test
  void withTheJournalAndAFolderLostGitSaysWhatIsLeftAndNoWorkGoes() throws IOException {
    RunResult result = complete();
    Files.move(worktree(result, "a").root(), temp.resolve("lost"));
    Files.move(temp.resolve("state/runs"), temp.resolve("lost-notes"));

    try (Muster muster = host(new CrashingJournal().healthy())) {
      assertThat(muster.clean().kept())
          .hasSize(3)
          .allSatisfy(kept -> assertThat(kept.reason()).contains("name the run"));
      assertThat(muster.clean(result.run()).removed()).hasSize(3);
      assertThatThrownBy(() -> muster.clean("../.."))
          .hasMessageContaining("there is no run '../..'");
    }

    assertThat(user.git("worktree", "list").lines()).hasSize(1);
    assertThat(user.files(branch(result))).contains("a.txt", "b.txt");
  }

  @Test
  void aCopiedFileThatWasEditedKeepsItsWorktree() {
    user.write("secret.env", "key");
    options.copy("secret.env");
    scripted.plays("a", shell("echo more >> secret.env"));
    complete();

    assertThat(clean().kept())
        .singleElement()
        .asString()
        .contains("secret.env was copied in and then edited");
  }

  @Test
  void aCommitInASubmoduleKeepsItsWorktree() {
    TestRepository library = TestRepository.create(temp.resolve("library"));
    user.git(
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "-q",
        "add",
        library.root().toString(),
        "lib");
    user.git("commit", "-qm", "Add the library");
    String update = "git -c protocol.file.allow=always submodule -q update --init";
    scripted.plays(
        "a",
        shell(
            update
                + "; git -C lib -c user.name=A -c user.email=a@localhost commit -q --allow-empty -m work"));
    RunResult result = complete();

    assertThat(clean().kept())
        .containsExactly(
            new Cleanup.Kept(
                worktree(result, "a").root().toString(),
                "a submodule in it may hold the only copy of some commits"));
  }

  private Cleanup clean(CleanOptions.Builder how) {
    return withHost(muster -> muster.clean(how.build()));
  }

  @ParameterizedTest
  @CsvSource({
    "'mkdir -p src/lib; echo x > src/lib/util.py', src/lib/util.py",
    "'mkdir -p src/build; echo x > src/build/steps.py', src/build/steps.py",
    "'echo x > notes.local.md; touch -d 2001-01-01 notes.local.md', notes.local.md",
    "'echo hidden.py >> .gitignore; echo x > hidden.py', hidden.py",
    "'echo more >> made.local.md', made.local.md"
  })
  void workUnderAnIgnoredNameIsNamedAndKeptUntilForced(String command, String path) {
    user.write(".gitignore", "lib/\nbuild/\n*.local.md\n").commit("Ignore");
    options.setup("echo x > made.local.md").gate(Gate.command("true"));
    scripted.plays("a", shell(command));

    RunResult result = complete();

    Path folder = worktree(result, "a").root();
    assertThat(result.notices())
        .anyMatch(notice -> notice.endsWith("on no branch, only in " + folder + ": " + path));
    assertThat(clean().kept())
        .containsExactly(
            new Cleanup.Kept(folder.toString(), "it has work that is on no branch: " + path));
    assertThat(folder.resolve(path)).exists();
    assertThat(clean(CleanOptions.builder().force(true)).removed())
        .containsExactly(folder.toString());
    assertThat(branches()).isEmpty();
    assertThat(user.git("worktree", "list").lines()).hasSize(1);
  }

  @Test
  void anEditToolsFileIsWorkEvenAmongBuildOutputAndAGateThatRewritesItChangesNothing() {
    team = Teams.implementAndChallenge();
    user.write(".gitignore", "build/\n").commit("Ignore");
    options.gate(Gate.command("mkdir -p build; touch build/release.sh"));
    scripted
        .says(ScriptedTeam.PLAN, ScriptedTeam.BOTH)
        .plays("implementer", Script.empty().write("build/release.sh", "x").say("Done."));

    complete();

    assertThat(clean().kept()).singleElement().asString().contains("build/release.sh");
  }

  @Test
  void buildOutputDependenciesAndCommandsFilesGoWhoeverMadeThem() {
    user.write(
            ".gitignore",
            "node_modules/\ntarget/\n__pycache__/\n*.log\nenv/\napp\ngenerated/\n.env\n")
        .write("api/pom.xml", "")
        .commit("Ignore")
        .write(".env", "KEY=1");
    options
        .copy(".env")
        .setup("mkdir generated; echo x > generated/schema.sql")
        .gate(Gate.command("date > generated/report"));
    scripted.plays(
        "a",
        shell(
            "mkdir -p node_modules/x api/target src/__pycache__ env; cp /bin/sh app;"
                + " touch node_modules/x/index.js api/target/a.xml src/__pycache__/a.pyc test.log env/pyvenv.cfg"));

    assertThat(complete().notices()).isEmpty();
    assertThat(clean().removed()).hasSize(3);
  }

  @Test
  void whatTheUserAddsLaterOrAnEarlierReleaseNeverNotedIsKeptToo() throws IOException {
    user.write(".gitignore", "*.local.md\n").commit("Ignore").write("copy.local.md", "x");
    options.copy("copy.local.md");
    scripted.plays("a", shell("echo x > a.local.md"));
    RunResult result = complete();
    Files.delete(
        temp.resolve("state/runs")
            .resolve(worktree(result, "a").root().getFileName())
            .resolve("unsaved"));
    worktree(result, "b").write("mine.local.md", "mine");

    assertThat(clean().kept())
        .extracting(Cleanup.Kept::reason)
        .containsExactly(
            "it has work that is on no branch: a.local.md",
            "it has work that is on no branch: mine.local.md");
  }

  @Test
  void theListOfUnsavedWorkOpensAsItWasFirstWrittenAndANewerOneIsLeft() throws IOException {
    RunResult result = complete();
    Path lists = temp.resolve("state/runs");
    worktree(result, "a").write("kept.log", "x");
    Files.writeString(
        lists.resolve(result.run() + ".1-a/unsaved"), "muster unsaved 1\nkept.log\0gone.txt\0");
    Path newer =
        Files.writeString(lists.resolve(result.run() + ".2-b/unsaved"), "muster unsaved 2\n");

    assertThat(clean().kept())
        .extracting(Cleanup.Kept::reason)
        .containsExactly(
            "it has work that is on no branch: kept.log",
            "what it holds cannot be checked: "
                + newer
                + " is damaged, or was written by a newer version of Muster");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFileInASubmoduleIsNamedAndKeptWhetherThatIsCheckedOutOrNot(boolean checkedOut) {
    TestRepository library = TestRepository.create(temp.resolve("library"));
    user.shell(
        "git -c protocol.file.allow=always submodule -q add '"
            + library.root()
            + "' lib; git commit -qm Add");
    if (checkedOut) {
      options.setup("git -c protocol.file.allow=always submodule -q update --init");
    }
    scripted.plays("a", shell("echo fixed > lib/README"));

    assertThat(complete().notices()).anyMatch(notice -> notice.endsWith(": lib/README"));
    assertThat(clean().kept()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "git merge -q --squash B; git commit -qm Squashed",
        "git merge -q --squash B; git commit -qm Squashed; echo later > a.txt; git commit -qam Later",
        "git checkout -qb other; git diff main B | git apply --index; git commit -qm Applied; git checkout -q main",
        "git commit -q --allow-empty -m Meanwhile; git cherry-pick $(git rev-list --reverse --no-merges main..B)",
        "git diff main B | git apply"
      })
  void aBranchWhoseChangeHasLandedWithoutItsCommitsGoes(String landing) {
    RunResult result = complete();
    user.shell(landing.replace("B", branch(result)));
    Map<String, String> objects =
        new TestRepository(user.root().resolve(".git/objects")).contents();

    assertThat(clean().keptBranches()).isEmpty();
    assertThat(branches()).isEmpty();
    assertThat(new TestRepository(user.root().resolve(".git/objects")).contents())
        .isEqualTo(objects);
  }

  @Test
  void oneThatHasLandedOnlyInPartStays() {
    RunResult result = complete();
    user.shell("git checkout " + branch(result) + " -- a.txt; git commit -qm Half");

    clean();

    assertThat(branches()).containsExactly(branch(result));
  }

  @Test
  void forgettingDropsARunsHistoryReviewsAndSnapshotsAndNoOtherRuns() {
    options.review(
        ReviewOptions.builder()
            .reviewer(
                Reviewer.of("ann", ScriptedAgent.answering(turn -> Script.says("NO_FINDINGS"))))
            .build());
    RunResult other = complete();
    List<String> others = streams();
    scripted.plays("a", shell("head -c 3000000 /dev/urandom > photo.png"));
    RunResult result = complete();

    assertThat(clean(CleanOptions.builder().run(result.run()).forget(true)).forgotten())
        .containsExactly(result.run());

    assertThat(streams()).isEqualTo(others);
    assertThat(branches()).contains(branch(result));
    assertThat(
            new TestRepository(temp.resolve("state"))
                .contents().values().stream().mapToLong(hex -> hex.length() / 2).sum())
        .isLessThan(1_000_000);
    assertThat(clean(CleanOptions.builder().forget(true)).forgotten()).containsExactly(other.run());
    assertThat(streams()).isEmpty();
  }

  @Test
  void aRunWhoseWorktreeIsKeptOrThatCanBeResumedIsForgottenOnlyByForce() {
    RunResult unfinished = failAt("WorkMerged", 1);
    RunResult edited = complete();
    worktree(edited, "a").write("notes", "mine");

    assertThat(clean(CleanOptions.builder().forget(true)).forgotten()).isEmpty();
    assertThat(clean(CleanOptions.builder().forget(true).force(true)).forgotten())
        .containsExactlyInAnyOrder(unfinished.run(), edited.run());
    assertThat(temp.resolve("state/worktrees")).isEmptyDirectory();
  }

  private List<String> streams() {
    return journal.healthy().streams("", Long.MAX_VALUE, 1000).join().stream()
        .map(Journal.Head::stream)
        .toList();
  }

  @Test
  void unsavedWorkIsStillKeptOnceItsFolderIsRenamed() {
    user.write(".gitignore", "lib/\n").commit("Ignore");
    scripted.plays("a", shell("mkdir -p src/lib; echo x > src/lib/util.py"));
    worktree(complete(), "a").shell("mv src app");

    assertThat(clean().kept()).singleElement().asString().contains("app/lib/util.py");
  }

  @Test
  void aMergeDriverThatKeepsTheUsersSideMakesNoChangeLand() {
    user.write(".gitattributes", "*.txt merge=ours\n").commit("Keep ours");
    user.git("config", "merge.ours.driver", "true");
    RunResult result = complete();
    user.write("a.txt", "mine\n").write("b.txt", "mine\n").commit("Mine");

    clean();

    assertThat(branches()).containsExactly(branch(result));
  }
}
