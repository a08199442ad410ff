package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.journal.spi.Journal;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.fakes.Script;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.review.finding.domain.ReviewReport;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Virtual time stands still here, so that no event's time says anything about its order. */
class RunLogTest extends VirtualRuns {
  private final Journal journal = Journal.inMemory();

  @BeforeEach
  void share() {
    builder.sharedJournal(journal);
  }

  @Test
  void everyCursorLeadsToJustTheRestWithCausesFirst() {
    Script busy = Script.empty();
    for (int i = 0; i < 70; i++) {
      busy = busy.tool(ToolCall.of("c" + i, ToolKind.READ, "read " + i), "text " + i);
    }
    scripted.plays("implementer", busy.say("Written."));
    RunLog log = muster().log(run().run()).orElseThrow();

    List<RunLog.Entry> all = drain(log, RunLog.START);

    assertThat(all).hasSize(storedEvents());
    assertInOrder(all);
    for (int cut = 1; cut <= all.size(); cut += 7) {
      List<RunLog.Entry> joined = new ArrayList<>(all.subList(0, cut));
      joined.addAll(drain(log, all.get(cut - 1).cursor()));
      assertThat(joined).hasSameSizeAs(all);
      assertInOrder(joined);
    }
  }

  @Test
  void aRunOfManyPagesKeepsItsOrder() {
    keepChanging();
    scripted.answers(
        ScriptedTeam.JUDGE,
        n -> Script.says("Attempt " + n + " is short. " + ScriptedTeam.NEEDS_WORK));
    options.maxIterations(15);
    RunLog log = muster().log(run().run()).orElseThrow();

    List<RunLog.Entry> all = drain(log, RunLog.START);

    assertThat(time.await(log.events())).hasSizeGreaterThan(200);
    assertThat(all).hasSize(storedEvents());
    assertInOrder(all);
  }

  @Test
  void anotherInstanceFollowsARunLiveAndThroughARewind() {
    scripted.plays("implementer", Script.says("Thinking.").hang(), Script.says("Written."));
    Run run = start(TEAM, GOAL);
    try (Muster other = builder.build()) {
      RunLog log = other.log(run.id()).orElseThrow();
      List<RunLog.Entry> seen = drain(log, RunLog.START);
      assertThat(other.running(run.id())).isEmpty();
      assertThat(muster().running(run.id())).containsSame(run);
      assertThat(time.await(log.state()).result()).isEmpty();

      CompletableFuture<List<RunLog.Entry>> waiting = log.follow(last(seen));
      run.cancel();
      RunResult cancelled = finish(run);
      seen.addAll(waiting.getNow(List.of()));
      assertThat(waiting).isCompleted();
      assertThat(time.await(log.state()).result()).contains(cancelled);
      assertThat(muster().running(run.id())).isEmpty();

      finish(muster().rewind(run.id(), 1, "", options.build()));
      seen.addAll(drain(log, last(seen)));
      assertThat(seen).hasSize(storedEvents());
      assertInOrder(seen);
      assertInOrder(drain(log, RunLog.START));
      List<String> sessions = time.await(log.sessions()).get("implementer");
      assertThat(sessions.size()).isGreaterThan(1);
      String latest = sessions.get(sessions.size() - 1);
      assertThat(time.await(log.history(latest, Long.MAX_VALUE, 1)).messages())
          .extracting(Message::text)
          .containsExactly("Written.");
    }
  }

  @Test
  void knowsItsOwnCursorsAndNoOthers() {
    RunLog log = muster().log(run().run()).orElseThrow();

    String first = drain(log, RunLog.START).get(0).cursor();
    String start = first.substring(0, first.length() - "1_0_0_0".length());
    RunLog other = muster().log(run().run()).orElseThrow();

    assertThat(time.await(log.has(last(drain(log, RunLog.START))))).isTrue();
    assertThat(time.await(log.has(start + "1_0_0_0"))).isTrue();
    assertThat(time.await(other.has(first))).as("another run's cursor").isFalse();
    assertThat(List.of("7", first.replace("v1", "v2")))
        .noneMatch(cursor -> time.await(log.has(cursor)));
    assertThat(List.of("1_0_0", "999_0_0_0", "1_0-0_0_0", "1_-1_0_0"))
        .noneMatch(places -> time.await(log.has(start + places)));
    assertThatThrownBy(() -> log.follow("7")).hasMessageContaining("'7' is no cursor");
    assertThat(muster().log("nothing")).isEmpty();
    assertThat(muster().log("no\0run")).isEmpty();
  }

  @Test
  void givesWhatPrecedesANewerEventAndThenNamesIt() {
    String run = run().run();
    RunLog log = muster().log(run).orElseThrow();
    int own = time.await(log.events()).size();
    Journal.Event newer = new Journal.Event("Noticed", 99, Instant.EPOCH, "{}");
    time.await(journal.append(List.of(Journal.Append.to("run/" + run, own, List.of(newer)))));

    List<RunLog.Entry> readable = time.await(log.follow(RunLog.START));

    assertThat(readable.get(readable.size() - 1).event()).isInstanceOf(RunEvent.RunEnded.class);
    assertThatThrownBy(() -> time.await(log.follow(last(readable))))
        .hasMessageContaining("format version 99");
  }

  @Test
  void closingItsMusterFailsWhatWaitsAndWhatComesLater() {
    RunLog log = muster().log(run().run()).orElseThrow();
    CompletableFuture<?> waiting = log.follow(last(drain(log, RunLog.START)));

    muster().close();
    List<CompletableFuture<?>> calls =
        List.of(waiting, log.events(), log.follow(RunLog.START), log.history("x", 9, 1));
    time.runUntilIdle();

    assertThat(calls)
        .allSatisfy(
            call ->
                assertThatThrownBy(() -> call.getNow(null))
                    .hasMessageContaining("this Muster is closed"));
  }

  /** The sample is what version 1 wrote; never edit it. */
  @Test
  void opensTheSampleOfAPanelsReviews() {
    String run = run().run();
    List<Journal.Event> sample =
        (Recorded.read("run-reviews-v1.tsv") + Recorded.read("run-reviews-v1-more.tsv"))
            .lines()
            .map(line -> line.split("\t", 3))
            .map(row -> new Journal.Event(row[0], Integer.parseInt(row[1]), Instant.EPOCH, row[2]))
            .toList();
    time.await(journal.append(List.of(Journal.Append.to("run-reviews/" + run, 0, sample))));
    RunLog log = muster().log(run).orElseThrow();

    assertThat(time.await(log.panelReviews()))
        .extracting(review -> review.iteration() + " " + review.report().verdict())
        .containsExactly("1 CHANGES_REQUESTED", "1 INCOMPLETE", "2 CHANGES_REQUESTED");
    assertThat(time.await(log.panelReviews()))
        .extracting(review -> review.report().findings().get(0).dismissed())
        .containsExactly(false, true, false);
    ReviewReport cut = time.await(log.panelReviews()).get(2).report();
    assertThat(cut.dismissing(List.of(cut.findings().get(0).known())).reason())
        .isEqualTo("the review was cancelled (1 dismissed)");

    Journal.Event newer = new Journal.Event("FindingsMerged", 99, Instant.EPOCH, "{}");
    time.await(
        journal.append(
            List.of(Journal.Append.to("run-reviews/" + run, sample.size(), List.of(newer)))));
    assertThatThrownBy(() -> time.await(log.panelReviews()))
        .hasMessageContaining("format version 99");
  }

  private List<RunLog.Entry> drain(RunLog log, String from) {
    List<RunLog.Entry> entries = new ArrayList<>();
    while (true) {
      CompletableFuture<List<RunLog.Entry>> next =
          log.follow(entries.isEmpty() ? from : last(entries));
      time.runUntilIdle();
      if (next.cancel(false)) {
        return entries;
      }
      entries.addAll(next.join());
    }
  }

  private static String last(List<RunLog.Entry> entries) {
    return entries.get(entries.size() - 1).cursor();
  }

  private int storedEvents() {
    return time.await(journal.streams("", Long.MAX_VALUE, 100)).stream()
        .mapToInt(head -> (int) head.position())
        .sum();
  }

  private static void assertInOrder(List<RunLog.Entry> entries) {
    Map<Optional<String>, Long> positions = new HashMap<>();
    Set<String> requested = new HashSet<>();
    Set<String> ended = new HashSet<>();
    for (RunLog.Entry entry : entries) {
      assertThat(entry.position()).isEqualTo(positions.merge(entry.session(), 1L, Long::sum));
      Object event = entry.event() instanceof RunEvent.MemberActivity e ? e.event() : entry.event();
      if (event instanceof RunEvent.MemberTurnRequested e) {
        requested.add(e.turn());
      } else if (event instanceof SessionEvent.TurnStarted e) {
        assertThat(requested).contains(e.turn());
      } else if (event instanceof SessionEvent.TurnEnded e) {
        ended.add(e.turn());
      } else if (event instanceof RunEvent.MemberTurnEnded e) {
        assertThat(ended).contains(e.turn().result().turn());
      }
    }
  }
}
