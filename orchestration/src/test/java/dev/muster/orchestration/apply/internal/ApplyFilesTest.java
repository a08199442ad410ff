package dev.muster.orchestration.apply.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.checkpoint.rewind.domain.RewindResult.Outcome;
import dev.muster.checkpoint.rewind.spi.EditorBuffers;
import dev.muster.orchestration.TestRepository;
import dev.muster.orchestration.apply.domain.ApplyOptions;
import dev.muster.orchestration.apply.domain.ApplyPlan;
import dev.muster.orchestration.apply.domain.ApplyResult;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ApplyFilesTest {
  private final ApplyOptions.Builder options = ApplyOptions.builder();
  @TempDir Path temp;

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          staged, unstaged and committed # : # sed -i 1cone a # sed -i 5cx a; git commit -qam x; sed -i 9cy a; git add a; sed -i 15cz a # test "$(grep '[a-z]' a | xargs)" = 'one x y z'
          the user renames # : # sed -i 1cone a # mv a c; sed -i 9cx c # test ! -e a; grep one c; grep x c
          the team renames # : # mkdir d; mv a d/c # sed -i 9cx a; chmod 600 a # test ! -e a; grep x d/c; ls -l d/c | grep ^-rw-------
          modes # : # chmod +x a # chmod 640 a; sed -i 9cx a # ls -l a | grep ^-rwxr-x---; grep x a
          links and binaries # ln -s a l; printf 'a\\0' > bin # ln -sf b l; printf 'b\\0' > bin; rm b; ln -s a b # : # test $(readlink l) = b; test $(readlink b) = a; grep -a b bin
          a file and a folder change places # mkdir -p d/e; echo x > d/e/f # rm -r a d; mkdir a; echo 1 > a/f; echo 2 > d # : # grep 1 a/f; grep 2 d
          a folder goes with its last file # mkdir d e; echo x > d/f; echo y > e/f # rm -r d e # echo mine > e/x.log # test ! -e d; test ! -e e/f; grep mine e/x.log
          autocrlf # git config core.autocrlf true; git config core.safecrlf false # sed -i '1s/1/one/' a; echo n > new # rm a; git checkout a; sed -i '9s/9/x/' a # test $(tr -cd '\\r' < a | wc -c) = 20; grep one a; grep x a; printf 'n\\r\\n' | cmp - new
          CRLF that git hides # echo '* text=auto' > .gitattributes # sed -i 1cone a # sed -i 's/$/\\r/' a # test $(tr -cd '\\r' < a | wc -c) = 20; grep one a
          new attributes # : # echo '*.bat eol=crlf' > .gitattributes; echo x > r.bat # : # printf 'x\\r\\n' | cmp - r.bat
          a filter # git config filter.r.clean 'tr a-z A-Z'; git config filter.r.smudge 'tr A-Z a-z'; echo 'a filter=r' > .gitattributes # sed -i 1cone a # sed -i 9cx a # grep one a; grep x a
          lines that a filter drops # git config filter.s.clean 'sed /^local/d'; echo 'a filter=s' > .gitattributes # sed -i 1cone a # echo local >> a # grep one a; grep local a
          mixed line endings # echo '* text=auto' > .gitattributes # sed -i 1cone a # sed -i '9,11s/$/\\r/' a # test $(tr -cd '\\r' < a | wc -c) = 3; grep one a
          an edit that git takes on trust # : # sed -i 1cone a; sed -i 1cone b # git update-index --assume-unchanged a; git update-index --skip-worktree b; sed -i 9cx a b # grep one a; grep x a; grep one b; grep x b
          a new file under an ignored name # echo out/ >> .gitignore # mkdir out; echo x > out/new; echo y > n.log # mkdir out; echo mine > out/old # grep x out/new; grep y n.log
          odd names # : # echo x > "$(printf 'caf\\351 \\n*')"; echo y > ./-n # : # grep x caf*; grep y ./-n
          the same file on both sides # : # echo x > new; sed -i 1cone a # echo x > new # grep one a
          """)
  void mergesAndIsTakenBack(String name, String first, String team, String user, String check) {
    try (TwoCheckouts both = new TwoCheckouts(temp, first)) {
      both.team(team);
      both.user.shell(user);
      Map<String, String> before = both.everything();

      ApplyResult result = both.applied(options);

      both.user.shell(check);
      assertThat(both.plan(options).changes()).as("a second apply").isEmpty();
      both.takeBack(result);
      assertThat(both.everything()).isEqualTo(before);
    }
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          the same line # sed -i 1cone a # sed -i 1cmine a # a
          a deleted file # sed -i 1cone a # rm a # a
          an edited file # rm a # sed -i 1cmine a # a
          an untracked file # echo x > new # echo mine > new # new
          an ignored file # echo x > n.log # echo mine > n.log # n.log
          a binary file # printf 'x\\0' >> a # sed -i 1cmine a # a
          a file where a folder goes # mkdir d; echo x > d/f # echo mine > d # d
          a folder where a file goes # echo x > d # mkdir d; echo mine > d/f # d
          a committed folder where a file goes # echo x > d # mkdir d; echo mine > d/f; git add d; git commit -qm d # d
          a new file in a folder that the team moved # mv old new # git config merge.directoryRenames true; echo x > old/x; git add old; echo mine >> old/x # new/x
          a link where a folder goes # mkdir d; echo x > d/f # mkdir ../out; ln -s ../out d # d
          a file of another repository # mkdir d; echo x > d/f # git init -q d; echo mine > d/f # d/f
          """)
  void aConflictChangesNothing(String name, String team, String user, String path) {
    try (TwoCheckouts both = new TwoCheckouts(temp, "mkdir old; seq 5 > old/f")) {
      both.team(team + "; sed -i 1cone b");
      both.user.shell(user);
      Map<String, String> before = both.everything();

      ApplyResult result = both.apply(options);

      assertThat(result.outcome()).as(result.reason()).isEqualTo(Outcome.CONFLICT);
      assertThat(result.plan().conflicts()).containsExactly(path);
      assertThat(result.plan().changes())
          .allSatisfy(c -> assertThat(c.diff()).doesNotContain("mine"));
      assertThat(both.everything()).isEqualTo(before);
    }
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          kept # : # uno
          committed # git add -A; git commit -qm Mine # uno
          discarded # git checkout -q .; git clean -qfd # uno
          discarded, with another edit # git checkout -q .; git clean -qfd; sed -i 20cmine a # uno mine
          edited elsewhere # sed -i 20cmine a # uno mine
          edited in a line of the team's # sed -i 's/^twelve/mine/' b # uno
          """)
  void aFollowUpMergesWithWhatBecameOfAnEarlierApply(String name, String user, String words) {
    try (TwoCheckouts both = new TwoCheckouts(temp, ":")) {
      both.team("sed -i '1cone' a; sed -i 9cnine a; sed -i 12atwelve b; echo x > spare");
      both.applied(options);
      both.user.shell(user);
      both.team("sed -i 1cuno a; sed -i 9c9 a; sed -i 1cfirst b; rm spare");

      both.applied(options);

      both.user.shell("test \"$(grep '[a-z]' a | xargs)\" = '" + words + "'; test ! -e spare");
      assertThat(both.user.read("b"))
          .startsWith("first\n")
          .contains(user.contains("twelve") ? "32\nmine\n33" : "32\ntwelve\n33");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"git merge -q muster/work; sed -i 9cx a", "git merge -q --squash muster/work"})
  void aFollowUpMergesWithWhatTheUserTookByGit(String user) {
    try (TwoCheckouts both = new TwoCheckouts(temp, ":")) {
      both.team("sed -i 1cone a");
      both.user.shell(user);
      both.team("sed -i 1cuno a");
      both.applied(options);
      assertThat(both.user.read("a")).startsWith("uno\n2\n");
    }
  }

  @Test
  void whatTheTeamOnlyTriedTakesNothingFromTheUser() {
    try (TwoCheckouts both = new TwoCheckouts(temp, ":")) {
      both.team("rm b; : > __init__.py");
      both.team("git checkout -q HEAD~ b; rm __init__.py; sed -i 1cone a");
      both.user.shell("rm b; : > __init__.py");

      assertThat(both.applied(options).plan().changes()).map(c -> c.path()).containsExactly("a");
    }
  }

  @Test
  void anApplyToAnotherBranchHidesNoConflict() {
    try (TwoCheckouts both = new TwoCheckouts(temp, ":")) {
      both.team("sed -i 1cone a; echo x > new");
      both.user.git("branch", "release");
      both.applied(options);
      both.user.shell(
          "git switch -qc mine; sed -i 1cOne a; echo y >> new; git add .; git commit -qm Mine");
      assertThat(both.applied(options).plan().notices())
          .singleElement()
          .asString()
          .endsWith("your version stays, in a, new");

      both.user.shell("git switch -q release; sed -i 1cother a; echo other > new");

      assertThat(both.plan(options).conflicts()).containsExactly("a", "new");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "git commit -q --amend -m Amended, false",
    "git reset -q HEAD~, false",
    "git switch -q --detach HEAD~, true"
  })
  void aCheckoutThatLacksWhatTheWorkBeganFromIsTold(String user, boolean told) {
    String first = "git add .; git commit -qm Zero; echo x > needed";
    try (TwoCheckouts both = new TwoCheckouts(temp, first)) {
      both.team("sed -i 1cone a");
      both.user.shell(user);

      assertThat(both.applied(options).plan().notices())
          .hasSize(told ? 1 : 0)
          .allMatch(notice -> notice.endsWith("may need them; they are in needed"));
    }
  }

  @Test
  void anApplyThatWasTakenBackCountsForNothing() {
    try (TwoCheckouts both = new TwoCheckouts(temp, ":")) {
      both.team("sed -i 1cone a");
      ApplyResult result = both.applied(options);
      both.user.write("b", "later\n");
      both.takeBack(result);
      assertThat(both.user.read("b")).isEqualTo("later\n");
      assertThat(both.checkpoints.listSaved(both.user.root()).join()).hasSize(2);

      both.user.shell("sed -i 1cmine a");
      assertThat(both.plan(options).conflicts()).containsExactly("a");
    }
  }

  @Test
  void chosenFilesAndThenTheRest() {
    try (TwoCheckouts both = new TwoCheckouts(temp, ":")) {
      both.team("sed -i 1cone a; mkdir d; mv b d/c; echo x > new");
      both.user.shell("sed -i 9cmine a");

      assertThat(both.plan(ApplyOptions.builder().files(List.of("../a"))).refusal())
          .contains("the change of run has no file '../a'");
      both.applied(ApplyOptions.builder().files(List.of("d/")));
      both.user.shell("test -e d/c; test ! -e b; test ! -e new; ! grep one a");

      assertThat(both.applied(options).plan().changes())
          .map(change -> change.action() + " " + change.path())
          .containsExactly("MERGE a", "ADD new");
    }
  }

  @Test
  void aPlanGoesStaleOnlyWhenWhatItShowedHasChanged() {
    try (TwoCheckouts both = new TwoCheckouts(temp, ":")) {
      both.team("sed -i 1cone a");
      ApplyPlan plan = both.plan(options);
      both.user.shell("sed -i 9cmine a");
      ApplyResult stale = both.apply(plan);
      assertThat(stale.outcome()).isEqualTo(Outcome.STALE);

      both.team("echo x > new");
      stale = both.apply(stale.plan());
      assertThat(stale.outcome()).isEqualTo(Outcome.STALE);
      assertThat(both.user.read("a")).doesNotContain("one");

      both.user.shell("sed -i 9cmine b; echo x > build.log");
      assertThat(both.apply(stale.plan()).outcome()).isEqualTo(Outcome.APPLIED);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"merge", "rebase", "cherry-pick"})
  void aCheckoutInTheMiddleOfSomethingIsRefused(String command) {
    try (TwoCheckouts both = new TwoCheckouts(temp, ":")) {
      both.team("sed -i 1cone a");
      both.user.shell(
          "git checkout -qb x; echo x > b; git commit -qam x; git checkout -q main; echo y > b;"
              + " git commit -qam y; git "
              + command
              + " x || git add b");
      Map<String, String> before = both.everything();

      ApplyResult result = both.apply(options);

      assertThat(result.outcome()).isEqualTo(Outcome.REFUSED);
      assertThat(result.reason()).contains("in the middle of a " + command);
      assertThat(both.everything()).isEqualTo(before);
    }
  }

  @Test
  void anUnsavedBufferIsSavedOnlyByTheActAndMergedWith() {
    List<Path> refreshed = new ArrayList<>();
    EditorBuffers editor =
        new EditorBuffers() {
          @Override
          public CompletionStage<Void> save(Path folder) {
            new TestRepository(folder).shell("sed -i 9ctyped a");
            return CompletableFuture.allOf();
          }

          @Override
          public CompletionStage<Void> refresh(List<Path> paths) {
            refreshed.addAll(paths);
            return CompletableFuture.allOf();
          }
        };
    try (TwoCheckouts both = new TwoCheckouts(temp, ":", builder -> builder.editor(editor))) {
      both.team("sed -i 1cone a");
      ApplyPlan plan = both.plan(options);
      assertThat(both.user.read("a")).doesNotContain("typed");

      assertThat(both.apply(plan).outcome()).isEqualTo(Outcome.APPLIED);
      assertThat(both.user.read("a")).contains("one", "typed");
      assertThat(refreshed).containsExactly(both.user.root().resolve("a"));
    }
  }

  @Test
  void aFileThatNoCheckpointCouldTakeBackIsRefused() {
    try (TwoCheckouts both = new TwoCheckouts(temp, ":", builder -> builder.maxFileBytes(100))) {
      both.team("seq 100 > big");
      assertThat(both.apply(options).reason()).startsWith("big is too large");
    }
  }
}
