package dev.muster.orchestration.run.domain;

import dev.muster.orchestration.reflect.domain.ReflectCycle.Move;
import dev.muster.orchestration.workspace.domain.MergeOffer;
import dev.muster.orchestration.workspace.domain.Snapshot;
import java.util.List;
import java.util.Optional;

/** Turns the cycle's moves into events and tasks. */
final class Moves {
  private Moves() {}

  static void make(RunTransition t, Move move) {
    int iteration = t.facts().cycle().iteration();
    Groundwork ground = t.facts().ground();
    if (move instanceof Move.Note m) {
      Budgets.unbounded(t.facts())
          .filter(reason -> m.event() instanceof RunEvent.IterationStarted)
          .ifPresentOrElse(
              reason -> t.end(RunOutcome.MAX_ITERATIONS, reason), () -> t.record(m.event()));
    } else if (move instanceof Move.Ask m) {
      ask(t, m);
    } else if (move instanceof Move.NeedDiff m) {
      t.await(step -> new RunEffect.ReadDiff(step, m.limit()));
    } else if (move instanceof Move.NeedChange m) {
      t.await(step -> new RunEffect.ReadChange(step, m.limit()));
    } else if (move instanceof Move.Check m) {
      t.record(new RunEvent.GateStarted(iteration, t.facts().spec().gates().get(m.gate()).label()));
      t.await(
          step ->
              new RunEffect.CheckGate(
                  step,
                  m.gate(),
                  iteration,
                  iteration > 0 && ground.hasChanged(),
                  Budgets.left(t.facts())));
    } else if (move instanceof Move.Survey) {
      t.await(RunEffect.AskRadar::new);
    } else if (move instanceof Move.Merge m) {
      List<MergeOffer> offers =
          m.members().stream()
              .map(member -> new MergeOffer(member, ground.of(Optional.of(member)).latest()))
              .toList();
      t.await(step -> new RunEffect.MergeWork(step, offers));
    } else if (move instanceof Move.CatchUp m) {
      Snapshot landed = ground.own().orElseThrow().latest();
      m.desks()
          .forEach(
              desk ->
                  t.await(
                      step ->
                          new RunEffect.CatchUp(
                              step, desk.member(), landed, desk.conflict(), desk.oneSideMeant())));
    } else if (move instanceof Move.End m) {
      t.end(m.outcome(), m.reason());
    } else {
      throw new AssertionError("the run machine has no transition for " + move);
    }
  }

  private static void ask(RunTransition t, Move.Ask ask) {
    Optional<String> exhausted = Budgets.exhausted(t.facts());
    if (exhausted.isPresent() && t.facts().cycle().inFlight().isEmpty()) {
      t.stop(RunOutcome.BUDGET_EXHAUSTED, exhausted.get());
      return;
    }
    for (Move.Ask.Turn turn : ask.turns()) {
      // Under the same id after a restart, so that a session can tell a turn that it has had.
      RunEvent.MemberTurnRequested request =
          t.facts()
              .inFlight(turn.member())
              .orElseGet(
                  () ->
                      new RunEvent.MemberTurnRequested(
                          turn.member(),
                          t.facts().cycle().iteration(),
                          ask.purpose(),
                          t.facts().nextTurnId()));
      t.record(request);
      takeTurn(t, request, turn.prompt(), turn.afresh());
    }
    t.hurry(
        task ->
            task instanceof RunEffect.TakeTurn turn && t.facts().cycle().isStopping(turn.member()));
  }

  /** An earlier host died while halting. The turns' text and work are still to be collected. */
  static void collect(RunTransition t) {
    t.facts()
        .cycle()
        .inFlight()
        .forEach(turn -> takeTurn(t, turn, "The run is stopping. Do nothing more.", false));
    t.hurry(task -> true);
  }

  private static void takeTurn(
      RunTransition t, RunEvent.MemberTurnRequested turn, String prompt, boolean afresh) {
    t.await(
        step ->
            new RunEffect.TakeTurn(
                step,
                turn.member(),
                turn.turn(),
                prompt,
                Budgets.forTurn(t.facts()),
                Optional.of(true).filter(any -> afresh)));
  }
}
