package dev.muster.examples.interop;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.acp.AcpAgent;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.fakes.VirtualScheduler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Sessions of one real agent behind the {@code Agent} port, whose scripted model obeys its prompts.
 * Closing them checks that every message was valid and that no process is left.
 */
final class PortSessions {
  static final Supplier<ModelReply> DONE = () -> new ModelReply.Text("done");

  final Path home;
  final Path folder;
  final ModelServer server;
  final SchemaCheck schema = new SchemaCheck();
  final ExecutorService executor = Executors.newCachedThreadPool();

  /** What the model does when it is given a tool's result. */
  volatile Supplier<ModelReply> afterTool = DONE;

  private final RealAgent kind;
  private final List<AgentSession> sessions = new ArrayList<>();

  PortSessions(RealAgent kind, Path temporary) throws IOException {
    this.kind = kind;
    Path root = Files.createTempDirectory(temporary.toRealPath(), "agent");
    home = Files.createDirectory(root.resolve("home"));
    folder = Files.createDirectory(root.resolve("project"));
    server = new ModelServer(this::obey);
  }

  /** The last order in a prompt tells the scripted model what to do. Agents add their own lines. */
  private ModelReply obey(ModelRequest request) {
    if (request.afterTool()) {
      return afterTool.get();
    }
    String[] words =
        request
            .prompt()
            .lines()
            .filter(line -> line.matches("(write|run|plan|ask|sandboxed|hang|cut|fail|say) .+"))
            .reduce("say seen", (earlier, later) -> later)
            .split(" ", 2);
    return switch (words[0]) {
      case "write" -> kind.write(request, words[1], "héllo 日本\n");
      case "run" -> kind.run(words[1]);
      case "plan" -> {
        ObjectNode input = ModelFormat.object();
        ObjectNode step = input.putArray("todos").addObject();
        step.put("content", words[1]).put("status", "in_progress");
        boolean isClaude = kind == RealAgent.CLAUDE;
        step.put(isClaude ? "activeForm" : "priority", isClaude ? words[1] : "high");
        yield new ModelReply.Call(isClaude ? "TodoWrite" : "todowrite", input);
      }
      case "ask" -> {
        ObjectNode input = ModelFormat.object();
        ObjectNode question = input.putArray("questions").addObject();
        question.put("question", words[1]).put("header", "Colour").put("multiSelect", false);
        for (String colour : List.of("Red", "Blue")) {
          question
              .withArray("options")
              .addObject()
              .put("label", colour)
              .put("description", "A colour");
        }
        yield new ModelReply.Call("AskUserQuestion", input);
      }
      case "sandboxed" ->
          new ModelReply.Call(
              "exec_command", ModelFormat.object().put("cmd", words[1]).put("yield_time_ms", 250));
      case "hang", "cut" -> new ModelReply.Unfinished(words[1], words[0].equals("cut"));
      case "fail" -> new ModelReply.Failure(Integer.parseInt(words[1]), "scripted failure");
      default -> new ModelReply.Text(words[1]);
    };
  }

  /** The variables of an agent that nobody has configured. */
  Map<String, String> environment() throws IOException {
    return kind.environment(home, server, false);
  }

  AcpAgent agent(Map<String, String> environment) {
    return kind.builder(environment).wireTap(schema).build();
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

  AgentSession open() throws Exception {
    return open(agent(environment()), context());
  }

  ModelRequest lastRequest() {
    List<ModelRequest> requests = server.requests();
    return requests.get(requests.size() - 1);
  }

  void close() throws Exception {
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

  static PortTurn prompt(AgentSession session, String text) {
    return new PortTurn(session, Prompt.of(text));
  }

  static PortTurn say(AgentSession session, String words) throws InterruptedException {
    PortTurn turn = prompt(session, "say " + words);
    assertThat(turn.end()).isEqualTo(StopReason.FINISHED);
    return turn;
  }

  static <T> T await(CompletionStage<T> stage) throws Exception {
    return stage.toCompletableFuture().get(90, TimeUnit.SECONDS);
  }
}
