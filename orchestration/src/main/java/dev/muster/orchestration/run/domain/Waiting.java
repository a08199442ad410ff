package dev.muster.orchestration.run.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.turn.domain.Usage;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What one driver has been asked to do. None of it is stored, so a fold waits for nothing.
 *
 * @param lastStep the number of the latest task
 * @param spent what the turns among the tasks have reported so far, by turn
 * @param failed the tasks that failed for a cause that may pass, which are left to the next driver
 * @param maxUsageWait the driver's own bound, if it has one
 */
record Waiting(
    List<RunEffect.Task> tasks,
    long lastStep,
    Optional<RunEffect.SetTimer> timer,
    Map<String, Usage> spent,
    List<Failed> failed,
    Optional<Duration> maxUsageWait) {
  static final Waiting NONE =
      new Waiting(List.of(), 0, Optional.empty(), Map.of(), List.of(), Optional.empty());

  record Failed(RunEffect.Task task, String reason) {}

  Waiting plus(RunEffect.Task task) {
    return new Waiting(
        Immutable.plus(tasks, task), task.step(), timer, spent, failed, maxUsageWait);
  }

  Waiting without(RunEffect.Task task) {
    return new Waiting(
        Immutable.without(tasks, task::equals),
        lastStep,
        timer,
        task instanceof RunEffect.TakeTurn turn ? Immutable.without(spent, turn.turn()) : spent,
        failed,
        maxUsageWait);
  }

  Waiting with(RunEffect.SetTimer next) {
    return new Waiting(tasks, lastStep, Optional.of(next), spent, failed, maxUsageWait);
  }

  Waiting withMaxUsageWait(Optional<Duration> bound) {
    return new Waiting(tasks, lastStep, timer, spent, failed, bound);
  }

  Waiting with(Failed task) {
    return new Waiting(tasks, lastStep, timer, spent, Immutable.plus(failed, task), maxUsageWait);
  }

  Waiting spending(String turn, Usage more) {
    return new Waiting(
        tasks,
        lastStep,
        timer,
        Immutable.with(spent, turn, spent.getOrDefault(turn, Usage.of(0, 0)).plus(more)),
        failed,
        maxUsageWait);
  }

  <T extends RunEffect.Task> Stream<T> tasks(Class<T> kind) {
    return tasks.stream().filter(kind::isInstance).map(kind::cast);
  }
}
