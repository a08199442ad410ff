package dev.muster.orchestration.team.domain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.muster.core.permission.domain.PermissionPolicy;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TeamRulesTest {
  private static final Member DEV = Member.of("Dev", "Build.");

  private final Team.Builder team = Team.builder("Crew").worker(DEV);

  @Test
  void aTeamHasOneToFiftyWorkers() {
    assertRefused("has 0 workers", Team.builder("Crew")::build);
    IntStream.range(1, 50).forEach(i -> team.worker(Member.of("w" + i, "")));
    assertThat(team.build().workers()).hasSize(50);
    assertRefused("has 51 workers", team.worker(Member.of("last", ""))::build);
  }

  @Test
  void aPassScoreIsAboveZeroAndAtMostOne() {
    assertThat(team.passScore(1).build().passScore()).isEqualTo(1);
    assertRefused("pass score", team.passScore(0)::build);
    assertRefused("pass score", team.passScore(Double.NaN)::build);
  }

  @Test
  void letterCaseDoesNotTellNamesApart() {
    assertThat(team.approver("DEV").build().approver()).contains("Dev");
    assertRefused("two members are named 'dev'", team.evaluator(Member.of("dev", ""))::build);
  }

  @Test
  void aNameThatIsNotKnownIsRefusedWithThoseThatAre() {
    assertRefused("no member 'qa'", () -> team.build().withMember(Member.of("qa", "")));
    assertRefused("choose from Dev", team.approver("orchestrator")::build);
  }

  @Test
  void aModelAndASharedContextAreKept() {
    Team built = team.sharedContext("Use tabs.").build().withMember(DEV.withModel("big"));
    assertThat(built.sharedContext()).isEqualTo("Use tabs.");
    assertThat(built.workers().get(0).model()).contains("big");
    assertThat(built.workers().get(0).withoutModel()).isEqualTo(DEV);
    assertThat(built.mode().label()).isEqualTo("reflect");
  }

  @Test
  void aMemberCannotHaveTheAskPolicy() {
    assertRefused("only a run", () -> DEV.withPermissions(PermissionPolicy.ASK));
  }

  private static void assertRefused(String cause, Supplier<?> make) {
    assertThatIllegalArgumentException().isThrownBy(make::get).withMessageContaining(cause);
  }
}
