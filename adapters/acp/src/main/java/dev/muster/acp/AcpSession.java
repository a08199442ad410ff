package dev.muster.acp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.MusterException;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.engine.internal.Failures;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.time.spi.Scheduler;
import dev.muster.core.turn.domain.Preamble;
import dev.muster.core.turn.domain.Prompt;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One conversation with one agent process. This object's lock guards it and its turn, and is never
 * held across I/O.
 */
final class AcpSession implements AgentSession, Connection.Handler {
  private static final Logger LOG = LoggerFactory.getLogger(AcpSession.class);

  private final Launch launch;
  private final AgentContext context;
  private final AgentProcess.Factory processes;
  private final CompletableFuture<Ready> ready = new CompletableFuture<>();
  private final UsageMeter meter = new UsageMeter();
  private Handshake handshake;
  private Handshake.@Nullable Opened opened;
  private String owedPreamble = "";
  private @Nullable Turn running;
  private boolean closed;

  private AcpSession(Launch launch, AgentContext context, AgentProcess.Factory processes) {
    this.launch = launch;
    this.context = context;
    this.processes = processes;
    this.handshake = new Handshake(launch, context, context.resumeId(), processes);
  }

  static AcpSession open(Launch launch, AgentContext context, AgentProcess.Factory processes) {
    AcpSession session = new AcpSession(launch, context, processes);
    session.connect();
    return session;
  }

  private synchronized void connect() {
    AgentProcess process = connection().process();
    Duration limit = launch.handshakeTimeout();
    String late = "did not finish the handshake within " + Excerpts.duration(limit);
    try {
      Scheduler.Timer timer =
          context.scheduler().schedule(limit, () -> abortOpening(process, late));
      handshake
          .begin()
          .whenComplete(
              (session, failure) -> {
                timer.cancel();
                if (failure == null) {
                  onOpened(session);
                } else {
                  onNotOpened(Failures.describe(failure));
                }
              });
    } catch (RejectedExecutionException e) {
      onNotOpened("cannot start " + launch + ": the scheduler has stopped");
    } finally {
      process.start();
    }
  }

  private synchronized void abortOpening(AgentProcess process, String problem) {
    if (opened == null) {
      process.abort(problem);
    }
  }

  private synchronized void onOpened(Handshake.Opened session) {
    opened = session;
    // A resumed session remembers the history, but may never have been told these instructions.
    owedPreamble =
        Preamble.of(context.instructions(), session.resumed() ? List.of() : context.history());
    if (session.resumed()) {
      meter.startUnknown();
    }
    connection().handOver(this);
    ready.complete(new Ready(session.id(), session.resumed()));
  }

  /** A process that failed to resume is dead, stuck or still replaying, so another is started. */
  private synchronized void onNotOpened(String reason) {
    CompletableFuture<Void> gone = connection().process().close();
    if (handshake.wasResuming() && !closed) {
      LOG.debug("Opening a new session in a new process, since {}", reason);
      gone.whenComplete((ignored, stuck) -> startAfresh());
    } else {
      ready.completeExceptionally(new MusterException(reason));
    }
  }

  private synchronized void startAfresh() {
    if (!closed) {
      handshake = new Handshake(launch, context, Optional.empty(), processes);
      connect();
    }
  }

  private Connection connection() {
    return handshake.connection();
  }

  @Override
  public CompletionStage<Ready> ready() {
    return ready.copy();
  }

  @Override
  public synchronized void prompt(String turnId, Prompt prompt, Consumer<AgentEvent> events) {
    Handshake.Opened session = opened;
    if (session == null || running != null) {
      String state = session == null ? "is not open" : "is still in a turn";
      events.accept(new AgentEvent.Failed("the session of the agent " + launch + " " + state));
      return;
    }
    if (!session.takesImages()
        && prompt.parts().stream().anyMatch(Prompt.Image.class::isInstance)) {
      events.accept(
          new AgentEvent.Failed(
              "the agent " + launch + " does not take images, and the prompt has one"));
      return;
    }
    Connection connection = connection();
    ObjectNode address = Json.object().put("sessionId", session.id());
    Turn turn = new Turn(turnId, events, () -> connection.tell("session/cancel", address));
    running = turn;
    ObjectNode params =
        address.deepCopy().set("prompt", Content.of(owedPreamble, prompt, context.folder()));
    connection
        .request("session/prompt", params)
        .whenComplete((result, failure) -> onAnswered(turn, result, failure));
  }

  private synchronized void onAnswered(Turn turn, JsonNode result, @Nullable Throwable failure) {
    if (!turn.equals(running)) {
      return;
    }
    AgentEvent last;
    if (turn.isCancelled() && (failure == null || failure instanceof Connection.ErrorAnswer)) {
      // Agents answer a cancel with an error, or with end_turn once a permission was withheld.
      last = new AgentEvent.Ended(StopReason.CANCELLED);
    } else if (failure != null) {
      last =
          new AgentEvent.Failed(
              Failures.describe(failure),
              failure instanceof Connection.ErrorAnswer error && error.isPassing());
    } else {
      last = ending(Json.text(result, "stopReason"));
    }
    // After any other end the agent may have dropped the prompt. Twice is better than never.
    if (last.equals(new AgentEvent.Ended(StopReason.FINISHED))) {
      owedPreamble = "";
    }
    running = null;
    turn.end(meter.take(failure == null ? result : MissingNode.getInstance()), last);
  }

  private AgentEvent ending(String stopReason) {
    return switch (stopReason) {
      case "end_turn" -> new AgentEvent.Ended(StopReason.FINISHED);
      case "max_tokens", "max_turn_requests" -> new AgentEvent.Ended(StopReason.LIMIT);
      case "refusal" -> new AgentEvent.Ended(StopReason.REFUSED);
      case "cancelled" -> new AgentEvent.Ended(StopReason.CANCELLED);
      default ->
          new AgentEvent.Failed(
              connection()
                  .process()
                  .explain("ended its turn with the unknown stop reason \"" + stopReason + "\""));
    };
  }

  @Override
  public synchronized void update(JsonNode params) {
    if (!isOurs(params)) {
      return;
    }
    JsonNode update = params.path("update");
    Turn turn = running;
    if (Json.text(update, "sessionUpdate").equals("usage_update")) {
      meter.noteCost(update.path("cost"));
      if (turn != null) {
        turn.emit(meter.take(MissingNode.getInstance()).orElseGet(AgentEvent.KeepAlive::new));
      }
    } else if (turn != null) {
      turn.update(update);
    }
  }

  @Override
  public synchronized void permission(PermissionRequest request) {
    if (running != null && isOurs(request.params())) {
      running.ask(request);
    } else {
      request.cancel();
    }
  }

  private boolean isOurs(JsonNode params) {
    String id = Json.text(params, "sessionId");
    return opened != null && (id.isEmpty() || id.equals(opened.id()));
  }

  @Override
  public synchronized void answer(String turnId, String requestId, Optional<String> denial) {
    if (running != null && running.id().equals(turnId)) {
      running.answer(requestId, denial.isEmpty() && context.tools());
    }
  }

  @Override
  public synchronized void cancel(String turnId) {
    if (running != null && running.id().equals(turnId)) {
      running.cancel();
    }
  }

  @Override
  public synchronized boolean isAlive() {
    return !closed && (!ready.isDone() || connection().process().isAlive());
  }

  @Override
  public synchronized CompletionStage<Void> close() {
    closed = true;
    Turn turn = running;
    running = null;
    if (turn != null) {
      turn.cancel();
    }
    CompletableFuture<Void> gone = connection().process().close();
    ready.completeExceptionally(
        new MusterException("the session of the agent " + launch + " was closed"));
    if (turn != null) {
      turn.end(Optional.empty(), new AgentEvent.Ended(StopReason.CANCELLED));
    }
    return gone.copy();
  }
}
