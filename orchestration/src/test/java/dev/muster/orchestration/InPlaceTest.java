package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.MusterException;
import dev.muster.fakes.Script;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.team.domain.Teams;
import java.util.Map;
import org.junit.jupiter.api.Test;

class InPlaceTest extends GitRuns {
  @Test
  void onlyTheFilesChange() {
    user.write("staged", "mine\n").git("add", "staged");
    Map<String, String> expected =
        user.write("README", "mine too\n").write("menu", "tea\n").contents();
    user.write("menu", "");
    scripted.plays("implementer", Script.says("Done.").write("menu", "tea\n"));
    options.inPlace(true);
    RunResult result = complete();

    assertThat(user.contents()).isEqualTo(expected);
    assertThat(result.branch()).isEmpty();
    assertThat(result.workspace()).contains(user.root().toString());
    assertThat(result.changed()).isTrue();
    assertThat(scripted.prompt("challenger", 1)).contains("+tea").doesNotContain("mine");
  }

  @Test
  void aSecondRunIsRefusedUntilTheFirstEnds() {
    scripted.plays(ScriptedTeam.PLAN, Script.empty().hang());
    options.inPlace(true);
    Team other = Teams.implementAndChallenge().withName("other");
    try (Muster muster = muster(user.root())) {
      Run first = start(muster);
      assertThatThrownBy(() -> muster.start(other, "More", options.build()))
          .isInstanceOf(MusterException.class)
          .hasMessageContaining("already working in place");
      first.cancel();
      first.await();
      muster.start(other, "More", options.build());
      assertThat(muster.runs()).hasSize(2);
    }
  }
}
