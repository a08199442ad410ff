package dev.muster.checkpoint;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.checkpoint.internal.RunCheckpoints;
import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.checkpoint.rewind.domain.RewindResult;
import dev.muster.checkpoint.rewind.domain.RewindScope;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.domain.SessionLimits;
import dev.muster.core.session.spi.TurnHook;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Checkpoints at a session's turns. */
class SessionCasesTest extends CheckpointFixture {
  private List<String> turns(int from, int to) {
    return IntStream.rangeClosed(from, to).mapToObj(n -> turn("echo " + n + " > n")).toList();
  }

  @Test
  void codeAndConversationGoBackAcrossCompactionAndStaySoWhenReopened() {
    session =
        open(
            "chat",
            options ->
                options
                    .limits(SessionLimits.builder().compactAfter(100).build())
                    .summariser(messages -> completedFuture("a summary")));
    List<String> ids = turns(1, 20);
    assertThat(time.await(session.history()).messages())
        .anyMatch(message -> message.role() == Message.Role.SUMMARY);

    rewind(ids.get(5));
    restart(builder -> builder);
    assertThat(sh("cat n")).isEqualTo("5\n");
    assertThat(prompts()).hasSize(5).endsWith("echo 5 > n");
    assertThat(listed()).map(Checkpoint::id).isEqualTo(ids.subList(0, 5));

    turn("true");
    assertThat(agent.opened().get(agent.opened().size() - 1).history())
        .map(Message::text)
        .hasSize(10)
        .endsWith("echo 5 > n", "done");
  }

  @Test
  void codeCanBeRewoundWhereThatTurnOrALaterOneChangedAFile() {
    turn("true");
    String middle = turn("touch a");
    sh("touch users");
    turn("true");
    assertThat(listed()).map(Checkpoint::canCode).containsExactly(true, true, false);
    assertThat(listed()).allMatch(Checkpoint::canConversation).allMatch(Checkpoint::isTurn);

    applied(time.await(checkpoints.plan(middle, RewindScope.CODE)));
    // The last turn began with the file there, so a rewind to it would bring that back.
    assertThat(listed()).map(Checkpoint::canCode).containsExactly(false, false, true);
    assertThat(prompts()).hasSize(3);
  }

  @Test
  void idsAreThoseOfTurnsWhateverRetriesAndHooksAdd() {
    ScriptedAgent flaky =
        ScriptedAgent.of(
            Script.empty().emit(new AgentEvent.Failed("busy", true)),
            Script.says("1"),
            Script.says("2"),
            Script.says("3"));
    TurnHook nudge =
        new TurnHook() {
          @Override
          public CompletionStage<Prompt> before(Context turn, Prompt prompt) {
            return completedFuture(Prompt.of("a nudge\n" + prompt.text()));
          }
        };
    session =
        time.await(
            sessions.open(
                SessionOptions.builder("chat", flaky, root)
                    .hook(nudge)
                    .hook(checkpoints.hook())
                    .build()));
    List<String> ids =
        Stream.of("one", "two", "three").map(session::send).toList().stream()
            .map(sent -> time.await(sent).turn())
            .toList();

    assertThat(time.await(checkpoints.listInSession(session.id())))
        .map(Checkpoint::id)
        .isEqualTo(ids);
    rewind(ids.get(1));
    assertThat(prompts()).containsExactly("one");
  }

  @Test
  void theAgentsEditsGoAndTheUsersStay() {
    sh("seq 60 | sed 's/$/\\r/' > a");
    String id = turn("sed -i 1s/^/agent/ a; mkdir made; touch made/agents");
    sh("sed -i 50s/^/user/ a; chmod 755 a; touch other made/users");
    turn("sed -i 30s/^/agent/ a");

    assertThat(changes(rewind(id))).containsExactly("MERGE a", "DELETE made/agents");
    assertThat(sh("grep -c $'\\r$' a; grep '[a-z]' a; stat -c %a a; ls other made"))
        .isEqualTo("60\nuser50\r\n755\nother\n\nmade:\nusers\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "sed -i 1s/^/agent/ a | sed -i 1s/^/user/ a | a",
        "echo agent > new | echo user >> new | new",
        "rm a | echo user > a | a",
        "echo agent >> a | rm a | a",
        "printf '\\0a' > a | printf '\\0b' > a | a",
        "rm a; mkdir a | touch a/users | a",
        "rm src/b | rmdir src; ln -s /tmp src | src"
      })
  void aConflictChangesNothingUnlessForcedAndRedoReturnsTheExactBytes(
      String agentDoes, String userDoes, String path) {
    sh("seq 9 > a; mkdir src; touch src/b");
    Map<String, String> start = contents();
    String id = turn(agentDoes);
    sh(userDoes);
    Map<String, String> before = contents();

    RewindPlan plan = plan(id);
    assertThat(plan.conflicts()).containsExactly(path);
    assertThat(apply(plan).outcome()).isEqualTo(RewindResult.Outcome.CONFLICT);
    assertThat(contents()).isEqualTo(before);
    assertThat(prompts()).hasSize(1);

    assertThat(time.await(checkpoints.force(plan)).outcome())
        .isEqualTo(RewindResult.Outcome.APPLIED);
    assertThat(contents()).isEqualTo(start);
    assertThat(prompts()).isEmpty();
    applied(planRedo());
    assertThat(contents()).isEqualTo(before);
    assertThat(prompts()).hasSize(1);
  }

  @Test
  void aConflictThatWasForcedOnceDoesNotComeBack() {
    sh("echo start > a");
    String first = turn("true");
    String second = turn("echo agent > a");
    sh("echo user > a");
    time.await(checkpoints.force(plan(second)));
    turn("echo again > a");

    rewind(first);
    assertThat(sh("cat a")).isEqualTo("start\n");
  }

  @Test
  void aJournalThatDroppedTheMessagesRefusesBothAndLeavesTheCode() {
    String id = turn("touch a");
    journal = Journal.inMemory();
    restart(builder -> builder);

    assertThat(listed())
        .map(listed -> listed.canCode() + " " + listed.canConversation())
        .containsExactly("true false");
    RewindResult result = apply(plan(id));
    assertThat(result.outcome()).isEqualTo(RewindResult.Outcome.REFUSED);
    assertThat(result.reason())
        .isEqualTo("the conversation cannot be rewound: the journal has no session 'chat~1'");
    assertThat(contents()).containsKey("a");
    applied(time.await(checkpoints.plan(id, RewindScope.CODE)));
    assertThat(contents()).isEmpty();
  }

  @Test
  void aJournalThatKeepsOnlyItsNewestEntriesSaysSo() {
    List<String> ids = turns(1, 3);
    Journal whole = journal;
    journal =
        (Journal)
            java.lang.reflect.Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Journal.class},
                (proxy, method, given) -> {
                  if (method.getName().equals("readForwards")) {
                    given[1] = Math.max(4, (Long) given[1]);
                  }
                  return method.invoke(whole, given);
                });
    restart(builder -> builder);

    assertThat(plan(ids.get(2)).refusal())
        .contains(
            "the conversation cannot be rewound: the journal has dropped some of the session's messages");
  }

  @Test
  void aConversationThatCannotMoveTakesTheCodeBackWithIt() {
    String id = turn("echo agent > a");
    newHost(builder -> builder);

    RewindResult result = apply(plan(id));
    assertThat(result.outcome()).isEqualTo(RewindResult.Outcome.FAILED);
    assertThat(result.reason()).isEqualTo("the session is open in another host");
    assertThat(sh("cat a")).isEqualTo("agent\n");
    assertThat(planRedo().refusal()).isPresent();
  }

  @Test
  void aRewindIsRefusedWhileATurnRunsInThatFolderInAnyHost() {
    String id = take();
    sh("touch a");
    RewindPlan shown = plan(id);
    Session running = session();
    CompletableFuture<TurnResult> turn = running.send("hang");
    time.runUntilIdle();

    for (int host = 0; host < 2; host++) {
      assertThat(apply(shown).outcome()).isEqualTo(RewindResult.Outcome.REFUSED);
      assertThat(plan(id).refusal())
          .hasValueSatisfying(reason -> assertThat(reason).contains("a turn is running"));
      assertThat(listed()).noneMatch(Checkpoint::canCode);
      newHost(builder -> builder);
    }
    running.abort();
    time.await(turn);
    applied(shown);
  }

  @Test
  void aTurnWhoseHostDiedNoLongerCountsAsRunningAndItsPlanSaysWhatIsUnknown() {
    session().send("hang");
    time.runUntilIdle();
    sh("touch half");
    RunCheckpoints.of(checkpoints).abandonTurns();
    checkpoints.close();
    newHost(builder -> builder);

    RewindPlan plan = time.await(checkpoints.plan(listed().get(0).id(), RewindScope.CODE));
    assertThat(changes(plan)).containsExactly("DELETE half");
    assertThat(plan.conflicts()).containsExactly("half");
    assertThat(plan.notices()).singleElement().asString().contains("was never recorded");
  }

  @Test
  void anotherSessionsTurnsAreKeptAndAnOverlapIsPointedOut() {
    String mine = turn("touch mine");
    Session other = open("other", options -> options);
    time.await(other.send("touch theirs"));
    assertThat(changes(plan(mine))).containsExactly("DELETE mine");
    assertThat(plan(mine).notices()).isEmpty();

    CompletableFuture<TurnResult> hanging = other.send("hang");
    time.runUntilIdle();
    turn("true");
    other.abort();
    time.await(hanging);
    assertThat(plan(mine).notices()).singleElement().asString().contains("at the same time");
  }

  @Test
  void theConversationAloneLeavesTheCodeAndARedoAfterNewTurnsPointsToWhatWasSaved() {
    List<String> ids = turns(1, 2);
    String saved =
        apply(time.await(checkpoints.plan(ids.get(1), RewindScope.CONVERSATION)))
            .saved()
            .orElseThrow();
    assertThat(sh("cat n")).isEqualTo("2\n");
    turns(3, 3);

    assertThat(planRedo().refusal())
        .hasValueSatisfying(reason -> assertThat(reason).endsWith("rewind to " + saved));
    rewind(saved);
    assertThat(prompts()).containsExactly("echo 1 > n", "echo 2 > n");
    assertThat(sh("cat n")).isEqualTo("2\n");
  }

  @Test
  void aCheckpointBetweenTurnsTakesBackTheLaterOnes() {
    turns(1, 1);
    String id = time.await(checkpoints.takeInSession(session.id())).id();
    sh("touch users");
    turns(2, 3);

    rewind(id);
    assertThat(contents()).containsOnlyKeys("n", "users").containsEntry("n", "100644 1\n");
    assertThat(prompts()).hasSize(1);
  }

  @Test
  void aForkGetsTheFilesAndTheConversationOfThatMoment() {
    List<String> ids = turns(1, 3);
    Path copy = top.resolve("fork");
    assertThatThrownBy(
            () ->
                time.await(
                    checkpoints.fork(
                        ids.get(1), SessionOptions.builder("chat", agent, copy).build())))
        .hasMessageContaining("is open already");
    assertThat(copy).isEmptyDirectory();

    session =
        time.await(
            checkpoints.fork(ids.get(1), SessionOptions.builder("fork", agent, copy).build()));
    assertThat(prompts()).containsExactly("echo 1 > n");
    assertThat(sh("cat n ../fork/n")).isEqualTo("3\n1\n");
  }

  @Test
  void aTurnThatCannotBeCapturedGoesOnAndSaysSo() {
    restart(builder -> builder.maxWorkspace(1, 1000));
    sh("touch a b");
    TurnResult result = time.await(session().send("true"));
    assertThat(result.outcome()).isEqualTo(TurnOutcome.COMPLETED);
    assertThat(result.notices())
        .singleElement()
        .asString()
        .contains("no checkpoint was taken: the workspace");
    assertThat(listed()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"echo agent > a", "echo start > a", "rm a"})
  void anEditOfTheUsersThatALaterTurnOverwroteIsStillAConflict(String later) {
    sh("echo start > a");
    String id = turn("echo agent > a");
    sh("echo user > a");
    turn(later);
    assertThat(plan(id).conflicts()).containsExactly("a");
  }

  @Test
  void aFolderPastItsLimitStillListsAndRewindsItsConversation() {
    restart(builder -> builder.maxWorkspace(3, 1000));
    String first = turn("touch one");
    sh("touch a b c");
    String missed = time.await(session.send("touch two")).turn();

    assertThat(listed())
        .map(listed -> listed.canCode() + " " + listed.canConversation())
        .containsExactly("false true");
    applied(time.await(checkpoints.plan(first, RewindScope.CONVERSATION)));
    assertThat(prompts()).isEmpty();
    applied(planRedo());
    sh("rm a b c");
    assertThat(plan(first).notices())
        .containsExactly("turn " + missed + " has no checkpoint, so whatever it changed stays");
  }

  @Test
  void aTurnInAFolderAboveOrBelowCountsEvenIfItsCheckpointFailed() {
    sh("mkdir in");
    List<String> ids =
        Stream.of(root, root.resolve("in"))
            .map(folder -> time.await(checkpoints.take(folder)).id())
            .toList();
    restart(builder -> builder.maxWorkspace(1, 1000));
    sh("touch a b");
    session().send("hang");
    time.runUntilIdle();

    assertThat(ids).allMatch(id -> plan(id).refusal().isPresent());
    newHost(builder -> builder);
    assertThat(ids).allMatch(id -> plan(id).refusal().isPresent());
  }

  @Test
  void withoutConversationsATurnsRewindTakesBackItsCode() {
    checkpoints.close();
    try (Checkpoints alone =
        Checkpoints.builder().store(top.resolve("store")).scheduler(time).executor(time).build()) {
      checkpoints = alone;
      String turn = turn("touch a");

      assertThat(changes(rewind(turn))).containsExactly("DELETE a");
      assertThat(prompts()).containsExactly("touch a");
    }
  }
}
