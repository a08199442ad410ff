package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.session.spi.TurnHook;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.fakes.Script;
import dev.muster.fakes.VirtualScheduler;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Teams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The members' worktrees are written while the orchestrator has its first turn. */
class FirstTurnTest extends IsolatedRuns {
  /** Has git run a command whenever it checks README out in the worktree of {@code b}. */
  private void whileWritingB(String command) {
    user.write(".gitattributes", "README filter=slow\n").commit("Filter it");
    user.git("config", "filter.slow.required", "true");
    user.git("config", "filter.slow.clean", "cat");
    user.git("config", "filter.slow.smudge", "case $PWD in *.2-b) " + command + " ;; esac && cat");
  }

  private Path pipe() {
    user.shell("mkfifo ../pipe");
    return temp.resolve("pipe");
  }

  @Test
  void thePlanIsMadeBeforeAWorkersFilesAreThere() {
    Path pipe = pipe();
    whileWritingB("read word < '" + pipe + "'");
    scripted
        .plays(
            ScriptedTeam.PLAN,
            Script.says(ScriptedTeam.assign("a", "b"))
                .run(folder -> user.shell("echo planned > ../pipe")))
        .plays("b", shell("cp README b.txt"));

    RunResult result = complete();

    assertThat(landed(result, "b.txt")).isEqualTo(landed(result, "README"));
    assertThat(result.notices()).isEmpty();
  }

  @Test
  void aWorktreeThatCannotBeWrittenLeavesTheRunForAResumeThatKeepsThePlan() {
    whileWritingB("test -e '" + temp.resolve("mended") + "'");
    user.write("secret.env", "key");
    options.copy("secret.env");

    VirtualScheduler time = new VirtualScheduler();
    RunResult failed;
    try (Muster muster =
        builder(user.root())
            .sharedJournal(journal.healthy())
            .scheduler(time)
            .executor(time)
            .build()) {
      failed = start(muster).await();
    }

    assertThat(failed.outcome()).isEqualTo(RunOutcome.FAILED);
    assertThat(failed.reason()).contains("could not be made", "smudge filter slow failed");
    assertThat(worktree(failed, "b").root()).doesNotExist();

    user.shell("touch ../mended");
    RunResult result = resume(failed);

    assertThat(user.files(branch(result))).contains("README", "a.txt", "b.txt");
    assertThat(user.files(branch(result))).doesNotContain("secret.env");
    assertThat(scripted.prompts(ScriptedTeam.PLAN)).hasSize(1);
  }

  @Test
  void aWorktreeThatACrashLeftWithoutFilesIsNotTakenForTheirDeletion() throws IOException {
    RunResult failed = failAt("MemberTurnEnded", 1);
    Path folder = worktree(failed, "b").root();
    Files.delete(folder.resolve("README"));
    Files.createFile(
        temp.resolve("state/runs").resolve(folder.getFileName()).resolve("rebuilding"));

    assertThat(user.files(branch(resume(failed)))).contains("README", "b.txt");
  }

  @Test
  void aRunThatIsPausedOrCancelledAtOnceHasWholeWorktrees() {
    scripted.plays(ScriptedTeam.PLAN, Script.says(ScriptedTeam.assign("a", "b")));
    withHost(
        muster -> {
          Run run = start(muster);
          assertThat(run.pause().join()).isTrue();
          assertThat(workersFolders())
              .allSatisfy(one -> assertThat(one.resolve("README")).exists());
          run.cancel();
          return run.await();
        });
    scripted.plays(ScriptedTeam.PLAN, Script.empty().hang());
    withHost(
        muster -> {
          Run run = start(muster);
          run.cancel();
          return run.await();
        });

    assertThat(workersFolders())
        .allSatisfy(one -> assertThat(new TestRepository(one).git("status", "-s")).isEmpty());
    assertThat(workersFolders()).isNotEmpty();
  }

  private List<Path> workersFolders() {
    return Stream.of(temp.resolve("state/worktrees").toFile().listFiles())
        .map(java.io.File::toPath)
        .filter(folder -> folder.getFileName().toString().contains("."))
        .toList();
  }

  @Test
  void whatTheOrchestratorWritesReachesNoWorkersCheckpoint() {
    String text = user.read("README");
    scripted
        .plays(
            ScriptedTeam.PLAN,
            Script.says(ScriptedTeam.assign("a", "b"))
                .run(
                    folder ->
                        new TestRepository(folder).write("README", "x".repeat(text.length()))))
        .plays("b", shell("rm README"));

    withHost(
        muster -> {
          RunResult result = completed(start(muster).await());
          String turn =
              result.turns().stream()
                  .filter(one -> one.member().equals("b"))
                  .findFirst()
                  .orElseThrow()
                  .result()
                  .turn();
          muster.checkpoints().export(turn, temp.resolve("then")).join();
          return result;
        });

    assertThat(temp.resolve("then/README")).hasContent(text);
  }

  @Test
  void aPlanThatBeginsWhileALargeCheckoutIsReadStillGetsItsCheckpoint() {
    user.shell("head -c 5000000 /dev/zero > large").commit("Grow");

    withHost(
        muster -> {
          RunResult result = completed(start(muster).await());
          assertThat(result.notices()).isEmpty();
          muster
              .checkpoints()
              .export(result.turns().get(0).result().turn(), temp.resolve("then"))
              .join();
          return result;
        });

    assertThat(temp.resolve("then/large")).hasSize(5_000_000);
  }

  @Test
  void whatAHostsHookWritesAfterATurnThatMayNotEditIsStillSaved() {
    TurnHook hook =
        new TurnHook() {
          @Override
          public CompletionStage<Void> after(Context turn, TurnResult result) {
            if (result.text().contains(ScriptedTeam.COMPLETE)) {
              new TestRepository(turn.folder()).write("by-hook.txt", "x");
            }
            return CompletableFuture.allOf();
          }
        };
    try (Muster muster = builder(user.root()).hook(hook).build()) {
      assertThat(user.files(branch(start(muster).await()))).contains("by-hook.txt");
    }
  }

  @Test
  void anIgnoredFileFromATurnThatMayNotEditIsKnownToBeOnNoBranch() {
    user.write(".gitignore", "*.local\n").commit("Ignore");
    team = Teams.implementAndChallenge();
    scripted
        .says(ScriptedTeam.PLAN, ScriptedTeam.assign("implementer", "challenger"))
        .plays("implementer", shell("echo a > a.txt"))
        .plays(
            "challenger",
            Script.says(ScriptedTeam.COMPLETE)
                .run(folder -> new TestRepository(folder).write("findings.local", "mine")));

    assertThat(complete().notices())
        .singleElement()
        .asString()
        .matches("challenger wrote files .*: findings.local");
  }

  @Test
  void aFileWhoseNameGitCannotHoldIsKnownToBeOnNoBranch() {
    scripted.plays("a", shell("echo a > a.txt; echo a > git~1"));

    assertThat(complete().notices()).anyMatch(notice -> notice.matches("a wrote files .*: git~1"));
  }

  @Test
  void aBranchThatNamesALostCommitIsMendedByTheNextSave() throws IOException {
    RunResult failed = failAt("MemberTurnEnded", 2);
    String branch = failed.worktrees().get("b").branch().orElseThrow();
    Files.writeString(user.root().resolve(".git/refs/heads/" + branch), "1".repeat(40) + "\n");

    assertThat(user.files(branch(resume(failed)))).contains("README", "b.txt");
  }
}
