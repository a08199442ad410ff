package dev.muster.review;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.fakes.Script;
import dev.muster.review.finding.domain.Finding;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.Severity;
import dev.muster.review.finding.domain.Verdict;
import dev.muster.review.panel.domain.ReviewLimits;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Who must be ok, and what becomes of the words of those who are not. */
class QuorumTest extends PanelFixture {
  private static final Script FAILS = Script.says("Let me see what").fail("no credit");
  private static final String SHOWN = "HIGH|src/app.py:6|The query is built from input";

  @Test
  void approvalNeedsAllUnlessTheQuorumIsLowered() {
    reviewer("ann", CLEAN, CLEAN, Script.says(HIGH));
    reviewer("ben", CLEAN, CLEAN, CLEAN);
    reviewer("cy", FAILS, FAILS, FAILS);

    assertThat(review(SampleDiffs.APP))
        .extracting(ReviewReport::verdict, ReviewReport::partial, ReviewReport::reason)
        .containsExactly(
            Verdict.INCOMPLETE, true, "only 2 of 3 reviewers finished ok, and approval needs all");
    options.quorum(2);
    ReviewReport lowered = review(SampleDiffs.APP);
    assertThat(lowered.verdict()).isEqualTo(Verdict.APPROVE);
    assertThat(lowered.reviewers().get(2).asides()).containsExactly("Let me see what");
    options.quorum(3);
    assertThat(review(SampleDiffs.APP).verdict()).isEqualTo(Verdict.CHANGES_REQUESTED);
  }

  static Stream<List<Script>> losesASevereFinding() {
    Script says = Script.says(HIGH + "\n");
    Script burst = says;
    for (int n = 0; n <= ReviewLimits.defaults().tools().cap(); n++) {
      burst = burst.tool(ToolCall.of("c" + n, ToolKind.READ, "read " + n), "text " + n);
    }
    return Stream.of(
        List.of(says.fail("no credit")),
        List.of(says.die("killed")),
        List.of(says.stop(StopReason.LIMIT)),
        List.of(says.hang()),
        List.of(says.say("REVIEW_INCOMPLETE: out of time")),
        List.of(says.emit(new AgentEvent.Failed("overloaded", true)), CLEAN),
        List.of(Script.says(SHOWN), FAILS),
        List.of(Script.says(SHOWN), Script.says(LOW)),
        List.of(Script.says("Hm."), says.fail("no credit")),
        List.of(Script.says("Hm.\nNO_FINDINGS"), says.fail("no credit")),
        List.of(says.say("Hm."), Script.says("REVIEW_INCOMPLETE: I had not finished")),
        List.of(burst, CLEAN));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("losesASevereFinding")
  void aSevereFindingThatDoesNotCountIsShownAndPreventsApproval(List<Script> turns) {
    reviewer("ann", turns.toArray(Script[]::new));
    reviewer("ben", CLEAN);
    options.quorum(1).limits(ReviewLimits.builder().reviewerTime(ofMinutes(5)).build());

    ReviewReport report = review(SampleDiffs.APP);

    assertThat(report.reason()).startsWith("unread words from ann");
    assertThat(report.verdict()).isEqualTo(Verdict.INCOMPLETE);
    assertThat(report.reviewers().get(0).unread()).contains(SHOWN);
    assertThat(report.findings()).noneMatch(finding -> finding.severity() == Severity.HIGH);
  }

  static Stream<List<Script>> objectsInProse() {
    String low = "LOW|x.py:1|Unused import|Remove it|style";
    Script chinese = Script.says("严重：用户输入被直接传给eval，可导致远程代码执行。");
    return Stream.of(
        List.of(
            Script.says("This lets every user run shell commands on the server. I would block it.")
                .die("killed")),
        List.of(chinese, chinese),
        List.of(Script.says("I was unable to see the diff."), CLEAN),
        List.of(
            Script.says("x.py:2 passes user input to eval, so anyone can run code.\n" + low),
            Script.says(low)),
        List.of(
            Script.says(low + ". Also CRITICAL: x.py:2 evals user input, do not merge."),
            Script.says(low)),
        List.of(
            Script.says("- **LOW** x.py:1: unused import. Worse, x.py:6 evals user input."),
            Script.says(low)));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("objectsInProse")
  void proseThatIsNoNarrationOutlivesAFailureOrAQuieterAnswer(List<Script> turns) {
    reviewer("ann", turns.toArray(Script[]::new));
    reviewer("ben", CLEAN);
    options.quorum(1);

    assertThat(review(SampleDiffs.APP).reason()).startsWith("unread words from ann");
  }

  @Test
  void aFindingOnAnEarlierPartOutlivesAFailureOnALaterOne() {
    reviewer("ann", Script.says(HIGH), FAILS);
    reviewer("ben", CLEAN, CLEAN);
    options.quorum(1).limits(ReviewLimits.builder().partSize(2_000).build());

    ReviewReport report = review(SampleDiffs.many(2, 15));

    assertThat(report.verdict()).isEqualTo(Verdict.INCOMPLETE);
    assertThat(report.reviewers().get(0).unread()).contains(SHOWN);
  }

  @Test
  void theFirstAnswersFindingsCountOnceWhateverComesOfTheQuestion() {
    Script first = Script.says(HIGH + "\nThe count is odd too.");
    String reworded = "HIGH|src/app.py:6|Input reaches the SQL|Bind it|security\n" + LOW;
    reviewer(
        "ann", first, FAILS, first, CLEAN, first, Script.says(LOW), first, Script.says(reworded));

    for (int findings : List.of(1, 1, 2, 2)) {
      ReviewReport report = review(SampleDiffs.APP);
      assertThat(report.findings())
          .hasSize(findings)
          .extracting(Finding::severity)
          .contains(Severity.HIGH);
      assertThat(report.reviewers().get(0).unread()).contains("The count is odd too.");
    }
  }
}
