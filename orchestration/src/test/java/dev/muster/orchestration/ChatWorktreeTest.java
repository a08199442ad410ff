package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.checkpoint.rewind.domain.RewindResult;
import dev.muster.convergence.collision.domain.CollisionSeverity;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.session.Session;
import dev.muster.core.session.spi.TurnHook;
import dev.muster.core.transcript.domain.TranscriptItem;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.orchestration.apply.domain.ApplyResult;
import dev.muster.orchestration.apply.domain.ChangedPath;
import dev.muster.orchestration.apply.domain.WorkChange;
import dev.muster.orchestration.workspace.domain.Cleanup;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Chats in worktrees of their own, whose change is seen, applied and cleaned as a run's is. */
class ChatWorktreeTest extends ChatFixture {
  private Session start() {
    return muster.chats().start(IN_WORKTREE).join();
  }

  private List<String> changed(Muster host, Session chat) {
    return host.change(chat.id()).files().stream().map(ChangedPath::path).toList();
  }

  private void apply(Session chat) {
    ApplyResult result = muster.apply(muster.planApply(chat.id()));
    assertThat(result.outcome()).as(result.reason()).isEqualTo(RewindResult.Outcome.APPLIED);
  }

  @Test
  void itsChangeIsAppliedAfterEachTurnAndFollowsARewind() {
    Session chat = start();
    turn(chat, "write a one");
    assertThat(repository.git("status", "--porcelain")).isEmpty();
    WorkChange change = muster.change(chat.id());
    assertThat(change.answer()).contains("Done.");
    assertThat(change.branch()).contains("muster/" + chat.name());
    assertThat(repository.git("log", "-1", "--format=%s", "muster/" + chat.name()))
        .isEqualToIgnoringCase("write a one");
    apply(chat);

    turn(chat, "write a two");
    assertThat(rewind(turn(chat, "write b unwanted"))).isEqualTo(RewindResult.Outcome.APPLIED);
    assertThat(changed(muster, chat)).containsExactly("a");
    apply(chat);
    assertThat(repository.read("a")).isEqualTo("two\n");
    assertThatThrownBy(() -> muster.change(chat.id(), 1)).hasMessageContaining("no iterations");
  }

  @Test
  void itsChangeIsSeenFromAnotherProcessAndOnceItIsPutAway() {
    Session chat = start();
    turn(chat, "write a one");
    new TestRepository(folder(chat)).write("b", "mine\n");
    Muster other = host(builder -> builder);
    assertThat(changed(other, chat)).containsExactly("a");
    assertThat(other.change(chat.id()).notices())
        .singleElement()
        .asString()
        .contains("may be at work");

    chat.putAway().join();
    assertThat(changed(other, chat)).containsExactly("a", "b");
    Session inFolder = muster.chats().start().join();
    assertThatThrownBy(() -> muster.planApply(inFolder.id()))
        .hasMessageContaining("your own folder");
  }

  @Test
  void cleanKeepsItUntilItIsNamedAndOpeningMakesItAnew() {
    Session chat = start();
    turn(chat, "write a one");
    CleanOptions force = CleanOptions.builder().force(true).build();
    assertThat(muster.clean(force).kept()).singleElement().asString().contains("is open");
    assertThat(host(builder -> builder).clean(force).kept())
        .singleElement()
        .asString()
        .contains("is open");
    chat.putAway().join();
    assertThat(muster.clean().kept()).singleElement().asString().contains("can be opened again");

    Cleanup cleanup = muster.clean(chat.id());
    assertThat(cleanup.removed()).containsExactly(folder(chat).toString());
    assertThat(cleanup.keptBranches()).hasSize(1);
    assertThat(changed(muster, chat)).containsExactly("a");
    turn(muster.chats().open(chat.id()).join(), "write b two");
    assertThat(changed(muster, chat)).containsExactly("a", "b");
  }

  @Test
  void cleanRemovesAllOfOneThatWasClosedAndWhoseWorkHasLanded() {
    Session chat = start();
    turn(chat, "write a one");
    apply(chat);
    repository.commit("Take the chat's work");
    chat.close().join();

    Cleanup cleanup = muster.clean();
    assertThat(cleanup.removed()).containsExactly(folder(chat).toString());
    assertThat(cleanup.removedBranches()).containsExactly("muster/" + chat.name());
  }

  @Test
  void copiedSecretsStayOutOfItsChangeAndTheUserHearsWhatItLacks() {
    repository
        .write(".git/info/exclude", ".env\n")
        .write(".env", "API_KEY=k3yk3yk3yk3y9876\n")
        .write("README", "unfinished\n");
    Session chat =
        muster.chats().start(ChatOptions.builder().worktree(true).copy(".env").build()).join();
    assertThat(folder(chat).resolve(".env")).exists();
    assertThat(shown(chat, TranscriptItem.Notice.class::isInstance).text())
        .contains("uncommitted")
        .doesNotContain("team");

    String turn = turn(chat, "write copy.txt API_KEY=k3yk3yk3yk3y9876");
    assertThat(changed(muster, chat)).isEmpty();
    assertThat(muster.checkpoints().diffOfTurn(turn).join()).isEmpty();
  }

  @Test
  void aTurnWhoseHostDiedIsCommittedWhenTheChatIsOpened() {
    Session chat = start();
    chat.send("write a one and hang");
    shown(chat, item -> item.text().equals("Working."));
    Journal asFound = Journal.inMemory();
    for (String stream : List.of("chat/" + chat.name(), "session/" + chat.id())) {
      List<Journal.Event> events =
          journal.readForwards(stream, 0, Journal.MAX_PAGE).join().stream()
              .map(Journal.Entry::event)
              .toList();
      asFound.append(List.of(Journal.Append.to(stream, 0, events))).join();
    }
    restart(builder -> builder.journal(asFound));

    Session again = muster.chats().open(chat.id()).join();
    turn(again, "write b two");
    assertThat(rows(again))
        .anyMatch(row -> row.startsWith("interrupted"))
        .noneMatch(row -> row.contains("hook"));
    assertThat(changed(muster, again)).containsExactly("a", "b");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "module"})
  void theProjectsRadarSeesTwoChatsCollide(String project) {
    repository.write("module/README", "hello\n").commit("Add a module");
    restart(builder -> builder.project(repository.root().resolve(project)));
    Session mine = muster.chats().start().join();
    Session theirs = start();
    turn(mine, "write README mine");
    turn(theirs, "write " + Path.of(project, "README") + " theirs");

    assertThat(muster.radar().scan().join().collisions())
        .singleElement()
        .satisfies(
            collision -> {
              assertThat(List.of(collision.sessionA(), collision.sessionB()))
                  .containsExactlyInAnyOrder(mine.name(), theirs.name());
              assertThat(collision.severity()).isEqualTo(CollisionSeverity.HOT);
            });
  }

  @Test
  void aNudgeIsShownInAChatAndStartsNoTurn() {
    restart(builder -> builder.radar(radar -> radar.nudgeDelay(Duration.ofMillis(1))));
    Session mine = muster.chats().start().join();
    turn(mine, "write README mine");
    String last = mine.state().lastResult().orElseThrow().turn();
    turn(start(), "write README theirs");
    muster.radar().scan().join();

    assertThat(shown(mine, TranscriptItem.Notice.class::isInstance).text())
        .contains("\"README\"", "> +theirs");
    assertThat(mine.state().runningTurn()).isEmpty();
    assertThat(mine.state().lastResult().orElseThrow().turn()).isEqualTo(last);
  }

  @Test
  void aChangeThatIsAskedForAtOnceIsStillCommittedAsItsTurns() {
    TurnHook asking =
        new TurnHook() {
          @Override
          public CompletionStage<Void> after(Context turn, TurnResult result) {
            assertThat(muster.change(turn.session()).files()).hasSize(1);
            return CompletableFuture.allOf();
          }
        };
    restart(builder -> builder.hook(asking));
    Session chat = start();

    turn(chat, "write a one");

    assertThat(repository.git("log", "-1", "--format=%s", "muster/" + chat.name()))
        .isEqualToIgnoringCase("write a one");
  }
}
