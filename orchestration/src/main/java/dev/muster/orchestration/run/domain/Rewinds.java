package dev.muster.orchestration.run.domain;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Takes a run back to the start of an iteration.
 *
 * <p>The wish is stored first. From then on every driver ends what is under way, saves it, and
 * restores the worktrees and the conversations, which is safe to repeat; only then does the run's
 * own state go back. So a crash at any point leaves nothing half rewound for a member to see.
 */
final class Rewinds {
  private Rewinds() {}

  static Optional<String> obstacle(RunFacts facts, RunInput.Rewind rewind) {
    int begun = facts.history().marks().size();
    if (facts.spec().inPlace()) {
      return Optional.of(
          "it works in place, where a rewind could take back your own changes; rewind to a checkpoint instead");
    }
    if (rewind.iteration() < 1 || rewind.iteration() > begun) {
      return Optional.of(
          "it has no iteration "
              + rewind.iteration()
              + (begun == 0
                  ? ": none has begun"
                  : begun == 1 ? "; only 1 has begun" : "; give 1 to " + begun));
    }
    return Budgets.spentForGood(facts)
        .or(
            () ->
                facts
                    .history()
                    .before(rewind.iteration())
                    .cycle()
                    .refusal(new RunEvent.MessageSent(Optional.empty(), rewind.instruction())));
  }

  /** A setup command is left to finish, since the rewind keeps what it installs. */
  static void begin(RunTransition t, RunInput.Rewind rewind) {
    t.record(new RunEvent.RewindRequested(rewind.iteration(), rewind.instruction()));
    t.hurry(task -> !(task instanceof RunEffect.RunSetup));
  }

  static void restore(RunTransition t, RunEvent.RewindRequested asked) {
    History history = t.facts().history();
    History.Mark mark = history.before(asked.iteration());
    Map<String, MemberTurn> lastTurns = new LinkedHashMap<>();
    history.turns().stream()
        .limit(mark.turns())
        .filter(turn -> turn.session().isPresent())
        .forEachOrdered(turn -> lastTurns.put(turn.member(), turn));
    t.await(
        step ->
            new RunEffect.Restore(
                step,
                history.rewinds() + 1,
                mark.ground().own().orElseThrow().latest(),
                mark.ground().byMember(Groundwork.Place::latest),
                List.copyOf(lastTurns.values())));
  }

  /** The instruction follows the iteration's start, so that another rewind to it drops this one. */
  static void restored(RunTransition t) {
    RunEvent.RewindRequested asked = t.facts().rewinding().orElseThrow();
    t.record(new RunEvent.RunRewound(asked.iteration()));
    t.record(new RunEvent.IterationStarted(asked.iteration()));
    if (!asked.instruction().isBlank()) {
      t.record(new RunEvent.MessageSent(Optional.empty(), asked.instruction()));
    }
  }
}
