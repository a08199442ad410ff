package dev.muster.fakes.session;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.domain.HistoryPage;
import dev.muster.core.session.domain.SessionLimits;
import dev.muster.core.session.spi.Summariser;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.Preamble;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HistoryTest extends SessionFixture {
  private List<Message> all(int limit) {
    Deque<List<Message>> pages = new ArrayDeque<>();
    for (OptionalLong at = OptionalLong.of(Long.MAX_VALUE); at.isPresent(); ) {
      HistoryPage page = time.await(session.history(at.getAsLong(), limit));
      assertThat(page.messages()).hasSizeBetween(1, limit);
      pages.addFirst(page.messages());
      at = page.older();
    }
    return pages.stream().flatMap(List::stream).toList();
  }

  @Test
  @Tag("heavy")
  void manyMessagesComeInPagesAndTheNewestCostsFewReads() {
    int turns = Boolean.getBoolean("muster.sweep") ? 50_000 : 5_000;
    session =
        time.await(
            sessions.open(
                SessionOptions.builder(
                        "long",
                        ScriptedAgent.answering(request -> Script.says("re " + request.number())),
                        folder)
                    .build()));
    for (int i = 1; i <= turns; i++) {
      turn("ask " + i);
    }
    journal.entriesRead.set(0);
    assertThat(time.await(session.history()).messages())
        .hasSize(500)
        .last()
        .extracting(Message::text)
        .isEqualTo("re " + turns);
    assertThat(journal.entriesRead.get()).isLessThanOrEqualTo(1000);
    List<Message> messages = all(500);
    assertThat(messages).hasSize(2 * turns);
    assertThat(IntStream.range(0, 2 * turns))
        .allMatch(i -> messages.get(i).text().equals((i % 2 == 0 ? "ask " : "re ") + (i / 2 + 1)));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 7})
  void noPageSizeSplitsLosesOrUnmarksAMessage(int limit) {
    Script slow = Script.empty().think("a").pause(seconds(1)).think("b");
    for (int i = 0; i < 20; i++) {
      slow = slow.say("x").pause(seconds(1));
    }
    open(slow.tool(BUILD, "ok").say("y").fail("down"), slow.hang(), slow);
    Stream.of("a", "b", "c").forEach(this::turn);
    assertThat(all(limit)).hasSize(12).isEqualTo(all(500));
  }

  @Test
  void aPageIsASnapshot() {
    open(Script.says("half").pause(seconds(5)).say(" and the rest"));
    CompletableFuture<TurnResult> turn = session.send("ask");
    time.advance(seconds(1));
    List<Message> page = time.await(session.history()).messages();
    time.await(turn);
    assertThat(lines(page)).containsExactly("USER ask", "AGENT half");
    assertThatThrownBy(page::clear).isInstanceOf(UnsupportedOperationException.class);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> session.history(Long.MAX_VALUE, 501))
        .withMessageContaining("1 to 500");
  }

  private void openCompacting(Summariser summariser) {
    SessionLimits limits = SessionLimits.builder().compactAfter(25).build();
    open(
        ScriptedAgent.answering(request -> Script.says("answer " + request.number()))
            .outlivingItsHost(),
        options -> options.limits(limits).summariser(summariser));
  }

  @Test
  void aSummaryIsAppendedNothingIsDeletedAndTheAgentStartsFromIt() {
    List<List<String>> summarised = new ArrayList<>();
    openCompacting(
        messages -> {
          summarised.add(lines(messages));
          return completedFuture("summary " + summarised.size());
        });
    Stream.of("ask 1", "ask 2", "ask 3", "ask 4").forEach(this::turn);
    assertThat(history())
        .containsExactly(
            "USER ask 1",
            "AGENT answer 1",
            "USER ask 2",
            "AGENT answer 2",
            "SUMMARY summary 1",
            "USER ask 3",
            "AGENT answer 3",
            "USER ask 4",
            "AGENT answer 4",
            "SUMMARY summary 2");
    assertThat(summarised.get(1)).isEqualTo(history().subList(4, 9));
    assertThat(agent.opened()).hasSize(2);
    assertThat(agent.opened().get(1).resumeId()).isEmpty();
    assertThat(lines(agent.opened().get(1).history())).containsExactly("SUMMARY summary 1");
  }

  @Test
  void aSummariserThatHangsOrFailsCostsOnlyANotice() {
    Deque<CompletionStage<String>> answers =
        new ArrayDeque<>(
            List.of(new CompletableFuture<>(), completedFuture(" "), completedFuture("at last")));
    openCompacting(messages -> answers.removeFirst());
    turn("ask 1");
    assertThat(turn("ask 2").notices())
        .containsExactly("the conversation could not be summarised: it took longer than 2m");
    assertThat(turn("ask 3").notices())
        .containsExactly("the conversation could not be summarised: the summary was empty");
    assertThat(turn("ask 4").outcome()).isEqualTo(TurnOutcome.COMPLETED);
    assertThat(history()).last().isEqualTo("SUMMARY at last");
  }

  @Test
  void aPreambleStaysWithinItsSizeAndKeepsTheSummary() {
    List<Message> messages =
        new ArrayList<>(List.of(Message.of("t", Message.Role.SUMMARY, "the gist")));
    IntStream.range(0, 100)
        .forEach(i -> messages.add(Message.of("t", Message.Role.AGENT, i + "x".repeat(9000))));
    assertThat(Preamble.of("", messages))
        .hasSizeLessThan(Preamble.HISTORY_LIMIT + 200)
        .containsSubsequence("the gist", "left out", "99xx");
  }

  @Test
  void aStopDoesNotWaitForTheSummariser() {
    openCompacting(messages -> new CompletableFuture<>());
    turn("a long enough question");
    time.schedule(seconds(1), session::abort);
    assertThat(timeUntil(TurnOutcome.COMPLETED)).isEqualTo(seconds(1));
  }
}
