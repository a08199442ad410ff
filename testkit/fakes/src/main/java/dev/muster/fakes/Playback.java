package dev.muster.fakes;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.time.spi.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One turn's script as it is played, a step for each scheduler task.
 *
 * <p>A step that waits stays at the head of the queue until its wait is over, so a new host goes on
 * by simply playing the head again. At most one wake-up is live: asking for another makes the
 * earlier ones stale, which also cuts off a scheduler that was left behind. Events are sent only
 * from scheduler tasks and outside the lock, so a listener may call straight back in.
 */
final class Playback {
  private final String turn;
  private final Deque<Step> steps = new ArrayDeque<>();
  private final CompletableFuture<Void> delivered = new CompletableFuture<>();
  private @Nullable Host host;
  private long wakeUp;
  private int ids;
  private @Nullable Sleep sleep;
  private @Nullable String openRequest;
  private @Nullable BlockingStep blocking;
  private boolean ignoresCancel;
  private boolean cancelled;
  private boolean stopping;
  private boolean over;
  private boolean died;

  Playback(String turn, Script script) {
    this.turn = turn;
    playNext(script);
  }

  String turn() {
    return turn;
  }

  synchronized boolean isOver() {
    return over;
  }

  synchronized boolean died() {
    return died;
  }

  /** Plays on for this host. If the turn is over, the host gets its last event. */
  synchronized void attach(AgentContext context, Consumer<AgentEvent> events) {
    detach();
    host = new Host(context, events);
    wake();
  }

  /** Holds the script where it is until a host attaches. */
  synchronized void detach() {
    if (sleep != null && host != null) {
      Duration left = Duration.between(host.context().scheduler().now(), sleep.until());
      Step.Pause whole = (Step.Pause) steps.removeFirst();
      // The wall clock may have jumped either way since the pause began.
      steps.addFirst(left.compareTo(whole.duration()) < 0 ? new Step.Pause(left) : whole);
    }
    endSleep();
    host = null;
    wakeUp++;
  }

  synchronized void answer(String requestId, boolean allow) {
    if (requestId.equals(openRequest)) {
      openRequest = null;
      Step.Ask ask = (Step.Ask) steps.removeFirst();
      playNext(allow ? ask.ifAllowed() : ask.ifDenied());
      wake();
    }
  }

  synchronized void cancel() {
    cancelled = true;
    if (!ignoresCancel) {
      stop();
    } else if (openRequest != null) {
      answer(openRequest, false);
    }
  }

  /** Ends the turn by force. The result completes once its host, if any, has the last event. */
  synchronized CompletableFuture<Void> stop() {
    if (!over && !stopping) {
      stopping = true;
      openRequest = null;
      endSleep();
      steps.clear();
      steps.add(new Step.Emit(new AgentEvent.Ended(StopReason.CANCELLED)));
      if (blocking != null) {
        blocking.stop();
      }
      wake();
    }
    return host == null ? CompletableFuture.allOf() : delivered;
  }

  private void playNext(Script script) {
    ignoresCancel |= script.ignoresCancel();
    for (int i = script.steps().size() - 1; i >= 0; i--) {
      steps.addFirst(script.steps().get(i));
    }
  }

  private synchronized void wake() {
    long mine = ++wakeUp;
    if (host != null) {
      host.context().scheduler().execute(() -> play(mine));
    }
  }

  private void play(long mine) {
    Host to;
    AgentEvent event;
    boolean last;
    synchronized (this) {
      to = host;
      if (mine != wakeUp || to == null) {
        return;
      }
      event = step(to.context());
      last = over;
    }
    try {
      if (event != null) {
        to.events().accept(event);
      }
    } finally {
      if (last) {
        delivered.complete(null);
      }
    }
  }

  private @Nullable AgentEvent step(AgentContext context) {
    if (blocking != null) {
      if (!blocking.sequel().isDone()) {
        blocking.submitTo(context.executor());
        return null;
      }
      if (!stopping) {
        playNext(blocking.sequel().join());
      }
      blocking = null;
    }
    if (steps.isEmpty()) {
      playNext(ignoresCancel ? Script.empty().hang() : Script.empty().stop(StopReason.FINISHED));
    }
    Step step = steps.getFirst();
    if (step instanceof Step.Emit emit) {
      over = emit.isEnding();
      if (!over) {
        replaceHead(Script.empty());
      }
      return emit.event();
    } else if (step instanceof Step.Ask ask) {
      return ask(ask);
    } else if (step instanceof Step.Die die) {
      died = true;
      over = true;
      return new AgentEvent.Failed(die.reason());
    } else if (step instanceof Step.Pause pause) {
      beginSleep(pause.duration(), context.scheduler());
    } else if (step instanceof Step.Write write) {
      replaceHead(FileWrite.script("write-" + ++ids, write.path(), write.content()));
    } else if (step instanceof Step.Block block) {
      blocking = new BlockingStep(() -> block.work().apply(context.folder()));
      BlockingStep mine = blocking;
      mine.sequel().thenRun(() -> wakeAfter(mine));
      replaceHead(Script.empty());
    } else if (step instanceof Step.Forever forever) {
      steps.addFirst(new Step.Pause(forever.every()));
      playNext(forever.body());
      wake();
    } else if (!(step instanceof Step.Hang)) {
      throw new AssertionError("cannot play " + step);
    }
    return null;
  }

  private AgentEvent ask(Step.Ask ask) {
    String request = openRequest == null ? "request-" + ++ids : openRequest;
    openRequest = request;
    if (cancelled) {
      answer(request, false);
    }
    return new AgentEvent.PermissionRequested(request, ask.call());
  }

  private void replaceHead(Script script) {
    steps.removeFirst();
    playNext(script);
    wake();
  }

  private synchronized void wakeAfter(BlockingStep work) {
    if (work.equals(blocking)) {
      wake();
    }
  }

  private void beginSleep(Duration duration, Scheduler scheduler) {
    long mine = ++wakeUp;
    Duration delay = duration.isNegative() ? Duration.ZERO : duration;
    sleep = new Sleep(scheduler.now().plus(delay), scheduler.schedule(delay, () -> slept(mine)));
  }

  private synchronized void slept(long mine) {
    if (mine == wakeUp) {
      sleep = null;
      replaceHead(Script.empty());
    }
  }

  private void endSleep() {
    if (sleep != null) {
      sleep.timer().cancel();
      sleep = null;
    }
  }

  private record Host(AgentContext context, Consumer<AgentEvent> events) {}

  private record Sleep(Instant until, Scheduler.Timer timer) {}
}
