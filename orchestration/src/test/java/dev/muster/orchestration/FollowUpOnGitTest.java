package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.checkpoint.rewind.domain.RewindResult;
import dev.muster.core.MusterException;
import dev.muster.core.journal.spi.Journal;
import dev.muster.fakes.Script;
import dev.muster.orchestration.Instruction.LineComment;
import dev.muster.orchestration.apply.domain.ChangedPath;
import dev.muster.orchestration.gate.domain.CheckEvidence;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.workspace.domain.FileTally;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Follow-ups, line comments and merges of the user's work, on real git. Members are scripted. */
class FollowUpOnGitTest extends GitRuns {
  private static final RunOptions PLAIN = RunOptions.defaults();
  private static final Instruction MERGE = Instruction.builder().mergeUsersWork().build();

  private final CrashingJournal journal = new CrashingJournal();
  private Muster muster;

  @BeforeEach
  void open() {
    user.write("menu", "tea 2\n").commit("Add the menu");
    muster = host(journal.healthy());
  }

  @AfterEach
  void close() {
    muster.close();
  }

  private Muster host(Journal handle) {
    return builder(user.root()).sharedJournal(handle).noCheckpoints().build();
  }

  private void implementerRuns(String first, String second, String... later) {
    scripted.plays(
        "implementer",
        Stream.concat(Stream.of(first, second), Stream.of(later))
            .map(GitRuns::shell)
            .toArray(Script[]::new));
  }

  private static RunResult completed(Run run) {
    return IsolatedRuns.completed(run.await());
  }

  private List<String> changed(RunResult result) {
    return muster.change(result.run()).files().stream().map(ChangedPath::path).toList();
  }

  private void assertRefused(RunResult ended, Instruction instruction, String cause) {
    List<Journal.Entry> before = journal.entries(ended.run());
    Map<String, String> files = user.contents();
    assertThatThrownBy(() -> muster.goOn(ended.run(), instruction, PLAIN))
        .isInstanceOf(MusterException.class)
        .hasMessageContaining(cause);
    assertThat(journal.entries(ended.run())).isEqualTo(before);
    assertThat(user.contents()).isEqualTo(files);
  }

  @Test
  void afterACleanItGoesOnFromTheBranchUntilThatIsGone() {
    options.setup("echo ready > setup.log");
    implementerRuns("echo a > a", "cat a mine setup.log > b");
    RunResult first = completed(start(muster));
    assertThat(muster.clean().removed()).hasSize(1);
    user.git("switch", "-q", branch(first));
    assertRefused(first, Instruction.of("Add b."), "switch to another branch there");
    user.write("mine", "mine\n").commit("Mine").git("switch", "-q", "main");

    RunResult second = completed(muster.goOn(first.run(), "Add b.", PLAIN));

    assertThat(user.git("show", branch(second) + ":b")).isEqualTo("a\nmine\nready");
    assertThat(changed(second)).containsExactly("a", "b", "mine");
    muster.clean();
    user.git("branch", "-D", branch(second));
    assertRefused(second, Instruction.of("Add c."), "its branch " + branch(second) + " is gone");
  }

  @Test
  void aSetupThatFailedIsRunAgain() {
    options.setup("test -f once.log || { touch once.log; exit 1; }; touch ready.log");
    RunResult failed = start(muster).await();
    assertThat(failed.outcome()).isEqualTo(RunOutcome.FAILED);

    RunResult result = completed(muster.goOn(failed.run(), "Try again.", PLAIN));

    assertThat(workspace(result).root().resolve("ready.log")).exists();
  }

  @Test
  void aRunInPlaceGoesOnUntilItIsCleaned() {
    options.inPlace(true);
    implementerRuns("echo a > a", "cp a b");
    RunResult second = completed(muster.goOn(completed(start(muster)).run(), "Add b.", PLAIN));

    assertThat(user.read("b")).isEqualTo("a\n");
    assertRefused(second, MERGE, "works in place");
    muster.clean();
    assertRefused(second, Instruction.of("Add c."), "was cleaned");
  }

  private static Instruction.Builder comment(String path, int line, boolean removed) {
    return Instruction.builder().comment(new LineComment(path, line, removed, "Why this?"));
  }

  @Test
  void aCommentReachesTheTeamWithItsLine() {
    implementerRuns("printf 'tea 3\\n++ cake 4\\n' > menu");
    RunResult first = completed(start(muster));
    assertRefused(
        first, comment("README", 1, false).build(), "README, which the run has not changed");
    assertRefused(first, comment("menu", 3, false).build(), "menu, line 3, which is not in");
    assertRefused(first, comment("menu", 2, true).build(), "menu, removed line 2, which is not in");
    assertThatThrownBy(() -> comment("menu", 0, false))
        .isInstanceOf(IllegalArgumentException.class);

    Instruction both =
        comment("menu", 2, false).comment(new LineComment("menu", 1, true, "Keep it.")).build();
    completed(muster.goOn(first.run(), both, PLAIN));

    assertThat(scripted.prompt("implementer", 2))
        .contains(
            "menu, line 2:\n> ++ cake 4\n\nWhy this?",
            "menu, removed line 1:\n> tea 2\n\nKeep it.");
  }

  /** The team raises the price, and meanwhile the user renames the drink and adds files. */
  private RunResult conflictWithUser() {
    RunResult first = completed(start(muster));
    user.write("committed", "1\n").commit("Mine");
    user.write("menu", "green tea 2\n").write("tests/mine", "1\n").write("key.log", "secret");
    return first;
  }

  private void assertAppliesCleanly(RunResult merged) {
    assertThat(changed(merged)).containsExactly("menu");
    assertThat(merged.evidence().files()).extracting(FileTally::path).containsExactly("menu");
    assertThat(user.files(branch(merged)))
        .contains("committed", "tests/mine")
        .doesNotContain("key.log");
    assertThat(muster.apply(muster.planApply(merged.run())).outcome())
        .isEqualTo(RewindResult.Outcome.APPLIED);
    assertThat(user.read("menu")).isEqualTo("green tea 3\n");
  }

  @Test
  void aConflictIsHandedToTheTeamAndThenApplies() {
    options.gate(Gate.command("grep -q 3 menu && { test ! -f committed || test -f tests/mine; }"));
    implementerRuns(
        "echo tea 3 > menu",
        "grep -q '<<<' menu; echo green tea 3 > menu",
        "true",
        "echo tea 3 > menu");
    RunResult first = conflictWithUser();
    assertThat(muster.planApply(first.run()).conflicts()).containsExactly("menu");
    Map<String, String> before = usersOwn(user);

    RunResult merged = completed(muster.goOn(first.run(), MERGE, PLAIN));

    assertThat(usersOwn(user)).isEqualTo(before);
    assertThat(scripted.prompt("implementer", 2)).contains("The user's checkout has been merged");
    assertThat(scripted.prompt("challenger", 2))
        .contains("+green tea 3")
        .doesNotContain("b/committed");
    assertThat(merged.evidence().checks()).singleElement().matches(CheckEvidence::onCleanCheckout);
    assertThat(user.git("log", "-p", "-m", branch(merged))).doesNotContain("<<<<<<<");
    assertAppliesCleanly(merged);

    RunResult rewound = completed(muster.rewind(first.run(), 1, "", options.build()));
    assertThat(rewound.base()).isEqualTo(first.base());
  }

  @Test
  void anUnresolvedConflictFailsTheRunAndWaitsForTheNextFollowUp() {
    implementerRuns("echo tea 3 > menu", "true", "echo tea 3 > menu", "echo green tea 3 > menu");
    RunResult first = conflictWithUser();

    RunResult failed = muster.goOn(first.run(), MERGE, PLAIN).await();

    assertThat(failed.outcome()).isEqualTo(RunOutcome.FAILED);
    assertThat(failed.reason()).contains("did not resolve the conflict with your checkout in menu");
    assertThat(failed.base()).isEqualTo(first.base());
    assertThat(changed(failed)).containsExactly("menu");
    assertThat(muster.planApply(first.run()).conflicts()).containsExactly("menu");
    assertAppliesCleanly(completed(muster.goOn(first.run(), "Keep both.", PLAIN)));
  }

  @Test
  void anIsolatedWorkerResolvesItAndWorksOn() {
    options.worktrees(Team.Worktrees.FULLY_ISOLATED);
    implementerRuns("echo tea 3 > menu", "echo green tea 9 > menu", "echo green tea 3 > menu");

    assertAppliesCleanly(completed(muster.goOn(conflictWithUser().run(), MERGE, PLAIN)));
  }

  @Test
  void aMergeThatACrashCutShortIsResumed() {
    implementerRuns("echo tea 3 > menu", "echo green tea 3 > menu");
    String run = conflictWithUser().run();
    try (Muster dying = host(journal.failingAt("UsersWorkMerged", 1))) {
      assertThat(dying.goOn(run, MERGE, PLAIN).await().reason()).contains("the disk is full");
    }
    try (Muster dying = host(journal.failingAt("UsersWorkMerged", 2))) {
      assertThat(dying.resume(run).await().reason()).contains("the disk is full");
    }

    assertAppliesCleanly(completed(muster.resume(run)));
  }

  @Test
  void uncommittedWorkThatTheUserHasDroppedSinceIsDroppedByTheMerge() {
    user.write("draft", "draft\n");
    options.withUncommitted();
    implementerRuns("echo tea 3 > menu");
    RunResult first = completed(start(muster));
    user.shell("rm draft; git rev-parse HEAD > .git/MERGE_HEAD");
    assertRefused(first, MERGE, "in the middle of a merge");
    user.shell("rm .git/MERGE_HEAD");

    RunResult merged = completed(muster.goOn(first.run(), MERGE, PLAIN));

    assertThat(user.files(branch(merged))).doesNotContain("draft");
    assertThat(changed(merged)).containsExactly("menu");
  }

  @Test
  void aRunWhoseHostDiedIsNotDrivenAndIsCancelledWithNoAgentOrGate() {
    implementerRuns("echo a > a");
    String run;
    try (Muster dying = host(journal.failingAt("MemberTurnEnded", 2))) {
      run = start(dying).await().run();
    }
    try (Muster bare =
        Muster.builder()
            .project(user.root())
            .state(temp.resolve("state"))
            .sharedJournal(journal.store())
            .build()) {
      RunLog log = bare.log(run).orElseThrow();
      Journal.Lease alive = journal.store().acquire("run/" + run).join();
      assertThat(log.isDriven().join()).isTrue();
      assertThatThrownBy(() -> bare.cancel(run)).hasMessageContaining("another host");
      journal.store().release(alive).join();
      assertThat(log.isDriven().join()).isFalse();

      RunResult cancelled = bare.cancel(run);

      assertThat(cancelled.outcome()).as(cancelled.reason()).isEqualTo(RunOutcome.CANCELLED);
      assertThat(user.files(branch(cancelled))).contains("a");
      assertThat(bare.cancel(run)).isEqualTo(cancelled);
    }
  }
}
