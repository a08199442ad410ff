package dev.muster.checkpoint;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.checkpoint.rewind.domain.RewindResult;
import dev.muster.checkpoint.rewind.domain.RewindScope;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.spi.TurnHook;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whose change it is, through turns, saves, rewinds, redos and sessions that share a folder. */
class AuthorshipTest extends CheckpointFixture {
  private static final Script PAUSE = Script.empty().pause(Duration.ofSeconds(10));

  /** A scripted agent that waits, so that others can act during its turn, and then does this. */
  private Session opened(String name, Script script) {
    return time.await(
        sessions.open(
            SessionOptions.builder(
                    name, ScriptedAgent.of(script.pause(Duration.ofSeconds(10)).say("done")), root)
                .hook(checkpoints.hook())
                .build()));
  }

  private CompletableFuture<TurnResult> begin(String name, Script script) {
    CompletableFuture<TurnResult> turn = opened(name, script).send("go");
    time.runUntilIdle();
    return turn;
  }

  /** Runs a shell script and reports it as one call, or not at all. */
  private static Script does(String script, String kind, String... paths) {
    Script done = Script.empty().run(folder -> Folders.sh(folder, script));
    return kind.equals("SILENT")
        ? done
        : done.tool(
            ToolCall.of("1", ToolKind.valueOf(kind), "a call").withPaths(List.of(paths)), "ok");
  }

  private RewindResult force(RewindPlan plan) {
    RewindResult result = time.await(checkpoints.force(plan));
    assertThat(result.outcome()).as(result.reason()).isEqualTo(RewindResult.Outcome.APPLIED);
    return result;
  }

  private RewindPlan code(String id) {
    return time.await(checkpoints.plan(id, RewindScope.CODE));
  }

  @Test
  void aSaveDuringATurnThatNamedItsEditsIsTheUsers() {
    sh("echo old | tee a b; echo moved > c; ln -s a link; echo linked > d; ln d twin");
    CompletableFuture<TurnResult> turn =
        begin(
            "chat",
            does(
                "echo new | tee link d; mkdir -p x/y; mv c x/y/c",
                "EDIT",
                "link",
                "./d",
                root + "/x/y/c"));
    sh("echo mine | tee b notes");

    RewindPlan plan = rewind(time.await(turn).turn());

    assertThat(changes(plan))
        .containsExactly("RESTORE a", "RESTORE c", "RESTORE d", "RESTORE twin", "DELETE x/y/c");
    assertThat(plan.unreported()).isEmpty();
    assertThat(plan.notices()).singleElement().asString().endsWith("kept: b, notes");
    assertThat(sh("cat a b notes; ls x 2>/dev/null || true")).isEqualTo("old\nmine\nmine\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"EXECUTE", "OTHER", "EDIT", "SILENT"})
  void otherwiseOnlyTheEditorCanSayAndTheRestIsMarked(String kind) {
    CompletableFuture<TurnResult> turn = begin("chat", does("touch agents", kind));
    sh("echo mine | tee reported unreported disputed");
    time.await(checkpoints.userSaved(root.resolve("reported")));
    time.await(checkpoints.userSaved(root.resolve("disputed")));
    sh("echo someone >> disputed");

    RewindPlan plan = plan(time.await(turn).turn());

    assertThat(changes(plan))
        .containsExactly("DELETE agents", "DELETE disputed", "DELETE unreported");
    assertThat(plan.unreported()).containsExactly("agents", "unreported");
    assertThat(plan.conflicts()).containsExactly("disputed");
  }

  @Test
  void aCommandThatWasDeniedRanNoCommand() {
    ToolCall command = ToolCall.of("2", ToolKind.EXECUTE, "make");
    Script script =
        does("touch a", "EDIT", "a")
            .ask(command, Script.empty(), Script.empty())
            .pause(Duration.ofSeconds(10));
    Session asking =
        time.await(
            sessions.open(
                SessionOptions.builder("chat", ScriptedAgent.of(script.say("done")), root)
                    .permissions(PermissionPolicy.ASK)
                    .permissionHandler((name, call) -> completedFuture(false))
                    .hook(checkpoints.hook())
                    .build()));
    CompletableFuture<TurnResult> turn = asking.send("go");
    time.runUntilIdle();
    sh("touch mine");

    assertThat(changes(plan(time.await(turn).turn()))).containsExactly("DELETE a");
  }

  @ParameterizedTest
  @CsvSource({
    "EDIT, false, ''",
    "EXECUTE, false, ''",
    "SILENT, false, theirs",
    "EDIT, true, theirs"
  })
  void theEditOfAnotherSessionStaysWhenOneThatOnlyTalkedIsRewound(
      String kind, boolean otherStore, String conflict) {
    CompletableFuture<TurnResult> talking = begin("talker", PAUSE);
    Checkpoints talkers = checkpoints;
    if (otherStore) {
      newHost(builder -> builder.store(top.resolve("other")));
    }
    String editing = time.await(begin("editor", does("echo edit > theirs", kind, "theirs"))).turn();
    String talked = time.await(talking).turn();
    assertThat(changes(plan(editing))).containsExactly("DELETE theirs");

    RewindResult result = time.await(talkers.plan(talked).thenCompose(talkers::apply));

    assertThat(String.join("", result.plan().conflicts())).isEqualTo(conflict);
    assertThat(sh("cat theirs")).isEqualTo("edit\n");
  }

  @Test
  void aTurnHoldsOffTheRewindsOfAHostWithAnotherStore() {
    CompletableFuture<TurnResult> turn = begin("chat", Script.empty());
    newHost(builder -> builder.store(top.resolve("other")));
    String id = take();

    assertThat(plan(id).refusal().orElseThrow()).contains("a turn is running");

    time.await(turn);
    assertThat(plan(id).refusal()).isEmpty();
    assertThat(top.resolve("turns")).isEmptyDirectory();
  }

  @Test
  void aTurnThatWasReattachedToHoldsOffARewindOfItsCode() {
    String id = take();
    TurnHook.Context turn = new HostProcess.Turn("chat~1", "chat", "turn-1", root);

    time.await(checkpoints.hook().reattached(turn).toCompletableFuture());

    assertThat(plan(id).refusal().orElseThrow()).contains("a turn is running");
    time.await(checkpoints.hook().abandoned(turn).toCompletableFuture());
    assertThat(plan(id).refusal()).isEmpty();
  }

  @Test
  void editsOutlastAForcedRewindThatWasRedone() {
    sh("seq 40 > a");
    String first = turn("sed -i 10s/^/one/ a");
    String second = turn("sed -i 20s/^/two/ a");
    rewind(first);
    sh("sed -i 35s/^/mine/ a");
    applied(planRedo());
    sh("sed -i 11s/^/mine/ a");
    force(plan(first));
    applied(planRedo());

    rewind(second);

    assertThat(sh("grep '[a-z]' a")).isEqualTo("one10\nmine11\nmine35\n");
    assertThat(plan(first).conflicts()).containsExactly("a");
  }

  @Test
  void whatARedoBroughtBackIsTheUsersAgain() {
    sh("seq 40 > a");
    String first = turn("sed -i 10s/^/one/ a");
    sh("sed -i 11s/^/mine/ a");
    force(code(first));
    String later = turn("touch b");
    applied(planRedo());

    assertThat(code(later).conflicts()).containsExactly("a");
  }

  @Test
  void aForcedRedoIsListedAndTakenBackLikeAnyRewind() {
    rewind(turn("echo agent > a"));
    sh("echo mine > a");

    String saved = force(planRedo()).saved().orElseThrow();

    assertThat(listed()).map(Checkpoint::id).contains(saved);
    applied(planRedo());
    assertThat(sh("cat a")).isEqualTo("mine\n");
    assertThat(prompts()).isEmpty();
    assertThat(planRedo().conflicts()).containsExactly("a");
  }

  @Test
  void aRedoIsTakenBackByWhatItSavedAndLaterEditsStay() {
    rewind(turn("echo agent > a"));
    String saved = apply(planRedo()).saved().orElseThrow();
    sh("touch mine");

    rewind(saved);

    assertThat(contents()).containsOnlyKeys("mine");
  }

  @Test
  void turnsWhoseConversationAloneWasRewoundAreListedUntilTheirFilesAreToo() {
    List<String> ids = Stream.of("touch a", "touch b", "touch c", "true").map(this::turn).toList();
    applied(time.await(checkpoints.plan(ids.get(1), RewindScope.CONVERSATION)));
    assertThat(listed()).map(Checkpoint::id).isEqualTo(ids.subList(0, 3));

    applied(code(ids.get(2)));

    assertThat(contents()).containsOnlyKeys("a", "b");
    assertThat(listed()).map(Checkpoint::id).isEqualTo(ids.subList(0, 2));
  }
}
