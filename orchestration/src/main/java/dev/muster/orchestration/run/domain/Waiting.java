package dev.muster.orchestration.run.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.turn.domain.Usage;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What one driver has been asked to do. None of it is stored, so a fold waits for nothing.
 *
 * @param lastStep the number of the latest task
 * @param spent what the turns among the tasks have reported so far, by turn
 */
record Waiting(
    List<RunEffect.Task> tasks,
    long lastStep,
    Optional<RunEffect.SetTimer> timer,
    Map<String, Usage> spent) {
  static final Waiting NONE = new Waiting(List.of(), 0, Optional.empty(), Map.of());

  Waiting plus(RunEffect.Task task) {
    return new Waiting(Immutable.plus(tasks, task), task.step(), timer, spent);
  }

  Waiting without(RunEffect.Task task) {
    return new Waiting(
        Immutable.without(tasks, task::equals),
        lastStep,
        timer,
        task instanceof RunEffect.TakeTurn turn ? Immutable.without(spent, turn.turn()) : spent);
  }

  Waiting with(RunEffect.SetTimer next) {
    return new Waiting(tasks, lastStep, Optional.of(next), spent);
  }

  Waiting spending(String turn, Usage more) {
    return new Waiting(
        tasks,
        lastStep,
        timer,
        Immutable.with(spent, turn, spent.getOrDefault(turn, Usage.of(0, 0)).plus(more)));
  }

  <T extends RunEffect.Task> Stream<T> tasks(Class<T> kind) {
    return tasks.stream().filter(kind::isInstance).map(kind::cast);
  }
}
