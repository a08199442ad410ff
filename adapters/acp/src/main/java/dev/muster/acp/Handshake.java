package dev.muster.acp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.internal.Failures;
import dev.muster.core.json.internal.Json;
import dev.muster.core.text.internal.Excerpts;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes one new process from {@code initialize} to a session with the right model and mode. */
final class Handshake implements RpcConnection.Handler {
  private static final Logger LOG = LoggerFactory.getLogger(Handshake.class);
  private static final int PROTOCOL_VERSION = 1;

  /** A session that can take prompts. */
  record Opened(
      String id,
      boolean resumed,
      boolean takesImages,
      boolean takesSteering,
      AgentProfile profile,
      SessionSettings settings,
      SignIn signIn) {
    boolean takesNotices() {
      return takesSteering || profile.takesPromptInTurn();
    }
  }

  private final AgentLauncher launcher;
  private final AgentContext context;
  private final Optional<String> resumeId;
  private final ReplayCheck replay;
  private final RpcConnection connection;
  private volatile Optional<String> signInMethod;
  private volatile AgentSetup setup;
  private volatile boolean resuming;
  private volatile boolean needsRestart;

  Handshake(
      AgentLauncher launcher,
      AgentSetup setup,
      AgentContext context,
      Optional<String> resumeId,
      Optional<String> signInMethod,
      AgentProcess.Factory processes) {
    this.launcher = launcher;
    this.setup = setup;
    this.context = context;
    this.resumeId = resumeId;
    this.signInMethod = signInMethod;
    this.replay = new ReplayCheck(resumeId.isPresent() ? context.history() : List.of());
    this.connection = new RpcConnection(processes, setup.processCommand(), this);
  }

  /** The setup for this agent, by all that is known of it so far. */
  AgentSetup setup() {
    return setup;
  }

  /** After a failure: whether the agent turned out to be one that must be started otherwise. */
  boolean needsRestart() {
    return needsRestart;
  }

  /** The method by which the user asked to sign in, until that is done. */
  Optional<String> signInMethod() {
    return signInMethod;
  }

  RpcConnection connection() {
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
    ObjectNode capabilities = params.putObject("clientCapabilities");
    // Without this, Claude Code tells nothing of a command's output until it has ended.
    capabilities.putObject("_meta").put("terminal_output_delta", true);
    if (context.takesQuestions()) {
      capabilities.putObject("elicitation").putObject("form");
    }
    return connection.request("initialize", params).thenCompose(this::initialized);
  }

  /** Agents name their commands while the mode is still being set. The rest may be a replay. */
  @Override
  public void update(JsonNode params) {
    replay.update(params.path("update"));
    StatusUpdates.of(params.path("update"))
        .filter(AgentEvent.Commands.class::isInstance)
        .ifPresent(context::report);
  }

  @Override
  public void permission(PermissionRequest request) {
    request.cancel();
  }

  private CompletableFuture<Opened> initialized(JsonNode agent) {
    JsonNode version = agent.path("protocolVersion");
    if (agent.hasNonNull("protocolVersion") && version.asInt() != PROTOCOL_VERSION) {
      throw connection.failure(
          "speaks protocol version " + version + ", and Muster only " + PROTOCOL_VERSION);
    }
    recognise(ProtocolJson.text(agent.path("agentInfo"), "name"));
    SignIn signIn = new SignIn(connection, setup, context.scheduler(), agent);
    return signInMethod
        .map(signIn::by)
        .orElseGet(() -> CompletableFuture.completedFuture(agent))
        .thenCompose(signedIn -> open(agent, signIn));
  }

  private CompletableFuture<Opened> open(JsonNode agent, SignIn signIn) {
    signInMethod = Optional.empty();
    JsonNode capabilities = agent.path("agentCapabilities");
    ObjectNode params = sessionParams(capabilities);
    JsonNode resume = capabilities.at("/sessionCapabilities/resume");
    boolean canResume = resume.isObject() || resume.asBoolean();
    boolean canLoad = capabilities.path("loadSession").asBoolean() && replay.canBeChecked();
    if (resumeId.isEmpty() || !(canResume || canLoad)) {
      return create(params, agent, signIn);
    }
    String id = resumeId.get();
    resuming = true;
    return signIn
        .request(
            canResume ? "session/resume" : "session/load", params.deepCopy().put("sessionId", id))
        .handle(
            (session, failure) -> {
              if (failure != null && Failures.unwrap(failure) instanceof ErrorResponse) {
                LOG.debug("Opening a new session, since {}", Failures.describe(failure));
                resuming = false;
                return create(params, agent, signIn);
              }
              if (failure != null) {
                throw new CompletionException(failure);
              }
              if (!canResume && !replay.isComplete()) {
                throw connection.failure("answered session/load before the end of its replay");
              }
              return finish(id, session, agent, signIn);
            })
        .thenCompose(Function.identity());
  }

  /** A wrapper hides the agent from its command, but not from its own answer. */
  private void recognise(String name) {
    Optional<AgentProfile> profile =
        KnownAgent.withAgentName(Excerpts.line(name, 200))
            .map(KnownAgent::profile)
            .filter(known -> !known.name().equals(setup.profile().name()));
    if (launcher.profile().isEmpty() && profile.isPresent()) {
      ProcessCommand started = setup.processCommand();
      setup = AgentSetup.of(profile.get(), context, launcher);
      needsRestart = !setup.processCommand().equals(started);
      if (needsRestart) {
        throw connection.failure("is " + profile.get().name() + ", and was not started as such");
      }
    }
  }

  private ObjectNode sessionParams(JsonNode capabilities) {
    ObjectNode params = Json.object().put("cwd", context.folder().toString());
    ArrayNode servers = params.putArray("mcpServers");
    for (McpServer server : context.tools() ? launcher.mcpServers() : List.<McpServer>of()) {
      if (server.isHttp() && !capabilities.at("/mcpCapabilities/http").asBoolean()) {
        throw connection.failure(
            "does not support MCP over HTTP; give it " + server.name() + " as a stdio server");
      }
      servers.add(server.describe(launcher));
    }
    return setup.sessionMeta().isEmpty() ? params : params.set("_meta", setup.sessionMeta());
  }

  private CompletableFuture<Opened> create(ObjectNode params, JsonNode agent, SignIn signIn) {
    return signIn
        .request("session/new", params)
        .thenCompose(
            session -> finish(ProtocolJson.text(session, "sessionId"), session, agent, signIn));
  }

  private CompletableFuture<Opened> finish(
      String id, JsonNode session, JsonNode agent, SignIn signIn) {
    if (id.isEmpty()) {
      throw connection.failure("gave its session no id");
    }
    boolean takesImages = agent.at("/agentCapabilities/promptCapabilities/image").asBoolean();
    boolean takesSteering = agent.at("/_meta/steering/supported").asBoolean();
    OfferedSettings offered = new OfferedSettings(connection, id, session);
    SessionSettings settings = new SessionSettings(connection, setup, context, offered, resuming);
    Opened opened =
        new Opened(id, resuming, takesImages, takesSteering, setup.profile(), settings, signIn);
    return settings.apply().thenApply(set -> opened);
  }
}
