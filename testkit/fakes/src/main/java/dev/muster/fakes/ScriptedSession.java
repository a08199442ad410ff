package dev.muster.fakes;

import dev.muster.core.MusterException;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.time.spi.Scheduler;
import dev.muster.core.turn.domain.Prompt;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One host's session of a scripted conversation. */
final class ScriptedSession implements AgentSession {
  private final ScriptedAgent agent;
  private final AgentContext context;
  private final Ready identity;
  private final CompletableFuture<Ready> ready = new CompletableFuture<>();
  private @Nullable Playback latest;
  private boolean attached;
  private volatile boolean closed;

  ScriptedSession(
      ScriptedAgent agent, AgentContext context, Ready identity, @Nullable Playback inherited) {
    this.agent = agent;
    this.context = context;
    this.identity = identity;
    this.latest = inherited;
  }

  void open(Duration delay, Optional<String> failure) {
    Runnable finish =
        () ->
            failure.ifPresentOrElse(
                reason -> ready.completeExceptionally(new MusterException(reason)),
                () -> ready.complete(identity));
    if (delay.isZero()) {
      finish.run();
    } else {
      Scheduler.Timer timer = context.scheduler().schedule(delay, finish);
      ready.whenComplete((opened, failed) -> timer.cancel());
    }
  }

  /** Gives the latest turn up to a later host. Nothing that this one does then affects it. */
  synchronized @Nullable Playback runOffScheduler() {
    Playback turn = latest;
    if (turn != null) {
      turn.detach();
    }
    latest = null;
    closed = true;
    return turn;
  }

  boolean isOpen() {
    return !closed;
  }

  synchronized boolean died() {
    return latest != null && latest.died();
  }

  @Override
  public CompletionStage<Ready> ready() {
    return ready;
  }

  @Override
  public void prompt(String turn, Prompt prompt, Consumer<AgentEvent> events) {
    synchronized (this) {
      if (!ready.isDone() || (attached && latest != null && !latest.isOver())) {
        throw new IllegalStateException(
            this + " got turn " + turn + " while opening or before the previous turn's last event");
      }
    }
    // The answering function is the test's own code, so it runs outside the lock.
    Script script = isAlive() ? agent.scriptFor(context, turn, prompt) : Script.empty();
    synchronized (this) {
      if (!isAlive()) {
        new Playback(turn, Script.empty().fail(this + " is no longer alive"))
            .attach(context, events);
        return;
      }
      if (latest != null) {
        latest.stop();
      }
      latest = new Playback(turn, script);
      attached = true;
      latest.attach(context, events);
    }
  }

  @Override
  public synchronized void answer(String turn, String requestId, Optional<String> denial) {
    find(turn).ifPresent(playback -> playback.answer(requestId, denial.isEmpty()));
  }

  @Override
  public void cancel(String turn) {
    agent.noteCancel(turn);
    find(turn).ifPresent(Playback::cancel);
  }

  @Override
  public synchronized boolean reattach(String turn, Consumer<AgentEvent> events) {
    Optional<Playback> found = find(turn).filter(playback -> !attached && !closed);
    found.ifPresent(playback -> playback.attach(context, events));
    attached |= found.isPresent();
    return found.isPresent();
  }

  @Override
  public boolean isAlive() {
    return !closed && !ready.isCompletedExceptionally() && !died();
  }

  @Override
  public CompletionStage<Void> close() {
    CompletableFuture<Void> gone;
    synchronized (this) {
      closed = true;
      gone = latest == null ? CompletableFuture.allOf() : latest.stop();
    }
    if (!ready.isDone()) {
      ready.completeExceptionally(new MusterException(this + " was closed while it opened"));
    }
    return gone.minimalCompletionStage();
  }

  @Override
  public String toString() {
    return "session " + identity.id() + " (" + context.name() + ")";
  }

  private synchronized Optional<Playback> find(String turn) {
    return Optional.ofNullable(latest).filter(playback -> playback.turn().equals(turn));
  }
}
