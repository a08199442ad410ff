package dev.muster.orchestration.reflect.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunEvent.IterationEnded;
import dev.muster.orchestration.run.domain.RunEvent.WorkSaved;
import dev.muster.orchestration.run.domain.RunEvent.WorkspaceReady;
import java.util.List;

/**
 * Notices a team that goes round in circles: nothing new from the judge, and no new code.
 *
 * @param states every state that the workspace has had
 * @param novel whether a member has brought it to a new one in this iteration
 * @param judgements those of the last few iterations, oldest first
 * @param streak how many iterations in a row have stalled
 */
record Stalls(List<String> states, boolean novel, List<String> judgements, int streak) {
  static final Stalls NONE = new Stalls(List.of(), false, List.of(), 0);

  private static final int REMEMBERED = 5;
  private static final double ALIKE = 0.9;
  private static final int COMPARED_CHARACTERS = 100_000;

  boolean isStalled(String judgement) {
    String text = comparable(judgement);
    boolean repeats =
        text.isEmpty()
            || judgements.contains(text)
            || (!judgements.isEmpty()
                && Similarity.jaccard(text, judgements.get(judgements.size() - 1)) > ALIKE);
    return repeats && !novel;
  }

  Stalls apply(RunEvent event, Round round) {
    if (event instanceof WorkspaceReady e) {
      return new Stalls(List.of(e.site().start().state()), false, judgements, streak);
    }
    if (event instanceof WorkSaved e && !states.contains(e.snapshot().state())) {
      return new Stalls(
          Immutable.plus(states, e.snapshot().state()),
          novel || (e.changed() && e.member().isPresent()),
          judgements,
          streak);
    }
    if (event instanceof RunEvent.WorkMerged e && !states.contains(e.snapshot().state())) {
      return new Stalls(Immutable.plus(states, e.snapshot().state()), true, judgements, streak);
    }
    if (event instanceof IterationEnded e) {
      List<String> all =
          round
              .judgement()
              .filter(turn -> round.judged().isPresent())
              .map(turn -> Immutable.plus(judgements, comparable(turn.text())))
              .orElse(judgements);
      return new Stalls(
          states, false, Immutable.last(all, REMEMBERED), e.stalled() ? streak + 1 : 0);
    }
    return this;
  }

  private static String comparable(String judgement) {
    return Excerpts.ends(judgement.strip(), COMPARED_CHARACTERS);
  }
}
