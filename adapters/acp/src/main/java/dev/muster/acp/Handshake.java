package dev.muster.acp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.agent.spi.AgentContext;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes one new process from {@code initialize} to a session with the right model. */
final class Handshake {
  private static final Logger LOG = LoggerFactory.getLogger(Handshake.class);
  private static final int PROTOCOL_VERSION = 1;

  /** A session that can take prompts. */
  record Opened(String id, boolean resumed, boolean takesImages) {}

  private final Launch launch;
  private final AgentContext context;
  private final Optional<String> resumeId;
  private final Replay replay;
  private final Connection connection;
  private volatile boolean resuming;

  Handshake(
      Launch launch,
      AgentContext context,
      Optional<String> resumeId,
      AgentProcess.Factory processes) {
    this.launch = launch;
    this.context = context;
    this.resumeId = resumeId;
    this.replay = new Replay(resumeId.isPresent() ? context.history() : List.of());
    this.connection = new Connection(processes, replay);
  }

  Connection connection() {
    return connection;
  }

  /** After a failure: whether it came of resuming, so that a new session might still open. */
  boolean wasResuming() {
    return resuming;
  }

  /** Queues the first request. Nothing happens until the connection's process is started. */
  CompletableFuture<Opened> begin() {
    ObjectNode params = Json.object().put("protocolVersion", PROTOCOL_VERSION);
    // With no file or terminal capability of ours, the agent uses its own tools.
    params.putObject("clientCapabilities");
    return connection.request("initialize", params).thenCompose(this::open);
  }

  private CompletableFuture<Opened> open(JsonNode agent) {
    JsonNode version = agent.path("protocolVersion");
    if (agent.hasNonNull("protocolVersion") && version.asInt() != PROTOCOL_VERSION) {
      throw connection.failure(
          "speaks protocol version " + version + ", and Muster only " + PROTOCOL_VERSION);
    }
    JsonNode capabilities = agent.path("agentCapabilities");
    ObjectNode params = sessionParams(capabilities);
    JsonNode resume = capabilities.at("/sessionCapabilities/resume");
    boolean canResume = resume.isObject() || resume.asBoolean();
    boolean canLoad = capabilities.path("loadSession").asBoolean() && replay.canBeJudged();
    if (resumeId.isEmpty() || !(canResume || canLoad)) {
      return create(params, capabilities);
    }
    String id = resumeId.get();
    resuming = true;
    return connection
        .request(
            canResume ? "session/resume" : "session/load", params.deepCopy().put("sessionId", id))
        .handle(
            (session, failure) -> {
              if (failure instanceof Connection.ErrorAnswer) {
                LOG.debug("Opening a new session, since {}", failure.getMessage());
                resuming = false;
                return create(params, capabilities);
              }
              if (failure != null) {
                throw new CompletionException(failure);
              }
              if (!canResume && !replay.isComplete()) {
                throw connection.failure("answered session/load before the end of its replay");
              }
              return finish(id, session, capabilities);
            })
        .thenCompose(Function.identity());
  }

  private ObjectNode sessionParams(JsonNode capabilities) {
    ObjectNode params = Json.object().put("cwd", context.folder().toString());
    ArrayNode servers = params.putArray("mcpServers");
    for (McpServer server : context.tools() ? launch.mcpServers() : List.<McpServer>of()) {
      if (server.isHttp() && !capabilities.at("/mcpCapabilities/http").asBoolean()) {
        throw connection.failure(
            "does not support MCP over HTTP; give it " + server.name() + " as a stdio server");
      }
      servers.add(server.describe(launch));
    }
    return params;
  }

  private CompletableFuture<Opened> create(ObjectNode params, JsonNode capabilities) {
    return connection
        .request("session/new", params)
        .thenCompose(session -> finish(Json.text(session, "sessionId"), session, capabilities));
  }

  private CompletableFuture<Opened> finish(String id, JsonNode session, JsonNode capabilities) {
    if (id.isEmpty()) {
      throw connection.failure("gave its session no id");
    }
    Opened opened =
        new Opened(id, resuming, capabilities.at("/promptCapabilities/image").asBoolean());
    return context
        .model()
        .map(model -> new ModelChoice(connection, id, model).select(session))
        .orElseGet(CompletableFuture::allOf)
        .thenApply(selected -> opened);
  }
}
