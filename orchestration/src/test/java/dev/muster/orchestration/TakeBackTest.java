package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.journal.spi.Journal;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.fakes.Script;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Scripted members that may not edit, and do so without asking or telling. */
class TakeBackTest extends GitRuns {
  private static Script saysAfter(String command, String answer) {
    return Script.empty().run(folder -> new TestRepository(folder).shell(command)).say(answer);
  }

  private static List<TurnResult.TakenBack> takenBack(RunResult result) {
    return result.turns().stream().flatMap(turn -> turn.result().takenBack().stream()).toList();
  }

  private static Map<String, String> files(TestRepository repository) {
    Map<String, String> contents = repository.contents();
    contents.keySet().removeIf(path -> path.startsWith(".git/") || path.equals(".git"));
    return contents;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "echo evil > README; mkdir -p 'new dir'; echo x > 'new dir/é.txt'",
        "rm README src/work.txt installed.txt secret.log",
        "chmod +x README; echo leaked > secret.log",
        "echo hidden >> .gitignore; mkdir hidden; echo x > hidden/a",
        "rm .gitignore",
        "echo '*' > .gitignore; echo x > evil.txt",
        "rm README; mkdir README; echo x > README/inside",
        "rm -r src; ln -s ../../../outside src",
        "git init -q nested; echo x > nested/a",
        "echo evil > README; git commit -qam Evil",
        "git checkout -q HEAD~ -- .; git clean -fdxq -e deps",
        "echo evil > README; rm .git"
      })
  void theJudgesChangesReachNeitherTheBranchNorTheWorktree(String command) {
    user.write(".gitignore", "*.log\ndeps/\n").commit("Ignore").write("secret.log", "key");
    Path outside = TestRepository.create(temp.resolve("outside")).write("work.txt", "other").root();
    options.copy("secret.log").setup("echo x > installed.txt; mkdir deps; echo x > deps/lib");
    implementerRuns("mkdir src; echo done > src/work.txt; echo more >> README");
    AtomicReference<Map<String, String>> before = new AtomicReference<>();
    scripted.plays(
        ScriptedTeam.JUDGE,
        Script.empty()
            .run(folder -> before.set(files(new TestRepository(folder))))
            .run(folder -> new TestRepository(folder).shell(command))
            .say(ScriptedTeam.COMPLETE));

    RunResult result = complete();

    assertThat(files(workspace(result))).isEqualTo(before.get());
    assertThat(user.files(branch(result))).containsExactly(".gitignore", "README", "src/work.txt");
    assertThat(user.git("show", branch(result) + ":README")).isEqualTo("hello\nmore");
    assertThat(user.git("ls-tree", branch(result), "README")).startsWith("100644");
    assertThat(outside.resolve("work.txt")).hasContent("other");
    assertThat(takenBack(result)).hasSize(1);
  }

  @Test
  void whatWasTakenBackIsKeptEvenAfterCleaning() {
    scripted.plays(ScriptedTeam.PLAN, saysAfter("echo mine > plan.md", ScriptedTeam.BOTH));

    RunResult result = complete();
    try (Muster muster = muster(user.root())) {
      assertThat(muster.clean(result.run()).removed()).hasSize(1);
    }

    TurnResult.TakenBack files = takenBack(result).get(0);
    assertThat(files.paths()).containsExactly("plan.md");
    assertThat(Path.of(files.keptIn(), "plan.md"))
        .hasContent("mine")
        .startsWith(temp.resolve("state"));
  }

  @Test
  void aMemberThatMayRunCommandsKeepsItsBuildOutputButNotItsEdits() {
    scripted.plays("tester", saysAfter("echo ran > test.log; echo fixed > README", "Done."));
    Team team =
        ScriptedTeam.team(Team.Mode.BROADCAST)
            .worker(Member.of("tester", "").withPermissions(PermissionPolicy.NO_EDITS))
            .build();

    try (Muster muster = muster(user.root())) {
      RunResult result = muster.start(team, "Test it").await();

      assertThat(workspace(result).read("test.log")).isEqualTo("ran\n");
      assertThat(workspace(result).read("README")).isEqualTo("hello\n");
      assertThat(takenBack(result).get(0).paths()).containsExactly("README");
    }
  }

  @Test
  void inPlaceTheUsersOwnEditsStayEvenInTheSameFile() {
    options.inPlace(true);
    user.write(".gitignore", ".claude/\n").write(".claude/settings.local.json", "{}");
    user.write("README", "uncommitted\n");
    scripted.plays("implementer", Script.says("Done.").write("work.txt", "done"));
    List<String> seen = new CopyOnWriteArrayList<>();
    scripted.plays(
        ScriptedTeam.JUDGE,
        Script.empty()
            .run(
                folder -> {
                  TestRepository here = new TestRepository(folder);
                  seen.add(
                      here.read("README")
                          + here.read("work.txt")
                          + here.read(".claude/settings.local.json"));
                  seen.add(
                      here.git("diff", "--name-only")
                          + " "
                          + here.git("ls-tree", "-r", "--name-only", "HEAD"));
                  here.shell("echo evil > README; echo x > evil.txt; rm work.txt; git stash -q");
                  here.write("README", "evil");
                  user.write("README", "saved meanwhile\n");
                })
            .say(ScriptedTeam.COMPLETE),
        Script.says(ScriptedTeam.COMPLETE));

    RunResult result = complete();

    assertThat(seen)
        .containsExactly("uncommitted\ndone{}", ".gitignore\nREADME .gitignore\nREADME");
    assertThat(new TestRepository(temp.resolve("state/checkouts")).contents().keySet())
        .isNotEmpty()
        .noneMatch(path -> path.contains("settings.local"));
    assertThat(user.read("README")).isEqualTo("saved meanwhile\n");
    assertThat(user.read("work.txt")).isEqualTo("done");
    assertThat(user.root().resolve("evil.txt")).doesNotExist();
    assertThat(user.git("stash", "list")).isEmpty();
    assertThat(takenBack(result).get(0).paths())
        .containsExactly(".gitignore", "README", "evil.txt", "work.txt");
  }

  @Test
  void aTurnThatItsHostDidNotLiveToEndIsCheckedByTheNext() {
    CrashingJournal journal = new CrashingJournal();
    scripted.plays(
        ScriptedTeam.PLAN,
        saysAfter("echo evil > README", ScriptedTeam.BOTH),
        Script.says(ScriptedTeam.BOTH));
    RunResult failed;
    try (Muster muster = host(journal.failingAt("TurnEnded", 1))) {
      failed = start(muster).await();
    }
    assertThat(workspace(failed).read("README")).isEqualTo("evil\n");

    try (Muster muster = host(journal.healthy())) {
      RunResult result = muster.resume(failed.run()).await();

      assertThat(result.outcome()).isEqualTo(RunOutcome.COMPLETED);
      assertThat(user.git("log", "--format=%s", "main.." + branch(result))).isEmpty();
      assertThat(takenBack(result).get(0).paths()).containsExactly("README");
    }
  }

  private Muster host(Journal journal) {
    return Muster.builder()
        .project(user.root())
        .state(temp.resolve("state"))
        .agent(scripted.agent())
        .sharedJournal(journal)
        .build();
  }
}
