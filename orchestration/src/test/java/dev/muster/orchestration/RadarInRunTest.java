package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.fakes.Script;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.workspace.domain.RadarSurvey;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RadarInRunTest extends IsolatedRuns {
  @BeforeEach
  void collide() {
    scripted.plays("a", shell("echo a > README"), Script.says("Kept."));
  }

  @Test
  void bothAreWarnedAndTheLaterOneMovesAside() {
    scripted.plays("b", shell("echo b > README"), shell("echo hello > README; echo b > b.txt"));

    RunResult result = complete();

    assertThat(scripted.prompt("a", 2)).contains("README, line 1", "Your work lands first");
    assertThat(scripted.prompt("b", 2)).contains("README, line 1", "The work of a lands first");
    assertThat(purposes(result, "b")).containsExactly("WORK", "NUDGE");
    assertThat(landed(result, "README") + landed(result, "b.txt")).isEqualTo("ab");
  }

  @Test
  void aCollisionIsSeenWhileItsWorkersAreStillAtWork() {
    Stream.of("a", "b")
        .forEach(name -> scripted.plays(name, shell("echo " + name + " > README").hang()));
    CountDownLatch seen = new CountDownLatch(1);

    try (Muster muster = muster(user.root())) {
      start(muster)
          .subscribe(
              Runnable::run,
              event -> {
                if (event.equals(
                    new RunEvent.CollisionFound(
                        new RadarSurvey.Collision("a", "b", List.of("README, line 1"))))) {
                  seen.countDown();
                }
              });
      await(seen);
    }
  }

  @Test
  void workLandsInTheOrderThatMakesTheFewestConflicts() {
    team = team("a", "b", "c").build();
    scripted
        .says(ScriptedTeam.PLAN, ScriptedTeam.assign("a", "b", "c"))
        .plays(
            "a",
            shell("echo a > x; echo a > y"),
            Script.says("Cannot move."),
            shell("echo ab > x; echo ac > y"))
        .plays("b", shell("echo b > x"), Script.says("Kept."))
        .plays("c", shell("echo c > y"), Script.says("Kept."));

    RunResult result = complete();

    assertThat(result.turns())
        .filteredOn(turn -> turn.purpose() == MemberTurn.Purpose.RESOLVE)
        .extracting(MemberTurn::member)
        .containsExactly("a");
    assertThat(landed(result, "x") + landed(result, "y")).isEqualTo("abac");
  }
}
