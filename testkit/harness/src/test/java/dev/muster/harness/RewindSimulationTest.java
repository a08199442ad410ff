package dev.muster.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.harness.Action.Kind;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RewindSimulationTest {
  private final Simulator simulator = Simulator.inMemory();

  @Test
  void codeAndConversationMoveTogetherAmongEveryFault() {
    simulator.check(Scenario.REWIND, 0, Sweep.seeds(15, 150));
  }

  /** Two turns that write, replace and remove files and folders. */
  private static List<Action> twoTurns() {
    List<Action> actions = new ArrayList<>();
    for (List<Integer> edits : List.of(List.of(12, 13, 17), List.of(0, 12, 7, 14, 15))) {
      actions.add(new Action(Kind.BEGIN, 0, Action.SETTLE));
      edits.forEach(edit -> actions.add(new Action(Kind.WORK, edit, Action.SETTLE)));
      actions.add(new Action(Kind.FINISH, 0, Action.SETTLE));
    }
    return actions;
  }

  private String replay(Action... more) {
    List<Action> actions = twoTurns();
    actions.addAll(List.of(more));
    Trial trial = simulator.replay(new Schedule(Scenario.REWIND, 0, actions));
    assertThat(trial.violation()).as(trial::transcript).isEmpty();
    return trial.transcript();
  }

  @Test
  void aRewindIsCrashedAtEveryStepAndSoIsItsUndoing() {
    List<String> endings = new ArrayList<>();
    int lastUndone = 0;
    for (int tasks = 0; !endings.contains("delivered"); tasks++) {
      String transcript =
          replay(new Action(Kind.CLOSE, 1, tasks), new Action(Kind.CRASH, 0, Action.SETTLE));
      String ending =
          transcript.contains("rewind  APPLIED")
              ? "delivered"
              : transcript.contains("forwards")
                  ? "finished"
                  : transcript.contains("RewindBegan") ? "undone" : "not begun";
      lastUndone = ending.equals("undone") ? tasks : lastUndone;
      endings.add(ending);
      assertThat(tasks).isLessThan(200);
    }
    assertThat(endings.stream().distinct())
        .containsExactly("not begun", "undone", "finished", "delivered");
    assertThat(endings).filteredOn("undone"::equals).hasSizeGreaterThan(6);

    for (int tasks = 0; tasks < 60; tasks += Sweep.isLong() ? 1 : 6) {
      assertThat(
              replay(
                  new Action(Kind.CLOSE, 1, lastUndone),
                  new Action(Kind.CRASH, 0, tasks),
                  new Action(Kind.CRASH, 0, Action.SETTLE)))
          .contains("settled as it was");
    }
  }
}
