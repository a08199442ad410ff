package dev.muster.orchestration.run.internal;

import static java.util.stream.Collectors.joining;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.ProcessId;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.git.internal.Secrets;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.ToolCall;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** An agent whose tool calls and their output reach the journal and listeners without secrets. */
public record MaskingAgent(Agent agent, Supplier<Secrets> secrets) implements Agent {
  @Override
  public AgentSession open(AgentContext context) {
    return new MaskingSession(agent.open(context), secrets);
  }

  @Override
  public void check() {
    agent.check();
  }

  @Override
  public CompletionStage<Void> tryOpening(AgentContext context) {
    return agent.tryOpening(context);
  }

  @Override
  public boolean outlivesHost() {
    return agent.outlivesHost();
  }

  @Override
  public void endOrphan(ProcessId process) {
    agent.endOrphan(process);
  }

  private record MaskingSession(AgentSession session, Supplier<Secrets> secrets)
      implements AgentSession {
    private Consumer<AgentEvent> masking(Consumer<AgentEvent> events) {
      return new MaskedEvents(events, secrets);
    }

    @Override
    public CompletionStage<Ready> ready() {
      return session.ready();
    }

    @Override
    public void prompt(String turn, Prompt prompt, Consumer<AgentEvent> events) {
      session.prompt(turn, prompt, masking(events));
    }

    @Override
    public void answer(String turn, String requestId, Optional<String> denial) {
      session.answer(turn, requestId, denial);
    }

    @Override
    public void reply(String turn, String requestId, Optional<Map<String, List<String>>> answer) {
      session.reply(turn, requestId, answer);
    }

    @Override
    public CompletionStage<Void> configure(String settingId, String value) {
      return session.configure(settingId, value);
    }

    @Override
    public boolean canSteer() {
      return session.canSteer();
    }

    @Override
    public CompletionStage<Boolean> steer(String turn, Prompt message) {
      return session.steer(turn, message);
    }

    @Override
    public void cancel(String turn) {
      session.cancel(turn);
    }

    @Override
    public boolean reattach(String turn, Consumer<AgentEvent> events) {
      return session.reattach(turn, masking(events));
    }

    @Override
    public boolean isAlive() {
      return session.isAlive();
    }

    @Override
    public CompletionStage<Void> close() {
      return session.close();
    }
  }

  /** One turn's events. Live output goes on in whole lines, since half a secret is not known. */
  private static final class MaskedEvents implements Consumer<AgentEvent> {
    private static final int LONGEST_LINE = 20_000;
    private static final int MAX_CALLS = 1000;
    private static final Pattern AFTER_ESCAPE = Pattern.compile("(?<=\\\\[nrt])");

    private final Consumer<AgentEvent> events;
    private final Supplier<Secrets> secrets;

    /** The unfinished line of each call. One past the limit is left to the call's end to show. */
    private final Map<String, StringBuilder> lines = new HashMap<>();

    MaskedEvents(Consumer<AgentEvent> events, Supplier<Secrets> secrets) {
      this.events = events;
      this.secrets = secrets;
    }

    @Override
    public void accept(AgentEvent event) {
      if (event instanceof AgentEvent.ToolOutput e) {
        printed(e.callId(), e.text());
      } else if (event instanceof AgentEvent.ToolEnded e) {
        lines.remove(e.callId());
        events.accept(new AgentEvent.ToolEnded(e.callId(), e.succeeded(), mask(e.output())));
      } else if (event instanceof AgentEvent.ToolStarted e) {
        events.accept(new AgentEvent.ToolStarted(mask(e.call())));
      } else if (event instanceof AgentEvent.PermissionRequested e) {
        events.accept(new AgentEvent.PermissionRequested(e.requestId(), mask(e.call())));
      } else {
        events.accept(event);
      }
    }

    private void printed(String call, String piece) {
      if (lines.size() == MAX_CALLS && !lines.containsKey(call)) {
        return;
      }
      StringBuilder line = lines.computeIfAbsent(call, id -> new StringBuilder());
      int end = piece.lastIndexOf('\n') + 1;
      if (end > 0) {
        String whole =
            line.length() > LONGEST_LINE
                ? piece.substring(piece.indexOf('\n'), end)
                : line + piece.substring(0, end);
        line.setLength(0);
        events.accept(new AgentEvent.ToolOutput(call, mask(whole)));
      }
      if (line.length() <= LONGEST_LINE) {
        line.append(piece, end, Math.min(piece.length(), end + LONGEST_LINE + 1));
      }
    }

    private ToolCall mask(ToolCall call) {
      Secrets known = secrets.get();
      // In JSON, the letter of an escape would pass for the start of the key that follows it.
      String input =
          AFTER_ESCAPE.splitAsStream(call.input()).map(known::maskKeys).collect(joining());
      return ToolCall.of(call.id(), call.kind(), known.maskKeys(call.title()))
          .withPaths(call.paths())
          .withLocations(call.locations())
          .withInput(input)
          .withDiffs(
              call.diffs().stream()
                  .map(
                      diff ->
                          new ToolCall.Diff(
                              diff.path(), diff.before().map(this::mask), mask(diff.after())))
                  .toList());
    }

    private String mask(String text) {
      return secrets.get().mask(text);
    }
  }
}
