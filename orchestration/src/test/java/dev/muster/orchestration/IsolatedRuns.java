package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.journal.spi.Journal;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Team;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;

/** A base for tests of workers {@code a} and {@code b}, each in a real worktree of its own. */
abstract class IsolatedRuns extends GitRuns {
  final CrashingJournal journal = new CrashingJournal();
  final List<RunEvent> events = new CopyOnWriteArrayList<>();
  Team team = team("a", "b").build();

  static Team.Builder team(String... workers) {
    return ScriptedTeam.team(Team.Mode.REFLECT, workers).worktrees(Team.Worktrees.FULLY_ISOLATED);
  }

  @BeforeEach
  void script() {
    scripted
        .says(ScriptedTeam.PLAN, ScriptedTeam.assign("a", "b"))
        .plays("a", shell("echo a > a.txt"))
        .plays("b", shell("echo b > b.txt"));
  }

  @Override
  Muster muster(Path project) {
    return host(journal.healthy());
  }

  Muster host(Journal handle) {
    return Muster.builder()
        .project(user.root())
        .state(temp.resolve("state"))
        .agent(scripted.agent())
        .sharedJournal(handle)
        .build();
  }

  @Override
  Run start(Muster muster) {
    Run run = muster.start(team, "Add a menu", options.build());
    run.subscribe(Runnable::run, events::add);
    return run;
  }

  /** A run that its host gave up at the n-th event of a type, as a crash there would leave it. */
  RunResult failAt(String event, int n) {
    try (Muster muster = host(journal.failingAt(event, n))) {
      RunResult result = start(muster).await();
      assertThat(result.reason()).contains("the disk is full");
      return result;
    }
  }

  <T> T withHost(Function<Muster, T> use) {
    try (Muster muster = host(journal.healthy())) {
      return use.apply(muster);
    }
  }

  RunResult resume(RunResult failed) {
    return completed(withHost(muster -> muster.resume(failed.run(), options.build()).await()));
  }

  static RunResult completed(RunResult result) {
    assertThat(result.outcome()).as(result.reason()).isEqualTo(RunOutcome.COMPLETED);
    return result;
  }

  String landed(RunResult result, String path) {
    return user.git("show", branch(result) + ":" + path);
  }

  static TestRepository worktree(RunResult result, String member) {
    return new TestRepository(Path.of(result.worktrees().get(member).folder()));
  }

  static List<String> purposes(RunResult result, String member) {
    return result.turns().stream()
        .filter(turn -> turn.member().equals(member))
        .map(turn -> turn.purpose().name())
        .toList();
  }

  /** Returns once as many as the latch counts are here, so it hangs unless they run at once. */
  static void meet(CountDownLatch latch) {
    latch.countDown();
    await(latch);
  }

  static void await(CountDownLatch latch) {
    try {
      assertThat(latch.await(30, TimeUnit.SECONDS)).as("the others came").isTrue();
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
