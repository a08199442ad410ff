package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.workspace.domain.Cleanup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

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
    crew.plays("a", shell("echo a > README")).plays("b", shell("echo b > README"));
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

    try (Muster muster = host(new MortalJournal().healthy())) {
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
    crew.plays("a", shell("echo more >> secret.env"));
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
    crew.plays(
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
}
