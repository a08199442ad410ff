package dev.muster.fakes;

import dev.muster.core.agent.spi.Agent;
import java.util.concurrent.CountDownLatch;

class FunctionAgentContractTest extends AgentContract {
  @Override
  protected Agent answering(String text) {
    return Agent.of(prompt -> text);
  }

  @Override
  protected Agent silent() {
    return Agent.of(prompt -> waitToBeInterrupted());
  }

  @Override
  protected Agent failing(String reason) {
    return Agent.of(
        prompt -> {
          throw new IllegalStateException(reason);
        });
  }

  static String waitToBeInterrupted() {
    try {
      new CountDownLatch(1).await();
      throw new AssertionError("nothing counts this latch down");
    } catch (InterruptedException e) {
      return "interrupted";
    }
  }
}
