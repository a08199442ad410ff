package dev.muster.acp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.MusterException;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.agent.spi.AgentException;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.internal.Failures;
import dev.muster.core.json.internal.Json;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.time.spi.Scheduler;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.domain.Preamble;
import dev.muster.core.turn.domain.Prompt;
import java.time.Duration;
import java.util.List;
import java.util.Map;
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
final class AcpSession implements AgentSession, RpcConnection.Handler {
  private static final Logger LOG = LoggerFactory.getLogger(AcpSession.class);
  private static final Map<String, StopReason> STOP_REASONS =
      Map.of(
          "end_turn", StopReason.FINISHED,
          "max_tokens", StopReason.LIMIT,
          "max_turn_requests", StopReason.LIMIT,
          "refusal", StopReason.REFUSED,
          "cancelled", StopReason.CANCELLED);

  private final AgentLauncher launcher;
  private final AgentContext context;
  private final AgentProcess.Factory processes;
  private final CompletableFuture<Ready> ready = new CompletableFuture<>();
  private UsageMeter meter = new UsageMeter(false);
  private Handshake handshake;
  private Handshake.@Nullable Opened opened;
  private String unsentPreamble = "";
  private String preambleStart = "";
  private boolean keepsPreamble;
  private @Nullable AcpTurn running;
  private boolean restarted;
  private boolean needsSignIn;
  private boolean closed;

  private AcpSession(
      AgentLauncher launcher,
      AgentSetup setup,
      AgentContext context,
      AgentProcess.Factory processes) {
    this.launcher = launcher;
    this.context = context;
    this.processes = processes;
    this.handshake =
        new Handshake(launcher, setup, context, context.resumeId(), context.signIn(), processes);
  }

  /** What a profile's setup throws, this does too, before any process is started. */
  static AcpSession open(
      AgentLauncher launcher, AgentContext context, AgentProcess.Factory processes) {
    AgentProfile profile =
        launcher
            .profile()
            .or(() -> KnownAgent.startedBy(launcher.command()).map(KnownAgent::profile))
            .orElseGet(() -> AgentProfile.builder("the agent", launcher.command()).build());
    AgentSetup setup = AgentSetup.of(profile, context, launcher);
    AcpSession session = new AcpSession(launcher, setup, context, processes);
    session.connect();
    return session;
  }

  private synchronized void connect() {
    AgentProcess process = connection().process();
    Duration limit = launcher.handshakeTimeout();
    String late = "did not finish the handshake within " + Excerpts.duration(limit);
    // A person may take minutes to sign in, and the engine has a limit for that.
    Runnable giveUp =
        handshake.signInMethod().isPresent() ? () -> {} : () -> abortOpening(process, late);
    try {
      Scheduler.Timer timer = context.scheduler().schedule(limit, giveUp);
      handshake
          .begin()
          .whenComplete(
              (session, failure) -> {
                timer.cancel();
                if (failure == null) {
                  onOpened(session);
                } else {
                  onNotOpened(Failures.unwrap(failure));
                }
              });
    } catch (RejectedExecutionException e) {
      onNotOpened(new MusterException("cannot start " + launcher + ": the scheduler has stopped"));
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
    unsentPreamble =
        Preamble.of(context.instructions(), session.resumed() ? List.of() : context.history());
    String preamble = Excerpts.line(Preamble.of(context.instructions(), context.history()), 200);
    preambleStart = preamble.substring(0, Math.min(preamble.length(), 30));
    meter = new UsageMeter(session.profile().runningTokenTotal());
    if (session.resumed()) {
      meter.startUnknown();
    }
    connection().setHandler(this);
    ready.complete(new Ready(session.id(), session.resumed()));
  }

  /**
   * Another process is started for one that lacks what its profile sets, and for one that failed to
   * resume, which is dead, stuck or still replaying.
   */
  private synchronized void onNotOpened(Throwable failure) {
    CompletableFuture<Void> gone = connection().process().close();
    boolean restarts = handshake.needsRestart() && !restarted;
    if ((restarts || handshake.wasResuming()) && !closed) {
      LOG.debug("Starting another process, since {}", Failures.describe(failure));
      restarted = true;
      Optional<String> resumeId = restarts ? context.resumeId() : Optional.empty();
      gone.whenComplete((ignored, stuck) -> startAgain(resumeId));
    } else {
      ready.completeExceptionally(asOpeningFailure(failure));
    }
  }

  private Throwable asOpeningFailure(Throwable failure) {
    String reason = Failures.describe(failure);
    Optional<FailureCause.UsageLimit> limit =
        failure instanceof ErrorResponse error
            ? error.usageLimit(context.scheduler())
            : Optional.empty();
    if (limit.isPresent()) {
      return new AgentException(reason, limit.get());
    }
    return failure instanceof AgentException ? failure : new MusterException(reason);
  }

  private synchronized void startAgain(Optional<String> resumeId) {
    if (!closed) {
      handshake =
          new Handshake(
              launcher, handshake.setup(), context, resumeId, handshake.signInMethod(), processes);
      connect();
    }
  }

  private RpcConnection connection() {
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
      events.accept(new AgentEvent.Failed("the session of the agent " + launcher + " " + state));
      return;
    }
    if (!session.takesImages()
        && prompt.parts().stream().anyMatch(Prompt.Image.class::isInstance)) {
      events.accept(
          new AgentEvent.Failed(
              "the agent " + launcher + " does not take images, and the prompt has one"));
      return;
    }
    RpcConnection connection = connection();
    ObjectNode address = Json.object().put("sessionId", session.id());
    AcpTurn turn =
        new AcpTurn(
            turnId,
            session.profile(),
            context.scheduler(),
            connection.process().secrets(),
            events,
            () -> connection.sendNotification("session/cancel", address));
    running = turn;
    session.settings().beginTurn();
    keepsPreamble = prompt.command().isPresent();
    send(turn, message(session, keepsPreamble ? "" : unsentPreamble, prompt), session.signIn());
  }

  private ObjectNode message(Handshake.Opened session, String preamble, Prompt prompt) {
    return Json.object()
        .put("sessionId", session.id())
        .set("prompt", ContentBlocks.of(preamble, prompt, context.folder()));
  }

  /** An agent that a cancel would rob of its turn says yes too, and then takes no message. */
  @Override
  public synchronized boolean canSteer() {
    return opened != null && (opened.takesNotices() || opened.profile().forgetsCancelledTurn());
  }

  @Override
  public synchronized CompletionStage<Boolean> steer(String turnId, Prompt message) {
    Handshake.Opened session = opened;
    AcpTurn turn =
        running(turnId).filter(one -> !one.isAnswered() && !one.isCancelled()).orElse(null);
    if (session == null || turn == null || !session.takesNotices()) {
      return CompletableFuture.completedFuture(false);
    }
    ObjectNode params = message(session, "", message);
    CompletableFuture<Boolean> taken = new CompletableFuture<>();
    CompletableFuture<JsonNode> answer = new CompletableFuture<>();
    answer.whenComplete(
        (result, failure) -> {
          taken.complete(
              failure == null && ProtocolJson.text(result, "outcome").equals("injected"));
          onNoticeAnswered(turn, taken.join() ? message.text() + "\n\n" : "", failure == null);
        });
    turn.noticeSent();
    if (session.takesSteering()) {
      // Otherwise an agent whose turn has just ended begins another, which nobody follows.
      params.putObject("_meta").putObject("steering").put("idleBehavior", "promptRequired");
      connection().request("_session/steering", params, answer);
    } else {
      connection().request("session/prompt", params, answer);
      // It answers only when the turn is over, and with that turn's usage again.
      taken.complete(true);
    }
    return taken;
  }

  /** An agent drops a notice that waits at a cancel, so it goes again unless the turn finishes. */
  private synchronized void onNoticeAnswered(AcpTurn turn, String taken, boolean withResult) {
    unsentPreamble += taken;
    keepsPreamble |= !withResult && !taken.isEmpty();
    turn.noticeAnswered();
    if (!withResult || turn.isCancelled()) {
      endIfOver(turn);
    } else if (turn.equals(running) && turn.isAnswered()) {
      endOnceQuiet(turn);
    }
  }

  @Override
  public synchronized CompletionStage<Void> configure(String settingId, String value) {
    return opened == null
        ? CompletableFuture.failedFuture(
            new MusterException("the session of the agent " + launcher + " is not open"))
        : opened.settings().choose(settingId, value);
  }

  private void send(AcpTurn turn, ObjectNode params, SignIn signIn) {
    CompletableFuture<JsonNode> answer = new CompletableFuture<>();
    answer.whenComplete(
        (result, failure) -> {
          if (failure == null) {
            onAnswered(turn, result);
          } else {
            signIn
                .recover(failure, mayRepeat(turn))
                .whenComplete((signedIn, cause) -> onRecovered(turn, params, signIn, cause));
          }
        });
    connection().request("session/prompt", params, answer);
  }

  private synchronized void onRecovered(
      AcpTurn turn, ObjectNode params, SignIn signIn, @Nullable Throwable failure) {
    if (failure != null) {
      onFailed(turn, Failures.unwrap(failure));
    } else if (turn.equals(running) && !turn.isCancelled()) {
      send(turn, params, signIn);
    } else {
      end(turn, new AgentEvent.Ended(StopReason.CANCELLED));
    }
  }

  private synchronized boolean mayRepeat(AcpTurn turn) {
    return turn.mayRepeat();
  }

  private void onFailed(AcpTurn turn, Throwable failure) {
    String reason = Failures.describe(failure);
    AgentEvent last = new AgentEvent.Failed(reason);
    if (failure instanceof AgentException typed) {
      // Only a new process would see that a person has signed in since.
      needsSignIn = true;
      last = new AgentEvent.Failed(reason, typed.failureCause());
    } else if (failure instanceof ErrorResponse error) {
      // Some agents answer a cancel with an error.
      last =
          turn.isCancelled()
              ? new AgentEvent.Ended(StopReason.CANCELLED)
              : error.asFailure(reason, context.scheduler());
    }
    end(turn, last);
  }

  private synchronized void onAnswered(AcpTurn turn, JsonNode result) {
    if (!turn.equals(running)) {
      return;
    }
    Optional<AgentEvent.Used> used = meter.takeResult(result);
    String said = ProtocolJson.text(result, "stopReason");
    StopReason reason = turn.isCancelled() ? StopReason.CANCELLED : STOP_REASONS.get(said);
    if (reason == null) {
      used.ifPresent(turn::emit);
      String problem = "ended its turn with the unknown stop reason \"" + said + "\"";
      end(turn, new AgentEvent.Failed(connection().process().explain(problem)));
      return;
    }
    turn.answered(reason, used);
    if (reason == StopReason.CANCELLED) {
      endIfOver(turn);
    } else {
      endOnceQuiet(turn);
    }
  }

  /** The last chunks of an answer can follow the message that ends it. */
  private void endOnceQuiet(AcpTurn turn) {
    connection().process().afterQuiet(() -> endIfOver(turn));
  }

  private synchronized void endIfOver(AcpTurn turn) {
    turn.outcome(connection().process()::explain).ifPresent(last -> end(turn, last));
  }

  private void end(AcpTurn turn, AgentEvent last) {
    if (!turn.equals(running)) {
      return;
    }
    // After any other end the agent may have dropped the prompt. Twice is better than never.
    if (!keepsPreamble && last.equals(new AgentEvent.Ended(StopReason.FINISHED))) {
      unsentPreamble = "";
    }
    running = null;
    turn.end(meter.takeResult(MissingNode.getInstance()), last);
  }

  @Override
  public synchronized void update(JsonNode params) {
    JsonNode update = params.path("update");
    if (opened == null || !isOurs(params) || opened.settings().update(update)) {
      return;
    }
    StatusUpdates.of(update).filter(status -> !quotesPreamble(status)).ifPresent(context::report);
    boolean isUsage = ProtocolJson.text(update, "sessionUpdate").equals("usage_update");
    if (isUsage) {
      meter.noteCost(update.path("cost"));
    }
    AcpTurn turn = running;
    if (turn == null) {
      return;
    }
    Optional<AgentEvent.Used> used = meter.takeUpdate(update);
    used.ifPresent(turn::emit);
    if (!(isUsage && used.isPresent()) && turn.update(update) && turn.isAnswered()) {
      endOnceQuiet(turn);
    }
  }

  /** Claude Code falls back on the start of a prompt for a title, and that may be ours. */
  private boolean quotesPreamble(AgentEvent.Status status) {
    return status instanceof AgentEvent.Title named
        && !preambleStart.isEmpty()
        && Excerpts.line(named.title(), 200).startsWith(preambleStart);
  }

  /** Before its answer, a turn learns of this through its prompt. */
  @Override
  public synchronized void lost(String reason) {
    AcpTurn turn = running;
    if (turn != null && turn.isAnswered()) {
      endIfOver(turn);
      end(turn, new AgentEvent.Failed(reason));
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

  @Override
  public synchronized void question(QuestionRequest request) {
    if (running != null && isOurs(request.params()) && request.isForm()) {
      running.ask(request);
    } else {
      request.cancel();
    }
  }

  @Override
  public synchronized void withdrawn(JsonNode id) {
    AcpTurn turn = running;
    if (turn != null && turn.withdraw(id)) {
      endIfOver(turn);
    }
  }

  private boolean isOurs(JsonNode params) {
    String id = ProtocolJson.text(params, "sessionId");
    return opened != null && (id.isEmpty() || id.equals(opened.id()));
  }

  @Override
  public synchronized void answer(String turnId, String requestId, Optional<String> denial) {
    running(turnId)
        .filter(turn -> turn.answer(requestId, denial.isEmpty() && context.tools()))
        .ifPresent(this::endIfOver);
  }

  @Override
  public synchronized void reply(
      String turnId, String requestId, Optional<Map<String, List<String>>> answer) {
    running(turnId).ifPresent(turn -> turn.reply(requestId, answer));
  }

  @Override
  public synchronized void cancel(String turnId) {
    running(turnId)
        .ifPresent(
            turn -> {
              turn.cancel();
              endIfOver(turn);
            });
  }

  private Optional<AcpTurn> running(String turnId) {
    return Optional.ofNullable(running).filter(turn -> turn.id().equals(turnId));
  }

  @Override
  public synchronized boolean isAlive() {
    return !closed && !needsSignIn && (!ready.isDone() || connection().process().isAlive());
  }

  @Override
  public synchronized CompletionStage<Void> close() {
    closed = true;
    AcpTurn turn = running;
    running = null;
    if (turn != null) {
      turn.cancel();
    }
    CompletableFuture<Void> gone = connection().process().close();
    ready.completeExceptionally(
        new MusterException("the session of the agent " + launcher + " was closed"));
    if (turn != null) {
      turn.end(Optional.empty(), new AgentEvent.Ended(StopReason.CANCELLED));
    }
    return gone.copy();
  }
}
