package dev.muster.harness;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Takes actions out of a failing schedule, and races out of its actions, while it still fails. */
final class Shrinker {
  private final Function<Schedule, Trial> replay;
  private final Invariant broken;
  private Trial best;

  Shrinker(Function<Schedule, Trial> replay, Trial failed) {
    this.replay = replay;
    this.best = failed;
    this.broken =
        failed
            .broken()
            .orElseThrow(() -> new IllegalArgumentException("the trial has no violation to keep"));
  }

  Trial shrink() {
    Schedule before;
    do {
      before = best.schedule();
      for (int length = Math.max(1, best.steps() / 2); length >= 1; length /= 2) {
        removeStretches(length);
      }
      settleActions();
    } while (!best.schedule().equals(before));
    return best;
  }

  private void removeStretches(int length) {
    int from = 0;
    while (from + length <= best.steps()) {
      List<Action> fewer = new ArrayList<>(best.schedule().actions());
      fewer.subList(from, from + length).clear();
      if (!adopt(fewer)) {
        from += length;
      }
    }
  }

  private void settleActions() {
    for (int i = 0; i < best.steps(); i++) {
      List<Action> settled = new ArrayList<>(best.schedule().actions());
      Action action = settled.get(i);
      if (action.tasks() != Action.SETTLE) {
        settled.set(i, new Action(action.kind(), action.choice(), Action.SETTLE));
        adopt(settled);
      }
    }
  }

  private boolean adopt(List<Action> actions) {
    Trial trial = replay.apply(best.schedule().with(actions));
    boolean stillFails = trial.broken().filter(broken::equals).isPresent();
    if (stillFails) {
      best = trial;
    }
    return stillFails;
  }
}
