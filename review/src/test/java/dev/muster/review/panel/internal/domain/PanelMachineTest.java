package dev.muster.review.panel.internal.domain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.core.turn.domain.Usage;
import dev.muster.review.SampleDiffs;
import dev.muster.review.change.internal.domain.ParsedDiff;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.finding.domain.ReviewerStatus;
import dev.muster.review.panel.domain.ReviewEvent;
import dev.muster.review.panel.domain.ReviewLimits;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** One reviewer and two files, driven by hand. Each input takes a second. */
class PanelMachineTest {
  private static final PanelInput CALL = new PanelInput.ToolBegan(0, false, "read");
  private static final PanelInput REQUEST = new PanelInput.ToolBegan(0, true, "read");
  private static final PanelInput CLOSED = new PanelInput.Closed(0);
  private static final PanelInput CLEAN = says("NO_FINDINGS");

  private final ReviewLimits.Builder limits = ReviewLimits.builder().tools(1, 2);
  private final List<Object> seen = new ArrayList<>();

  @Test
  void aCallThatIsAskedForAndThenMadeCountsOnceAndThosePastTheCapInterruptOnce() {
    play(REQUEST, CALL, CALL, CALL, CALL);
    assertThat(seen)
        .endsWith(
            new ReviewEvent.ToolCalled("ann", 1, 2, "read"),
            new ReviewEvent.ToolCalled("ann", 2, 2, "read"),
            new PanelEffect.Interrupt(0));
  }

  @Test
  void aResultAddsUpEveryPart() {
    limits.partSize(1000);
    play(CLEAN, CLOSED, CLEAN, CLOSED);

    assertThat(seen)
        .contains(
            new ReviewEvent.PartStarted("ann", 1, 2), new ReviewEvent.PartStarted("ann", 2, 2));
    assertThat(result().reason()).isEmpty();
    assertThat(result().toolCalls()).isEqualTo(4);
    assertThat(result().usage()).contains(Usage.of(10, 2));
    assertThat(result().time()).hasSeconds(3);
    assertThat(result().answers()).hasSize(2).allMatch(ReviewerResult.Answer::counted);
  }

  @Test
  void timeThatRunsOutBetweenPartsAbortsTheReviewerAndNamesThePart() {
    limits.partSize(1000);
    play(CLEAN, new PanelInput.TimeUp(0), new PanelInput.Halt("later"), CLOSED);

    assertThat(seen).doesNotContain(new PanelEffect.Interrupt(0));
    assertThat(result().status()).isEqualTo(ReviewerStatus.ABORTED);
    assertThat(result().reason()).isEqualTo("it reached its time limit of 20m (part 2 of 2)");
  }

  @Test
  void aSecondAnswerInProseFailsAndSaysThatItWasAskedAgain() {
    play(says("Fine."), says("HIGH|oops"), CLOSED);
    assertThat(result().reason())
        .isEqualTo("asked to restate its answer, it did not: none of its rows could be read");
    assertThat(result().unread()).containsExactly("HIGH|oops");
  }

  @Test
  void aWriteUpIsSaidToBeOneWithTheFilesThatItMissed() {
    play(CALL, CALL, CALL, says(""), says("NO_FINDINGS\nFILES_READ: src/f0.py"), CLOSED);
    assertThat(result().reason()).contains("stopped at the tool cap", "as read, 1 of its files");
  }

  @Test
  void aWriteUpInProseAbortsAtTheCap() {
    play(CALL, CALL, CALL, says(""), says("Fine."), CLOSED);
    assertThat(result().reason())
        .startsWith("it was stopped at the cap of 2 tool calls, and gave no");
  }

  private static PanelInput says(String text) {
    TurnResult turn = TurnResult.of("t", TurnOutcome.COMPLETED, "", text);
    return new PanelInput.Answered(0, turn.withTools(2, List.of()).withUsage(Usage.of(5, 1)));
  }

  private ReviewerResult result() {
    return ((PanelEffect.Finish) seen.get(seen.size() - 1)).results().get(0);
  }

  private void play(PanelInput... inputs) {
    ReviewPlan plan =
        ReviewPlan.of(
            ParsedDiff.parse(SampleDiffs.many(2, 6)), FileExclusions.DEFAULTS, limits.build());
    PanelMachine machine =
        new PanelMachine(
            List.of(new PanelMachine.Member("ann", true, Optional.empty())),
            new PanelPrompts(plan, "", Map.of(), true));
    PanelMachine.State state = machine.initial();
    for (int i = 0; i <= inputs.length; i++) {
      PanelInput input = i == 0 ? new PanelInput.Begin() : inputs[i - 1];
      var step = machine.next(state, input, Instant.ofEpochSecond(100 + i));
      state = step.state();
      seen.addAll(step.events());
      seen.addAll(step.effects());
    }
  }
}
