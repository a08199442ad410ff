package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.muster.fakes.Script;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ConflictsTest extends IsolatedRuns {
  private static final Script BOTH = shell("grep -q '^<<<<<<<' README; printf 'a\\nb\\n' > README");

  @BeforeEach
  void collide() {
    options.noRadar().maxIterations(1);
    scripted.plays("a", shell("echo a > README; echo a > a.txt"));
  }

  private void thenB(Script... turns) {
    scripted.plays(
        "b",
        Stream.concat(Stream.of(shell("echo b > README")), Stream.of(turns))
            .toArray(Script[]::new));
  }

  @Test
  void aConflictGoesBackToItsWorkerAndNoMarkerEntersHistory() {
    thenB(BOTH);

    RunResult result = complete();

    assertThat(purposes(result, "a")).containsExactly("WORK");
    assertThat(purposes(result, "b")).containsExactly("WORK", "RESOLVE");
    assertThat(scripted.prompt("b", 2)).contains("README", "The task of b.");
    assertThat(landed(result, "README")).isEqualTo("a\nb");
    assertThat(user.git("log", "-m", "-p", branch(result))).doesNotContain("<<<<<<<");
    assertThat(user.git("log", "--format=%b", branch(result))).contains("By a in", "By b in");
  }

  @Test
  void eachOfThreeResolvesOnceAgainstAllThatLanded() {
    team = team("a", "b", "c").build();
    thenB(BOTH);
    scripted
        .says(ScriptedTeam.PLAN, ScriptedTeam.assign("a", "b", "c"))
        .plays(
            "c",
            shell("echo c > README"),
            shell("grep -v '^[<=>]' README | sort > x; mv x README"));

    RunResult result = complete();

    assertThat(landed(result, "README")).isEqualTo("a\nb\nc");
    assertThat(purposes(result, "c")).containsExactly("WORK", "RESOLVE");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "true|README still has conflict markers",
        "echo b > README|README is as you had it",
        "echo a > README|README is as they had it",
        "printf 'a\\nb\\n' > README; rm -f a.txt|a.txt is as you had it"
      })
  void workThatLeavesMarkersOrDropsASideNeverLands(String command, String problem) {
    thenB(shell(command));

    RunResult result = run(user.root());

    assertThat(result.outcome()).isEqualTo(RunOutcome.MAX_ITERATIONS);
    assertThat(result.reason()).contains("the work of b is not merged", "README");
    assertThat(result.unmerged()).containsExactly("b");
    assertThat(purposes(result, "b")).containsExactly("WORK", "RESOLVE", "RESOLVE");
    assertThat(scripted.prompt("b", 3)).contains(problem);
    assertThat(landed(result, "README")).isEqualTo("a");
  }

  @Test
  void aConflictWithNoMarkersNeedsItsWorkersWordAndTheUserIsTold() {
    scripted.plays("a", shell("rm README"));
    thenB(Script.says("Done."), Script.says("It is still needed.\n[[ONE_SIDE_KEPT]]"));

    RunResult result = complete();

    assertThat(purposes(result, "b")).containsExactly("WORK", "RESOLVE", "RESOLVE");
    assertThat(landed(result, "README")).isEqualTo("b");
    assertThat(result.notices())
        .singleElement()
        .asString()
        .contains("b says that it kept one side", "README");
  }

  @Test
  void aConflictThatIsLeftGoesToTheNextPlanAndTask() {
    options.maxIterations(2);
    scripted.says(ScriptedTeam.PLAN, ScriptedTeam.assign("a", "b"), ScriptedTeam.assign("b"));
    thenB(Script.says("No."), Script.says("No."), BOTH);

    RunResult result = complete();

    assertThat(scripted.prompt(ScriptedTeam.PLAN, 2)).contains("the work of b is not merged");
    assertThat(scripted.prompt("b", 4)).contains("Your task", "Your merge conflict");
    assertThat(landed(result, "README")).isEqualTo("a\nb");
  }

  static Stream<Arguments> crashes() {
    return Sweeps.over(
        arguments("MergeRefused", 1),
        arguments("CaughtUp", 1),
        arguments("CaughtUp", 2),
        arguments("WorkMerged", 2));
  }

  @ParameterizedTest
  @MethodSource("crashes")
  void aCrashAroundAConflictChangesNothing(String event, int n) {
    thenB(BOTH);

    RunResult result = resume(failAt(event, n));

    assertThat(scripted.prompts("b")).hasSize(2);
    assertThat(workspace(result).read("README")).isEqualTo("a\nb\n");
    assertThat(user.git("log", "-m", "-p", branch(result))).doesNotContain("<<<<<<<");
    assertThat(result.notices()).noneMatch(notice -> notice.contains("in the way"));
  }

  @Test
  void keepingOneSideOfAConflictIsNoLeaveToDropOtherFiles() {
    thenB(shell("echo b > README; rm -f a.txt").say("\n[[ONE_SIDE_KEPT]]"));

    RunResult result = run(user.root());

    assertThat(result.unmerged()).containsExactly("b");
    assertThat(landed(result, "a.txt")).isEqualTo("a");
  }

  @Test
  void markersAreFoundInAFileThatGitIsToldNotToDiff() {
    user.shell("mkdir -p .git/info; echo 'README -diff' > .git/info/attributes");
    thenB(Script.says("Done."));

    assertThat(landed(run(user.root()), "README")).isEqualTo("a");
  }
}
