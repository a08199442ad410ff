package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.turn.domain.Budget;
import dev.muster.core.turn.domain.Usage;
import dev.muster.fakes.Script;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Team;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class IsolationTest extends IsolatedRuns {
  @Test
  void workersWorkAtOnceUnseenByEachOtherAndAllOfItLands() {
    CountDownLatch both = new CountDownLatch(2);
    for (String name : List.of("a", "b")) {
      scripted.plays(
          name,
          shell("echo " + name + " > " + name + ".txt")
              .run(folder -> meet(both))
              .run(
                  folder ->
                      new TestRepository(folder).shell("test $(ls *.txt) = " + name + ".txt")));
    }
    user.write("secret.env", "key");
    options
        .copy("secret.env")
        .setup("echo x > installed")
        .gate(Gate.command("test -f a.txt -a -f b.txt"));
    Map<String, String> before = usersOwn(user);

    RunResult result = complete();

    assertThat(user.files(branch(result)))
        .containsExactly(".gitignore", "README", "a.txt", "b.txt");
    assertThat(result.unmerged()).isEmpty();
    for (TestRepository place :
        List.of(workspace(result), worktree(result, "a"), worktree(result, "b"))) {
      assertThat(place.git("status", "--porcelain").lines())
          .containsExactly("?? installed", "?? secret.env");
    }
    assertThat(usersOwn(user)).isEqualTo(before);
    assertThat(scripted.prompt(ScriptedTeam.PLAN, 1)).contains("They work at the same time");
  }

  @Test
  void theApproverIsShownTheMergedWorkAndLaterIterationsStartFromIt() {
    team = team("c", "a", "b").approver("c").build();
    scripted
        .says(ScriptedTeam.PLAN, ScriptedTeam.assign("a", "b", "c"), ScriptedTeam.assign("a", "c"))
        .plays("a", shell("echo a > a.txt"), shell("cat b.txt >> a.txt"))
        .plays(
            "c",
            shell("test -f a.txt -a -f b.txt"),
            shell("grep -q b a.txt").say("\n" + ScriptedTeam.COMPLETE));

    RunResult result = complete();

    assertThat(result.iterations()).isEqualTo(2);
    assertThat(scripted.prompt("c", 1)).contains("+a", "+b");
    assertThat(landed(result, "a.txt")).isEqualTo("a\nb");
  }

  @Test
  void inSequenceEachSeesTheFilesOfTheOneBefore() {
    team = team("a", "b").mode(Team.Mode.SEQUENTIAL).build();
    scripted.plays("b", shell("cp a.txt b.txt"));

    assertThat(landed(complete(), "b.txt")).isEqualTo("a");
  }

  @Test
  void anIsolatedOrchestratorSeesTheWorkThatItsWorkersShare() {
    team = team("a", "b").mode(Team.Mode.ORCHESTRATOR).build();
    options.worktrees(Team.Worktrees.ORCHESTRATOR_ISOLATED);
    scripted.plays(ScriptedTeam.SUM, shell("cat a.txt b.txt > all.txt"));

    RunResult result = complete();

    assertThat(result.worktrees()).containsOnlyKeys("orchestrator");
    assertThat(scripted.order()).containsExactly(ScriptedTeam.PLAN, "a", "b", ScriptedTeam.SUM);
    assertThat(landed(result, "all.txt")).isEqualTo("a\nb");
  }

  @Test
  void namesThatGitCannotHoldOrTellApartGetWorktreesOfTheirOwn() {
    team = team("../x.lock", "審査", "設計").mode(Team.Mode.BROADCAST).build();
    team.workers().forEach(worker -> scripted.says(worker.name(), "Done."));

    RunResult result = complete();

    assertThat(result.worktrees().values())
        .extracting(
            site ->
                Path.of(site.folder()).getFileName().toString().substring(result.run().length()))
        .containsExactly(".1-x-lock", ".2", ".3");
  }

  @Test
  void aRunWhoseIsolationCannotBeSetUpDoesNotStartAndLeavesNothing() throws IOException {
    Path inTheWay = Files.createDirectories(temp.resolve("state/worktrees/r1.2-b"));
    Files.writeString(inTheWay.resolve("mine"), "kept");

    try (Muster muster =
        Muster.builder()
            .project(user.root())
            .state(temp.resolve("state"))
            .agent(scripted.agent())
            .ids(() -> "r1")
            .build()) {
      RunResult result = start(muster).await();
      assertThat(result.outcome()).isEqualTo(RunOutcome.FAILED);
      assertThat(result.reason()).contains("the workspace could not be made", "r1.2-b");
    }

    assertThat(scripted.order()).isEmpty();
    assertThat(user.git("worktree", "list").lines()).hasSize(1);
    assertThat(user.git("branch", "--list", "muster/*")).isEmpty();
    assertThat(inTheWay.resolve("mine")).hasContent("kept");
  }

  @Test
  void isolationInPlaceIsRefused() {
    options.inPlace(true);

    assertThatThrownBy(() -> run(user.root())).hasMessageContaining("cannot be fully-isolated");
  }

  @Test
  void cancellingAbortsEveryTurnAndKeepsEachWorkersWorkOnItsBranch() {
    CountDownLatch written = new CountDownLatch(2);
    Stream.of("a", "b")
        .forEach(
            name ->
                scripted.plays(
                    name, shell("echo half > README").run(folder -> written.countDown()).hang()));

    RunResult result =
        withHost(
            muster -> {
              Run run = start(muster);
              await(written);
              run.cancel();
              return run.await();
            });

    assertThat(result.outcome()).isEqualTo(RunOutcome.CANCELLED);
    assertThat(result.unmerged()).containsExactly("a", "b");
    assertThat(result.worktrees().values())
        .allSatisfy(
            site ->
                assertThat(user.git("show", site.branch().orElseThrow() + ":README"))
                    .isEqualTo("half"));
  }

  @Test
  void turnsThatRunAtOnceShareTheBudget() {
    Stream.of("a", "b")
        .forEach(
            name ->
                scripted.plays(
                    name, Script.empty().emit(new AgentEvent.Used(Usage.of(60, 0))).hang()));
    options.budget(Budget.none().withTokens(100));

    RunResult result = run(user.root());

    assertThat(result.outcome()).isEqualTo(RunOutcome.BUDGET_EXHAUSTED);
    assertThat(result.usage().orElseThrow().tokens()).isEqualTo(120);
  }

  @Test
  void aPersonsEditThatIsInTheWayOfAMergeIsKept() {
    scripted.plays(
        "a",
        shell("echo a > README")
            .run(
                folder ->
                    new TestRepository(Path.of(folder.toString().replace(".1-a", "")))
                        .write("README", "mine\n")));

    RunResult result = complete();

    assertThat(landed(result, "README")).isEqualTo("a");
    String aside = user.git("branch", "--list", "--format=%(refname:short)", "*.kept-*");
    assertThat(user.git("show", aside + ":README")).isEqualTo("mine");
    assertThat(result.notices()).singleElement().asString().contains(aside);
  }

  static Stream<Arguments> crashes() {
    return Sweeps.over(
        arguments("WorkspaceReady", 1),
        arguments("MemberTurnEnded", 3),
        arguments("WorkSaved", 3),
        arguments("WorkMerged", 1),
        arguments("CaughtUp", 2));
  }

  @ParameterizedTest
  @MethodSource("crashes")
  void aResumeRepeatsNoFinishedTurnAndLandsTheSame(String event, int n) {
    scripted.says(ScriptedTeam.JUDGE, "More.", ScriptedTeam.COMPLETE);
    Stream.of("a", "b")
        .forEach(name -> scripted.plays(name, shell("echo " + name + " >> " + name + ".txt")));

    RunResult result = resume(failAt(event, n));

    assertThat(landed(result, "a.txt") + " " + landed(result, "b.txt")).isEqualTo("a\na b\nb");
    assertThat(workspace(result).git("status", "--porcelain")).isEmpty();
    assertThat(user.git("worktree", "list").lines()).hasSize(4);
    assertThat(result.notices()).noneMatch(notice -> notice.contains("in the way"));
  }

  @Test
  void lostFoldersAndRecordsAreRebuiltFromGit() throws IOException {
    user.write("secret.env", "key");
    options.copy("secret.env").setup("echo x > installed.log");
    scripted
        .says(ScriptedTeam.JUDGE, "More.", ScriptedTeam.COMPLETE)
        .plays(
            "a",
            shell("echo a > a.txt"),
            shell("test -f secret.env -a -f installed.log; cat b.txt >> a.txt"));
    RunResult failed = failAt("WorkMerged", 1);
    Files.move(worktree(failed, "a").root(), temp.resolve("lost-a"));
    Files.move(workspace(failed).root(), temp.resolve("lost-run"));
    Files.move(
        user.root().resolve(".git/worktrees/" + failed.run() + ".2-b"),
        temp.resolve("lost-record"));
    // The first host to rebuild them does not get to say so.
    try (Muster muster = host(journal.failingAt("WorkspaceRebuilt", 1))) {
      assertThat(
              catchThrowable(() -> completed(muster.resume(failed.run(), options.build()).await())))
          .hasMessageContaining("the disk is full");
    }
    assertThat(worktree(failed, "a").root().resolve("a.txt")).exists();

    RunResult result = resume(failed);

    assertThat(landed(result, "a.txt")).isEqualTo("a\nb");
    assertThat(worktree(result, "a").root().resolve("installed.log")).exists();
    assertThat(workspace(result).root().resolve("installed.log")).exists();
    assertThat(user.files(branch(result))).doesNotContain("secret.env");
    assertThat(worktree(result, "b").git("status", "--porcelain")).isEqualTo("?? secret.env");
    assertThat(user.git("worktree", "list")).doesNotContain("prunable").hasLineCount(4);
  }

  @Test
  void anOrchestratorThatEditsByItselfStillNeedsTheApprover() {
    team = team("a", "b").mode(Team.Mode.ORCHESTRATOR).approver("b").build();
    scripted.plays(ScriptedTeam.PLAN, shell("echo mine > README"));

    assertThat(run(user.root()).outcome()).isEqualTo(RunOutcome.FAILED);
  }
}
