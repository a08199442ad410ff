package dev.muster.orchestration;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.checkpoint.rewind.domain.RewindResult;
import dev.muster.checkpoint.rewind.spi.EditorBuffers;
import dev.muster.checkpoint.snapshot.domain.PathDiff;
import dev.muster.core.UnknownIdException;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.files.spi.FileEvents;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionLog;
import dev.muster.core.session.SessionSummary;
import dev.muster.core.session.domain.SessionRefusal;
import dev.muster.core.session.spi.TurnHook;
import dev.muster.core.transcript.Transcripts;
import dev.muster.core.transcript.domain.TranscriptItem;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.review.Change;
import dev.muster.review.ReviewOptions;
import dev.muster.review.Reviewer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Chats in the user's folder, as a chat panel uses them. */
class ChatsTest extends ChatFixture {
  private final BlockingQueue<List<Path>> refreshed = new LinkedBlockingQueue<>();
  private final List<Path> saved = new CopyOnWriteArrayList<>();
  private final EditorBuffers editor =
      new EditorBuffers() {
        @Override
        public CompletionStage<Void> save(Path folder) {
          saved.add(folder);
          return CompletableFuture.allOf();
        }

        @Override
        public CompletionStage<Void> refresh(List<Path> paths) {
          refreshed.add(paths);
          return CompletableFuture.allOf();
        }
      };

  private Session start() {
    return muster.chats().start().join();
  }

  @Test
  void aTurnHasItsDiffAndIsRewoundWithItsConversationAsSoonAsItEnds() throws IOException {
    Session chat = start();
    turn(chat, "write a one");
    chat.send("write a two");
    String second = shown(chat, item -> item.text().equals("write a two")).turn();
    shown(chat, item -> item instanceof TranscriptItem.TurnEnd && item.turn().equals(second));

    assertThat(muster.checkpoints().find(second).join().canCode()).isTrue();
    assertThat(muster.checkpoints().diffOfTurn(second).join())
        .singleElement()
        .extracting(PathDiff::text)
        .asString()
        .endsWith("-one\n+two\n");
    assertThat(rewind(second)).isEqualTo(RewindResult.Outcome.APPLIED);
    assertThat(repository.read("a")).isEqualTo("one\n");
    assertThat(rows(chat)).contains("write a one").doesNotContain("write a two");
    assertThat(repository.git("for-each-ref", "--format=%(refname)")).isEqualTo("refs/heads/main");
    assertThat(Files.getPosixFilePermissions(temp.resolve("state")))
        .allMatch(permission -> permission.name().startsWith("OWNER"));
  }

  @Test
  void aTabThatIsClosedEndsItsAgentAndIsListedRenamedAndOpenedLater() {
    Session older = start();
    turn(older, "Fix the parser");
    older.putAway().join();
    assertThat(agent.openSessions()).isZero();
    Session ended = start();
    ended.close().join();

    restart(builder -> builder);
    Chats chats = muster.chats();
    assertThat(chats.list().join())
        .extracting(SessionSummary::title)
        .containsExactly("Fix the parser");
    assertThat(chats.rename(older.id(), "Parser").join()).isEmpty();
    assertThat(chats.log(older.id()).thenCompose(Transcripts::read).join().state().title())
        .isEqualTo("Parser");
    Session again = chats.open(older.id()).join();
    assertThat(chats.open(older.id()).join()).isSameAs(again);
    turn(again, "Go on");
    assertThat(rows(again)).containsSubsequence("Fix the parser", "Done.", "Go on", "Done.");
    assertThat(chats.list().join()).singleElement().matches(SessionSummary::isOpen);
    assertThatThrownBy(chats.open(ended.id())::join).hasMessageContaining("closed for good");
  }

  @Test
  void aChatThatIsStillBeingPutAwayIsOpenedAfresh() {
    Session chat = start();
    chat.send("hang");
    shown(chat, item -> item.text().equals("Working."));
    chat.putAway();
    turn(muster.chats().open(chat.id()).join(), "Go on");
  }

  @Test
  void anExitInMidTurnHoldsTheQueueAndLeavesTheTurnToRewind() {
    Session chat = start();
    chat.send("write a one and hang");
    chat.send("write b two");
    String cut = shown(chat, item -> item.text().equals("Working.")).turn();
    Chats closed = muster.chats();

    restart(builder -> builder);
    assertThatThrownBy(closed::list).isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(closed::start).isInstanceOf(IllegalStateException.class);
    Session again = muster.chats().open(chat.id()).join();
    assertThat(again.state().heldTurns()).hasSize(1);
    assertThat(rewind(cut)).isEqualTo(RewindResult.Outcome.APPLIED);
    assertThat(repository.git("status", "--porcelain")).isEmpty();
    assertThat(agent.requests()).hasSize(1);
  }

  @Test
  void aChatThatAnotherProcessDrivesIsRefusedAndGoesOn() {
    Session chat = start();
    Chats other = host(builder -> builder).chats();

    assertThatThrownBy(other.open(chat.id())::join)
        .cause()
        .isInstanceOfSatisfying(
            JournalException.class,
            e -> assertThat(e.kind()).isEqualTo(JournalException.Kind.HELD));
    assertThat(other.rename(chat.id(), "Mine").join().map(SessionRefusal::reason))
        .contains(SessionRefusal.Reason.DRIVEN_ELSEWHERE);
    turn(chat, "Still here");
    chat.putAway().join();
    turn(other.open(chat.id()).join(), "Now there");
  }

  @Test
  void projectsThatShareAJournalHaveTheirOwnChatsEvenAfterARename() throws IOException {
    Session chat = start();
    turn(chat, "Hello");
    muster.close();
    repository.git("clone", "-q", ".", "../clone");
    Chats clones =
        host(builder -> builder.project(temp.resolve("clone")).state(temp.resolve("other")))
            .chats();
    assertThat(clones.list().join()).isEmpty();
    assertThatThrownBy(clones.open(chat.id())::join).hasCauseInstanceOf(UnknownIdException.class);
    assertThatThrownBy(clones.log("../nope")::join).hasMessageContaining("no chat '../nope'");

    repository = new TestRepository(Files.move(repository.root(), temp.resolve("renamed")));
    assertThat(clones.list().join()).isEmpty();
    turn(host(builder -> builder).chats().open(chat.id()).join(), "write a one");
    assertThat(repository.read("a")).isEqualTo("one\n");
  }

  @Test
  void aFolderWithoutGitHasChatsButNoWorktrees() throws IOException {
    Path plain = Files.createDirectory(temp.resolve("plain"));
    restart(builder -> builder.project(plain));
    assertThat(rewind(turn(start(), "write a one"))).isEqualTo(RewindResult.Outcome.APPLIED);
    assertThat(plain).isEmptyDirectory();
    assertThatThrownBy(muster.chats().start(IN_WORKTREE)::join)
        .hasMessageContaining("not a git repository");
    assertThat(muster.chats().list().join()).hasSize(1);
  }

  @Test
  void badOptionsAreRefusedBeforeAnythingIsMade() {
    ChatOptions nobodyToAsk =
        ChatOptions.builder().worktree(true).permissions(PermissionPolicy.ASK).build();
    assertThatThrownBy(() -> muster.chats().start(nobodyToAsk))
        .hasMessageContaining("permission handler");
    try (Muster agentless =
        Muster.builder().project(repository.root()).state(temp.resolve("state")).build()) {
      assertThatThrownBy(agentless.chats()::start).hasMessageContaining("needs an agent");
    }
    assertThat(temp.resolve("state")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theEditorSavesBeforeATurnAndIsRefreshedWhileItRuns(boolean checkpoints) throws Exception {
    restart(builder -> (checkpoints ? builder : builder.noCheckpoints()).editor(editor));
    Session chat = start();
    chat.send("write a one and hang");
    assertThat(refreshed.poll(30, SECONDS)).containsExactly(repository.root().resolve("a"));
    assertThat(chat.state().runningTurn()).isPresent();
    assertThat(saved).containsOnly(repository.root());
  }

  @Test
  void anEditThatTheUserAllowsBesideAReadOnlyPolicyIsTheTurnsOwn() {
    ChatOptions asking =
        ChatOptions.builder()
            .permissions(PermissionPolicy.READ_ONLY)
            .permissionHandler((name, call) -> CompletableFuture.completedFuture(true))
            .build();
    assertThat(muster.chats().start(asking).join().send("write a one").join().notices()).isEmpty();
    assertThat(repository.read("a")).isEqualTo("one\n");
  }

  @Test
  void aPreviewSavesNothing() {
    restart(builder -> builder.editor(editor));
    String turn = turn(start(), "write a one");
    saved.clear();
    RewindPlan plan = muster.checkpoints().plan(turn).join();
    muster.checkpoints().diffOfTurn(turn).join();
    assertThat(saved).isEmpty();
    muster.checkpoints().apply(plan).join();
    assertThat(saved).isNotEmpty();
  }

  @Test
  void aKeyThatAToolPrintsIsNotStored() {
    repository.write(".git/info/exclude", ".env\n").write(".env", "API_KEY=k3yk3yk3yk3y9876\n");
    Session chat = start();
    turn(chat, "print API_KEY=k3yk3yk3yk3y9876");
    assertThat(
            ((TranscriptItem.ToolCard) shown(chat, TranscriptItem.ToolCard.class::isInstance))
                .output())
        .isNotBlank()
        .doesNotContain("k3yk3y");
  }

  @Test
  void theHostsFileFeedServesCheckpointsAndTheRadar() {
    List<Path> watched = new CopyOnWriteArrayList<>();
    restart(
        builder ->
            builder
                .noRadar()
                .fileEvents(
                    (root, changed) -> {
                      watched.add(root);
                      return FileEvents.none().watch(root, changed);
                    }));
    turn(start(), "Hello");
    assertThat(watched).containsExactly(repository.root());
    muster.radar().scan().join();
    assertThat(watched).hasSizeGreaterThan(1);
  }

  @Test
  void aReviewNeedsNoSecondObject() {
    repository.write("app.py", "eval(input())\n");
    Agent reviewer =
        ScriptedAgent.of(Script.says("HIGH|app.py:1|The input is run as code|Parse it|security"));
    ReviewOptions options =
        ReviewOptions.builder().reviewer(Reviewer.of("security", reviewer)).build();
    Change change = Change.uncommitted(repository.root());

    assertThat(muster.review(change, options).await().findings()).hasSize(1);
    muster.close();
    assertThatThrownBy(() -> muster.review(change, options))
        .isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(muster::radar).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void aChatIsForgottenOnlyOnceItIsNamedAndNotOpen() {
    Session chat = start();
    turn(chat, "write a one");
    CleanOptions named = CleanOptions.builder().run(chat.id()).forget(true).build();
    assertThat(muster.clean(named).kept()).singleElement().asString().contains("put it away first");
    chat.putAway().join();
    assertThat(muster.clean(CleanOptions.builder().forget(true).build()).forgotten()).isEmpty();

    assertThat(muster.clean(named).forgotten()).containsExactly(chat.id());
    assertThat(muster.chats().list().join()).isEmpty();
    assertThat(journal.streams("session/", Long.MAX_VALUE, 10).join()).isEmpty();
    assertThat(muster.checkpoints().list(repository.root()).join()).isEmpty();
    assertThat(repository.read("a")).isEqualTo("one\n");
  }

  @Test
  void aKeyThatTheUserAddsInMidChatIsMaskedAlsoInAToolsInput() {
    String line = "API_KEY=k3yk3yk3yk3y9876";
    ToolCall edit =
        ToolCall.of("e", ToolKind.EDIT, "edit " + line)
            .withInput("{\"old\":\"" + line + "\\nDEBUG=1\"}");
    Agent editing = ScriptedAgent.of(Script.says("Hello"), Script.empty().tool(edit, line));
    Session chat = muster.chats().start(ChatOptions.builder().agent(editing).build()).join();
    turn(chat, "Hello");
    repository.write(".git/info/exclude", ".env\n").write(".env", line + "\n");

    turn(chat, "Look at .env");

    assertThat(chat.log().read(SessionLog.START).join().toString())
        .contains("DEBUG=1")
        .doesNotContain("k3yk3y");
  }

  @Test
  void aHostsHookIsToldWhetherItsTurnCanBeRewound() {
    CompletableFuture<Boolean> canCode = new CompletableFuture<>();
    TurnHook asking =
        new TurnHook() {
          @Override
          public CompletionStage<Void> after(Context turn, TurnResult result) {
            canCode.complete(muster.checkpoints().find(turn.turn()).join().canCode());
            return CompletableFuture.allOf();
          }
        };
    restart(builder -> builder.hook(asking));

    turn(start(), "write a one");

    assertThat(canCode).isCompletedWithValue(true);
  }
}
