package dev.muster.fakes.session;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.AgentQuestion;
import dev.muster.core.agent.domain.PlanEntry;
import dev.muster.core.session.domain.HistoryPage;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.session.spi.TurnHook;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.fakes.Script;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class AgentReportsTest extends SessionFixture {
  private static final List<PlanEntry> PLAN =
      List.of(new PlanEntry("Build", PlanEntry.Status.IN_PROGRESS));
  private static final AgentQuestion WHICH = AgentQuestion.of("Which one?", "left", "right");
  private static final Script ASKS =
      Script.empty()
          .question(WHICH, answer -> Script.says(answer.map(Object::toString).orElse("declined")));

  private static Script everyMinute(Script start, IntFunction<AgentEvent> event) {
    Script script = start;
    for (int i = 0; i < 30; i++) {
      script = script.emit(event.apply(i)).pause(seconds(59));
    }
    return script;
  }

  private static Script building() {
    return Script.empty().emit(new AgentEvent.ToolStarted(BUILD));
  }

  @Test
  void aPlanADiffOutputContextUseAndATitleAreTypedAndStored() {
    open(
        building()
            .emit(new AgentEvent.ToolOutput("build", "one\n"))
            .emit(new AgentEvent.ToolOutput("build", "two\n"))
            .emit(new AgentEvent.ToolEnded("build", true, "one\ntwo\n"))
            .emit(new AgentEvent.Plan(PLAN))
            .emit(new AgentEvent.Plan(PLAN))
            .edit("a.txt", "old", "new")
            .emit(new AgentEvent.ContextUse(10, 100)));
    assertThat(turn("go").text()).isEmpty();
    agent.opened().get(0).report(new AgentEvent.Title("After the\nturn"));

    assertThat(events(SessionEvent.ToolOutputStreamed.class))
        .extracting(SessionEvent.ToolOutputStreamed::text)
        .containsExactly("one\ntwo\n");
    assertThat(events(SessionEvent.PlanChanged.class)).hasSize(1);
    assertThat(events(SessionEvent.PermissionRequested.class).get(0).call().diffs())
        .containsExactly(new ToolCall.Diff("a.txt", Optional.of("old"), "new"));
    assertThat(List.of(stored().plan(), stored().context(), stored().title()))
        .containsExactly(
            PLAN, Optional.of(new SessionEvent.ContextMeasured(10, 100)), "After the turn");

    rewindToStart();
    agent.opened().get(0).report(new AgentEvent.Plan(PLAN));
    time.runUntilIdle();
    assertThat(stored().plan()).isEmpty();
  }

  @Test
  void historyHasTheFinishedCallOnWhicheverPageItBegan() {
    ToolCall bare = ToolCall.of("e", ToolKind.EDIT, "edit");
    open(
        Script.empty()
            .emit(new AgentEvent.ToolStarted(bare))
            .tool(BUILD, "built")
            .emit(new AgentEvent.ToolStarted(bare.withPaths(List.of("a.txt")).withInput("{}")))
            .emit(new AgentEvent.ToolEnded("e", true, "edited"))
            .die("killed"),
        Script.empty());
    turn("go");
    List<Message> paged = new ArrayList<>();
    for (OptionalLong before = OptionalLong.of(Long.MAX_VALUE); before.isPresent(); ) {
      HistoryPage page = time.await(session.history(before.getAsLong(), 1));
      paged.addAll(0, page.messages());
      before = page.older();
    }
    assertThat(lines(paged)).isEqualTo(history()).contains("TOOL edit\n{}\na.txt");
    turn("again");
    assertThat(agent.opened().get(1).history()).isEqualTo(paged);
  }

  @Test
  void noStatusHoldsTheWatchdogOff() {
    open(
        everyMinute(Script.empty(), i -> new AgentEvent.ContextUse(i, 100)),
        everyMinute(Script.empty(), i -> new AgentEvent.Title("title " + i)),
        everyMinute(
            Script.empty(),
            i -> new AgentEvent.Plan(List.of(new PlanEntry("step " + i, PlanEntry.Status.DONE)))),
        everyMinute(Script.empty(), i -> new AgentEvent.ToolOutput("no such call", "line " + i)));
    for (int turn = 0; turn < 4; turn++) {
      assertThat(timeUntil(TurnOutcome.STALLED)).isEqualTo(Duration.ofMinutes(2));
    }
  }

  @Test
  void liveOutputIsProgressOnlyWhileItIsNew() {
    open(
        everyMinute(building(), i -> new AgentEvent.ToolOutput("build", "test " + i)),
        everyMinute(building(), i -> new AgentEvent.ToolOutput("build", "waiting")));
    timeUntil(TurnOutcome.COMPLETED);
    assertThat(timeUntil(TurnOutcome.STALLED)).isEqualTo(Duration.ofMinutes(10));
  }

  @Test
  void longOutputAndDiffsAreCutAndTheTurnGoesOn() {
    String same = "a line that stays\n".repeat(20_000);
    AgentEvent flood = new AgentEvent.ToolOutput("build", same);
    open(
        building()
            .emit(flood)
            .emit(flood)
            .edit("a.txt", same + "int old;\n" + same, same + "int fresh;\n" + same));
    assertThat(turn("go").outcome()).isEqualTo(TurnOutcome.COMPLETED);
    assertThat(events(SessionEvent.ToolOutputStreamed.class))
        .singleElement()
        .satisfies(
            output -> assertThat(output.text()).hasSizeLessThan(201_000).contains("left out"));
    assertThat(events(SessionEvent.ToolStarted.class).get(1).call().diffs())
        .containsExactly(new ToolCall.Diff("a.txt", Optional.of("int old;\n"), "int fresh;\n"));
  }

  @Test
  void aFloodOfStatusBetweenTurnsIsBounded() {
    open();
    time.await(session.connect());
    for (int i = 0; i < 400; i++) {
      PlanEntry entry = new PlanEntry(i + "x".repeat(5000), PlanEntry.Status.PENDING);
      agent.opened().get(0).report(new AgentEvent.Plan(Collections.nCopies(500, entry)));
    }
    assertThat(events(SessionEvent.PlanChanged.class)).hasSizeBetween(100, 320);
    assertThat(session.state().plan()).hasSize(100);
  }

  @Test
  void aQuestionWaitsForTheUserWithoutStallingAndIsInTheHistory() {
    CompletableFuture<Optional<Map<String, List<String>>>> dialog = new CompletableFuture<>();
    open(options -> options.questionHandler((name, question) -> dialog), ASKS);
    CompletableFuture<TurnResult> result = session.send("go");
    time.advance(Duration.ofMinutes(4));
    dialog.complete(Optional.of(Map.of("answer", List.of("left"))));
    assertThat(time.await(result).text()).isEqualTo("{answer=[left]}");
    assertThat(history())
        .contains("TOOL a question to the user\nWhich one?", "TOOL_RESULT {\"answer\":[\"left\"]}");
  }

  @Test
  void aQuestionWithNoAnswerInTimeOrAnUnfitOneIsDeclined() {
    CompletableFuture<Optional<Map<String, List<String>>>> dialog = new CompletableFuture<>();
    open(
        options ->
            options.questionHandler(
                (name, question) ->
                    dialog.isDone()
                        ? completedFuture(Optional.of(Map.of("answer", List.of("up"))))
                        : dialog),
        ASKS,
        ASKS);
    assertThat(turn("go").notices())
        .containsExactly("the agent's question got no answer within 5m");
    assertThat(dialog).isCancelled();
    TurnResult unfit = turn("go");
    assertThat(unfit.text()).isEqualTo("declined");
    assertThat(unfit.notices()).singleElement().asString().contains("does not fit");
  }

  @Test
  void anAgentThatKeepsAskingNobodyIsLooping() {
    open(
        Script.empty()
            .forever(seconds(1), Script.empty().question(WHICH, answer -> Script.empty())));
    assertThat(turn("go").outcome()).isEqualTo(TurnOutcome.LOOPING);
    assertThat(agent.opened().get(0).takesQuestions()).isFalse();
  }

  @Test
  void anUnsavedBufferGoesWithThePromptAndAHookHearsOfEachEdit() {
    List<String> refreshed = new ArrayList<>();
    TurnHook editors =
        new TurnHook() {
          @Override
          public CompletionStage<Void> toolEnded(Context turn, ToolCall call) {
            refreshed.addAll(call.paths());
            return CompletableFuture.allOf();
          }
        };
    open(
        options -> options.hook(editors),
        Script.empty().write("b.txt", "b").write("../denied.txt", "c").hang());
    Prompt prompt =
        Prompt.of("Look").withBuffer("a.md", "```\nunsaved").withSelection("c.txt", 2, 3, "chosen");
    session.send(prompt);
    time.advance(seconds(1));
    assertThat(agent.requests().get(0).prompt()).isEqualTo(prompt);
    assertThat(history().get(0))
        .contains("[unsaved file: a.md]\n````\n```\nunsaved\n````", "c.txt, lines 2-3");
    assertThat(folder.resolve("a.md")).doesNotExist();
    assertThat(refreshed).containsExactly("b.txt");
  }
}
