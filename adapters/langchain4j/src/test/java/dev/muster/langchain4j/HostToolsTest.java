package dev.muster.langchain4j;

import static dev.muster.langchain4j.Reply.calls;
import static dev.muster.langchain4j.Reply.says;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.langchain4j.agent.tool.P;
import dev.langchain4j.agent.tool.Tool;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.agent.tool.ToolMemoryId;
import dev.langchain4j.agent.tool.ToolSpecification;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.service.tool.ToolExecutor;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.fakes.VirtualScheduler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HostToolsTest extends ModelServerFixture {
  private static final ToolSpecification BUILD = ToolSpecification.builder().name("build").build();

  static final class Housekeeping {
    @Tool("Deletes a file")
    String delete(@P(name = "path") String path, @ToolMemoryId AgentContext session)
        throws IOException {
      Files.delete(session.folder().resolve(path));
      return "Deleted.";
    }
  }

  @ParameterizedTest
  @EnumSource
  void everyCallIsPutToThePolicyWithItsKindAndPaths(Client client) throws IOException {
    Files.writeString(folder.resolve("old.txt"), "");
    Reply all =
        calls("delete", "{'path':'old.txt'}")
            .and("build", "{}")
            .and("write_file", "{'path':'a','content':'x'}")
            .and("edit_file", "{'path':'a','old_text':'x','new_text':'y'}")
            .and("read_file", "{'path':'a'}")
            .and("list_files", "{'path':'.'}")
            .and("search_files", "{'path':'.','pattern':'y'}");
    LangChain4jAgent.Builder builder = client.at(serve(all, says("Done"))).fileTools();
    ToolSpecification specification = BUILD;
    ToolExecutor executor = (request, session) -> "Built for " + ((AgentContext) session).name();

    builder.tools(ToolKind.EDIT, new Housekeeping(), "path");
    builder.tool(ToolKind.EXECUTE, specification, executor);

    List<String> asked = new CopyOnWriteArrayList<>();
    Session session =
        open(
            options(builder)
                .permissions(PermissionPolicy.ASK)
                .permissionHandler(
                    (name, call) -> completedFuture(asked.add(call.kind() + " " + call.paths()))));
    assertThat(soon(session.send("Go")).outcome()).isEqualTo(TurnOutcome.COMPLETED);
    assertThat(asked)
        .containsExactly(
            "EDIT [old.txt]",
            "EXECUTE []",
            "EDIT [a]",
            "EDIT [a]",
            "READ [a]",
            "READ [.]",
            "READ [.]");
    assertThat(results())
        .containsExactly(
            "Deleted.",
            "Built for ann",
            "Created the file.",
            "Replaced the text at line 1.",
            "1\ty",
            "a",
            "a:1: y");
  }

  @Test
  void aDeniedCallIsNotRun() throws IOException {
    Path inner = Files.createDirectory(folder.resolve("inner"));
    Path outer = Files.writeString(folder.resolve("outer.txt"), "mine");
    Reply both =
        calls("delete", "{'path':'../outer.txt'}")
            .and("build", "{}")
            .and("read_file", "{'path':'../outer.txt'}");
    Agent agent =
        Client.OPEN_AI_STREAMING
            .at(serve(both, says("I may not")))
            .fileTools()
            .tools(ToolKind.EDIT, new Housekeeping(), "path")
            .tool(ToolKind.EXECUTE, BUILD, (request, session) -> "Built")
            .build();
    TurnResult result = soon(open(SessionOptions.builder("ann", agent, inner)).send("Go"));
    assertThat(result.denials())
        .extracting(denial -> denial.call().title())
        .containsExactly("delete ../outer.txt", "build");
    for (int i = 0; i < 2; i++) {
      assertThat(results().get(i))
          .startsWith("Error: permission was denied")
          .endsWith(result.denials().get(i).reason());
    }
    assertThat(results().get(2)).startsWith("Error: ../outer.txt: it is outside the workspace");
    assertThat(outer).hasContent("mine");
  }

  @Test
  void aSessionWithNoToolsOffersAndRunsNone() {
    var agent =
        Client.OPEN_AI_STREAMING.at(
            serve(calls("write_file", "{'path':'a','content':''}"), says("Oh")));
    soon(open(options(agent.fileTools()).permissions(PermissionPolicy.NO_TOOLS)).send("Go"));
    assertThat(server.requests.get(0).tools()).isEmpty();
    assertThat(results()).containsExactly("Error: there is no tool 'write_file'; the tools are []");
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @EnumSource(names = {"OPEN_AI_BLOCKING", "OPEN_AI_STREAMING", "ANTHROPIC_STREAMING"})
  void badCallsGoBackToTheModelAsErrors(Client client) {
    Reply bad =
        calls("delete", "{'path':")
            .and("delete", "{'path':'a','path':'../b'}")
            .and("delete", "['a']")
            .and("delete", "{}")
            .and("delete", "{'path':7}")
            .and("remove it", "{}")
            .and("delete", "{'path':'gone.txt'}");
    TurnResult result =
        ask(client.at(serve(bad, says("Sorry"))).tools(ToolKind.EDIT, new Housekeeping(), "path"));
    assertThat(result.outcome()).as(result.reason()).isEqualTo(TurnOutcome.COMPLETED);
    assertThat(results())
        .zipSatisfy(
            List.of(
                "not valid JSON",
                "Duplicate field",
                "one JSON object",
                "'path' is missing",
                "must be a path",
                "the tools are [delete]",
                "gone.txt"),
            (said, cause) -> assertThat(said).startsWith("Error: ").contains(cause));
  }

  @Test
  void outputIsBoundedAndKeepsBothEnds() {
    ask(
        Client.OPEN_AI_BLOCKING
            .at(serve(calls("build", ""), says("Done")))
            .maxToolOutput(1000)
            .tool(
                ToolKind.READ,
                BUILD,
                (request, session) -> "first" + "🦉".repeat(500_000) + "last"));
    assertThat(results().get(0))
        .hasSizeLessThanOrEqualTo(1000)
        .matches("first🦉+\n\\[\\d+ characters are left out here.]\n🦉+last");
  }

  @Test
  void aToolThatReturnsNothingOrThrowsAnErrorDoesNotEndTheTurn() {
    AtomicInteger calls = new AtomicInteger();
    ToolExecutor odd =
        (request, session) -> {
          if (calls.getAndIncrement() == 0) {
            return "";
          }
          throw new StackOverflowError();
        };
    Reply twice = calls("build", "{}").and("build", "{}");
    ask(Client.ANTHROPIC_BLOCKING.at(serve(twice, says("Done"))).tool(ToolKind.READ, BUILD, odd));
    assertThat(results()).containsExactly("[no output]", "Error: StackOverflowError");
  }

  @Test
  void anAbortInterruptsTheToolAndTheTurnEndsOnlyOnceItHasReturned() {
    CompletableFuture<Void> began = new CompletableFuture<>();
    CompletableFuture<Void> interrupted = new CompletableFuture<>();
    CompletableFuture<String> tidied = new CompletableFuture<>();
    ToolExecutor slow =
        (request, session) -> {
          began.complete(null);
          try {
            new CountDownLatch(1).await();
          } catch (InterruptedException e) {
            interrupted.complete(null);
          }
          return tidied.join();
        };
    Reply two = calls("build", "{}").and("write_file", "{'path':'a','content':''}");
    Session session =
        open(
            Client.ANTHROPIC_STREAMING
                .at(serve(two, says("Back")))
                .fileTools()
                .tool(ToolKind.READ, BUILD, slow));
    CompletableFuture<TurnResult> turn = session.send("Go");
    soon(began);
    session.abort();
    soon(interrupted);
    assertThat(turn).isNotDone();
    tidied.complete("Stopped");

    assertThat(soon(turn).outcome()).isEqualTo(TurnOutcome.ABORTED);
    assertThat(soon(session.send("Again")).text()).isEqualTo("Back");
    assertThat(results())
        .containsExactly("Stopped", "Error: the turn ended before this call had a result");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void closeEndsTheTurnAtOnceAndCompletesOnlyWhenADeafToolHasReturned() {
    CompletableFuture<Void> began = new CompletableFuture<>();
    CompletableFuture<String> finish = new CompletableFuture<>();
    ToolExecutor deaf =
        (request, session) -> {
          began.complete(null);
          return finish.join();
        };
    Agent agent =
        LangChain4jAgent.builder(calling(ToolExecutionRequest.builder().name("build").build()))
            .tool(ToolKind.READ, BUILD, deaf)
            .build();
    VirtualScheduler time = new VirtualScheduler();
    Queue<Runnable> work = new ArrayDeque<>();
    List<AgentEvent> events = new ArrayList<>();
    AgentSession session = agent.open(AgentContext.builder("ann", folder, time, work::add).build());
    session.prompt("t", Prompt.of("Go"), events::add);
    work.remove().run();
    time.runUntilIdle();
    session.answer(
        "t", ((AgentEvent.PermissionRequested) events.get(1)).requestId(), Optional.empty());
    new Thread(work.remove()).start();
    soon(began);

    CompletableFuture<Void> closed = session.close().toCompletableFuture();
    assertThat(closed).isNotDone();
    finish.complete("Late");
    soon(closed);
    time.runUntilIdle();
    assertThat(events).hasSize(3).endsWith(new AgentEvent.Ended(StopReason.CANCELLED));
  }

  @Test
  void aCallWithNoIdNameOrArgumentsIsAnErrorLikeAnyOther() {
    ChatModel model = calling(ToolExecutionRequest.builder().build());
    assertThat(ask(LangChain4jAgent.builder(model)).text()).contains("there is no tool ''");
  }

  /** Makes one call, and then says its result. */
  private static ChatModel calling(ToolExecutionRequest call) {
    return new ChatModel() {
      @Override
      public ChatResponse doChat(ChatRequest request) {
        AiMessage answer =
            request.messages().get(request.messages().size() - 1)
                    instanceof ToolExecutionResultMessage result
                ? AiMessage.from(result.text())
                : AiMessage.from(call);
        return ChatResponse.builder().aiMessage(answer).build();
      }
    };
  }

  @Test
  void badSettingsAreRefusedByName() {
    Supplier<LangChain4jAgent.Builder> builder = () -> LangChain4jAgent.builder(new ChatModel() {});
    Map<String, Runnable> mistakes =
        Map.of(
            "'file' is not among the parameters [path]",
            () -> builder.get().tools(ToolKind.EDIT, new Housekeeping(), "file"),
            "@Tool",
            () -> builder.get().tools(ToolKind.EDIT, new Object()),
            "two tools are named 'delete'",
            () ->
                builder
                    .get()
                    .tools(ToolKind.EDIT, new Housekeeping())
                    .tools(ToolKind.READ, new Housekeeping())
                    .build(),
            "maxRequests is 0",
            () -> builder.get().maxRequests(0),
            "retries is 11",
            () -> builder.get().retries(11, Duration.ZERO));
    mistakes.forEach(
        (words, mistake) ->
            assertThatIllegalArgumentException()
                .isThrownBy(mistake::run)
                .withMessageContaining(words));
  }

  private List<String> results() {
    return server.latest().lines().stream()
        .filter(line -> line.startsWith("tool: "))
        .map(line -> line.substring("tool: ".length()))
        .toList();
  }
}
