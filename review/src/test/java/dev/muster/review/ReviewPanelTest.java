package dev.muster.review;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.core.MusterException;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.session.Sessions;
import dev.muster.core.time.spi.Scheduler;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.Usage;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.review.finding.domain.Finding;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.finding.domain.ReviewerStatus;
import dev.muster.review.finding.domain.Severity;
import dev.muster.review.finding.domain.Verdict;
import dev.muster.review.panel.domain.ReviewEvent;
import dev.muster.review.panel.domain.ReviewLimits;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReviewPanelTest extends PanelFixture {
  private static Script after(int minutes) {
    return Script.empty().pause(ofMinutes(minutes)).say("NO_FINDINGS");
  }

  @Test
  void oneOfThreeFailsAndTheOthersAreKept() {
    reviewer("ann", reads(2).emit(new AgentEvent.Used(Usage.of(70, 30))).say(LOW));
    reviewer("ben", Script.says(LOW).fail("no credit"));
    reviewer("cy", CLEAN);
    options.quorum(2);

    ReviewReport report = review(SampleDiffs.APP);

    assertThat(statuses(report)).containsExactly("ann ok", "ben failed", "cy ok");
    assertThat(report)
        .extracting(ReviewReport::verdict, ReviewReport::partial, ReviewReport::okCount)
        .containsExactly(Verdict.APPROVE, true, 2);
    assertThat(report.findings())
        .extracting(Finding::severity, Finding::anchored)
        .containsExactly(tuple(Severity.LOW, true));
    assertThat(report.reviewers().get(0))
        .extracting(ReviewerResult::time, ReviewerResult::toolCalls, ReviewerResult::usage)
        .containsExactly(Duration.ofSeconds(2), 2, Optional.of(Usage.of(70, 30)));
    assertThat(report.reviewers().get(1).reason()).isEqualTo("no credit");
    assertThat(report.reason()).endsWith("from the 2 of 3 reviewers that finished ok");
  }

  @Test
  void aReviewerThatIsStoppedCountsForNothingButItsTextIsKept() {
    reviewer("cancelled", Script.says(HIGH).stop(StopReason.CANCELLED));
    reviewer("cut", Script.says(HIGH).stop(StopReason.LIMIT));
    reviewer("deaf", Script.says(HIGH).ignoringCancel());
    reviewer("slow", Script.says(HIGH).hang());
    options.limits(ReviewLimits.builder().reviewerTime(ofMinutes(2)).build());

    ReviewReport report = review(SampleDiffs.APP);

    assertThat(report.reviewers()).allMatch(result -> result.status() == ReviewerStatus.ABORTED);
    assertThat(report.reviewers())
        .flatExtracting(ReviewerResult::answers)
        .hasSize(4)
        .containsOnly(new ReviewerResult.Answer(HIGH, false));
    assertThat(report.reviewers().get(3).reason()).isEqualTo("it reached its time limit of 2m");
    assertThat(report.findings()).isEmpty();
    assertThat(report.verdict()).isEqualTo(Verdict.INCOMPLETE);
    assertThat(report.unreviewed()).containsExactly("src/app.py");
  }

  @Test
  void onlyProseGetsOneRequestToRestate() {
    ScriptedAgent ann = reviewer("ann", Script.says("The query looks unsafe."), Script.says(HIGH));
    ScriptedAgent ben = reviewer("ben", Script.says("Fine."), Script.says("I said fine."), CLEAN);
    ScriptedAgent cy = reviewer("cy", Script.empty().think("NO_FINDINGS"), CLEAN);

    ReviewReport report = review(SampleDiffs.APP);

    assertThat(statuses(report)).containsExactly("ann ok", "ben failed", "cy failed");
    assertThat(List.of(ann, ben, cy))
        .extracting(agent -> agent.requests().size())
        .containsExactly(2, 2, 1);
    assertThat(ann.opened()).hasSize(1);
    assertThat(report.reviewers().get(0).answers())
        .extracting(ReviewerResult.Answer::counted)
        .containsExactly(false, true);
    assertThat(report.verdict()).isEqualTo(Verdict.CHANGES_REQUESTED);
  }

  @Test
  void reviewersRunInParallelUpToTheBoundAndTakeTurnsInALane() {
    reviewer("a", ScriptedAgent.of(after(3)), builder -> builder.lane("key"));
    reviewer("b", ScriptedAgent.of(after(1)), builder -> builder.lane("KEY"));
    reviewer("c", after(1));
    reviewer("d", after(1));
    options.limits(ReviewLimits.builder().atOnce(2).build());
    Instant zero = time.now();
    List<String> starts = new ArrayList<>();

    Review review = start(SampleDiffs.APP);
    review.subscribe(
        Runnable::run,
        event -> {
          if (event instanceof ReviewEvent.PartStarted e) {
            starts.add(e.reviewer() + Duration.between(zero, time.now()).toMinutes());
          }
        });

    assertThat(review.await().okCount()).isEqualTo(4);
    assertThat(starts).containsExactly("a0", "c0", "d1", "b3");
  }

  @Test
  void theDeadlineAbortsThoseAtWorkAndSkipsTheRest() {
    reviewer("a", after(4));
    reviewer("b", after(4));
    ScriptedAgent last = reviewer("c", CLEAN);
    options.limits(ReviewLimits.builder().atOnce(1).deadline(ofMinutes(5)).build());

    ReviewReport report = review(SampleDiffs.APP);

    assertThat(statuses(report)).containsExactly("a ok", "b aborted", "c skipped");
    assertThat(report.reviewers().get(2).reason()).contains("deadline of 5m");
    assertThat(last.opened()).isEmpty();
  }

  @Test
  void aCancelledReviewKeepsWhatItHasAndDoesNotApprove() {
    reviewer("a", Script.says(LOW));
    reviewer("b", after(4));
    reviewer(
        "c", ScriptedAgent.of(CLEAN).openingAfter(Duration.ofSeconds(100)), builder -> builder);
    Review review = start(SampleDiffs.APP);
    time.advance(ofMinutes(1));

    review.result().cancel(true);

    assertThat(statuses(review.await())).containsExactly("a ok", "b aborted", "c aborted");
    assertThat(review.await())
        .extracting(ReviewReport::verdict, ReviewReport::reason)
        .containsExactly(Verdict.INCOMPLETE, "the review was cancelled");
    assertThat(review.await().findings()).hasSize(1);
  }

  @Test
  void closingThePanelCancelsAReviewThatHasNotBegun() {
    ScriptedAgent agent = reviewer("a", CLEAN);
    Review review = start(SampleDiffs.APP);

    panel.close();

    assertThat(statuses(review.await())).containsExactly("a skipped");
    assertThat(agent.opened()).isEmpty();
    assertThatThrownBy(() -> start(SampleDiffs.APP)).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void reviewersAreReadOnlyAndHaveTheirOwnModel() {
    ScriptedAgent agent =
        reviewer(
            "a",
            ScriptedAgent.of(Script.empty().write("x.txt", "x").say("NO_FINDINGS")),
            builder -> builder.model("big"));

    assertThat(review(SampleDiffs.APP).verdict()).isEqualTo(Verdict.APPROVE);
    assertThat(folder).isEmptyDirectory();
    assertThat(agent.opened().get(0).model()).contains("big");
  }

  @Test
  void anEmptyDiffSaysSoAndStartsNobody() {
    ScriptedAgent agent = reviewer("a", CLEAN);

    ReviewReport report = review("\n");

    assertThat(report.verdict()).isEqualTo(Verdict.INCOMPLETE);
    assertThat(report.reason()).startsWith("the diff is empty");
    assertThat(agent.opened()).isEmpty();
  }

  @Test
  void badInputIsNamedBeforeAnyReviewerStarts() {
    assertThatThrownBy(options::build).hasMessageContaining("number of reviewers is 0");
    ScriptedAgent agent = reviewer("ann", CLEAN);
    assertThatThrownBy(() -> review("not a diff"))
        .isInstanceOf(MusterException.class)
        .hasMessageContaining("malformed");
    assertThatThrownBy(() -> options.quorum(2).build())
        .hasMessageContaining("quorum is 2 but the panel has 1");
    reviewer("Ann", CLEAN);
    assertThatThrownBy(options::build).hasMessageContaining("two reviewers are named 'Ann'");
    assertThat(agent.opened()).isEmpty();
  }

  @Test
  void aLateListenerGetsEveryEvent() {
    reviewer("a", reads(1).say("Fine."), CLEAN);
    Review review = start(SampleDiffs.APP);
    review.await();
    List<ReviewEvent> late = new ArrayList<>();

    review.subscribe(Runnable::run, late::add);
    time.runUntilIdle();

    assertThat(late)
        .isEqualTo(events)
        .extracting(event -> event.getClass().getSimpleName())
        .containsExactly(
            "ChangeRead",
            "PartStarted",
            "SessionOpened",
            "ToolCalled",
            "AskedAgain",
            "ReviewerEnded",
            "ReviewEnded");
  }

  @Test
  void reviewsShareAJournalWithTheHost() {
    reviewer("a", Script.says(LOW), Script.says(HIGH));
    try (Journal journal = Journal.inMemory();
        Sessions sessions =
            Sessions.builder().sharedJournal(journal).scheduler(time).executor(time).build()) {
      panel = ReviewPanel.builder().sharedJournal(journal).scheduler(time).executor(time).build();
      List<Review> both = List.of(start(SampleDiffs.APP), start(SampleDiffs.APP));
      assertThat(both)
          .extracting(review -> review.await().verdict())
          .containsExactly(Verdict.APPROVE, Verdict.CHANGES_REQUESTED);
      panel.close();

      String session =
          events.stream()
              .flatMap(
                  event ->
                      event instanceof ReviewEvent.SessionOpened e
                          ? Stream.of(e.session())
                          : Stream.empty())
              .findFirst()
              .orElseThrow();
      assertThat(time.await(sessions.history(session, Long.MAX_VALUE, 10)).messages())
          .last()
          .extracting(Message::text)
          .isEqualTo(LOW);
    }
  }

  @Test
  void aJournalThatCannotBeUsedFailsTheReviewersAndNotTheHost() {
    reviewer("a", CLEAN);
    Journal journal = Journal.inMemory();
    journal.close();
    panel = ReviewPanel.builder().sharedJournal(journal).scheduler(time).executor(time).build();

    assertThat(statuses(review(SampleDiffs.APP))).containsExactly("a failed");
  }

  @Test
  void oneThatStopsAtADenialIsAskedOnceToGoOn() {
    Script denied =
        Script.empty().ask(ToolCall.of("x", ToolKind.EXECUTE, "git diff"), CLEAN, Script.empty());
    reviewer("ann", denied, Script.says(LOW));
    reviewer("ben", denied, denied, CLEAN);

    ReviewReport report = review(SampleDiffs.APP);

    assertThat(statuses(report)).containsExactly("ann ok", "ben failed");
    assertThat(report.reviewers().get(1).reason()).contains("'git diff' was denied");
  }

  @Test
  void aReadThatNeverReturnsEndsAtTheDeadline() {
    reviewer("a", CLEAN);
    AtomicBoolean losesNext = new AtomicBoolean(true);
    panel = losing(losesNext);

    ReviewReport report =
        panel.start(Change.diff(folder, SampleDiffs.APP), options.build()).await();

    assertThat(statuses(report)).containsExactly("a skipped");
    assertThat(report.reason()).contains("deadline of 1h");
  }

  @Test
  void aMergeThatNeverReturnsIsDoneAgainByWords() {
    reviewer("a", Script.says(HIGH));
    AtomicBoolean losesNext = new AtomicBoolean();
    panel = losing(losesNext);
    Review review = panel.start(Change.diff(folder, SampleDiffs.APP), options.build());
    time.runNext();
    losesNext.set(true);

    assertThat(review.await().findings()).hasSize(1);
    assertThat(review.await().notices()).singleElement().asString().contains("took longer than 2m");
  }

  @Test
  void anErrorOnThePanelsThreadEndsTheReviewWithNoApproval() {
    reviewer("a", Script.empty().hang());
    AtomicBoolean failsNext = new AtomicBoolean();
    Scheduler failing =
        (Scheduler)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Scheduler.class},
                (proxy, method, arguments) -> {
                  if (method.getName().equals("now") && failsNext.getAndSet(false)) {
                    throw new OutOfMemoryError("scripted");
                  }
                  return method.invoke(time, arguments);
                });
    panel = ReviewPanel.builder().noCheckouts().scheduler(failing).executor(time).build();
    Review review = panel.start(Change.diff(folder, SampleDiffs.APP), options.build());
    time.advance(Duration.ofSeconds(1));
    failsNext.set(true);
    time.advance(Duration.ofSeconds(30));

    assertThat(review.await().verdict()).isEqualTo(Verdict.INCOMPLETE);
    assertThat(review.await().reason()).contains("OutOfMemoryError");
  }

  /** A panel whose next blocking call is never run, as if it hung. */
  private ReviewPanel losing(AtomicBoolean next) {
    Executor executor =
        task -> {
          if (!task.getClass().getName().contains("BlockingCall") || !next.getAndSet(false)) {
            time.execute(task);
          }
        };
    return ReviewPanel.builder().scheduler(time).executor(executor).noCheckouts().build();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "HIGH|src/app.py:6|The query is built from input",
        "[{\"severity\": \"high\", \"problem\": \"The query is bui"
      })
  void aRestatementCannotTakeBackAFinding(String draft) {
    reviewer("ann", Script.says(draft), CLEAN, Script.says(draft), Script.says(HIGH));

    assertThat(review(SampleDiffs.APP).verdict()).isEqualTo(Verdict.INCOMPLETE);
    assertThat(review(SampleDiffs.APP).reviewers().get(0))
        .extracting(result -> result.remarks().size(), ReviewerResult::unread)
        .containsExactly(1, List.of());
  }
}
