package dev.muster.orchestration.gate.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.machine.internal.Preconditions;
import dev.muster.core.process.internal.Shell;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.gate.spi.Gate;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletionStage;

/** A user's own command as a gate. */
public record CommandGate(String command, Duration timeLimit) implements Gate {
  public CommandGate {
    Preconditions.notBlank("the command", command);
    Preconditions.timeLimit("the command's time limit", timeLimit);
  }

  @Override
  public String name() {
    return command;
  }

  @Override
  public CompletionStage<CheckResult> check(Context context) {
    return completedFuture(run(command, context.folder(), context.privateVariables()));
  }

  /** Blocks until the command exits or this thread is interrupted. */
  public static CheckResult run(String command, Path folder, Set<String> privateVariables) {
    try {
      Shell.Result result = Shell.run(command, folder, privateVariables);
      if (result.exitCode().isEmpty()) {
        return CheckResult.fail(RunningCheck.STOPPED).withOutput(result.output());
      }
      int code = result.exitCode().getAsInt();
      CheckResult checked =
          (code == 0 ? CheckResult.pass() : CheckResult.fail("exited with code " + code))
              .withOutput(result.output());
      return result.foundNoProgram()
          ? checked
              .withTrouble(CheckResult.Trouble.MISSING)
              .withNotice(
                  "exited with code "
                      + code
                      + ", as a shell does for a program that it cannot find or run")
          : checked;
    } catch (IOException e) {
      return CheckResult.fail("could not be started: " + e.getMessage())
          .withTrouble(CheckResult.Trouble.MISSING);
    }
  }
}
