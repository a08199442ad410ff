package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@DisabledOnOs(OS.WINDOWS)
class AgentsOwnGitTest extends GitRuns {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "true",
        "git add -f .",
        "git add -f .; git commit -qm Mine",
        "git add -f .; git commit -qm Mine; git rm -q .env secrets/key debug.log; git commit -qm Oops",
        "git checkout -qb side; git add -f .; git commit -qm Mine; git checkout -q -; git merge -q --no-ff side -m Merge"
      })
  void copiedAndIgnoredFilesNeverEnterTheHistory(String command) {
    user.write(".env", "KEY=1\n").write("secrets/key", "k");
    options.copy(".env").copy("secrets/");
    implementerRuns("test -f secrets/key; echo MORE=2 >> .env; touch menu debug.log; " + command);
    RunResult result = complete();
    assertThat(user.git("log", "-m", "--format=", "--name-only", "main.." + branch(result)))
        .isEqualTo("menu");
    assertThat(scripted.prompt("challenger", 1)).doesNotContain("KEY=1");
    assertThat(result.notices())
        .allMatch(notice -> notice.contains("to the branch side") || notice.contains(": .env"));
    assertThat(user.read(".env")).isEqualTo("KEY=1\n");
  }

  @Test
  void cleanCommitsAreKept() {
    implementerRuns("touch a; git add a; git commit -qm 'Add a'; touch b");
    assertThat(user.git("log", "--format=%an: %s", branch(complete())))
        .isEqualTo("Muster: Add a café menu\nAda: Add a\nAda: First");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "git checkout -qb elsewhere",
        "git checkout -q --detach",
        "git checkout -q --orphan fresh",
        "git reset -q --soft HEAD~",
        "git commit -q --amend -m Rewritten",
        "b=$(git branch --show-current); git checkout -q --detach; git branch -qD $b",
        "rm .git",
        "rm .git; git init -q; git add .; git commit -qm Anew",
        "echo 'gitdir: nowhere' > .git"
      })
  void theBranchOnlyGrowsAndTheWorktreeIsPutBackOnIt(String command) {
    scripted
        .plays("implementer", shell("touch a"), shell(command + "; touch b"))
        .says(ScriptedTeam.JUDGE, "More.", ScriptedTeam.COMPLETE);
    RunResult result = complete();
    assertThat(user.git("log", "--format=%an", branch(result))).isEqualTo("Muster\nMuster\nAda");
    assertThat(user.files(branch(result))).containsExactly(".gitignore", "README", "a", "b");
    assertThat(workspace(result).git("status", "--porcelain", "--branch"))
        .isEqualTo("## " + branch(result));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "true",
        "git -C lib commit -q --allow-empty -m Lib; git add .; git commit -qm Mine"
      })
  void aNestedRepositorysFilesAreKeptAndItIsNamed(String command) {
    implementerRuns("git init -q lib; touch lib/x menu; " + command);
    RunResult result = complete();
    assertThat(user.files(branch(result))).containsExactly(".gitignore", "README", "lib/x", "menu");
    assertThat(result.notices())
        .singleElement()
        .asString()
        .contains("lib/ is a git repository of its own");
  }

  @Test
  void aDeletedWorktreeFailsTheRun() {
    implementerRuns("rm -rf \"$PWD\"");
    RunResult result = run(user.root());
    assertThat(result.outcome()).isEqualTo(RunOutcome.FAILED);
    assertThat(result.reason()).contains("the work could not be saved");
  }

  @Test
  void aLockThatAnAgentLeftOnHeadDoesNotKeepTheWorkFromTheBranch() {
    implementerRuns("echo x > work.txt; touch \"$(git rev-parse --git-dir)/HEAD.lock\"");
    assertThat(user.files(branch(complete()))).contains("work.txt");
  }
}
