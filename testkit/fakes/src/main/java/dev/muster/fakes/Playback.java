package dev.muster.fakes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.time.spi.Scheduler;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
  private final Deque<ScriptStep> steps = new ArrayDeque<>();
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
      ScriptStep.Pause whole = (ScriptStep.Pause) steps.removeFirst();
      // The wall clock may have jumped either way since the pause began.
      steps.addFirst(left.compareTo(whole.duration()) < 0 ? new ScriptStep.Pause(left) : whole);
    }
    endSleep();
    host = null;
    wakeUp++;
  }

  synchronized void answer(String requestId, boolean allow) {
    if (requestId.equals(openRequest) && steps.getFirst() instanceof ScriptStep.Ask ask) {
      openRequest = null;
      replaceHead(allow ? ask.ifAllowed() : ask.ifDenied());
    }
  }

  synchronized void reply(String requestId, Optional<Map<String, List<String>>> answer) {
    if (requestId.equals(openRequest) && steps.getFirst() instanceof ScriptStep.Question question) {
      openRequest = null;
      replaceHead(question.next().apply(answer));
    }
  }

  private void refuse(String requestId) {
    answer(requestId, false);
    reply(requestId, Optional.empty());
  }

  synchronized void cancel() {
    cancelled = true;
    if (!ignoresCancel) {
      stop();
    } else if (openRequest != null) {
      refuse(openRequest);
    }
  }

  /** Ends the turn by force. The result completes once its host, if any, has the last event. */
  synchronized CompletableFuture<Void> stop() {
    if (!over && !stopping) {
      stopping = true;
      openRequest = null;
      endSleep();
      steps.clear();
      steps.add(new ScriptStep.Emit(new AgentEvent.Ended(StopReason.CANCELLED)));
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
    long number = ++wakeUp;
    if (host != null) {
      host.context().scheduler().execute(() -> play(number));
    }
  }

  private void play(long number) {
    Host to;
    AgentEvent event;
    boolean last;
    synchronized (this) {
      to = host;
      if (number != wakeUp || to == null) {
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
      if (!blocking.nextScript().isDone()) {
        blocking.submitTo(context.executor());
        return null;
      }
      if (!stopping) {
        playNext(blocking.nextScript().join());
      }
      blocking = null;
    }
    if (steps.isEmpty()) {
      playNext(ignoresCancel ? Script.empty().hang() : Script.empty().stop(StopReason.FINISHED));
    }
    ScriptStep step = steps.getFirst();
    if (step instanceof ScriptStep.Emit emit) {
      over = emit.isEnding();
      if (!over) {
        replaceHead(Script.empty());
      }
      return emit.event();
    } else if (step instanceof ScriptStep.Ask ask) {
      return new AgentEvent.PermissionRequested(request(), ask.call());
    } else if (step instanceof ScriptStep.Question question) {
      return new AgentEvent.QuestionAsked(request(), question.question());
    } else if (step instanceof ScriptStep.Die die) {
      died = true;
      over = true;
      return new AgentEvent.Failed(die.reason());
    } else if (step instanceof ScriptStep.Pause pause) {
      beginSleep(pause.duration(), context.scheduler());
    } else if (step instanceof ScriptStep.Write write) {
      replaceHead(writeTool("write-" + ++ids, write));
    } else if (step instanceof ScriptStep.Block block) {
      blocking = new BlockingStep(() -> block.work().apply(context.folder()));
      BlockingStep started = blocking;
      started.nextScript().thenRun(() -> wakeAfter(started));
      replaceHead(Script.empty());
    } else if (step instanceof ScriptStep.Forever forever) {
      steps.addFirst(new ScriptStep.Pause(forever.every()));
      playNext(forever.body());
      wake();
    } else if (!(step instanceof ScriptStep.Hang)) {
      throw new AssertionError("cannot play " + step);
    }
    return null;
  }

  private String request() {
    String request = openRequest == null ? "request-" + ++ids : openRequest;
    openRequest = request;
    if (cancelled) {
      refuse(request);
    }
    return request;
  }

  /** The tool behind {@link Script#write}. */
  private static Script writeTool(String id, ScriptStep.Write step) {
    String path = step.path();
    String content = step.content();
    ToolCall call =
        ToolCall.of(id, ToolKind.EDIT, "write " + path)
            .withPaths(List.of(path))
            .withInput(content)
            .withDiffs(step.diffs());
    Script write =
        Script.empty().then(new ScriptStep.Block(folder -> writeFile(id, folder, path, content)));
    return Script.empty()
        .emit(new AgentEvent.ToolStarted(call))
        .ask(call, write, toolEnded(id, false, "permission denied"));
  }

  private static Script writeFile(String id, Path folder, String path, String content) {
    try {
      Path file = folder.resolve(path);
      Path parent = file.getParent();
      if (parent != null && !Files.isDirectory(parent)) {
        Files.createDirectories(parent);
      }
      Files.writeString(file, content, UTF_8);
      return toolEnded(id, true, "wrote " + path);
    } catch (IOException | InvalidPathException e) {
      return toolEnded(id, false, "could not write " + path + ": " + e);
    }
  }

  private static Script toolEnded(String id, boolean succeeded, String output) {
    return Script.empty().emit(new AgentEvent.ToolEnded(id, succeeded, output));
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
    long number = ++wakeUp;
    Duration delay = duration.isNegative() ? Duration.ZERO : duration;
    sleep = new Sleep(scheduler.now().plus(delay), scheduler.schedule(delay, () -> slept(number)));
  }

  private synchronized void slept(long number) {
    if (number == wakeUp) {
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
