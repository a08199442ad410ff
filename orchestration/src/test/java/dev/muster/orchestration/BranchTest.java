package dev.muster.orchestration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.spi.Agent;
import dev.muster.fakes.Script;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Teams;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@DisabledOnOs(OS.WINDOWS)
class BranchTest extends GitRuns {
  @Test
  void theWorkIsOursOnABranchAndTheCheckoutIsUntouched() {
    user.shell(
        """
        git config user.name Ada; git config commit.gpgSign true; git config gpg.program false
        git config core.ignoreStat true; mkdir .git/hooks
        for hook in pre-commit post-commit post-checkout reference-transaction post-index-change; do
          printf '#!/bin/sh\\ntouch "%s/hook-ran"; exit 1\\n' "$PWD" > .git/hooks/$hook
        done
        echo staged > staged; git add staged; echo loose > loose; chmod +x .git/hooks/*
        """);
    Map<String, String> before = usersOwn(user);
    implementerRuns("test ! -e staged; test ! -e loose; echo tea > menu; echo more >> README");
    RunResult result = complete();

    assertThat(usersOwn(user)).isEqualTo(before);
    assertThat(branch(result)).isEqualTo("muster/add-a-cafe-menu-" + result.run());
    assertThat(user.git("log", "--format=%an %ae %cn %G? %s", "main.." + branch(result)))
        .isEqualTo("Muster muster@localhost Muster N Add a café menu");
    assertThat(user.git("diff", "--name-only", "main", branch(result))).isEqualTo("README\nmenu");
    assertThat(result.base()).contains(user.git("rev-parse", "main"));
    assertThat(result.notices())
        .singleElement()
        .asString()
        .contains("uncommitted changes in 2 files", "does not see them");
    assertThat(scripted.prompt("challenger", 1)).contains("+tea");
  }

  @Test
  void aRunThatChangesNothingMakesNoCommit() {
    RunResult result = complete();
    assertThat(result.changed()).isFalse();
    assertThat(user.git("rev-parse", branch(result))).isEqualTo(user.git("rev-parse", "main"));
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void deletedRenamedAndOddlyNamedFilesAreKeptAsTheyAre() {
    user.write("old", "content\n").write("was-file", "x").write("was-folder/x", "x").commit("More");
    implementerRuns(
        """
        rm README was-file; mv old new; rm -r was-folder; echo x > was-folder; mkdir was-file
        touch was-file/x ./-rf HEAD '*' ':(top)x' 'a "b' "$(printf 'line\\nbreak')" "$(printf 'caf\\303\\251')"
        touch "$(printf 'z\\377')" .GIT; ln -s nowhere link; chmod +x new
        """);
    RunResult result = complete();
    assertThat(user.files(branch(result)))
        .containsExactlyInAnyOrder(
            ".gitignore",
            "new",
            "was-folder",
            "was-file/x",
            "-rf",
            "HEAD",
            "*",
            ":(top)x",
            "a \"b",
            "line\nbreak",
            "café",
            "z\uFFFD",
            "link");
    assertThat(user.git("ls-tree", "--format=%(objectmode)", branch(result), "link", "new"))
        .isEqualTo("120000\n100755");
    assertThat(result.notices()).isNotEmpty().allMatch(notice -> notice.endsWith(".GIT"));
    assertThat(workspace(result).shell("rm .GIT").git("status", "--porcelain")).isEmpty();
  }

  @Test
  void aTreeMayBeginAndEndEmpty() {
    TestRepository empty = TestRepository.empty(temp.resolve("empty")).commit("Nothing");
    scripted
        .plays("implementer", shell("touch a"), shell("rm a"))
        .says(ScriptedTeam.JUDGE, "More.", ScriptedTeam.COMPLETE);
    RunResult result = complete(empty.root());
    assertThat(empty.files(branch(result) + "~")).containsExactly("a");
    assertThat(empty.files(branch(result))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "sha1, mkdir sub, sub",
    "sha1, git checkout -q --detach, .",
    "sha1, git worktree add -q ../linked; cd ../linked; git commit -q --allow-empty -m Ahead, ../linked",
    "sha1, git update-index --split-index, .",
    "sha1, mkdir far; touch far/x; git add far; git commit -qm Far; git sparse-checkout set --sparse-index near, .",
    "sha256, true, ."
  })
  void everyKindOfCheckoutWorksOnABranchAndInPlace(
      String format, String preparation, String folder) {
    TestRepository repository =
        TestRepository.create(temp.resolve("other"), "--object-format=" + format)
            .shell(preparation);
    TestRepository checkout = new TestRepository(repository.root().resolve(folder));
    Map<String, String> before = usersOwn(repository);
    implementerRuns("echo tea > menu");
    RunResult result = complete(checkout.root());
    assertThat(usersOwn(repository)).isEqualTo(before);
    assertThat(repository.git("rev-parse", branch(result) + "~"))
        .isEqualTo(checkout.git("rev-parse", "HEAD"));
    assertThat(repository.git("diff", "--name-only", branch(result) + "~", branch(result)))
        .isEqualTo("menu");

    TestRepository git = new TestRepository(repository.root().resolve(".git"));
    before = git.contents();
    options.inPlace(true);
    assertThat(complete(checkout.root()).changed()).isTrue();
    assertThat(git.contents()).isEqualTo(before);
  }

  @Test
  void inheritedGitVariablesAreIgnored() throws Exception {
    TestRepository decoy = TestRepository.create(temp.resolve("decoy"));
    Map<String, String> before = decoy.contents();
    ProcessBuilder host =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-cp",
            System.getProperty("java.class.path"),
            Host.class.getName(),
            user.root().toString(),
            temp.resolve("state").toString());
    Path git = decoy.root().resolve(".git");
    host.environment()
        .putAll(
            Map.of(
                "GIT_DIR",
                git.toString(),
                "GIT_INDEX_FILE",
                git.resolve("index").toString(),
                "GIT_WORK_TREE",
                decoy.root().toString(),
                "GIT_OBJECT_DIRECTORY",
                git.resolve("objects").toString()));
    String branch =
        new String(
            host.redirectError(ProcessBuilder.Redirect.DISCARD)
                .start()
                .getInputStream()
                .readAllBytes(),
            UTF_8);
    assertThat(branch).startsWith("muster/");
    assertThat(user.files(branch)).contains("menu");
    assertThat(decoy.contents()).isEqualTo(before);
  }

  /** Prints the branch of a run that completed. */
  public static final class Host {
    private Host() {}

    public static void main(String[] arguments) {
      Agent agent =
          new ScriptedTeam()
              .plays("implementer", Script.says("Done.").write("menu", "tea"))
              .agent();
      RunOptions options =
          RunOptions.builder().gate(Gate.command("git ls-files --error-unmatch menu")).build();
      try (Muster muster =
          Muster.builder()
              .project(Path.of(arguments[0]))
              .state(Path.of(arguments[1]))
              .agent(agent)
              .build()) {
        RunResult result = muster.start(Teams.implementAndChallenge(), "Menu", options).await();
        System.out.print(
            result.outcome() == RunOutcome.COMPLETED
                ? result.branch().orElseThrow()
                : result.reason());
      }
    }
  }
}
