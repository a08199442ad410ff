package dev.muster.checkpoint;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.checkpoint.rewind.domain.RewindResult;
import dev.muster.checkpoint.rewind.spi.EditorBuffers;
import dev.muster.checkpoint.snapshot.domain.PathDiff;
import dev.muster.core.UnknownIdException;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.Sessions;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.session.spi.TurnHook;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a chat panel asks about a turn, when it asks. */
class EndedTurnTest extends CheckpointFixture {
  private List<PathDiff> diff(String turn) {
    return time.await(checkpoints.diffOfTurn(turn));
  }

  private void play(Script... turns) {
    session =
        time.await(
            sessions.open(
                SessionOptions.builder("chat", ScriptedAgent.of(turns), root)
                    .hook(checkpoints.hook())
                    .build()));
  }

  @Test
  void eachTurnHasItsOwnDiffWhateverComesLater() {
    String first = turn("echo one > a");
    sh("echo mine > b");
    String second = turn("echo two >> a; mkdir in; echo new > in/c");
    String third = turn("true");
    rewind(first);

    assertThat(diff(first))
        .singleElement()
        .extracting(PathDiff::text)
        .asString()
        .endsWith("@@\n+one\n");
    assertThat(diff(second)).extracting(PathDiff::path).containsExactly("a", "in/c");
    assertThat(diff(second).get(0).text()).endsWith(" one\n+two\n");
    assertThat(diff(third)).isEmpty();
    String folders = take();
    assertThatThrownBy(() -> diff(folders)).hasMessageContaining("not that of a turn");
    assertThatThrownBy(() -> diff("nope")).isInstanceOf(UnknownIdException.class);
  }

  @Test
  void whatTheUserChangedDuringATurnIsNotInItsDiff() {
    play(Script.empty().write("a", "agent\n").run(folder -> sh("echo user > b")).say("Done."));
    assertThat(diff(turn("Write"))).extracting(PathDiff::path).containsExactly("a");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aListenerThatAsksAtTheTurnsEndGetsTheFinalAnswer(boolean stopped) {
    Script edit = Script.empty().write("a", "agent\n");
    play(stopped ? edit.hang().ignoringCancel() : edit);
    CompletableFuture<List<Object>> answers = new CompletableFuture<>();
    session.subscribe(
        time,
        event -> {
          if (event instanceof SessionEvent.TurnEnded end) {
            checkpoints
                .find(end.turn())
                .thenCombine(
                    checkpoints.plan(end.turn()),
                    (found, plan) -> List.<Object>of(found.canCode(), changes(plan)))
                .thenAccept(answers::complete);
          }
        });
    CompletableFuture<TurnResult> result = session.send("Write");
    time.runUntilIdle();
    session.abort();

    assertThat(time.await(answers)).containsExactly(true, List.of("DELETE a"));
    String turn = time.await(result).turn();
    time.runUntilIdle();
    assertThat(events).containsOnlyOnce(new CheckpointEvent.TurnRecorded(session.id(), turn));
  }

  @Test
  void editorsAreRefreshedAfterEachEditAndAfterWhatCommandsChanged() {
    List<List<Path>> refreshed = new ArrayList<>();
    restart(
        builder ->
            builder.editor(
                new EditorBuffers() {
                  @Override
                  public CompletionStage<Void> refresh(List<Path> paths) {
                    refreshed.add(paths);
                    return CompletableFuture.allOf();
                  }
                }));
    play(
        Script.empty()
            .write("a", "agent\n")
            .pause(Duration.ofSeconds(5))
            .run(folder -> sh("touch b"))
            .tool(ToolCall.of("c", ToolKind.EXECUTE, "touch b"), ""));
    CompletableFuture<TurnResult> result = session.send("Write");
    time.advance(Duration.ofSeconds(1));
    assertThat(refreshed).containsExactly(List.of(root.resolve("a")));

    time.await(result);
    assertThat(refreshed)
        .hasSize(2)
        .last()
        .isEqualTo(List.of(root.resolve("a"), root.resolve("b")));
  }

  @Test
  void closingTheCheckpointsFirstInMidTurnSpoilsNoRewind() {
    play(
        Script.empty()
            .write("a", "early\n")
            .pause(Duration.ofSeconds(5))
            .write("b", "late\n")
            .hang());
    CompletableFuture<TurnResult> result = session.send("Write");
    time.advance(Duration.ofSeconds(1));
    checkpoints.close();
    assertThatThrownBy(this::take).isInstanceOf(IllegalStateException.class);
    time.advance(Duration.ofSeconds(10));
    sessions.close();
    sh("echo mine > c");

    newHost(builder -> builder);
    assertThat(time.await(result).notices()).isEmpty();
    assertThat(changes(rewind(result.join().turn())))
        .containsExactlyInAnyOrder("DELETE a", "DELETE b");
  }

  @Test
  void theManualsOrderOfClosingLeavesNoThreadAndAGoodRewind() throws Exception {
    CompletableFuture<Boolean> written = new CompletableFuture<>();
    Agent writer =
        ScriptedAgent.of(
            Script.empty().write("a", "agent\n").run(folder -> written.complete(true)).hang());
    CompletableFuture<TurnResult> result;
    try (Sessions own = Sessions.builder().sharedJournal(journal).build();
        Checkpoints theirs =
            Checkpoints.builder()
                .store(top.resolve("store"))
                .conversations(own.conversations())
                .build()) {
      result =
          own.open(SessionOptions.builder("chat", writer, root).hook(theirs.hook()).build())
              .join()
              .send("Write");
      written.get(30, SECONDS);
    }

    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread.getName().startsWith("muster-"));
    assertThat(changes(rewind(result.join().turn()))).containsExactly("DELETE a");
  }

  @Test
  void anEarlierHookIsAnsweredAtOnceAndWhatItThenWritesIsStillTheTurns() {
    List<Object> answers = new ArrayList<>();
    TurnHook formatter =
        new TurnHook() {
          @Override
          public CompletionStage<Void> after(Context turn, TurnResult result) {
            return checkpoints
                .list(root)
                .thenAccept(all -> answers.add(all.get(0).canCode()))
                .thenCompose(listed -> checkpoints.plan(turn.turn()))
                .thenAccept(plan -> answers.add(changes(plan)))
                .thenRun(() -> sh("echo formatted > a"));
          }
        };
    Agent writer = ScriptedAgent.of(Script.empty().write("a", "agent\n"));
    session =
        time.await(
            sessions.open(
                SessionOptions.builder("chat", writer, root)
                    .hook(formatter)
                    .hook(checkpoints.hook())
                    .build()));
    Instant start = time.now();

    String turn = turn("Write");

    assertThat(Duration.between(start, time.now())).isLessThan(Duration.ofSeconds(1));
    assertThat(answers).containsExactly(true, List.of("DELETE a"));
    sessions.close();
    newHost(builder -> builder);
    assertThat(diff(turn).get(0).text()).endsWith("@@\n+formatted\n");
    assertThat(changes(rewind(turn))).containsExactly("DELETE a");
  }

  @Test
  void aRewindAtTheTurnsEndWaitsForTheEditorsRefresh() {
    restart(
        builder ->
            builder.editor(
                new EditorBuffers() {
                  @Override
                  public CompletionStage<Void> refresh(List<Path> paths) {
                    CompletableFuture<Void> done = new CompletableFuture<>();
                    time.schedule(Duration.ofSeconds(1), () -> done.complete(null));
                    return done;
                  }
                }));
    play(Script.empty().write("a", "agent\n"));
    CompletableFuture<String> ended = new CompletableFuture<>();
    session.subscribe(
        time,
        event -> {
          if (event instanceof SessionEvent.TurnEnded end) {
            ended.complete(end.turn());
          }
        });
    CompletableFuture<RewindResult> rewound =
        ended.thenCompose(checkpoints::plan).thenCompose(checkpoints::apply);

    session.send("Write");

    RewindResult result = time.await(rewound);
    assertThat(result.outcome()).as(result.reason()).isEqualTo(RewindResult.Outcome.APPLIED);
  }
}
