package dev.muster.examples.manual;

import dev.muster.harness.GateContract;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.gate.spi.Gate;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;

/** The worked example of docs/adapters.md. */
class InspectionGateTest extends GateContract {
  @Override
  protected Gate passing() {
    return new InspectionGate(folder -> List.of(), Duration.ofMinutes(1));
  }

  @Override
  protected Gate failing(String finding) {
    return new InspectionGate(folder -> List.of(finding), Duration.ofMinutes(1));
  }

  @Override
  protected Gate endless(Duration timeLimit) {
    return new InspectionGate(folder -> waitToBeInterrupted(), timeLimit);
  }

  private static List<String> waitToBeInterrupted() throws InterruptedException {
    new CountDownLatch(1).await();
    throw new AssertionError("nothing opens the latch");
  }

  interface Inspector {
    List<String> problemsIn(Path folder) throws InterruptedException;
  }

  record InspectionGate(Inspector inspector, Duration timeLimit) implements Gate {
    @Override
    public String name() {
      return "inspections";
    }

    @Override
    public CompletionStage<CheckResult> check(Context context) {
      try {
        List<String> problems = inspector.problemsIn(context.folder());
        return CompletableFuture.completedFuture(
            problems.isEmpty()
                ? CheckResult.pass()
                : CheckResult.fail("found problems").withOutput(String.join("\n", problems)));
      } catch (InterruptedException e) { // the time limit, or a cancelled run
        Thread.currentThread().interrupt();
        return CompletableFuture.failedFuture(e);
      }
    }
  }
}
