package dev.muster.langchain4j.chat.internal;

import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.engine.internal.BlockingCall;
import dev.muster.core.internal.Futures;
import dev.muster.langchain4j.tools.internal.CheckedToolCall;
import dev.muster.langchain4j.tools.internal.ToolResult;
import dev.muster.langchain4j.tools.internal.Toolbox;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes a turn's tool calls, one at a time, through permission to a result. On the scheduler. */
final class ToolRunner {
  private static final ToolResult NOT_ALLOWED =
      ToolResult.failure("the turn ended before this call was allowed");

  private final AgentContext context;
  private final Toolbox toolbox;
  private final Conversation conversation;
  private final Consumer<AgentEvent> events;
  private final Runnable done;
  private final Deque<ToolExecutionRequest> waiting = new ArrayDeque<>();
  private @Nullable CheckedToolCall asking;
  private @Nullable BlockingCall<?> running;
  private int calls;
  private boolean stopped;
  private boolean abandoned;

  /** {@code done} runs each time that no call is left. */
  ToolRunner(
      AgentContext context,
      Toolbox toolbox,
      Conversation conversation,
      Consumer<AgentEvent> events,
      Runnable done) {
    this.context = context;
    this.toolbox = toolbox;
    this.conversation = conversation;
    this.events = events;
    this.done = done;
  }

  void run(List<ToolExecutionRequest> requests) {
    waiting.addAll(requests);
    next();
  }

  void answer(String requestId, Optional<String> denial) {
    CheckedToolCall call = asking;
    if (call == null || !call.description().id().equals(requestId)) {
      return;
    }
    asking = null;
    if (denial.isPresent()) {
      report(
          call, ToolResult.failure("permission was denied, and nothing was done: " + denial.get()));
      next();
      return;
    }
    BlockingCall<ToolResult> tool = BlockingCall.start(context.executor(), () -> runTool(call));
    running = tool;
    tool.result()
        .exceptionally(
            notRun ->
                notRun instanceof CancellationException
                    ? ToolResult.failure("the turn ended before this call began")
                    : toolbox.failure(notRun))
        .thenAcceptAsync(outcome -> returned(call, outcome), context.scheduler());
  }

  private ToolResult runTool(CheckedToolCall call) {
    try {
      return toolbox.run(call, context);
    } catch (Throwable e) {
      return toolbox.failure(e);
    }
  }

  /** Starts no more calls and interrupts the running one. Returns whether there is one. */
  boolean stop() {
    stopped = true;
    waiting.clear();
    if (asking != null) {
      report(asking, NOT_ALLOWED);
      asking = null;
    }
    if (running != null) {
      running.interrupt();
    }
    return running != null;
  }

  /** As {@link #stop}, and no event follows. The result completes when no call is running. */
  CompletionStage<Void> abandon() {
    stop();
    abandoned = true;
    return running == null
        ? CompletableFuture.allOf()
        : Futures.allSettled(List.of(running.result()));
  }

  private void next() {
    while (!waiting.isEmpty()) {
      // The models' own ids may be missing, or repeat from one answer to the next.
      CheckedToolCall call = toolbox.check("call-" + ++calls, waiting.remove());
      events.accept(new AgentEvent.ToolStarted(call.description()));
      if (call.problem().isEmpty()) {
        toolbox
            .preview(call, context.folder())
            .ifPresentOrElse(look -> preview(call, look), () -> ask(call));
        return;
      }
      report(call, ToolResult.failure(call.problem().get()));
    }
    done.run();
  }

  /** A call that cannot be previewed is asked about all the same, and fails with its own reason. */
  private void preview(CheckedToolCall call, Callable<CheckedToolCall> look) {
    BlockingCall<CheckedToolCall> preview = BlockingCall.start(context.executor(), look);
    running = preview;
    preview
        .result()
        .exceptionally(failure -> call)
        .thenAcceptAsync(this::previewed, context.scheduler());
  }

  private void previewed(CheckedToolCall call) {
    if (stopped) {
      returned(call, NOT_ALLOWED);
    } else {
      running = null;
      events.accept(new AgentEvent.ToolStarted(call.description()));
      ask(call);
    }
  }

  private void ask(CheckedToolCall call) {
    asking = call;
    events.accept(new AgentEvent.PermissionRequested(call.description().id(), call.description()));
  }

  private void returned(CheckedToolCall call, ToolResult outcome) {
    running = null;
    if (!abandoned) {
      report(call, outcome);
      next();
    }
  }

  private void report(CheckedToolCall call, ToolResult outcome) {
    conversation.result(outcome);
    events.accept(
        new AgentEvent.ToolEnded(call.description().id(), outcome.succeeded(), outcome.text()));
  }
}
