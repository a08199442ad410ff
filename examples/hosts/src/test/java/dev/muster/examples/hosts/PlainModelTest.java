package dev.muster.examples.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.muster.core.agent.spi.Agent;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.langchain4j.LangChain4jAgent;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Teams;
import dev.muster.review.Change;
import dev.muster.review.ReviewOptions;
import dev.muster.review.ReviewPanel;
import dev.muster.review.Reviewer;
import dev.muster.review.finding.domain.Finding;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A scripted chat model with the file tools, in a real team run and a real review. */
class PlainModelTest {
  private final List<String> results = new CopyOnWriteArrayList<>();
  private HostProject sandbox;

  @BeforeEach
  void makeRepository(@TempDir Path temporary) throws IOException {
    sandbox = HostProject.in(temporary);
  }

  @Test
  void itIsTheImplementerOfATeam() throws IOException {
    ChatModel model =
        scripted(
            "I changed the README.",
            call("list_files", "{'path':'.'}"),
            call("read_file", "{'path':'.git'}"),
            call(
                "edit_file",
                "{'path':'README','old_text':'A project','new_text':'The answer is 42'}"));
    Agent others =
        ScriptedAgent.answering(
            request -> {
              String prompt = request.prompt().text();
              if (request.name().equals("challenger")) {
                return Script.says(
                    prompt.contains("+The answer is 42.")
                        ? "It holds." + ToolWindowTest.DONE
                        : "No diff.");
              }
              return Script.says(
                  prompt.contains("is the goal met?")
                      ? "Yes." + ToolWindowTest.DONE
                      : ToolWindowTest.PLAN);
            });
    try (Muster muster =
        Muster.builder().project(sandbox.project()).state(sandbox.state()).agent(others).build()) {
      Agent agent = LangChain4jAgent.builder(model).fileTools().build();
      RunOptions options =
          RunOptions.builder().agent("implementer", agent).maxIterations(1).build();
      RunResult result =
          muster.start(Teams.implementAndChallenge(), "Give the answer", options).await();

      assertThat(result.outcome()).as(result.reason()).isEqualTo(RunOutcome.COMPLETED);
      assertThat(sandbox.git("show", result.branch().orElseThrow() + ":README"))
          .isEqualTo("The answer is 42.");
    }
    assertThat(results.get(0)).isEqualTo("README");
    assertThat(results.get(1)).contains(".git belongs to git");
    assertThat(sandbox.project().resolve("README")).hasContent("A project.");
  }

  @Test
  void itIsAReviewerThatReadsAndCannotWrite() throws IOException {
    Path file = Files.writeString(sandbox.project().resolve("app.py"), "n = eval(input())\n");
    ChatModel model =
        scripted(
            "HIGH|app.py:1|eval runs whatever the user types|Use int()|security",
            call("search_files", "{'path':'.','pattern':'eval'}"),
            call("write_file", "{'path':'app.py','content':'n = 1'}"));
    Agent agent = LangChain4jAgent.builder(model).fileTools().build();
    ReviewOptions options =
        ReviewOptions.builder().reviewer(Reviewer.of("security", agent)).build();
    try (ReviewPanel panel = ReviewPanel.builder().build()) {
      ReviewReport report = panel.start(Change.uncommitted(sandbox.project()), options).await();

      assertThat(report.verdict()).isEqualTo(Verdict.CHANGES_REQUESTED);
      assertThat(report.findings()).singleElement().matches(Finding::anchored);
    }
    assertThat(results.get(0)).isEqualTo("app.py:1: n = eval(input())");
    assertThat(results.get(1)).contains("permission was denied");
    assertThat(file).hasContent("n = eval(input())");
  }

  /** Makes the calls one by one, noting their results, and then gives the answer. */
  private ChatModel scripted(String answer, ToolExecutionRequest... calls) {
    return new ChatModel() {
      @Override
      public ChatResponse doChat(ChatRequest request) {
        if (request.messages().get(request.messages().size() - 1)
            instanceof ToolExecutionResultMessage result) {
          results.add(result.text());
        }
        AiMessage next =
            results.size() < calls.length
                ? AiMessage.from(calls[results.size()])
                : AiMessage.from(answer);
        return ChatResponse.builder().aiMessage(next).build();
      }
    };
  }

  private static ToolExecutionRequest call(String name, String arguments) {
    return ToolExecutionRequest.builder()
        .id(name)
        .name(name)
        .arguments(arguments.replace('\'', '"'))
        .build();
  }
}
