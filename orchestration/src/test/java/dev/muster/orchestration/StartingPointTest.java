package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Teams;
import dev.muster.orchestration.workspace.domain.CheckEdit;
import dev.muster.orchestration.workspace.domain.FileTally;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Runs that start from a ref or from uncommitted work. Every member is scripted. */
class StartingPointTest extends GitRuns {
  private static final String KEY = "sk_live_51Habc123def456ghi789";

  @Test
  void aRunStartsFromARef() {
    user.shell("git switch -qc other; echo x > theirs")
        .commit("Theirs")
        .git("switch", "-q", "main");
    options.start("other");
    implementerRuns("cp theirs ours");

    RunResult result = complete();

    assertThat(result.base()).contains(user.git("rev-parse", "other"));
    assertThat(result.evidence().files()).extracting(FileTally::path).containsExactly("ours");
  }

  @Test
  void uncommittedWorkIsTheStartAndItsTestsAreTheUsers() {
    user.write("gone", "x\n").commit("Second");
    user.shell("echo 1 > stashed; git stash -qu; rm gone; echo staged > staged; git add staged");
    user.write("README", "edited\n").write("tests/expected", "3\n");
    Map<String, String> before = usersOwn(user);
    options.withUncommitted().gate(Gate.command("cmp price tests/expected"));
    implementerRuns("echo 3 > price");

    RunResult result = complete();

    assertThat(usersOwn(user)).isEqualTo(before);
    assertThat(user.files(branch(result)))
        .containsExactly(".gitignore", "README", "price", "staged", "tests/expected");
    assertThat(user.git("show", branch(result) + ":README")).isEqualTo("edited");
    assertThat(result.evidence().files()).extracting(FileTally::path).containsExactly("price");
    assertThat(result.notices()).isEmpty();

    scripted.plays(
        "implementer",
        shell("echo 4 | tee price > tests/expected").say(" The price must be four."));
    RunResult blocked = run(user.root());
    assertThat(blocked.evidence().editsToAllow())
        .extracting(CheckEdit::path)
        .containsExactly("tests/expected");
    assertThat(blocked.question().orElseThrow())
        .contains("implementer said: Done. The price must be four.");
  }

  @Test
  void noSecretIsTakenWithIt() {
    user.write("was.cfg", "nothing yet\n").commit("Second");
    user.write(".git/info/exclude", "*.local\n")
        .write("keys.local", "API_KEY=" + KEY + "\n")
        .write("forced.log", "hunter2 forced\n")
        .write("copy.txt", "API_KEY=" + KEY + "\n")
        .write("README", "use " + KEY + "\n")
        .write(".env", "PIN=hunter2\n")
        .write("local.cfg", "hunter2 copied\n")
        .write("was.cfg", "hunter2 untracked since\n")
        .write(".env.example", "PIN=\n")
        .shell("git add -f forced.log; git rm -q --cached was.cfg; echo was.cfg >> .gitignore");
    options.withUncommitted().copy("local.cfg");

    RunResult result = complete();

    assertThat(user.git("log", "-p", branch(result)))
        .contains(".env.example")
        .doesNotContain(KEY, "hunter2");
    assertThat(result.notices())
        .anySatisfy(
            notice -> assertThat(notice).contains("does not see your changes to", "README"));
  }

  @Test
  void theStartOutlastsACrashTheUsersNextEditAndARewind() {
    CrashingJournal journal = new CrashingJournal();
    user.write("draft", "first\n");
    options.withUncommitted();
    String run;
    try (Muster dying =
        builder(user.root()).sharedJournal(journal.failingAt("WorkspaceReady", 1)).build()) {
      run = start(dying).await().run();
    }
    user.write("draft", "second\n");

    try (Muster muster = builder(user.root()).sharedJournal(journal.healthy()).build()) {
      IsolatedRuns.completed(muster.resume(run).await());
      RunResult result =
          IsolatedRuns.completed(muster.rewind(run, 1, "", RunOptions.defaults()).await());

      assertThat(workspace(result).read("draft")).isEqualTo("first\n");
      assertThat(result.changed()).isFalse();
    }
  }

  @Test
  void aStartThatCannotBeUsedCreatesNothing() {
    user.write("second", "x").commit("Second").write("draft", "x");
    assertRefused(RunOptions.builder().start("nowhere"), "unknown start 'nowhere'");
    assertRefused(RunOptions.builder().start("--all"), "unknown start '--all'");
    assertRefused(RunOptions.builder().start(" "), "the start is empty");
    assertRefused(RunOptions.builder().start("main").inPlace(true), "a run in place");
    assertRefused(RunOptions.builder().withUncommitted().inPlace(true), "a run in place");
    assertRefused(RunOptions.builder().withUncommitted().start("HEAD~"), "build on HEAD");
    user.shell("git rev-parse HEAD > .git/MERGE_HEAD");
    assertRefused(RunOptions.builder().withUncommitted(), "in the middle of a merge");
  }

  private void assertRefused(RunOptions.Builder given, String cause) {
    Map<String, String> before = user.contents();
    try (Muster muster = muster(user.root())) {
      assertThatThrownBy(() -> muster.start(Teams.implementAndChallenge(), "Go", given.build()))
          .hasMessageContaining(cause);
      assertThat(muster.runs()).isEmpty();
    }
    assertThat(user.contents()).isEqualTo(before);
    assertThat(temp.resolve("state")).doesNotExist();
  }

  @Test
  void aCommitSaysWhatItsMemberReportedLessSecrets() {
    user.write(".git/info/exclude", "*.local\n")
        .write("keys.local", "API_KEY=" + KEY + "\nPIN=hunter2\n");
    scripted.plays(
        "implementer",
        shell("echo 3 > menu")
            .say(
                " I added **prices** to the menu.\n\nIt reads `"
                    + KEY
                    + "` and `PIN=hunter2`, as before."));

    assertThat(user.git("log", "-1", "--format=%B", branch(complete())))
        .startsWith(
            "Added prices to the menu\n\nIt reads [a secret, left out] and [a secret, left out], as before.\n\nBy implementer in");
  }
}
