package dev.muster.orchestration.reflect.internal.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.reply.internal.domain.WordOverlap;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunEvent.IterationEnded;
import dev.muster.orchestration.run.domain.RunEvent.WorkSaved;
import dev.muster.orchestration.run.domain.RunEvent.WorkspaceReady;
import java.util.List;

/**
 * Tells when a team makes no progress: nothing new from the judge, and no new code.
 *
 * @param states every state that the workspace has had
 * @param newCode whether a member has brought it to a new one in this iteration
 * @param sentBack whether the work has been sent back since it last reached a new one
 * @param judgements those of the last few iterations, oldest first
 */
public record StallDetector(
    List<String> states, boolean newCode, boolean sentBack, List<String> judgements) {
  static final StallDetector NONE = new StallDetector(List.of(), false, false, List.of());

  private static final int REMEMBERED = 5;
  private static final double ALIKE = 0.9;
  private static final int COMPARED_CHARACTERS = 100_000;

  public boolean isStalled(String judgement) {
    String text = comparable(judgement);
    return !newCode
        && (text.isEmpty()
            || judgements.contains(text)
            || (!judgements.isEmpty()
                && WordOverlap.jaccard(text, judgements.get(judgements.size() - 1)) > ALIKE));
  }

  StallDetector apply(RunEvent event, Iteration current) {
    if (event instanceof WorkspaceReady e) {
      return new StallDetector(List.of(e.site().start().state()), false, false, judgements);
    }
    if (event instanceof WorkSaved e) {
      return reached(e.snapshot().state(), e.changed() && e.member().isPresent());
    }
    if (event instanceof RunEvent.WorkMerged e) {
      return reached(e.snapshot().state(), true);
    }
    if (event instanceof IterationEnded e) {
      List<String> all =
          current
              .judgement()
              .map(turn -> Immutable.plus(judgements, comparable(turn.text())))
              .orElse(judgements);
      return new StallDetector(
          states,
          false,
          sentBack || e.verdict() == RunEvent.IterationVerdict.SENT_BACK,
          Immutable.last(all, REMEMBERED));
    }
    return this;
  }

  private StallDetector reached(String state, boolean byMember) {
    return states.contains(state)
        ? this
        : new StallDetector(
            Immutable.plus(states, state), newCode || byMember, sentBack && !byMember, judgements);
  }

  private static String comparable(String judgement) {
    return Excerpts.ends(judgement.strip(), COMPARED_CHARACTERS);
  }
}
