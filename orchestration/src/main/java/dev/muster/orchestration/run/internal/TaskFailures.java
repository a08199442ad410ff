package dev.muster.orchestration.run.internal;

import dev.muster.core.agent.spi.AgentException;
import dev.muster.core.engine.internal.Retries;
import dev.muster.core.internal.Failures;
import dev.muster.orchestration.run.domain.RunEffect;
import dev.muster.orchestration.run.domain.RunInput;
import java.util.Optional;

/** Tells the failures of a task that may pass from those that will not. */
public final class TaskFailures {
  private TaskFailures() {}

  public static RunInput.TaskFailed answer(RunEffect.Task task, Throwable failure) {
    return new RunInput.TaskFailed(
        task.step(),
        Failures.describe(failure),
        Optional.of(true).filter(yes -> mayPass(task, Failures.unwrap(failure))));
  }

  private static boolean mayPass(RunEffect.Task task, Throwable failure) {
    if (failure instanceof Error
        || failure instanceof RunWorkspaces.NotMade
        || Retries.isIoFailure(failure)) {
      return true;
    }
    boolean onlyUsesGit =
        !(task instanceof RunEffect.TakeTurn
            || task instanceof RunEffect.RunSetup
            || (task instanceof RunEffect.CheckGate check && check.clean().isEmpty())
            || task instanceof RunEffect.TakeOver);
    // Opening the workspace also tries the agents, whose refusal stands.
    return onlyUsesGit && !(failure.getCause() instanceof AgentException);
  }
}
