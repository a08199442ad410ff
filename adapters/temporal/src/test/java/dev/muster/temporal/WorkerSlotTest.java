package dev.muster.temporal;

import static dev.muster.temporal.ScriptedPair.await;
import static dev.muster.temporal.ScriptedPair.writes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.turn.domain.Budget;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.fakes.VirtualScheduler;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.WorkflowBridge;
import dev.muster.orchestration.run.domain.RunEffect;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.team.domain.Teams;
import dev.muster.orchestration.workspace.domain.Patch;
import dev.muster.orchestration.workspace.domain.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Slots on real git, driven by hand through the moments that a server would make hard to hit. */
@Execution(ExecutionMode.CONCURRENT)
final class WorkerSlotTest {
  private final ScriptedPair pair = new ScriptedPair();
  private FleetFixture fixture;
  private String run;
  private WorkflowBridge one;
  private WorkflowBridge.Slot first;
  private RunInput.WorkspaceOpened opened;
  private Path worktree;

  @BeforeEach
  void open(@TempDir Path folder) {
    fixture = new FleetFixture(folder);
    run = host("user").prepare(ScriptedPair.inTurn(), "Write", RunOptions.defaults()).run();
    one = host("one");
    first = slot(one, 1);
    opened = (RunInput.WorkspaceOpened) perform(first, new RunEffect.OpenWorkspace(1));
    worktree = Path.of(opened.site().folder());
  }

  @AfterEach
  void close() throws Exception {
    fixture.close();
  }

  @Test
  void aReplacedWorkerCannotPushAndWhenItHasTheRunAgainHasOnlyTheNewerWork() {
    FleetFixture.write(worktree.resolve("a"), "saved");
    Snapshot saved = ((RunInput.Saved) perform(first, save())).snapshot();
    WorkflowBridge.Slot second = slot(host("two"), 2);
    assertThat(takeOver(second, saved))
        .isEqualTo(new RunInput.TakenOver(2, List.of(opened.site())));

    // The successor has not moved the branch yet, so this would be a fast-forward.
    FleetFixture.write(worktree.resolve("a"), "by the replaced worker");
    assertThat(perform(first, save()))
        .isEqualTo(
            new RunInput.TaskFailed(3, "another worker has taken the run over", Optional.of(true)));
    assertThat(takeOver(first, opened.site().start())).isInstanceOf(RunInput.TaskFailed.class);
    assertThat(FleetFixture.files(fixture.remote, branch())).containsEntry("a", "saved");

    assertThat(takeOver(slot(one, 3), saved))
        .isEqualTo(new RunInput.TakenOver(2, List.of(opened.site())));
    assertThat(worktree.resolve("a")).hasContent("saved");
  }

  @Test
  void aWorkerStartsFromTheUsersUncommittedWork() {
    FleetFixture.write(fixture.user.resolve("draft"), "not committed");
    RunOptions options = RunOptions.builder().withUncommitted().build();
    run = host("user").prepare(ScriptedPair.inTurn(), "Write", options).run();

    opened = (RunInput.WorkspaceOpened) perform(slot(one, 1), new RunEffect.OpenWorkspace(1));

    assertThat(Path.of(opened.site().folder(), "draft")).hasContent("not committed");
  }

  @Test
  void aTurnThatEndedButWasNotPushedIsInterruptedOnlyWhereItsFilesAreNot() {
    pair.plays("ann", writes("a", "unpushed"));
    assertThat(turn(first)).isEqualTo(TurnOutcome.COMPLETED);
    await(first.release().toCompletableFuture());

    WorkflowBridge.Slot restarted = slot(one, 2);
    takeOver(restarted, opened.site().start());
    assertThat(turn(restarted)).isEqualTo(TurnOutcome.COMPLETED);
    assertThat(worktree.resolve("a")).hasContent("unpushed");
    await(restarted.release().toCompletableFuture());

    WorkflowBridge.Slot elsewhere = slot(host("two"), 3);
    // The second time, it finds the worktree that it has just made.
    for (int time = 0; time < 2; time++) {
      takeOver(elsewhere, opened.site().start());
      assertThat(turn(elsewhere)).isEqualTo(TurnOutcome.INTERRUPTED);
    }
  }

  @Test
  void aSaveWaitsForARemoteThatIsAwayAndFailsOnOneThatRefuses() throws IOException {
    Path away = Files.move(fixture.remote, fixture.remote.resolveSibling("away"));
    FleetFixture.write(worktree.resolve("a"), "kept");
    CompletableFuture<RunInput.Answer> patient = first.perform(save()).toCompletableFuture();
    CompletableFuture<RunInput.Answer> hurried =
        first
            .perform(new RunEffect.SaveWork(4, Optional.of("ann"), Optional.empty(), "Again\n"))
            .toCompletableFuture();
    first.stop(4);
    assertThat(((RunInput.TaskFailed) await(hurried)).reason()).contains("cannot be used");
    assertThat(patient).isNotDone();
    Files.move(away, fixture.remote);
    assertThat(await(patient)).isInstanceOf(RunInput.Saved.class);
    assertThat(FleetFixture.files(fixture.remote, branch())).containsEntry("a", "kept");

    Path hook = fixture.remote.resolve("hooks/pre-receive");
    FleetFixture.write(hook, "#!/bin/sh\necho no large files\nexit 1\n");
    assertThat(hook.toFile().setExecutable(true)).isTrue();
    FleetFixture.git(fixture.remote, "config", "core.hooksPath", hook.getParent().toString());
    FleetFixture.write(worktree.resolve("a"), "large");
    assertThat(((RunInput.TaskFailed) perform(first, save())).reason())
        .contains("refused the push", "no large files");
  }

  @Test
  void aRebuiltWorktreeNeedsItsSetupUntilTheRunHasGoneOn() {
    RunOptions options = RunOptions.builder().setup("touch ready").build();
    run = host("user").prepare(ScriptedPair.inTurn(), "Write", options).run();
    opened = (RunInput.WorkspaceOpened) perform(slot(one, 1), new RunEffect.OpenWorkspace(1));
    Snapshot start = opened.site().start();
    RunInput.Answer asItLay = new RunInput.TakenOver(2, List.of());
    RunInput.Answer rebuilt = new RunInput.TakenOver(2, List.of(opened.site()));
    assertThat(takeOver(slot(one, 2), start)).isEqualTo(asItLay);
    WorkflowBridge.Slot successor = slot(host("two"), 3);

    assertThat(takeOver(successor, start)).isEqualTo(rebuilt);
    // As if that answer had never reached the machine.
    assertThat(takeOver(successor, start)).isEqualTo(rebuilt);
    perform(successor, save());
    assertThat(takeOver(successor, start)).isEqualTo(asItLay);
  }

  @Test
  void reviewersReadTheChangeThatTheUsersCloneShows() {
    FleetFixture.git(fixture.user, "branch", "release");
    FleetFixture.git(fixture.user, "checkout", "-q", "-b", "topic");
    FleetFixture.write(fixture.user.resolve("new"), "to review\n");
    FleetFixture.git(fixture.user, "add", "new");
    FleetFixture.git(fixture.user, "commit", "-q", "-m", "Third");
    WorkflowBridge user = host("user");

    // The worker's main is a commit behind, and it has no branch named release.
    for (String base : List.of("main", "release")) {
      RunOptions options =
          base.equals("main") ? RunOptions.defaults() : RunOptions.builder().base(base).build();
      run = user.prepare(Teams.prReviewSquad(), "Review", options).run();
      WorkflowBridge.Slot slot = slot(one, 1);
      assertThat(perform(slot, new RunEffect.OpenWorkspace(1)))
          .isInstanceOf(RunInput.WorkspaceOpened.class);

      var read = (RunInput.ChangeRead) perform(slot, new RunEffect.ReadChange(2, 10_000));

      Patch patch = read.patch().orElseThrow();
      assertThat(patch.diff()).contains("+to review").doesNotContain("README");
      assertThat(patch.base()).isEqualTo(base);
      assertThat(patch.from()).isEqualTo(FleetFixture.git(fixture.user, "rev-parse", "main"));
    }
  }

  @Test
  void aRemoteThatNoRunCouldUseIsNamedAtOnceWithoutItsPassword() {
    Path clone = fixture.folderOf("one");
    String refs = FleetFixture.git(fixture.remote, "for-each-ref");
    host("one", "origin").check();
    assertThat(FleetFixture.git(fixture.remote, "for-each-ref")).isEqualTo(refs);

    FleetFixture.git(clone, "config", "remote.origin.receivepack", "echo read-only key >&2; false");
    assertThatThrownBy(host("one", "origin")::check)
        .hasMessageContainingAll("the remote origin cannot be used", "read-only key");

    // Git knows no such scheme, so it connects to nothing.
    assertThatThrownBy(host("one", "none://ann:top/secret@forge/r.git")::check)
        .hasMessageStartingWith("the remote none://forge/r.git cannot be used")
        .hasMessageNotContaining("secret");
  }

  @Test
  @Timeout(20)
  void aSilentRemoteIsNotWaitedFor() {
    Path clone = fixture.folderOf("one");
    FleetFixture.git(clone, "config", "remote.origin.uploadpack", "cat >/dev/null; true");
    FleetFixture.git(clone, "config", "remote.origin.receivepack", "cat >/dev/null; true");
    Muster hasty = fixture.keep(fixture.machine("one").scheduler(new VirtualScheduler()).build());

    assertThatThrownBy(hasty.workflowBridge("origin")::check)
        .hasMessage("the remote origin took longer than 15s");
  }

  private WorkflowBridge host(String machine) {
    return host(machine, fixture.remote.toString());
  }

  private WorkflowBridge host(String machine, String remote) {
    return fixture
        .keep(fixture.machine(machine).agent(pair.agent).sharedJournal(fixture.journal).build())
        .workflowBridge(remote);
  }

  private WorkflowBridge.Slot slot(WorkflowBridge host, long epoch) {
    return host.slot(run, epoch, (spec, options) -> {}, input -> {});
  }

  private RunInput.Answer takeOver(WorkflowBridge.Slot slot, Snapshot latest) {
    var own = new RunEffect.TakeOver.Place(Optional.empty(), opened.site(), latest);
    return perform(slot, new RunEffect.TakeOver(2, List.of(own), List.of(), Optional.empty()));
  }

  private TurnOutcome turn(WorkflowBridge.Slot slot) {
    var task = new RunEffect.TakeTurn(5, "ann", run + "-1", "Write a", Budget.none());
    return ((RunInput.TurnTaken) perform(slot, task)).result().outcome();
  }

  private static RunEffect.Task save() {
    return new RunEffect.SaveWork(3, Optional.of("ann"), Optional.empty(), "Save\n");
  }

  private static RunInput.Answer perform(WorkflowBridge.Slot slot, RunEffect.Task task) {
    return await(slot.perform(task).toCompletableFuture());
  }

  private String branch() {
    return opened.site().branch().orElseThrow();
  }
}
