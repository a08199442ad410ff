package dev.muster.opentelemetry;

import static io.opentelemetry.api.common.AttributeKey.stringKey;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.muster.core.MusterException;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.session.Session;
import dev.muster.core.session.domain.SessionLimits;
import dev.muster.core.turn.domain.Budget;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.Usage;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.orchestration.ChatOptions;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.review.Change;
import dev.muster.review.ReviewOptions;
import dev.muster.review.Reviewer;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;

class SpansTest extends TelemetryFixture {
  private final RunOptions checked =
      RunOptions.builder()
          .setup("echo private")
          .gate(Gate.command("cat private.txt"))
          .review(panel(SPENDS.say("NO_FINDINGS")))
          .build();

  @Test
  void aRunIsATreeUnderTheHostsSpanWithMetricsAndNoText() {
    OpenTelemetry openTelemetry = recording.sdk;
    Tracer tracer = openTelemetry.getTracer("host");
    Team team = TEAM;
    RunOptions options = checked;
    try (Muster muster = builder(WORKS).build()) {
      Telemetry.builder(openTelemetry).build().observe(muster);

      Span request = tracer.spanBuilder("request").startSpan();
      try (Scope scope = request.makeCurrent()) {
        muster.start(team, "Fix the build", options).await();
      } finally {
        request.end();
      }
    }

    String run = "request > " + RUN;
    String iteration = run + " > iteration";
    assertThat(recording.paths())
        .containsExactlyInAnyOrder(
            run + " > setup = passed",
            run + " > check = failed",
            run + " > check = passed",
            iteration + " > invoke_agent ann > execute_tool edit = succeeded",
            iteration + " > invoke_agent orchestrator = completed",
            iteration + " > invoke_agent ann > execute_tool execute = succeeded",
            iteration + " > invoke_agent ann = completed",
            iteration + " > check = passed",
            iteration + " > check = passed",
            iteration + " > invoke_agent orchestrator = completed",
            iteration + " > check > review > reviewer security > invoke_agent security = completed",
            iteration + " > check > review > reviewer security = ok",
            iteration + " > check > review = approve",
            iteration + " > check = passed",
            iteration + " = complete",
            run + " = completed");
    assertThat(recording.spans())
        .allMatch(span -> span.getStatus().getStatusCode() == StatusCode.UNSET);
    SpanData turn = recording.only("invoke_agent ann");
    assertThat(turn.getAttributes().asMap())
        .containsEntry(stringKey("gen_ai.operation.name"), "invoke_agent")
        .containsEntry(stringKey("gen_ai.agent.name"), "ann")
        .containsEntry(stringKey("muster.turn.purpose"), "work")
        .containsEntry(AttributeKey.longKey("gen_ai.usage.input_tokens"), 100L)
        .containsEntry(AttributeKey.longKey("gen_ai.usage.output_tokens"), 20L)
        .containsEntry(AttributeKey.doubleKey("muster.cost"), 0.25)
        .containsKey(stringKey("gen_ai.conversation.id"));
    assertThat(recording.sum(Recording.INPUT_TOKENS)).isEqualTo(200);
    assertThat(recording.sum(Recording.OUTPUT_TOKENS, "ann")).isEqualTo(20);
    assertThat(recording.sum("muster.cost")).isEqualTo(0.5);
    assertThat(recording.sum("muster.outcomes", "run", "Crew", "completed")).isEqualTo(1);
    assertThat(recording.sum("gen_ai.invoke_agent.duration", "ann"))
        .isPositive()
        .isEqualTo((turn.getEndEpochNanos() - turn.getStartEpochNanos()) / 1e9);
    assertThat(recording.only(RUN).getAttributes().get(stringKey("gen_ai.agent.name")))
        .isEqualTo("Crew");
    assertThat(recording.sum("gen_ai.invoke_agent.duration", "invoke_workflow", "Crew"))
        .isPositive();
    assertThat(recording.everything())
        .contains("call-1")
        .doesNotContain("private", "Fix the build");
  }

  @Test
  void textIsRecordedWhenAskedFor() throws IOException {
    String goal = "private " + "x".repeat(7_991) + "😀";
    try (Muster muster = observed(builder(WORKS), Telemetry.builder(recording.sdk).recordText())) {
      muster.start(TEAM, goal, checked).await();
    }

    assertThat(recording.only(RUN).getAttributes().get(stringKey("muster.run.goal")))
        .isEqualTo(goal.substring(0, 7_999));
    Attributes turn = recording.only("invoke_agent ann").getAttributes();
    ObjectMapper json = new ObjectMapper();
    assertThat(json.readTree(turn.get(stringKey("gen_ai.input.messages"))).at("/0/role").asText())
        .isEqualTo("user");
    assertThat(
            json.readTree(turn.get(stringKey("gen_ai.output.messages")))
                .at("/0/parts/0/content")
                .asText())
        .isEqualTo("A \"private\"\nanswer");
    assertThat(recording.only("execute_tool execute").getAttributes().asMap().values())
        .contains("cat private.txt", "{\"private\":1}", "private output");
    assertThat(recording.named("check").get(0).getAttributes().asMap().values())
        .contains("cat private.txt");
    assertThat(recording.metrics.collectAllMetrics().toString()).doesNotContain("private");
  }

  @Test
  void eachPromptOfAChatJoinsTheTraceThatSentIt() {
    try (Muster muster = observed(builder(WORKS))) {
      ChatOptions options = ChatOptions.builder().session(session -> session.model("big")).build();
      Session chat = recording.inSpan("opening", () -> muster.chats().start(options).join());
      recording.inSpan("first", () -> chat.send("private"));
      recording.inSpan("queued", () -> chat.send("own-id", Prompt.of("private"), Budget.none()));
      chat.send("private").join();
    }

    assertThat(recording.paths())
        .filteredOn(path -> !path.contains("execute_tool"))
        .containsExactly(
            "first > invoke_agent chat = completed",
            "queued > invoke_agent chat = completed",
            "invoke_agent chat = completed");
    assertThat(recording.sum("muster.cost", "chat", "big")).isEqualTo(0.75);
    assertThat(recording.points("muster.cost")).hasSize(1);
    assertThat(recording.everything()).doesNotContain("private");
  }

  @Test
  void anAgentThatCrashesEndsItsSpansAtOnce() {
    Script dies = SPENDS.emit(new AgentEvent.ToolStarted(CALL)).die("a private error");
    try (Muster muster = observed(builder(dies))) {
      muster.chats().start(ChatOptions.defaults()).join().send("Go").join();
    }

    assertThat(recording.paths())
        .containsExactly(
            "invoke_agent chat > execute_tool execute = interrupted", "invoke_agent chat = failed");
    SpanData turn = recording.only("invoke_agent");
    assertThat(turn.getStatus().getStatusCode()).isEqualTo(StatusCode.ERROR);
    assertThat(turn.getAttributes().get(stringKey("error.type"))).isEqualTo("failed");
    assertThat(recording.sum("muster.cost")).isEqualTo(0.25);
    assertThat(recording.everything()).doesNotContain("private");
  }

  @Test
  void aSilentTurnAndAnIterationThatGetsNowhereAreStalls() {
    SessionLimits impatient =
        SessionLimits.builder()
            .idle(Duration.ofMillis(100))
            .patient(Duration.ofMillis(100))
            .build();
    try (Muster muster = observed(builder(Script.says("The same.")))) {
      ChatOptions silent =
          ChatOptions.builder()
              .agent(ScriptedAgent.of(Script.empty().hang()))
              .session(session -> session.limits(impatient))
              .build();
      muster.chats().start(silent).join().send("Go").join();
      muster.start(TEAM, "Go", RunOptions.builder().gate(Gate.command("false")).build()).await();
    }

    assertThat(recording.sum("muster.stalls", "silent", "chat")).isEqualTo(1);
    assertThat(recording.sum("muster.stalls", "no_progress")).isEqualTo(2);
    assertThat(recording.sum("muster.outcomes", "run", "stalled")).isEqualTo(1);
    assertThat(recording.only(RUN).getStatus().getStatusCode()).isEqualTo(StatusCode.ERROR);
  }

  @Test
  void aCancelEndsEverySpanAndIsNoError() {
    try (Muster muster = observed(builder(hangs))) {
      Run run = muster.start(TEAM, "Go");
      atWork.join();
      muster.cancel(run.id());
    }

    assertThat(recording.paths())
        .endsWith(
            RUN + " > iteration > invoke_agent ann > execute_tool execute = interrupted",
            RUN + " > iteration > invoke_agent ann = aborted",
            RUN + " > iteration = cancelled",
            RUN + " = cancelled");
    assertThat(recording.spans())
        .allMatch(span -> span.getStatus().getStatusCode() == StatusCode.UNSET);
  }

  @Test
  void closeEndsTheSpansOfARunAChatAndAReviewBeforeItReturns() throws IOException {
    Files.writeString(temp.resolve("private/app.py"), "eval(input())\n");
    Muster muster = observed(builder(hangs));
    muster.chats().start(ChatOptions.defaults()).join().send("Go");
    atWork.join();
    muster.start(TEAM, "Go");
    recording.inSpan(
        "request", () -> muster.review(Change.uncommitted(temp.resolve("private")), panel(hangs)));

    muster.close();

    assertThat(recording.open).hasValue(0);
    assertThat(recording.paths())
        .contains(
            RUN + " = cancelled",
            "request > review = incomplete",
            "invoke_agent chat = interrupted");
  }

  @Test
  void aReviewersTurnsHaveTheirModelToolCallsTokensAndStalls() throws IOException {
    Files.writeString(temp.resolve("private/app.py"), "eval(input())\n");
    Script reads =
        SPENDS.tool(ToolCall.of("c", ToolKind.READ, "private"), "private").say("NO_FINDINGS");
    Script loops = Script.empty();
    for (int call = 0; call < 5; call++) {
      loops = loops.tool(ToolCall.of("c" + call, ToolKind.READ, "private"), "nothing");
    }
    ReviewOptions options =
        ReviewOptions.builder()
            .reviewer(Reviewer.builder("security", ScriptedAgent.of(reads)).model("big").build())
            .reviewer(Reviewer.of("style", ScriptedAgent.of(loops.hang())))
            .sessionLimits(SessionLimits.builder().loopRounds(4).build())
            .build();
    try (Muster muster = observed(builder(WORKS))) {
      Change change = Change.uncommitted(temp.resolve("private"));
      recording.inSpan("request", () -> muster.review(change, options)).await();
    }

    String turn = "request > review > reviewer security > invoke_agent security";
    assertThat(recording.paths())
        .contains(
            turn + " > execute_tool read = succeeded",
            turn + " = completed",
            "request > review > reviewer style > invoke_agent style = looping");
    assertThat(recording.sum(Recording.INPUT_TOKENS, "security", "big")).isEqualTo(100);
    assertThat(recording.sum("muster.cost")).isEqualTo(0.25);
    assertThat(recording.sum("muster.stalls", "looping", "style")).isPositive();
    assertThat(recording.everything()).doesNotContain("private");
  }

  @Test
  void whatAHostsGateSpendsIsCounted() {
    CheckResult paid = CheckResult.pass().withUsage(Usage.of(7, 0).withCost(BigDecimal.ONE));
    Gate gate =
        new Gate() {
          @Override
          public String name() {
            return "private";
          }

          @Override
          public CompletionStage<CheckResult> check(Context context) {
            return CompletableFuture.completedFuture(paid);
          }
        };
    Usage total;
    try (Muster muster = observed(builder(WORKS))) {
      total =
          muster
              .start(TEAM, "Go", RunOptions.builder().gate(gate).build())
              .await()
              .usage()
              .orElseThrow();
    }

    assertThat(recording.sum(Recording.INPUT_TOKENS, "check"))
        .isEqualTo(7.0 * recording.named("check").size())
        .isPositive();
    assertThat(recording.sum(Recording.INPUT_TOKENS)).isEqualTo((double) total.inputTokens());
    assertThat(recording.sum("muster.cost")).isEqualTo(total.cost().orElseThrow().doubleValue());
  }

  @Test
  void aReviewThatCannotBeginIsAnError() {
    try (Muster muster = observed(builder(WORKS))) {
      Change unknown = Change.since(temp.resolve("private"), "private-branch");
      assertThatThrownBy(muster.review(unknown, panel(WORKS))::await)
          .isInstanceOf(MusterException.class);
    }

    assertThat(recording.paths()).containsExactly("review = failed");
    assertThat(recording.everything()).doesNotContain("private");
  }

  @Test
  void withNoSdkNothingIsStored() {
    try (Muster muster = observed(builder(WORKS), Telemetry.builder(OpenTelemetry.noop()))) {
      assertThat(muster.start(TEAM, "Go").await().outcome()).isEqualTo(RunOutcome.COMPLETED);
    }

    assertThat(journal.streams("run-trace/", Long.MAX_VALUE, 1).join()).isEmpty();
  }
}
