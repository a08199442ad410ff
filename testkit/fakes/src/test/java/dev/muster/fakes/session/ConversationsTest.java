package dev.muster.fakes.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.session.Conversations;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.domain.HistoryPage;
import dev.muster.core.session.spi.TurnHook;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ConversationsTest extends SessionFixture {
  private final Conversations conversations = sessions.conversations();
  private final List<String> turns = new ArrayList<>();

  private void chat(int count) {
    open(
        ScriptedAgent.answering(request -> Script.says("re " + request.prompt().text()))
            .outlivingItsHost(),
        options -> options);
    IntStream.rangeClosed(1, count).forEach(n -> turns.add(turn("t" + n).turn()));
  }

  private Conversations.Outline outline() {
    return time.await(conversations.outline(session.id()));
  }

  private Optional<String> rewind(String to) {
    return time.await(conversations.rewind(session.id(), "r" + to, outline().mark(), to));
  }

  @Test
  void theAgentNoLongerRemembersWhatWasTakenBack() {
    chat(3);
    assertThat(rewind(outline().markBefore(turns.get(1)).orElseThrow())).isEmpty();
    turn("t4");

    assertThat(history()).containsExactly("USER t1", "AGENT re t1", "USER t4", "AGENT re t4");
    assertThat(agent.openSessions()).isEqualTo(1);
    assertThat(agent.opened().get(1).resumeId()).isEmpty();
    assertThat(lines(agent.opened().get(1).history())).containsExactly("USER t1", "AGENT re t1");
    assertThat(turns).map(outline()::isTakenBack).containsExactly(false, true, true);
  }

  @Test
  void whatWasTakenBackCanBeReturnedToAndPagesFollowTheJumps() {
    chat(40);
    List<String> whole = history();
    rewind(turns.get(3));
    turn("elsewhere");
    rewind(Conversations.START);
    assertThat(history()).isEmpty();
    rewind(turns.get(39));

    List<String> paged = new ArrayList<>();
    for (OptionalLong at = OptionalLong.of(Long.MAX_VALUE); at.isPresent(); ) {
      HistoryPage page = time.await(session.history(at.getAsLong(), 3));
      paged.addAll(0, lines(page.messages()));
      at = page.older();
    }
    assertThat(paged).isEqualTo(whole);
  }

  @Test
  void aSessionThatIsNotOpenIsRewoundInTheJournal() {
    chat(2);
    time.await(session.close());
    assertThat(rewind(turns.get(0))).isEmpty();
    assertThat(history()).containsExactly("USER t1", "AGENT re t1");
    assertThat(outline().hasRewind("r" + turns.get(0))).isTrue();
  }

  @Test
  void refusalsSayWhyAndChangeNothing() {
    chat(2);
    assertThat(rewind("nope")).contains("the journal does not have the turn 'nope'");
    assertThat(time.await(conversations.rewind(session.id(), "r", turns.get(0), "")))
        .contains("the conversation has moved on since");
    assertThat(time.await(host(time).conversations().rewind(session.id(), "r", turns.get(1), "")))
        .contains("the session is open in another host");
    assertThat(time.await(conversations.rewind("other~1", "r", "", "")))
        .contains("the journal has no session 'other~1'");
    assertThat(history()).hasSize(4);
  }

  @Test
  void aRunningOrAbandonedTurnPreventsIt() {
    open(Script.empty().hang());
    session.send("go");
    time.runUntilIdle();
    assertThat(rewind("")).contains("a turn is running in the session");

    journal.hostDies();
    assertThat(
            time.await(host(time).conversations().rewind(session.id(), "r", outline().mark(), "")))
        .hasValueSatisfying(reason -> assertThat(reason).contains("resume it first"));
  }

  @Test
  void aFullDiskFailsTheRewindAndKeepsTheHistory() {
    chat(2);
    journal.full = true;
    assertThatThrownBy(() -> rewind("")).hasMessageContaining("the disk is full");
    journal.full = false;
    assertThat(history()).hasSize(4);
    assertThat(rewind("")).isEmpty();
  }

  @Test
  void aForkBeginsWithTheHistoryAndGoesItsOwnWay() {
    chat(3);
    SessionOptions options = SessionOptions.builder("fork", agent, folder).build();
    Session fork = time.await(conversations.fork(session.id(), turns.get(0), options));
    time.await(fork.send("other"));

    assertThat(lines(time.await(fork.history()).messages()))
        .containsExactly("USER t1", "AGENT re t1", "USER other", "AGENT re other");
    assertThat(lines(agent.opened().get(1).history())).containsExactly("USER t1", "AGENT re t1");
    assertThat(history()).hasSize(6);

    journal.hostDies();
    assertThatThrownBy(() -> time.await(conversations.fork(session.id(), "", options)))
        .hasMessageContaining("there is a session named 'fork' already");
  }

  @Test
  void aHookThatRunsOutOfTimeHasItsFutureCancelled() {
    CompletableFuture<Prompt> never = new CompletableFuture<>();
    TurnHook slow =
        new TurnHook() {
          @Override
          public CompletionStage<Prompt> before(Context turn, Prompt prompt) {
            return never;
          }
        };
    open(options -> options.hook(slow), Script.says("done"));
    turn("go");
    assertThat(never).isCancelled();
  }

  @Test
  void aHookHearsOfATurnThatTheJournalCouldNotEnd() {
    List<String> calls = new ArrayList<>();
    TurnHook hook =
        new TurnHook() {
          @Override
          public CompletionStage<Void> abandoned(Context turn) {
            calls.add(turn.turn() + ", agents: " + agent.openSessions());
            return CompletableFuture.allOf();
          }
        };
    open(
        options -> options.hook(hook),
        Script.says("fine"),
        Script.empty().run(path -> journal.full = true).say("lost"));
    turn("one");
    assertThat(calls).isEmpty();
    String lost = turn("two").turn();
    assertThat(calls).containsExactly(lost + ", agents: 0");
  }
}
