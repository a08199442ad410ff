package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.fakes.Script;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.review.ReviewOptions;
import dev.muster.review.Reviewer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** No reset time is known here, so the bound makes each wait a moment. */
class UsageLimitOnGitTest extends IsolatedRuns {
  private static final Script LIMITED = Script.empty().emit(UsageLimitTest.limit(Optional.empty()));

  @BeforeEach
  void waitBriefly() {
    options.maxUsageWait(Duration.ofMillis(1)).maxIterations(1);
  }

  private static Script halfDone() {
    return shell("echo half > a.txt").emit(UsageLimitTest.limit(Optional.empty()));
  }

  private RunResult run() {
    return run(user.root());
  }

  @Test
  void onlyTheWorkerThatMetItWorksAgainAndNoHalfOfItsWorkLands() {
    scripted.plays("a", halfDone(), shell("echo done >> a.txt"));
    RunResult result = completed(run());

    assertThat(purposes(result, "a")).containsExactly("WORK", "WORK");
    assertThat(purposes(result, "b")).containsExactly("WORK");
    assertThat(landed(result, "a.txt")).isEqualTo("half\ndone");
  }

  @Test
  void nudgesAndResolutionsAreWaitedFor() {
    team = team("a", "b", "c", "d").build();
    user.write("lib.py", "def total(): pass\n").commit("Add a library");
    scripted
        .says(ScriptedTeam.PLAN, ScriptedTeam.assign("a", "b", "c", "d"))
        .plays("a", shell("echo a > README"))
        .plays("c", shell("echo 'def add(): pass' > lib.py"))
        .plays("b", shell("echo b > README"), LIMITED, shell("echo ab > README"))
        .plays(
            "d",
            shell("echo 'from lib import total' > use.py"),
            LIMITED,
            shell("echo 'from lib import add' > use.py"));
    RunResult result = completed(run());

    assertThat(result.turns())
        .filteredOn(
            turn ->
                turn.purpose() == MemberTurn.Purpose.NUDGE
                    || turn.purpose() == MemberTurn.Purpose.RESOLVE)
        .extracting(turn -> turn.purpose().name())
        .containsExactlyInAnyOrder("NUDGE", "NUDGE", "RESOLVE", "RESOLVE");
    assertThat(result.usageWaits()).hasSize(2);
    assertThat(landed(result, "README")).isEqualTo("ab");
  }

  @Test
  void cleaningKeepsARunThatCanBeResumed() {
    options.noUsageWait();
    scripted.plays("a", halfDone(), shell("echo done >> a.txt"));
    RunResult left = run();
    assertThat(left.outcome()).isEqualTo(RunOutcome.USAGE_LIMITED);

    assertThat(withHost(Muster::clean).toString()).contains("can be resumed");
    assertThat(landed(resume(left), "a.txt")).isEqualTo("half\ndone");
  }

  @Test
  void aPanelWhoseReviewersMetALimitReviewsAgainInTheSameIteration() {
    options.review(
        ReviewOptions.builder().reviewer(Reviewer.of("security", scripted.agent())).build());
    scripted.answers(
        "security",
        n ->
            events.stream().anyMatch(RunEvent.UsageWaitStarted.class::isInstance)
                ? Script.says("NO_FINDINGS")
                : Script.empty().fail("Usage limit reached."));
    RunResult result = completed(run());

    assertThat(result.usageWaits())
        .extracting(wait -> wait.metBy())
        .containsExactly(List.of("review panel"));
    assertThat(scripted.prompts(ScriptedTeam.JUDGE)).hasSize(1);
  }

  @Test
  void aPanelThatFailedForAnotherReasonIsNotWaitedFor() {
    options.review(
        ReviewOptions.builder().reviewer(Reviewer.of("security", scripted.agent())).build());
    scripted.plays("security", Script.empty().fail("no such model"));
    RunResult result = run();

    assertThat(result.outcome()).isEqualTo(RunOutcome.MAX_ITERATIONS);
    assertThat(result.usageWaits()).isEmpty();
  }
}
