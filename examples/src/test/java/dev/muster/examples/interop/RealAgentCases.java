package dev.muster.examples.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.acp.AcpAgent;
import dev.muster.acp.McpServer;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.Usage;
import dev.muster.fakes.VirtualScheduler;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/**
 * What each real agent must do behind the {@code Agent} port. Starting one takes seconds, so the
 * cases that can share a session do.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class RealAgentCases {
  private final RealAgent kind;
  private final ExecutorService executor = Executors.newCachedThreadPool();
  private final List<AgentSession> sessions = new ArrayList<>();
  Path home;
  Path folder;
  ModelServer server;
  AcpAgent agent;
  private AgentSession shared;
  private SchemaCheck schema;

  RealAgentCases(RealAgent kind) {
    this.kind = kind;
  }

  /** The last line of a prompt tells the scripted model what to do. */
  private static ModelReply obey(ModelRequest request) {
    List<String> lines = request.prompt().strip().lines().toList();
    String[] words = lines.get(lines.size() - 1).split(" ", 2);
    if (request.afterTool()) {
      return new ModelReply.Text("done");
    }
    return switch (words[0]) {
      case "write" -> new ModelReply.Write(words[1], "héllo 日本\n");
      case "run" -> new ModelReply.Run(words[1]);
      case "hang" -> new ModelReply.Hang(words[1]);
      case "say" -> new ModelReply.Text(words[1]);
      default -> new ModelReply.Text("seen");
    };
  }

  @BeforeAll
  void start(@TempDir Path temporary) throws Exception {
    Path root = temporary.toRealPath();
    home = Files.createDirectory(root.resolve("home"));
    folder = Files.createDirectory(root.resolve("project"));
    schema = new SchemaCheck();
    server = new ModelServer(RealAgentCases::obey);
    agent = kind.builder(home, server).wireTap(schema).build();
    shared = open(agent, context());
  }

  @AfterAll
  void everyMessageWasValidAndNoProcessIsLeft() throws Exception {
    try (ModelServer running = server) {
      for (AgentSession session : sessions) {
        await(session.close());
      }
    } finally {
      executor.shutdown();
    }
    assertThat(RealAgent.processes(home)).isEmpty();
    schema.assertAllValid();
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
  void aDeniedWriteDoesNotHappenThoughTheTurnEndsAsUsual() throws Exception {
    PortTurn turn = prompt(shared, "write denied.txt");

    turn.answer(false);

    assertThat(turn.end()).isEqualTo(StopReason.FINISHED);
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
    assertThat(RealAgent.processes(home)).noneMatch(line -> line.contains("sleep 600"));
  }

  @Test
  void usageIsEachTurnsOwn() throws Exception {
    say(shared, "one");

    Usage usage = say(shared, "two").usage();

    Usage tokens = Usage.of(ModelFormat.INPUT_TOKENS, ModelFormat.OUTPUT_TOKENS);
    assertThat(usage)
        .isEqualTo(kind == RealAgent.OPENCODE ? tokens.withCost(new BigDecimal("0.11")) : tokens);
  }

  @Test
  void anImageIsTakenAndALinkedFileReachesTheModel() throws Exception {
    Files.writeString(folder.resolve("notes.txt"), "the word is quince");
    ByteArrayOutputStream png = new ByteArrayOutputStream();
    ImageIO.write(new BufferedImage(1, 1, BufferedImage.TYPE_INT_RGB), "png", png);

    Prompt prompt = Prompt.of("read").withImage("image/png", png.toByteArray());
    assertThat(new PortTurn(shared, prompt.withFile("notes.txt")).end())
        .isEqualTo(StopReason.FINISHED);

    assertThat(lastRequest().conversation()).contains("the word is quince");
  }

  @Test
  void aLaterProcessKnowsTheConversationAndDoesNotRepeatIt() throws Exception {
    AgentSession first = open(agent, context().instructions("Be brief."));
    say(first, "marmalade");
    assertThat(lastRequest().conversation()).contains("Be brief.");
    startCommand(first, "601");
    await(first.close());
    assertThat(RealAgent.processes(home)).noneMatch(line -> line.contains("sleep 601"));

    ageStoredSessions();
    int processes = Collections.frequency(schema.methods(), "initialize");

    AgentSession second =
        open(agent, context().resumeId(await(first.ready()).id()).history(history("marmalade")));

    assertThat(await(second.ready()).resumed()).isEqualTo(kind == RealAgent.OPENCODE);
    assertThat(Collections.frequency(schema.methods(), "initialize") - processes)
        .as("processes started; one that is still replaying is replaced")
        .isEqualTo(kind == RealAgent.OPENCODE ? 1 : 2);
    assertThat(say(second, "new").text()).isEqualTo("new");
    assertThat(lastRequest().conversation()).containsOnlyOnce("say marmalade");
    await(second.close());
  }

  @Test
  void anUnknownSessionIsReplacedByOneWithTheHistoryAndTheChosenModel() throws Exception {
    AgentSession session =
        open(agent, context().resumeId("unknown").history(history("plum")).model(kind.otherModel));

    assertThat(await(session.ready()).resumed()).isFalse();
    assertThat(say(session, "new").text()).isEqualTo("new");
    assertThat(lastRequest().conversation()).contains("say plum");
    assertThat(lastRequest().model()).isEqualTo(kind.otherModelOnTheWire);
    await(session.close());
  }

  @Test
  void anUnknownModelFailsTheOpeningAndNamesTheChoices() {
    McpServer local = McpServer.stdio("local", List.of("true"), Map.of("A", "b"));
    McpServer web = McpServer.http("web", URI.create(server.address() + "/mcp"), Map.of("A", "b"));
    // The servers answer nothing; they are here for the agent and the schema to accept.
    AcpAgent withServers = agent.toBuilder().mcpServer(local).mcpServer(web).build();

    assertThatThrownBy(() -> open(withServers, context().model("no-such-model")))
        .hasMessageContainingAll("cannot use the model no-such-model", kind.otherModel);
  }

  /** Called between two processes of one conversation. */
  void ageStoredSessions() throws IOException {}

  /** Returns once the command is running, which it shows by writing to a named pipe. */
  private PortTurn startCommand(AgentSession session, String seconds) throws Exception {
    Path started = folder.resolve("started-" + seconds);
    assertThat(new ProcessBuilder("mkfifo", started.toString()).start().waitFor()).isZero();
    PortTurn turn =
        prompt(session, "run echo up > " + started.getFileName() + "; sleep " + seconds);
    assertThat(turn.answer(true).kind()).isEqualTo(ToolKind.EXECUTE);
    assertThat(executor.submit(() -> Files.readString(started)).get(60, TimeUnit.SECONDS))
        .isEqualTo("up\n");
    Files.delete(started);
    return turn;
  }

  AgentContext.Builder context() {
    return AgentContext.builder("member", folder, new VirtualScheduler(), executor);
  }

  AgentSession open(AcpAgent agent, AgentContext.Builder context) throws Exception {
    AgentSession session = agent.open(context.build());
    sessions.add(session);
    await(session.ready());
    return session;
  }

  ModelRequest lastRequest() {
    List<ModelRequest> requests = server.requests();
    return requests.get(requests.size() - 1);
  }

  private static List<Message> history(String word) {
    return List.of(
        Message.of("1", Message.Role.USER, "say " + word),
        Message.of("1", Message.Role.AGENT, word));
  }

  static PortTurn prompt(AgentSession session, String text) {
    return new PortTurn(session, Prompt.of(text));
  }

  static PortTurn say(AgentSession session, String word) throws InterruptedException {
    PortTurn turn = prompt(session, "say " + word);
    assertThat(turn.end()).isEqualTo(StopReason.FINISHED);
    return turn;
  }

  private static <T> T await(CompletionStage<T> stage) throws Exception {
    return stage.toCompletableFuture().get(90, TimeUnit.SECONDS);
  }
}
