package dev.muster.review.panel.domain;

import dev.muster.core.machine.domain.Step;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.review.change.domain.Diff;
import dev.muster.review.change.internal.domain.ParsedDiff;
import dev.muster.review.finding.domain.ReviewAggregator;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.panel.internal.domain.FileExclusions;
import dev.muster.review.panel.internal.domain.PanelEffect;
import dev.muster.review.panel.internal.domain.PanelInput;
import dev.muster.review.panel.internal.domain.PanelMachine;
import dev.muster.review.panel.internal.domain.PanelPrompts;
import dev.muster.review.panel.internal.domain.ReviewPlan;
import dev.muster.review.panel.internal.domain.ReviewerInstructions;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A panel's decisions, for a host that runs the reviewers' turns itself, as a run does. It is the
 * panel's own machine, with the default exclusions and parts. The hunks are always in the prompts,
 * and time limits, permissions and tool calls are the host's affair. Immutable and pure.
 */
public final class PanelTurns {
  private final Optional<ParsedDiff> diff;
  private final PanelPrompts prompts;

  /** What follows a reviewer's turns so far. */
  public sealed interface Next {}

  /**
   * Give it another turn.
   *
   * @param beginsPart whether this shows a part of the change, and belongs in a fresh conversation
   */
  public record Ask(String prompt, boolean beginsPart) implements Next {}

  /** It has finished, well or badly. */
  public record Done(ReviewerResult result) implements Next {}

  private PanelTurns(Optional<ParsedDiff> diff, String messages) {
    ReviewLimits limits = ReviewLimits.builder().largeDiff(Integer.MAX_VALUE).build();
    ParsedDiff files = diff.orElseGet(() -> ParsedDiff.parse(""));
    ReviewPlan plan = ReviewPlan.of(files, FileExclusions.DEFAULTS, limits);
    this.diff = diff;
    prompts = new PanelPrompts(plan, messages, Map.of(), false);
  }

  /**
   * For a change.
   *
   * @param messages those of its commits, which may be blank
   */
  public static PanelTurns of(Diff diff, String messages) {
    return new PanelTurns(Optional.of(ParsedDiff.of(diff)), messages);
  }

  /**
   * For reviewers with no diff. The host writes the first prompt, which must hold {@link
   * ReviewerResult#answerFormat}.
   */
  public static PanelTurns withoutDiff() {
    return new PanelTurns(Optional.empty(), "");
  }

  /** The standing instructions that a panel gives a reviewer of this name by default. */
  public static String instructions(String reviewer) {
    return ReviewerInstructions.DEFAULTS.text(reviewer, Optional.empty());
  }

  /**
   * Why no reviewer should be asked, if so.
   *
   * @param description such as "the changes since main"
   */
  public Optional<String> reasonToSkip(String description) {
    return diff.flatMap(known -> prompts.plan().reasonToSkip(description));
  }

  /** The change's files and commit messages, as they stand in a prompt. */
  public String outline() {
    return prompts.outline();
  }

  /**
   * What follows these turns.
   *
   * @param turns the reviewer's answer to each {@link Ask} so far, in order
   */
  public Next next(String reviewer, boolean tools, List<TurnResult> turns) {
    PanelMachine machine =
        new PanelMachine(
            List.of(new PanelMachine.Member(reviewer, tools, Optional.empty())), prompts);
    PanelMachine.State state = machine.initial();
    Iterator<TurnResult> answers = turns.iterator();
    Deque<PanelInput> inputs = new ArrayDeque<>(List.of(new PanelInput.Begin()));
    while (true) {
      Step<PanelMachine.State, ReviewEvent, PanelEffect> step =
          machine.next(state, inputs.remove(), Instant.EPOCH);
      state = step.state();
      for (PanelEffect effect : step.effects()) {
        if (effect instanceof PanelEffect.Finish finish) {
          return new Done(finish.results().get(0));
        } else if (effect instanceof PanelEffect.Close) {
          inputs.add(new PanelInput.Closed(0));
        } else if (effect instanceof PanelEffect.Ask && answers.hasNext()) {
          inputs.add(new PanelInput.Answered(0, answers.next()));
        } else if (effect instanceof PanelEffect.Ask ask) {
          return new Ask(
              ask.prompt(),
              step.events().stream().anyMatch(ReviewEvent.PartStarted.class::isInstance));
        }
      }
    }
  }

  /** A new builder that knows the change, for the reviewers' results. */
  public ReviewAggregator.Builder aggregator() {
    ReviewAggregator.Builder aggregator = prompts.plan().applyTo(ReviewAggregator.builder());
    diff.ifPresent(aggregator::diff);
    return aggregator;
  }
}
