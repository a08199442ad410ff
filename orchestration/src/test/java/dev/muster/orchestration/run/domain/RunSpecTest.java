package dev.muster.orchestration.run.domain;

import static dev.muster.orchestration.ScriptedTeam.team;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.team.domain.Teams;
import java.time.Duration;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunSpecTest {
  private static final Team TEAM = team(Team.Mode.REFLECT, "a").build();

  private final RunSpec.Builder spec = RunSpec.builder(TEAM, "Go");

  @ParameterizedTest
  @ValueSource(strings = {"", "\n", "\u00a0", "\uFEFF"})
  void aGoalWithNothingToSeeIsEmpty(String goal) {
    assertRefused("the goal is empty", RunSpec.builder(TEAM, goal)::build);
  }

  @Test
  void aGoalHasAtMostAHundredThousandCharacters() {
    assertThat(RunSpec.builder(TEAM, "x".repeat(100_000)).build().goal()).hasSize(100_000);
    assertRefused("100001 characters", RunSpec.builder(TEAM, "x".repeat(100_001))::build);
  }

  @Test
  void aRunInPlaceMustBeShared() {
    assertRefused(
        "cannot be fully-isolated",
        spec.inPlace(true).worktrees(Team.Worktrees.FULLY_ISOLATED)::build);
  }

  @Test
  void onlyATeamOfReviewersHasABase() {
    RunSpec.Builder squad = RunSpec.builder(Teams.prReviewSquad(), "Review");
    assertThat(squad.base("dev").build().base()).contains("dev");
    assertRefused("the base", squad.base(" ")::build);
    assertRefused("has other workers", spec.base("dev")::build);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/x", "C:x", "a/../../x", "..\\x"})
  void onlyWhatIsInsideTheProjectIsCopied(String glob) {
    assertThat(spec.copy("a..b/*").build().copy()).containsExactly("a..b/*");
    assertRefused("inside the project", spec.copy(glob)::build);
  }

  @Test
  void aBlankCheckIsCalledWhatItIs() {
    assertRefused("the command", () -> new RunSpec.Check(" ", true, Duration.ofMinutes(1)));
    assertRefused("a gate's name", () -> new RunSpec.Check(" ", false, Duration.ofMinutes(1)));
  }

  private static void assertRefused(String cause, Supplier<?> make) {
    assertThatIllegalArgumentException().isThrownBy(make::get).withMessageContaining(cause);
  }
}
