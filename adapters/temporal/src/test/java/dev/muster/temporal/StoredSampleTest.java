package dev.muster.temporal;

import static dev.muster.temporal.ScriptedPair.await;
import static dev.muster.temporal.ScriptedPair.writes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.turn.domain.Budget;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.orchestration.WorkflowBridge;
import dev.muster.orchestration.run.domain.RunEffect;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.workspace.domain.Patch;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** A worker takes up what version 1 left. In the sample, epoch 7 has saved ann's first turn. */
@Execution(ExecutionMode.CONCURRENT)
final class StoredSampleTest {
  private static final String RUN = "53335974c021";
  private static final String REVIEW = "a35a7a0881b5";
  private static final String HOLD = "refs/heads/muster/" + RUN + ".hold";
  private static final Snapshot START =
      new Snapshot(
          "7d4a466af82cd6857c85c0296d5c23fc68cba887",
          Optional.of("9d4ac809da52b216c6a67e6d7a370aa20e03a622"));
  private static final Snapshot SAVED =
      new Snapshot(
          "629efc88d7691d8ac65449685aed74dfe1750a05",
          Optional.of("f490f9078aefc400543bedb62df2120f0130fbd4"));

  @TempDir Path folder;
  private final ScriptedPair pair = new ScriptedPair();
  private final List<RunSpec> specs = new ArrayList<>();
  private FleetFixture fixture;
  private WorkflowBridge host;

  @AfterEach
  void close() throws Exception {
    fixture.close();
  }

  @Test
  void aRunIsTakenUpFromItsNoteAndItsHoldBranch() {
    open(0);

    assertRefused(takeOver(slot(RUN, 6)), "another worker has taken the run over");
    assertThat(rebuilt(takeOver(slot(RUN, 8)))).isOne();

    assertThat(worktree().resolve("a")).hasContent("by ann");
    RunSpec spec = specs.get(specs.size() - 1);
    assertThat(spec.team()).isEqualTo(ScriptedPair.inTurn());
    assertThat(spec.goal()).isEqualTo("Write \"a\" in café");
    assertThat(spec.maxIterations()).isEqualTo(3);
    assertThat(spec.copy()).containsExactly(".env");
    assertThat(spec.gates())
        .containsExactly(new RunSpec.Check("test -f a", true, Duration.ofSeconds(90)));
    assertThat(spec.budget()).isEqualTo(Budget.none().withTokens(5000));
  }

  @Test
  void reviewersGetTheChangeThatTheNoteNames() {
    open(0);
    WorkflowBridge.Slot slot = slot(REVIEW, 1);
    perform(slot, new RunEffect.OpenWorkspace(1));

    Patch patch =
        ((RunInput.ChangeRead) perform(slot, new RunEffect.ReadChange(2, 10_000)))
            .patch()
            .orElseThrow();

    assertThat(patch.base()).isEqualTo("main");
    assertThat(patch.from()).isEqualTo(START.commit().orElseThrow());
    assertThat(patch.diff()).contains("+to review").doesNotContain("README");
  }

  @Test
  void aWorkersNotesKeepItsWorktreeAndItsFinishedTurn() {
    open(0);
    pair.plays("ann", writes("b", "unsaved"));
    WorkflowBridge.Slot first = slot(RUN, 7);
    takeOver(first);
    turn(first);
    await(first.release().toCompletableFuture());
    List.of("epoch", "turn")
        .forEach(name -> FleetFixture.write(note(name), StoredSample.text(name)));

    WorkflowBridge.Slot restarted = slot(RUN, 8);

    assertThat(rebuilt(takeOver(restarted))).isZero();
    assertThat(turn(restarted)).isEqualTo(TurnOutcome.COMPLETED);
    assertThat(pair.prompts("ann")).hasSize(1);
    assertThat(worktree().resolve("b")).hasContent("unsaved");
  }

  @Test
  void aNewerNoteInTheJournalIsRefusedUntouched() {
    open(1);
    List<String> before = StoredSample.contents(fixture.journal);

    assertRefused(takeOver(slot(RUN, 8)), "format version 2");

    assertThat(StoredSample.contents(fixture.journal)).isEqualTo(before);
    assertThat(worktree()).doesNotExist();
  }

  @Test
  void aNewerFileOrHoldBranchIsRefusedUntouched() {
    open(0);
    for (String name : List.of("epoch", "turn")) {
      String newer = StoredSample.text(name).replace("note 1", "note 2");
      FleetFixture.write(note(name), newer);
      assertRefused(takeOver(slot(RUN, 8)), name + " was written by a newer");
      assertThat(note(name)).hasContent(newer);
      FleetFixture.write(note(name), StoredSample.text(name));
    }
    for (String subject : List.of("muster hold 2: 7", "muster hold 1: soon")) {
      String tip =
          FleetFixture.git(
              fixture.remote, "commit-tree", "-p", HOLD, "-m", subject, HOLD + "^{tree}");
      FleetFixture.git(fixture.remote, "update-ref", HOLD, tip);
      assertRefused(takeOver(slot(RUN, 8)), "not written by this version");
      assertThat(FleetFixture.git(fixture.remote, "rev-parse", HOLD)).isEqualTo(tip);
    }
    assertThat(worktree()).doesNotExist();
  }

  private void open(int versionsLater) {
    fixture = new FleetFixture(folder, StoredSample.journal(versionsLater));
    // The worker's clone comes first, so that it has the sample's commits only by fetching them.
    host =
        fixture
            .keep(fixture.machine("one").agent(pair.agent).sharedJournal(fixture.journal).build())
            .workflowBridge("origin");
    FleetFixture.git(
        fixture.remote,
        "fetch",
        "-q",
        StoredSample.FOLDER.resolve("remote.bundle").toString(),
        "refs/heads/muster/*:refs/heads/muster/*");
  }

  private WorkflowBridge.Slot slot(String run, long epoch) {
    return host.slot(run, epoch, (spec, options) -> specs.add(spec), input -> {});
  }

  private static RunInput.Answer takeOver(WorkflowBridge.Slot slot) {
    var where =
        new Site(
            "/elsewhere/worktrees/" + RUN, Optional.of("muster/write-a-in-cafe-" + RUN), START);
    var own = new RunEffect.TakeOver.Place(Optional.empty(), where, SAVED);
    return perform(slot, new RunEffect.TakeOver(2, List.of(own), List.of(), Optional.empty()));
  }

  private static int rebuilt(RunInput.Answer answer) {
    assertThat(answer).isInstanceOf(RunInput.TakenOver.class);
    return ((RunInput.TakenOver) answer).rebuilt().size();
  }

  private static TurnOutcome turn(WorkflowBridge.Slot slot) {
    var task = new RunEffect.TakeTurn(5, "ann", RUN + "-1", "Write b", Budget.none());
    return ((RunInput.TurnTaken) perform(slot, task)).result().outcome();
  }

  private static RunInput.Answer perform(WorkflowBridge.Slot slot, RunEffect.Task task) {
    return await(slot.perform(task).toCompletableFuture());
  }

  private static void assertRefused(RunInput.Answer answer, String cause) {
    assertThat(answer)
        .isInstanceOfSatisfying(
            RunInput.TaskFailed.class, failed -> assertThat(failed.reason()).contains(cause));
  }

  private Path worktree() {
    return folder.resolve("one-state/worktrees/" + RUN);
  }

  private Path note(String name) {
    return folder.resolve("one-state/runs/" + RUN).resolve(name);
  }
}
