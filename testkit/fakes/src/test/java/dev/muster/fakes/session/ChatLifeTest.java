package dev.muster.fakes.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.spi.AgentException;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionLog;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.SessionSummary;
import dev.muster.core.session.Sessions;
import dev.muster.core.session.domain.SessionEntry;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.session.domain.SessionRefusal.Reason;
import dev.muster.core.session.domain.SessionState;
import dev.muster.core.transcript.Transcripts;
import dev.muster.core.transcript.domain.TranscriptItem;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class ChatLifeTest extends SessionFixture {
  private List<SessionSummary> listed() {
    return time.await(sessions.list());
  }

  private Session another(UnaryOperator<SessionOptions.Builder> options, String name) {
    return time.await(
        sessions.open(options.apply(SessionOptions.builder(name, agent, folder)).build()));
  }

  @Test
  void aChatThatIsPutAwayEndsItsAgentIsListedAndGoesOn() {
    open(Script.says("one"), Script.says("two"));
    turn("Fix the\nbuild");
    time.await(session.putAway());
    assertThat(agent.openSessions()).isZero();
    assertRefused(Reason.CLOSED, session.stop());

    time.advance(Duration.ofDays(7));
    SessionSummary summary = listed().get(0);
    assertThat(List.of(summary.title(), summary.folder(), summary.isOpen()))
        .containsExactly("Fix the build", folder.toString(), false);
    session = another(options -> options, summary.name());
    assertThat(session.id()).isEqualTo(summary.id());
    assertThat(turn("more").text()).isEqualTo("two");
    assertThat(lines(agent.opened().get(1).history()))
        .containsExactly("USER Fix the\nbuild", "AGENT one");
  }

  @Test
  void theListHasTheLatestUsedFirstAndNoMemberOrClosedSession() {
    open(Script.says("one"));
    another(options -> options, "v1.2");
    another(options -> options.team("run"), "member");
    time.await(another(options -> options, "gone").close());
    time.advance(seconds(1));
    turn("go");
    assertThat(listed()).extracting(SessionSummary::name).containsExactly("chat", "v1.2");
  }

  @Test
  void aChatThatCannotBeReadIsListedAsThatAndHidesNoOther() {
    open();
    Journal.Event newer = new Journal.Event("SessionOpened", 99, Instant.EPOCH, "{}");
    journal.append(List.of(Journal.Append.to("session/new~1", 0, List.of(newer)))).join();
    assertThat(listed())
        .hasSize(2)
        .last()
        .satisfies(summary -> assertThat(summary.problem().orElseThrow()).contains("upgrade"));
  }

  @Test
  void theUsersTitleHoldsAgainstTheAgents() {
    open(
        Script.empty().emit(new AgentEvent.Title("First")),
        Script.empty().emit(new AgentEvent.Title("Second")));
    turn("a");
    assertThat(session.state().title()).isEqualTo("First");
    assertDone(session.rename("Mine"));
    turn("b");
    assertThat(stored().title()).isEqualTo("Mine");
    time.await(session.putAway());
    assertDone(sessions.rename(session.id(), "Put away"));
    assertThat(listed().get(0).title()).isEqualTo("Put away");
  }

  @Test
  void aChatThatAnotherProcessDrivesCanBeFollowedButNotChanged() {
    open(Script.says("one"), Script.says("two"));
    turn("a");
    Sessions other = host(time);
    assertRefused(Reason.DRIVEN_ELSEWHERE, other.rename(session.id(), "Theirs"));

    List<SessionEntry> seen = new ArrayList<>();
    other.log(session.id()).subscribe(SessionLog.START, time, seen::add);
    turn("b");
    time.runUntilIdle();
    assertThat(seen).isEqualTo(time.await(session.log().read(SessionLog.START)));
    assertThat(seen.get(seen.size() - 1).position()).isEqualTo(seen.size());

    CompletableFuture<List<SessionEntry>> next = other.log(session.id()).follow(seen.size());
    time.advance(seconds(1));
    assertThat(next).isNotDone();
    assertDone(session.rename("Mine"));
    assertThat(time.await(next))
        .extracting(SessionEntry::event)
        .containsExactly(new SessionEvent.TitleChanged("Mine", true));
  }

  @Test
  void aFollowerIsNotLeftWaitingByAnUnknownPlaceOrAClosedHost() {
    open();
    assertThatThrownBy(() -> time.await(sessions.log("nobody~1").follow(0)))
        .hasStackTraceContaining("UnknownIdException");
    assertThatThrownBy(() -> time.await(session.log().follow(2)))
        .hasStackTraceContaining("an event 2");
    assertThatThrownBy(() -> time.await(sessions.rename("nobody~1", "Title")))
        .hasStackTraceContaining("UnknownIdException");
    CompletableFuture<List<SessionEntry>> next = session.log().follow(1);
    time.runUntilIdle();
    sessions.close();
    assertThat(next).isCompletedExceptionally();
  }

  @Test
  void aUserWhoMustSignInIsToldHowAndThenGoesOn() {
    open(ScriptedAgent.of(Script.says("hello")).needingSignIn("browser"), options -> options);
    Throwable failure = time.await(session.connect().handle((state, thrown) -> thrown));
    assertThat(((AgentException) failure).failureCause())
        .isInstanceOf(FailureCause.SignInNeeded.class);
    assertRefused(Reason.AGENT_FAILED, session.choose("model", "large"));
    assertThat(agent.openSessions()).isZero();

    time.await(session.signIn("browser"));
    assertThat(turn("go").text()).isEqualTo("hello");
  }

  @Test
  void aPromptThatIsSentWhileConnectingJoinsThatAgentAndIsNotItsHistory() {
    open(ScriptedAgent.of(Script.says("hello")).openingAfter(seconds(5)), options -> options);
    CompletableFuture<SessionState> connected = session.connect();
    assertThat(turn("go").text()).isEqualTo("hello");
    assertThat(connected).isCompleted();
    assertThat(agent.opened())
        .singleElement()
        .satisfies(context -> assertThat(context.history()).isEmpty());
    assertThat(events(SessionEvent.AgentConnected.class)).hasSize(1);
  }

  @Test
  void connectingEndsWhenItTakesTooLongOrTheChatIsPutAway() {
    open(ScriptedAgent.of().openingAfter(Duration.ofHours(1)), options -> options);
    assertThatThrownBy(() -> time.await(session.connect()))
        .hasStackTraceContaining("longer than 2m");
    CompletableFuture<SessionState> second = session.connect();
    time.advance(seconds(1));
    time.await(session.putAway());
    time.runUntilIdle();
    assertThat(second).isCompletedExceptionally();
    assertThat(agent.openSessions()).isZero();
  }

  @Test
  void aCommandGoesBareAndAnAgentThatHadOnlyCommandsIsGivenTheHistoryLater() {
    open(
        ScriptedAgent.answering(request -> Script.says("ok")).outlivingItsHost(),
        options -> options);
    assertDone(session.postNotice("radar", "a nudge"));
    turn("/review main");
    assertThat(prompts()).containsExactly("/review main");
    time.await(session.putAway());

    session = another(options -> options, "chat");
    turn("and now?");
    assertThat(agent.opened().get(1).resumeId()).isEmpty();
    assertThat(lines(agent.opened().get(1).history()))
        .containsExactly("USER /review main", "AGENT ok");
    assertThat(prompts().get(1)).endsWith("a nudge");
  }

  @Test
  void aPromptOfNoticesAloneIsNotTheUsersWords() {
    open(Script.says("minded"));

    time.await(session.send(new Prompt(List.of(new Prompt.Notice("Mind a.txt")))));

    assertThat(history()).containsExactly("NOTICE Mind a.txt", "AGENT minded");
    assertThat(session.state().title()).isEqualTo("chat");
    String turn = session.state().lastResult().orElseThrow().turn();
    assertThat(time.await(Transcripts.read(session.log())).items())
        .startsWith(new TranscriptItem.Notice(turn, "Mind a.txt"));
  }
}
