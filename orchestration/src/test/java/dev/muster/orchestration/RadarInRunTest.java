package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.fakes.Script;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.workspace.domain.RadarSurvey;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RadarInRunTest extends IsolatedRuns {
  @Test
  void twoWhoCollideAndFinishTakeOneExtraTurn() {
    scripted
        .plays("a", shell("echo a > README"))
        .plays("b", shell("echo b > README"), shell("echo ab > README"));
    RunResult result = complete();

    assertThat(purposes(result, "a")).containsExactly("WORK");
    assertThat(purposes(result, "b")).containsExactly("WORK", "RESOLVE");
    assertThat(landed(result, "README")).isEqualTo("ab");
  }

  @Test
  void aUseOfARemovedNameIsMendedBeforeItLands() {
    user.write("lib.py", "def total(): pass\n").commit("Add a library");
    scripted
        .plays("a", shell("echo 'def add(): pass' > lib.py"))
        .plays(
            "b",
            shell("echo 'from lib import total' > use.py"),
            shell("grep add lib.py && echo 'from lib import add' > use.py"));
    RunResult result = complete();

    assertThat(purposes(result, "a")).containsExactly("WORK");
    assertThat(scripted.prompt("b", 2))
        .contains(
            "a removed, renamed or moved total (lib.py, line 1), and b added a use of it (use.py, line 1)");
    assertThat(landed(result, "use.py")).isEqualTo("from lib import add");
  }

  @Test
  void aMergeThatFailsTheGatesGoesToTheLaterWorkerWithTheFailure() {
    options.gate(
        Gate.command("if [ -e a.txt ] && [ -e b.txt ]; then echo both are here; exit 1; fi"));
    scripted.plays("b", shell("echo b > b.txt"), shell("mv b.txt c.txt"));
    RunResult result = complete();

    assertThat(purposes(result, "b")).containsExactly("WORK", "NUDGE");
    assertThat(scripted.prompt("b", 2)).contains("fail on their merge", "both are here");
    assertThat(result.iterations()).isEqualTo(1);
    assertThat(result.notices()).isEmpty();
  }

  @Test
  void oneStillAtWorkIsToldWithinItsTurnAndNoTurnIsAdded() {
    scripted
        .plays(
            "a",
            Script.says("Begun. ").write("README", "a\n").hang(),
            shell("echo hello > README; echo a > a.txt"))
        .plays("b", shell("echo b > README"));
    RunResult result = complete();

    assertThat(scripted.prompt("a", 2))
        .contains("\"README\", line 1", "> +b", "The task of b", "Move yours");
    assertThat(purposes(result, "a")).containsExactly("WORK");
    assertThat(purposes(result, "b")).containsExactly("WORK");
    assertThat(landed(result, "README") + landed(result, "a.txt")).isEqualTo("ba");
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
        .plays("a", shell("echo a > x; echo a > y"), shell("echo ab > x; echo ac > y"))
        .plays("b", shell("echo b > x"))
        .plays("c", shell("echo c > y"));

    RunResult result = complete();

    assertThat(result.turns())
        .filteredOn(turn -> turn.purpose() == MemberTurn.Purpose.RESOLVE)
        .extracting(MemberTurn::member)
        .containsExactly("a");
    assertThat(landed(result, "x") + landed(result, "y")).isEqualTo("abac");
  }
}
