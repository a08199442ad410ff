package dev.muster.fakes;

import dev.muster.core.MusterException;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.AgentSetting;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.time.spi.Scheduler;
import dev.muster.core.turn.domain.Prompt;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.stream.Collectors;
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
  private volatile List<AgentSetting> settings = List.of();

  ScriptedSession(
      ScriptedAgent agent, AgentContext context, Ready identity, @Nullable Playback inherited) {
    this.agent = agent;
    this.context = context;
    this.identity = identity;
    this.latest = inherited;
  }

  void open(Duration delay, Optional<MusterException> failure, List<AgentEvent.Status> offered) {
    Runnable finish =
        () ->
            failure.ifPresentOrElse(
                ready::completeExceptionally,
                () -> {
                  offered.forEach(this::report);
                  ready.complete(identity);
                });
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
    Script script = isAlive() ? agent.scriptFor(context, turn, prompt, values()) : Script.empty();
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
      latest.attach(context, ((Consumer<AgentEvent>) this::noteSettings).andThen(events));
    }
  }

  @Override
  public synchronized void answer(String turn, String requestId, Optional<String> denial) {
    find(turn).ifPresent(playback -> playback.answer(requestId, denial.isEmpty()));
  }

  @Override
  public synchronized void reply(
      String turn, String requestId, Optional<Map<String, List<String>>> answer) {
    find(turn).ifPresent(playback -> playback.reply(requestId, answer));
  }

  @Override
  public CompletionStage<Void> configure(String settingId, String value) {
    if (settings.stream()
        .noneMatch(
            setting -> setting.id().equals(settingId) && setting.choice(value).isPresent())) {
      return CompletableFuture.failedFuture(
          new MusterException(this + " does not offer '" + value + "' for '" + settingId + "'"));
    }
    report(
        new AgentEvent.Settings(
            settings.stream()
                .map(
                    setting ->
                        setting.id().equals(settingId) ? setting.withCurrent(value) : setting)
                .toList()));
    return CompletableFuture.allOf();
  }

  private void report(AgentEvent.Status status) {
    noteSettings(status);
    context.report(status);
  }

  private void noteSettings(AgentEvent event) {
    if (event instanceof AgentEvent.Settings e) {
      settings = e.settings();
    }
  }

  private Map<String, String> values() {
    return settings.stream().collect(Collectors.toMap(AgentSetting::id, AgentSetting::current));
  }

  @Override
  public boolean canSteer() {
    return agent.isSteerable();
  }

  @Override
  public CompletionStage<Boolean> steer(String turn, Prompt message) {
    boolean running = canSteer() && find(turn).filter(playback -> !playback.isOver()).isPresent();
    if (running) {
      agent.noteSteered(message);
    }
    return CompletableFuture.completedFuture(running);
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
