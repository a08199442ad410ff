package dev.muster.fakes.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Subscription;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.AgentQuestion;
import dev.muster.core.session.Conversations;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.transcript.Transcripts;
import dev.muster.core.transcript.domain.Transcript;
import dev.muster.core.transcript.domain.TranscriptItem;
import dev.muster.core.transcript.domain.TranscriptItem.ToolCard;
import dev.muster.core.turn.domain.Budget;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.fakes.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class TranscriptTest extends SessionFixture {
  private Transcript transcript() {
    time.runUntilIdle();
    return time.await(Transcripts.read(session.log()));
  }

  private List<String> rows() {
    return transcript().items().stream()
        .map(item -> item.getClass().getSimpleName() + " " + item.text())
        .toList();
  }

  private List<ToolCard> cards() {
    return transcript().items().stream()
        .filter(ToolCard.class::isInstance)
        .map(ToolCard.class::cast)
        .toList();
  }

  private void rewind(String to) {
    Conversations all = sessions.conversations();
    String from = time.await(all.outline(session.id())).mark();
    assertThat(time.await(all.rewind(session.id(), "to " + to, from, to))).isEmpty();
  }

  @Test
  void piecesJoinUntilSomethingComesBetween() {
    open(
        Script.empty()
            .think("Hm")
            .say("Let me ")
            .pause(seconds(1))
            .say("look.")
            .tool(BUILD, "ok")
            .say("Done."));
    turn("Build it");
    assertThat(rows())
        .containsExactly(
            "UserMessage Build it",
            "AgentText Hm",
            "AgentText Let me look.",
            "ToolCard mvn verify (succeeded)",
            "AgentText Done.",
            "TurnEnd completed");
    assertThat(((TranscriptItem.AgentText) transcript().items().get(1)).isReasoning()).isTrue();
  }

  @Test
  void aCallThatIsAnnouncedBareAskedAboutAndFilledInIsOneCard() {
    ToolCall bare = ToolCall.of("e", ToolKind.EDIT, "edit");
    ToolCall full = bare.withPaths(List.of("a.txt"));
    List<ToolCall.Diff> diffs = List.of(new ToolCall.Diff("a.txt", Optional.of("old"), "new"));
    CompletableFuture<Boolean> answer = new CompletableFuture<>();
    open(
        options -> options.permissionHandler((name, call) -> answer),
        Script.empty()
            .emit(new AgentEvent.ToolStarted(bare))
            .ask(full.withDiffs(diffs), Script.empty().tool(full, "edited"), Script.empty())
            .say("Done."));
    CompletableFuture<TurnResult> result = session.send("Edit");
    assertThat(cards())
        .singleElement()
        .extracting(ToolCard::status)
        .isEqualTo(ToolCard.Status.ASKING);

    answer.complete(true);
    String turn = time.await(result).turn();
    assertThat(cards())
        .containsExactly(
            new ToolCard(turn, full.withDiffs(diffs), ToolCard.Status.SUCCEEDED, "edited"));
  }

  @Test
  void aCardShowsLiveOutputAndIsUnfinishedOnceItsTurnIsStopped() {
    open(
        Script.empty()
            .emit(new AgentEvent.ToolStarted(BUILD))
            .emit(new AgentEvent.ToolOutput("build", "one "))
            .pause(seconds(1))
            .emit(new AgentEvent.ToolOutput("build", "two"))
            .hang());
    session.send("Build");
    time.advance(seconds(2));
    assertThat(cards())
        .singleElement()
        .extracting(ToolCard::status, ToolCard::output)
        .containsExactly(ToolCard.Status.RUNNING, "one two");

    time.await(session.stop());
    assertThat(cards())
        .singleElement()
        .extracting(ToolCard::status, ToolCard::output)
        .containsExactly(ToolCard.Status.UNFINISHED, "one two");
  }

  @Test
  void aDeniedCallSaysWhyUnlessTheAgentMadeItAnyway() {
    ToolCall other = ToolCall.of("other", ToolKind.EXECUTE, "rm -r build");
    Script failed =
        Script.empty()
            .emit(new AgentEvent.ToolStarted(BUILD))
            .emit(new AgentEvent.ToolEnded("build", false, "rejected"));
    open(
        Script.empty()
            .ask(BUILD, Script.empty(), failed)
            .ask(other, Script.empty(), Script.empty().tool(other, "removed"))
            .say("So."));
    turn("Build");
    assertThat(cards())
        .extracting(ToolCard::status)
        .containsExactly(ToolCard.Status.DENIED, ToolCard.Status.SUCCEEDED);
    assertThat(cards().get(0).output()).contains("edits");
  }

  @Test
  void aQuestionIsOpenUntilItIsAnswered() {
    AgentQuestion which = AgentQuestion.of("Which?", "red", "blue");
    Optional<Map<String, List<String>>> red = Optional.of(Map.of("answer", List.of("red")));
    CompletableFuture<Optional<Map<String, List<String>>>> answer = new CompletableFuture<>();
    open(
        options -> options.questionHandler((name, question) -> answer),
        Script.empty().question(which, given -> Script.says("Fine.")));
    CompletableFuture<TurnResult> result = session.send("Paint");
    String turn = transcript().state().runningTurn().orElseThrow();
    assertThat(transcript().items())
        .contains(new TranscriptItem.Question(turn, which, true, Optional.empty()));

    answer.complete(red);
    time.await(result);
    assertThat(transcript().items()).contains(new TranscriptItem.Question(turn, which, false, red));
  }

  @Test
  void aNoticeWaitsLastOutlivesARewindAndIsNeverTheUsersWords() {
    open(Script.says("A"), Script.says("B"));
    turn("a");
    time.await(session.postNotice("gone", "No longer so"));
    time.await(session.postNotice("clash", "Mind line 3"));
    time.await(session.withdrawNotice("gone"));
    rewind(Conversations.START);
    assertThat(rows()).containsExactly("Notice Mind line 3");

    turn("b");
    assertThat(rows())
        .containsExactly("UserMessage b", "Notice Mind line 3", "AgentText B", "TurnEnd completed");
  }

  @Test
  void aRewindDropsTheLaterTurnsAndARedoBringsThemBack() {
    open(Script.says("A"), Script.says("B"), Script.says("C"));
    String first = turn("a").turn();
    Transcript afterFirst = transcript();
    String second = turn("b").turn();
    Transcript afterSecond = transcript();

    rewind(first);
    assertThat(transcript().items()).isEqualTo(afterFirst.items());
    assertThat(transcript().firstChangeSince(afterSecond)).isEqualTo(3);
    turn("c");
    rewind(second);
    assertThat(transcript().items()).isEqualTo(afterSecond.items());
  }

  @Test
  void aWithdrawnPromptLeavesNoTraceAndAForkShowsItsPast() {
    open(Script.says("Wor").pause(seconds(2)).say("king"));
    CompletableFuture<TurnResult> first = session.send("a");
    session.send("never", Prompt.of("b"), Budget.none());
    time.advance(seconds(1));
    assertThat(transcript().state().queuedTurns()).containsExactly("never");
    time.await(session.withdraw("never"));
    String turn = time.await(first).turn();
    assertThat(rows()).containsExactly("UserMessage a", "AgentText Working", "TurnEnd completed");

    session =
        time.await(
            sessions
                .conversations()
                .fork(session.id(), turn, SessionOptions.builder("fork", agent, folder).build()));
    assertThat(rows()).containsExactly("UserMessage a", "AgentText Working");
  }

  @Test
  void aFollowerGetsThePastAtOnceAndNothingAfterItsClose() {
    open(Script.says("A"), Script.says("B"), Script.says("C"));
    turn("a");
    List<Transcript> seen = new ArrayList<>();
    Subscription following =
        Transcripts.follow(
            session.log(),
            time,
            now -> {
              seen.add(now);
              throw new IllegalStateException("scripted failure");
            });
    time.runUntilIdle();
    assertThat(seen).containsExactly(transcript());

    turn("b");
    Transcript second = transcript();
    following.close();
    turn("c");
    time.runUntilIdle();
    assertThat(seen).last().isEqualTo(second);
  }

  /** Copying or comparing every item at each event would take minutes. */
  @Test
  @Timeout(30)
  void aLongChatIsCheapToFoldAndToRedraw() {
    Transcript drawn = Transcript.empty();
    long redrawn = 0;
    for (int n = 0; n < 20_000; n++) {
      String turn = "t" + n;
      for (SessionEvent event :
          List.of(
              new SessionEvent.TurnStarted(turn, Prompt.of("go"), Budget.none()),
              new SessionEvent.ToolStarted(turn, BUILD),
              new SessionEvent.ToolEnded(turn, "build", true, "ok"),
              new SessionEvent.TextStreamed(turn, "Do"),
              new SessionEvent.TextStreamed(turn, "ne."),
              new SessionEvent.TurnEnded(turn, TurnOutcome.COMPLETED, ""))) {
        Transcript now = drawn.apply(event);
        redrawn += now.items().size() - now.firstChangeSince(drawn);
        drawn = now;
      }
    }
    assertThat(redrawn).isEqualTo(120_000);
    assertThat(drawn.items()).hasSize(80_000);
    assertThat(drawn.apply(new SessionEvent.Rewound("r", "t99", 600, 0)).items())
        .isEqualTo(drawn.items().subList(0, 400));
  }
}
