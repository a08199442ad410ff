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
 * @param usageByTurn what the turns among the tasks have reported so far
 * @param failed the tasks that failed for a cause that may pass, which are left to the next driver
 * @param maxUsageWait the driver's own bound, if it has one
 */
record PendingTasks(
    List<RunEffect.Task> tasks,
    long lastStep,
    Optional<RunEffect.SetTimer> timer,
    Map<String, Usage> usageByTurn,
    List<Failed> failed,
    Optional<Duration> maxUsageWait) {
  static final PendingTasks NONE =
      new PendingTasks(List.of(), 0, Optional.empty(), Map.of(), List.of(), Optional.empty());

  record Failed(RunEffect.Task task, String reason) {}

  PendingTasks plus(RunEffect.Task task) {
    return new PendingTasks(
        Immutable.plus(tasks, task), task.step(), timer, usageByTurn, failed, maxUsageWait);
  }

  PendingTasks without(RunEffect.Task task) {
    return new PendingTasks(
        Immutable.without(tasks, task::equals),
        lastStep,
        timer,
        task instanceof RunEffect.TakeTurn turn
            ? Immutable.without(usageByTurn, turn.turn())
            : usageByTurn,
        failed,
        maxUsageWait);
  }

  PendingTasks with(RunEffect.SetTimer next) {
    return new PendingTasks(tasks, lastStep, Optional.of(next), usageByTurn, failed, maxUsageWait);
  }

  PendingTasks withMaxUsageWait(Optional<Duration> bound) {
    return new PendingTasks(tasks, lastStep, timer, usageByTurn, failed, bound);
  }

  PendingTasks with(Failed task) {
    return new PendingTasks(
        tasks, lastStep, timer, usageByTurn, Immutable.plus(failed, task), maxUsageWait);
  }

  PendingTasks spending(String turn, Usage more) {
    return new PendingTasks(
        tasks,
        lastStep,
        timer,
        Immutable.with(
            usageByTurn, turn, usageByTurn.getOrDefault(turn, Usage.of(0, 0)).plus(more)),
        failed,
        maxUsageWait);
  }

  <T extends RunEffect.Task> Stream<T> tasks(Class<T> kind) {
    return tasks.stream().filter(kind::isInstance).map(kind::cast);
  }
}
