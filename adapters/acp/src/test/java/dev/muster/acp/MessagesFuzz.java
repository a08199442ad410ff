package dev.muster.acp;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.fakes.VirtualScheduler;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * The input is all that an agent prints to a session, which resumes, and is prompted whenever it is
 * free. No process is started. Every request is denied. A few lines are the host's doing instead:
 * {@code !cancel}, {@code !close}, {@code !exit}, {@code !wait} (past the handshake's limit) and
 * {@code !hold} (answer no more requests).
 */
public final class MessagesFuzz {
  private static final Duration HANDSHAKE = Duration.ofMinutes(1);
  private static final AgentLauncher LAUNCHER =
      new AgentLauncher(
          List.of("agent"),
          Optional.empty(),
          Map.of(),
          false,
          List.of(),
          HANDSHAKE,
          Duration.ZERO,
          Optional.empty());

  private final VirtualScheduler time = new VirtualScheduler();
  private final AgentContext context =
      AgentContext.builder("a", Path.of("."), time, Runnable::run)
          .model("m")
          .history(List.of(Message.of("t", Message.Role.AGENT, "hello")))
          .resumeId("old")
          .build();
  private final List<Printer> processes = new ArrayList<>();
  private final List<List<AgentEvent>> turns = new ArrayList<>();
  private final AcpSession session = AcpSession.open(LAUNCHER, context, Printer::new);
  private final CompletableFuture<AgentSession.Ready> ready = session.ready().toCompletableFuture();
  private JsonNode options = MissingNode.getInstance();
  private boolean holding;
  private int unanswered;

  private MessagesFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    new MessagesFuzz().run(input);
  }

  private void run(byte[] input) throws IOException {
    LineReader lines = new LineReader(new ByteArrayInputStream(input));
    for (String line = lines.next(); line != null; line = lines.next()) {
      switch (line) {
        case "!cancel" -> session.cancel("t" + turns.size());
        case "!close" -> session.close();
        case "!exit" -> latest().abort("exited");
        case "!wait" -> time.advance(HANDSHAKE);
        case "!hold" -> holding = true;
        default -> latest().print(line);
      }
      promptIfFree();
    }
    // The first may be replaced, for having failed to resume.
    latest().abort("exited");
    latest().abort("exited");

    assertTrue(processes.size() <= 2, "a third process");
    assertTrue(ready.isDone(), "the opening waits for ever");
    if (ready.isCompletedExceptionally()) {
      isExplained(ready.handle((none, failure) -> failure.getCause().getMessage()).join());
    } else {
      assertFalse(ready.join().id().isEmpty(), "a session with no id");
    }
    assertEquals(0, time.pendingTimers(), "timers");
    assertEquals(0, unanswered, "requests less their answers");
    for (List<AgentEvent> events : turns) {
      assertTrue(hasEnded(events), "a turn with no end, or an event after it");
      assertEquals(1, events.stream().filter(MessagesFuzz::isLast).count(), "ends of a turn");
      events.forEach(MessagesFuzz::check);
    }
  }

  private Printer latest() {
    return processes.get(processes.size() - 1);
  }

  private void promptIfFree() {
    boolean free = turns.isEmpty() || hasEnded(turns.get(turns.size() - 1));
    if (free && ready.isDone() && session.isAlive()) {
      List<AgentEvent> events = new ArrayList<>();
      turns.add(events);
      String turn = "t" + turns.size();
      session.prompt(
          turn,
          Prompt.of("go"),
          event -> {
            events.add(event);
            if (event instanceof AgentEvent.PermissionRequested asked && !holding) {
              session.answer(turn, asked.requestId(), Optional.of("no"));
            } else if (event instanceof AgentEvent.QuestionAsked asked && !holding) {
              session.reply(turn, asked.requestId(), Optional.empty());
            }
          });
    }
  }

  private final class Printer extends AgentProcess {
    private final Listener listener;

    Printer(ProcessCommand invocation, Listener listener) {
      super(LAUNCHER, invocation, context, listener);
      this.listener = listener;
      processes.add(this);
    }

    void print(String line) {
      try {
        List<JsonNode> messages = ProtocolJson.objectsIn(line);
        if (messages.size() > 1) {
          // One at a time, so that each request is noted only if it is read.
          messages.forEach(message -> print(message.toString()));
          return;
        }
        messages.stream().filter(message -> isAlive()).forEach(this::noteRequest);
      } catch (StreamConstraintsException e) {
        // The session gives the agent up for it.
      }
      if (isAlive() && !line.isEmpty()) {
        listener.line(line);
      }
    }

    private void noteRequest(JsonNode message) {
      if (message.has("id")
          && ProtocolJson.text(message, "method")
              .matches("session/request_permission|elicitation/create")) {
        unanswered++;
        options = message.at("/params/options");
      }
    }

    @Override
    void afterQuiet(Runnable action) {
      action.run();
    }

    @Override
    void start() {}

    @Override
    void send(JsonNode message) {
      if (message.has("result")) {
        unanswered--;
        isDenial(message.at("/result/outcome/optionId"), options);
      }
    }

    @Override
    CompletableFuture<Void> close() {
      CompletableFuture<Void> neverStarted = super.close();
      neverStarted.complete(null);
      return neverStarted;
    }
  }

  private static boolean hasEnded(List<AgentEvent> events) {
    return !events.isEmpty() && isLast(events.get(events.size() - 1));
  }

  private static boolean isLast(AgentEvent event) {
    return event instanceof AgentEvent.Ended || event instanceof AgentEvent.Failed;
  }

  /** A fault of our own would show as its exception's words. */
  private static void isExplained(String reason) {
    assertTrue(reason.matches("(?s)(the session of )?the agent .*"), reason);
  }

  private static void isDenial(JsonNode chosen, JsonNode options) {
    assertTrue(
        chosen.isMissingNode()
            || options
                .valueStream()
                .filter(option -> option.path("optionId").equals(chosen))
                .anyMatch(option -> option.path("kind").asText().startsWith("reject_")),
        "a denial chose " + chosen);
  }

  private static void check(AgentEvent event) {
    if (event instanceof AgentEvent.Failed failed) {
      isExplained(failed.reason());
    } else if (event instanceof AgentEvent.Used used) {
      assertTrue(used.usage().tokens() >= 0, "tokens");
      used.usage().cost().ifPresent(cost -> assertTrue(cost.signum() > 0, "cost"));
    } else if (event instanceof AgentEvent.ToolEnded ended) {
      assertTrue(ended.output().length() <= 16 * 1024, "a long output");
    } else if (event instanceof AgentEvent.PermissionRequested asked) {
      assertTrue(asked.call().input().length() <= 16 * 1024, "a long input");
      assertTrue(
          asked.call().title().matches("\\P{Cc}{0,1000}+"), "a title that is not one short line");
      assertFalse(
          asked.call().paths().stream().anyMatch(path -> path.startsWith("file:/")), "a URI");
    }
  }
}
