package dev.muster.orchestration.apply.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.checkpoint.rewind.domain.RewindResult.Outcome;
import dev.muster.orchestration.TestRepository;
import dev.muster.orchestration.apply.domain.ApplyOptions;
import dev.muster.orchestration.apply.domain.ApplyResult;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApplyCommitTest {
  private static final String OWN_WORK =
      "sed -i 9cstaged a b; git add a b; sed -i 15cunstaged a; echo mine > untracked";

  private final ApplyOptions.Builder commit = ApplyOptions.builder().commit();
  @TempDir Path temp;

  private static List<String> added(TestRepository user, String... diff) {
    return user.git(diff).lines().filter(line -> line.matches("\\+\\w.*")).toList();
  }

  @Test
  void oneCommitOfTheChangeAloneAsTheUser() {
    try (TwoCheckouts both = new TwoCheckouts(temp, ":")) {
      both.team("sed -i 1cone a; echo new > c");
      both.hook("pre-commit", "grep -q one a");
      both.hook("commit-msg", "echo 'Hooked: yes' >> \"$1\"");
      TestRepository user = both.user.shell(OWN_WORK);

      ApplyResult result = both.applied(commit);

      assertThat(result.commit()).contains(user.git("rev-parse", "HEAD"));
      assertThat(user.git("log", "--format=%an %cn %s"))
          .isEqualTo("Ada Ada Spelled the numbers out\nAda Ada First");
      assertThat(user.git("log", "-1", "--format=%b")).contains("They read better.", "Hooked: yes");
      assertThat(added(user, "show")).containsExactly("+one", "+new");
      assertThat(added(user, "diff", "--cached")).containsExactly("+staged", "+staged");
      assertThat(added(user, "diff")).containsExactly("+unstaged");
      user.git("fsck", "--full");

      ApplyResult again = both.applied(commit);
      assertThat(again.commit()).isEmpty();
      assertThat(again.saved()).isEmpty();
    }
  }

  @Test
  void whatWasAppliedEarlierIsCommittedWithItsFollowUp() {
    try (TwoCheckouts both = new TwoCheckouts(temp, ":")) {
      both.team("sed -i 1cone a; sed -i 1cone b");
      both.applied(ApplyOptions.builder());
      both.user.git("add", "a");
      both.team("sed -i 1cuno a");

      both.applied(ApplyOptions.builder().message("# Mine"));

      assertThat(added(both.user, "show")).containsExactly("+uno", "+one");
      assertThat(both.user.git("log", "-1", "--format=%s")).isEqualTo("# Mine");
      assertThat(both.user.git("status", "--porcelain")).isEmpty();
    }
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          a hook refuses # pre-commit # echo no tabs; exit 1 # no tabs
          the message is refused # commit-msg # exit 3 # refused the commit
          a formatter rewrites and refuses # pre-commit # echo tidy >> a; echo tidy >> d/c; git add a; exit 1 # refused the commit
          """)
  void aRefusalLeavesAllAsItWas(String name, String hook, String script, String reason) {
    try (TwoCheckouts both = new TwoCheckouts(temp, ":")) {
      both.team("sed -i 1cone a; mkdir d; echo new > d/c");
      both.hook(hook, script);
      both.user.shell(OWN_WORK);
      Map<String, String> before = both.butForObjects();

      ApplyResult result = both.apply(commit);

      assertThat(result.outcome()).isEqualTo(Outcome.FAILED);
      assertThat(result.reason()).contains(reason);
      assertThat(result.commit()).isEmpty();
      assertThat(both.butForObjects()).isEqualTo(before);
    }
  }

  @Test
  void aSecretThatReachedTheBranchIsNotCommitted() {
    try (TwoCheckouts both = new TwoCheckouts(temp, "echo .env >> .gitignore")) {
      String key = "sk-9fQ2xLw7Rt4Zp1Vb8Nc3";
      both.user.write(".env", "API_KEY=" + key + "\n");
      both.team("sed -i 1cone a; echo 'use " + key + "' > note");

      assertThat(both.apply(commit).reason())
          .startsWith("the commit would hold a secret, in note;");
      both.applied(commit.files(List.of("a")));
    }
  }

  @Test
  void whatARefusingHookDidToOtherFilesIsSaidAndCanBeTakenBack() {
    try (TwoCheckouts both = new TwoCheckouts(temp, ":")) {
      both.team("sed -i 1cone a");
      both.hook("pre-commit", "git checkout -q b; exit 1");
      both.user.write("b", "mine\n");

      ApplyResult result = both.apply(commit);

      assertThat(result.plan().notices())
          .singleElement()
          .asString()
          .contains("changed b meanwhile");
      both.takeBack(result);
      assertThat(both.user.read("b")).isEqualTo("mine\n");
    }
  }

  @Test
  void editsThatTheIndexHidesStayHidden() {
    try (TwoCheckouts both = new TwoCheckouts(temp, ":")) {
      both.team("sed -i 1cone a b");
      both.user.shell(
          "git update-index --skip-worktree a; git update-index --assume-unchanged b; sed -i 9cmine a b");

      both.applied(commit);

      assertThat(both.user.git("ls-files", "-v", "a", "b")).isEqualTo("S a\nh b");
      assertThat(added(both.user, "show")).containsExactly("+one", "+one");
    }
  }

  @Test
  void theUsersSigningIsUsed() {
    try (TwoCheckouts both = new TwoCheckouts(temp, ":")) {
      both.team("sed -i 1cone a");
      both.user.shell(
          "git config commit.gpgSign true; git config gpg.format openpgp;"
              + " git config gpg.program false; git config core.logAllRefUpdates false; rm -r .git/logs");
      assertThat(both.apply(commit).reason()).contains("failed to sign");
      assertThat(both.user.git("status", "--porcelain")).isEmpty();
    }
  }

  @Test
  void whatAHookAddsIsInTheIndexTooAndIsSaid() {
    try (TwoCheckouts both = new TwoCheckouts(temp, ":")) {
      both.team("sed -i 1cone a");
      both.hook("pre-commit", "echo tidy >> a; git add a");
      assertThat(both.applied(commit).plan().notices())
          .containsExactly("your hooks changed what was committed of a");
      assertThat(both.user.git("status", "--porcelain")).isEmpty();
    }
  }

  @Test
  void whatAHookAddsIsMergedWithWhatWasStaged() {
    try (TwoCheckouts both = new TwoCheckouts(temp, ":")) {
      both.team("sed -i 1cone a");
      both.hook("pre-commit", "echo tidy >> a; git add a");
      both.user.shell("sed -i 9cmine a; git add a");

      both.applied(commit);

      assertThat(both.user.git("status", "--porcelain")).isEmpty();
    }
  }

  @Test
  void aChangeThatCannotBeToldFromStagedWorkIsAConflict() {
    try (TwoCheckouts both = new TwoCheckouts(temp, ":")) {
      both.team("sed -i 1cone a");
      both.user.shell("sed -i 1cmine a; git add a; sed -i 1c1 a");
      Map<String, String> before = both.everything();

      ApplyResult result = both.apply(commit);

      assertThat(result.outcome()).isEqualTo(Outcome.CONFLICT);
      assertThat(result.plan().notices()).anyMatch(notice -> notice.contains("commit those first"));
      assertThat(both.everything()).isEqualTo(before);
    }
  }

  @Test
  void onlyACommitCanMoveASubmodule() {
    String sub = "git init -q sub; git -C sub commit -q --allow-empty -m ";
    try (TwoCheckouts both = new TwoCheckouts(temp, sub + "one")) {
      both.team(sub + "two; sed -i 1cone a");
      assertThat(both.apply(ApplyOptions.builder()).reason()).startsWith("sub is a submodule");

      both.applied(commit);

      assertThat(both.user.git("diff", "--cached", "muster/work")).isEmpty();
      assertThat(both.user.git("diff", "HEAD", "muster/work")).isEmpty();
    }
  }

  @Test
  void aSparseCheckoutKeepsWhatItLeavesOut() {
    try (TwoCheckouts both = new TwoCheckouts(temp, "mkdir d e; echo x > d/f; echo y > e/f")) {
      both.team("sed -i 1cone a; echo z >> e/f");
      both.user.git("sparse-checkout", "set", "--sparse-index", "none");

      both.applied(commit);

      assertThat(both.user.git("diff", "HEAD", "muster/work")).isEmpty();
      assertThat(both.user.git("status", "--porcelain")).isEmpty();
      assertThat(both.user.root().resolve("d")).doesNotExist();
    }
  }
}
