package dev.muster.orchestration.team.domain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TeamTest {
  @Test
  void settingsAreReadAsPeopleWriteThem() {
    assertThat(
            Stream.of("fully-isolated", "FULLY_ISOLATED", " Fully Isolated ", "FullyIsolated")
                .map(Team.Worktrees::parse))
        .containsOnly(Team.Worktrees.FULLY_ISOLATED);
    assertThat(Team.Mode.parse("Broadcast")).isEqualTo(Team.Mode.BROADCAST);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Team.Worktrees.parse("isolated"))
        .withMessage(
            "unknown worktree strategy 'isolated'; choose from shared, orchestrator-isolated, fully-isolated");
  }

  @Test
  void thereAreExactlyTwoBuiltInTeams() {
    assertThat(Teams.builtIn())
        .extracting(Team::name)
        .containsExactly("Implement & Challenge", "PR Review Squad");
    Team squad = Teams.prReviewSquad().withName("mine");
    assertThat(squad.mode()).isEqualTo(Team.Mode.ORCHESTRATOR);
    assertThat(squad.worktrees()).isEqualTo(Team.Worktrees.FULLY_ISOLATED);
    assertThat(squad.workers())
        .extracting(Member::name)
        .containsExactly("correctness", "security", "performance", "tests", "design");
  }
}
