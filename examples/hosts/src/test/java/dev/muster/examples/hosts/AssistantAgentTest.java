package dev.muster.examples.hosts;

import dev.muster.core.agent.spi.Agent;
import dev.muster.fakes.AgentContract;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;

class AssistantAgentTest extends AgentContract {
  @Override
  protected Agent answering(String text) {
    return new AssistantAgent(
        (prompt, pieces) ->
            CompletableFuture.runAsync(() -> List.of(text.split("(?<= )")).forEach(pieces)));
  }

  @Override
  protected Agent silent() {
    return new AssistantAgent((prompt, pieces) -> new CompletableFuture<>());
  }

  @Override
  protected Agent failing(String reason) {
    return new AssistantAgent(
        (prompt, pieces) -> CompletableFuture.failedFuture(new IOException(reason)));
  }
}
