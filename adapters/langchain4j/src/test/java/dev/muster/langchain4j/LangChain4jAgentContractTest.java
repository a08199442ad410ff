package dev.muster.langchain4j;

import dev.muster.core.agent.spi.Agent;
import dev.muster.fakes.AgentContract;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Client.class)
class LangChain4jAgentContractTest extends AgentContract {
  private final List<ModelServer> servers = new ArrayList<>();
  @Parameter Client client;

  @Override
  protected Agent answering(String text) {
    return agent(ModelServer.playing(Reply.says(text)));
  }

  @Override
  protected Agent silent() {
    return agent(ModelServer.playing(Reply.says("").ending(Reply.End.SILENT)));
  }

  @Override
  protected Agent failing(String reason) {
    return agent(ModelServer.playing(Reply.error(402, reason)));
  }

  @Override
  protected Optional<Agent> askingPermission() {
    return Optional.of(
        agent(
            new ModelServer(
                request ->
                    request.last().startsWith("tool: ")
                        ? Reply.says(request.last().contains("denied") ? "denied" : "allowed")
                        : Reply.calls("list_files", "{'path':'.'}"))));
  }

  private Agent agent(ModelServer server) {
    servers.add(server);
    return client.at(server).fileTools().build();
  }

  @AfterEach
  void stopServers() throws IOException {
    for (ModelServer server : servers) {
      server.close();
    }
  }
}
