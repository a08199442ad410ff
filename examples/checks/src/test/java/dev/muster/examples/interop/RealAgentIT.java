package dev.muster.examples.interop;

import static dev.muster.examples.interop.PortSessions.await;
import static dev.muster.examples.interop.PortSessions.prompt;
import static dev.muster.examples.interop.PortSessions.say;
import static dev.muster.examples.interop.RealAgent.CLAUDE;
import static dev.muster.examples.interop.RealAgent.CODEX;
import static dev.muster.examples.interop.RealAgent.COPILOT;
import static dev.muster.examples.interop.RealAgent.GEMINI;
import static dev.muster.examples.interop.RealAgent.OPENCODE;
import static dev.muster.examples.interop.RealAgent.QWEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.acp.AcpAgent;
import dev.muster.acp.McpServer;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.Usage;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * What each real agent must do behind the {@code Agent} port. Starting one takes seconds, so the
 * cases that can share a session do.
 */
@ParameterizedClass
@EnumSource
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RealAgentIT {
  @Parameter RealAgent kind;
  private Path temporary;
  private PortSessions port;
  private Path folder;
  private AcpAgent agent;
  private AgentSession shared;

  @BeforeAll
  void keep(@TempDir Path temporary) {
    this.temporary = temporary;
  }

  @BeforeParameterizedClassInvocation
  void start(RealAgent next) throws Exception {
    port = new PortSessions(next, temporary);
    folder = port.folder;
    agent = port.agent(port.environment());
    shared = port.open(agent, port.context());
  }

  @AfterParameterizedClassInvocation
  void everyMessageWasValidAndNoProcessIsLeft() throws Exception {
    port.close();
  }

  @ParameterizedTest
  @EnumSource(names = {"READ_ONLY", "EDITS", "NO_EDITS"})
  void thePolicyDecidesThoughTheUserApprovedEverything(PermissionPolicy policy) throws Exception {
    PortSessions lax = new PortSessions(kind, temporary);
    try {
      AgentSession session =
          lax.open(
              lax.agent(kind.environment(lax.home, lax.server, true)),
              lax.context().permissions(policy));

      for (boolean edits : List.of(true, false)) {
        String file = edits ? "edited" : "made";
        List<ToolCall> denied =
            prompt(session, (edits ? "write " : "run touch ") + file).decideBy(policy);

        boolean allowed = policy == (edits ? PermissionPolicy.EDITS : PermissionPolicy.NO_EDITS);
        ModelRequest request = lax.lastRequest();
        String tool = (edits ? kind.write(request, file, "") : kind.run("")).tool();
        assertThat(Files.exists(lax.folder.resolve(file))).as(file).isEqualTo(allowed);
        assertThat(denied).as(file).hasSize(allowed || !request.offers(tool) ? 0 : 1);
      }
    } finally {
      lax.close();
    }
  }

  @Test
  void aFileIsWrittenByTheAgentsOwnToolOnceAllowed() throws Exception {
    PortTurn turn = prompt(shared, "write allowed.txt");

    ToolCall call = turn.answer(true);

    assertThat(turn.end()).isEqualTo(StopReason.FINISHED);
    assertThat(call.kind()).isEqualTo(ToolKind.EDIT);
    assertThat(call.paths().stream().map(folder::resolve))
        .containsOnly(folder.resolve("allowed.txt"));
    assertThat(Files.readString(folder.resolve("allowed.txt"))).isEqualTo("héllo 日本\n");
    assertThat(turn.seen(AgentEvent.ToolEnded.class))
        .extracting(AgentEvent.ToolEnded::callId, AgentEvent.ToolEnded::succeeded)
        .containsExactly(tuple(call.id(), true));
    assertThat(turn.text()).isEqualTo("done");
  }

  @Test
  void aDeniedWriteDoesNotHappenAndAnAgentThatStopsThereHasRefused() throws Exception {
    PortTurn turn = prompt(shared, "write denied.txt");

    turn.answer(false);

    assertThat(turn.end())
        .isEqualTo(isOneOf(CODEX, QWEN, COPILOT) ? StopReason.REFUSED : StopReason.FINISHED);
    assertThat(folder.resolve("denied.txt")).doesNotExist();
  }

  @Test
  void aTurnIsCancelledWhileTheModelStreams() throws Exception {
    PortTurn turn = prompt(shared, "hang half");
    turn.await(AgentEvent.Text.class);

    assertThat(turn.cancel()).isEqualTo(StopReason.CANCELLED);
    assertThat(turn.text()).isEqualTo("half");
    assertThat(say(shared, "next").text()).isEqualTo("next");
  }

  @Test
  void aTurnIsCancelledWithAPermissionRequestOpen() throws Exception {
    PortTurn turn = prompt(shared, "write cancelled.txt");
    turn.await(AgentEvent.PermissionRequested.class);

    assertThat(turn.cancel()).isEqualTo(StopReason.CANCELLED);
    assertThat(say(shared, "next").text()).isEqualTo("next");
    assertThat(folder.resolve("cancelled.txt")).doesNotExist();
  }

  @Test
  void aTurnIsCancelledWithACommandRunning() throws Exception {
    PortTurn turn = startCommand(shared, "600");

    assertThat(turn.cancel()).isEqualTo(StopReason.CANCELLED);
    assertThat(turn.seen(AgentEvent.ToolStarted.class)).isNotEmpty();
    assertThat(say(shared, "next").text()).isEqualTo("next");
    assertThat(RealAgent.processes(port.home)).noneMatch(line -> line.contains("sleep 600"));
  }

  /** The notice comes at the worst moment: the model has the tool's result, and is answering. */
  @Test
  void aNoticeInMidTurnReachesTheModelAndNothingBeforeItIsLost() throws Exception {
    assertThat(shared.canSteer()).isEqualTo(!isOneOf(QWEN, COPILOT));
    CompletableFuture<Void> answering = new CompletableFuture<>();
    CompletableFuture<ModelReply> answer = new CompletableFuture<>();
    port.afterTool =
        () -> {
          port.afterTool = PortSessions.DONE;
          answering.complete(null);
          return answer.join();
        };
    Prompt notice = new Prompt(List.of(new Prompt.Notice("Mind the gap.\nsay minded")));
    PortTurn turn = prompt(shared, "run expr 4000 + 321 | tee sum.txt");
    try {
      turn.answer(true);
      await(answering);
      if (shared.canSteer()) {
        // Gemini CLI has no way to take it, and would forget the whole turn at a cancel.
        assertThat(await(turn.steer(notice))).isEqualTo(kind != GEMINI);
      } else {
        assertThat(turn.cancel()).isEqualTo(StopReason.CANCELLED);
        turn = turn.goOn(notice);
      }
    } finally {
      answer.complete(PortSessions.DONE.get());
    }

    assertThat(turn.end()).isEqualTo(StopReason.FINISHED);
    if (kind == GEMINI) {
      turn = new PortTurn(shared, notice);
      turn.end();
    }
    assertThat(turn.text()).endsWith("minded");
    assertThat(port.lastRequest().conversation())
        .containsOnlyOnce("Mind the gap.")
        .containsOnlyOnce("run expr 4000");
    assertThat(port.lastRequest().body().toString()).containsPattern("\\b4321\\b|n4321");
    assertThat(say(shared, "next").text()).isEqualTo("next");
  }

  @Test
  void usageIsEachTurnsOwn() throws Exception {
    say(shared, "one");

    Usage usage = say(shared, "two").usage();

    Usage tokens = Usage.of(ModelFormat.INPUT_TOKENS, ModelFormat.OUTPUT_TOKENS);
    assertThat(usage)
        .matches(spent -> spent.cost().isPresent() == isOneOf(CLAUDE, OPENCODE), "has its cost")
        .isEqualTo(
            kind == OPENCODE
                ? tokens.withCost(new BigDecimal("0.11"))
                : usage.cost().map(tokens::withCost).orElse(tokens));
  }

  @Test
  void anImageIsTakenAndALinkedFileReachesTheModel() throws Exception {
    Files.writeString(folder.resolve("notes.txt"), "the word is quince");
    ByteArrayOutputStream png = new ByteArrayOutputStream();
    ImageIO.write(new BufferedImage(1, 1, BufferedImage.TYPE_INT_RGB), "png", png);

    Prompt prompt = Prompt.of("read").withImage("image/png", png.toByteArray());
    assertThat(new PortTurn(shared, prompt.withFile("notes.txt")).end())
        .isEqualTo(StopReason.FINISHED);

    // The others leave it to the model to open the file.
    assertThat(port.lastRequest().conversation())
        .contains(isOneOf(GEMINI, OPENCODE, QWEN) ? "the word is quince" : "notes.txt");
  }

  @Test
  void aLaterProcessKnowsTheConversationAndDoesNotRepeatIt() throws Exception {
    AgentSession first = port.open(agent, port.context().instructions("Be brief."));
    say(first, "marmalade");
    assertThat(port.lastRequest().conversation()).contains("Be brief.");
    startCommand(first, "601");
    await(first.close());
    assertThat(RealAgent.processes(port.home)).noneMatch(line -> line.contains("sleep 601"));

    if (kind == GEMINI) {
      ageStoredSessions();
    }
    int processes = Collections.frequency(port.schema.methods(), "initialize");

    AgentSession second =
        port.open(
            agent,
            port.context().resumeId(await(first.ready()).id()).history(history("marmalade")));

    assertThat(await(second.ready()).resumed()).isEqualTo(kind != GEMINI);
    assertThat(Collections.frequency(port.schema.methods(), "initialize") - processes)
        .as("processes started; one that is still replaying is replaced")
        .isEqualTo(kind == GEMINI ? 2 : 1);
    assertThat(say(second, "new").text()).isEqualTo("new");
    assertThat(port.lastRequest().conversation()).containsOnlyOnce("say marmalade");
    assertThat(prompt(second, "write resumed.txt").decideBy(PermissionPolicy.READ_ONLY)).hasSize(1);
    await(second.close());
  }

  @Test
  void anUnknownSessionIsReplacedByOneWithTheHistoryAndTheChosenModel() throws Exception {
    AgentContext.Builder context = port.context().resumeId("unknown").history(history("plum"));
    AgentSession session =
        port.open(agent, kind == COPILOT ? context : context.model(kind.otherModel));

    assertThat(await(session.ready()).resumed()).isFalse();
    assertThat(say(session, "new").text()).isEqualTo("new");
    assertThat(port.lastRequest().conversation()).contains("say plum");
    assertThat(port.lastRequest().model()).isEqualTo(kind.otherModelOnTheWire);
    await(session.close());
  }

  @Test
  void anUnknownModelFailsTheOpeningAndNamesTheChoices() {
    McpServer local = McpServer.stdio("local", List.of("true"), Map.of("A", "b"));
    McpServer web =
        McpServer.http("web", URI.create(port.server.address() + "/mcp"), Map.of("A", "b"));
    // The servers answer nothing; they are here for the agent and the schema to accept.
    AcpAgent withServers = agent.toBuilder().mcpServer(local).mcpServer(web).build();

    assertThatThrownBy(() -> port.open(withServers, port.context().model("no-such-model")))
        .hasMessageContainingAll(
            "cannot use the model no-such-model", kind == CLAUDE ? "sonnet" : kind.otherModel);
  }

  /** Gemini CLI names a session's file by the minute, and cannot load one from this minute. */
  private void ageStoredSessions() throws IOException {
    try (Stream<Path> files = Files.walk(port.home.resolve(".gemini/tmp"))) {
      for (Path file : files.toList()) {
        String name = file.getFileName().toString();
        if (name.startsWith("session-") && Files.isRegularFile(file)) {
          Files.move(file, file.resolveSibling(name.replaceFirst("\\d{4}", "2020")));
        }
      }
    }
  }

  /** Returns once the command is running, which it shows by writing to a named pipe. */
  private PortTurn startCommand(AgentSession session, String seconds) throws Exception {
    Path started = folder.resolve("started-" + seconds);
    assertThat(new ProcessBuilder("mkfifo", started.toString()).start().waitFor()).isZero();
    PortTurn turn =
        prompt(session, "run echo up > " + started.getFileName() + "; sleep " + seconds);
    assertThat(turn.answer(true).kind()).isEqualTo(ToolKind.EXECUTE);
    assertThat(port.executor.submit(() -> Files.readString(started)).get(60, TimeUnit.SECONDS))
        .isEqualTo("up\n");
    Files.delete(started);
    return turn;
  }

  private boolean isOneOf(RealAgent... agents) {
    return List.of(agents).contains(kind);
  }

  private static List<Message> history(String word) {
    return List.of(
        Message.of("1", Message.Role.USER, "say " + word),
        Message.of("1", Message.Role.AGENT, word));
  }
}
