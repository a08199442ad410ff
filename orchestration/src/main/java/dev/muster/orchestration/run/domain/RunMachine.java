package dev.muster.orchestration.run.domain;

import dev.muster.core.machine.domain.Step;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.reflect.domain.ReflectCycle.Move;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Every decision about a run, as a pure function.
 *
 * <p>An input is first turned into facts. What to do next is then read from the facts alone: save
 * what is unsaved, stop if asked to, lay the groundwork, and otherwise make the {@link
 * ReflectCycle}'s next move. So any prefix of a run's events is a place from which it can go on.
 */
public final class RunMachine {
  private RunMachine() {}

  /**
   * The step that follows from an input. An input that is stale or out of place changes nothing.
   */
  public static Step<RunState, RunEvent, RunEffect> next(
      RunState state, RunInput input, Instant now) {
    RunTransition t = new RunTransition((RunStateValue) state);
    boolean started = t.state().facts().isPresent();
    if (input instanceof RunInput.Start start) {
      if (!started) {
        t.record(new RunEvent.RunStarted(start.run(), start.spec(), now));
        Budgets.startClock(t);
        advance(t);
      }
    } else if (started && input instanceof RunInput.Restart) {
      restart(t);
    } else if (started && t.facts().ended().isEmpty()) {
      onInput(t, input);
    }
    return t.step();
  }

  private static void onInput(RunTransition t, RunInput input) {
    if (input instanceof RunInput.Cancel e) {
      t.stop(RunOutcome.CANCELLED, e.reason());
      advance(t);
    } else if (input instanceof RunInput.Pause) {
      pause(t);
    } else if (input instanceof RunInput.Resume) {
      if (t.facts().pace().gear() != Pace.Gear.GOING) {
        resumed(t, t.facts().pace().gear() == Pace.Gear.PAUSED);
      }
    } else if (input instanceof RunInput.Tick tick) {
      Budgets.ticked(t, tick);
    } else if (input instanceof RunInput.Answer answer) {
      t.state()
          .awaited()
          .filter(task -> task.step() == answer.step())
          .ifPresent(task -> answered(t, task, answer));
    } else {
      throw new AssertionError("the run machine has no transition for " + input);
    }
  }

  private static void restart(RunTransition t) {
    RunFacts facts = t.facts();
    if (facts.ended().isPresent()) {
      t.perform(new RunEffect.Finish(facts.result().orElseThrow()));
    } else if (t.state().awaited().isEmpty()) {
      List<String> members =
          Stream.concat(
                  facts.turns().stream().map(MemberTurn::member),
                  facts.inFlight().stream().map(RunEvent.TurnRequested::member))
              .distinct()
              .toList();
      t.await(
          step ->
              new RunEffect.TakeOver(
                  step, facts.ground().site(), facts.ground().latest(), members));
    }
  }

  private static void pause(RunTransition t) {
    if (t.state().isPaused()) {
      t.perform(new RunEffect.ConfirmPause());
    } else if (t.facts().pace().gear() == Pace.Gear.GOING && t.facts().stopping().isEmpty()) {
      t.record(new RunEvent.PauseRequested());
    }
  }

  private static void resumed(RunTransition t, boolean clockStood) {
    t.record(new RunEvent.RunResumed());
    if (clockStood && t.facts().stopping().isEmpty()) {
      Budgets.startClock(t);
    }
    advance(t);
  }

  private static void answered(RunTransition t, RunEffect.Task task, RunInput.Answer answer) {
    t.answered();
    if (!(task instanceof RunEffect.TakeOver)) {
      take(t, task, answer);
      advance(t);
    } else if (answer instanceof RunInput.TakenOver) {
      resumed(t, true);
    } else {
      // Ending the run here would throw away what a better equipped host could finish.
      t.perform(
          new RunEffect.GiveUp(
              answer instanceof RunInput.TaskFailed e
                  ? e.reason()
                  : "the driver gave the wrong answer"));
    }
  }

  private static void take(RunTransition t, RunEffect.Task task, RunInput.Answer answer) {
    if (task instanceof RunEffect.OpenWorkspace && answer instanceof RunInput.WorkspaceOpened e) {
      t.record(new RunEvent.WorkspaceReady(e.site()));
      e.notices().forEach(t::notice);
    } else if (task instanceof RunEffect.RunSetup setup && answer instanceof RunInput.Checked e) {
      setupFinished(t, setup.command(), e.result());
    } else if (task instanceof RunEffect.CheckGate check && answer instanceof RunInput.Checked e) {
      t.record(
          new RunEvent.GateChecked(
              check.iteration(), t.facts().spec().gates().get(check.gate()).label(), e.result()));
    } else if (task instanceof RunEffect.TakeTurn && answer instanceof RunInput.TurnTaken e) {
      turnFinished(t, Optional.of(e.session()), e.result());
    } else if (task instanceof RunEffect.SaveWork save && answer instanceof RunInput.Saved e) {
      saved(t, save, e);
    } else if (task instanceof RunEffect.ReadDiff && answer instanceof RunInput.DiffRead e) {
      if (t.facts().stopping().isEmpty()
          && (t.facts().pace().gear() == Pace.Gear.GOING || t.facts().inFlight().isPresent())) {
        make(t, t.facts().cycle().next(Optional.of(e.diff())));
      }
    } else if (answer instanceof RunInput.TaskFailed e) {
      failed(t, task, e.reason());
    } else {
      failed(t, task, "the driver answered with " + answer.getClass().getSimpleName());
    }
  }

  /** A turn or command that broke off is still closed, so that what it changed is saved. */
  private static void failed(RunTransition t, RunEffect.Task task, String cause) {
    String reason = attempt(task) + ": " + cause;
    if (task instanceof RunEffect.SaveWork) {
      end(t, RunOutcome.FAILED, reason);
      return;
    }
    if (t.facts().stopping().isPresent()) {
      t.notice(reason);
    }
    t.stop(RunOutcome.FAILED, reason);
    if (task instanceof RunEffect.TakeTurn turn) {
      turnFinished(t, Optional.empty(), TurnResult.of(turn.turn(), TurnOutcome.FAILED, cause, ""));
    } else if (task instanceof RunEffect.RunSetup || task instanceof RunEffect.CheckGate) {
      take(
          t,
          task,
          new RunInput.Checked(task.step(), CheckResult.fail("could not be run: " + cause)));
    }
  }

  private static String attempt(RunEffect.Task task) {
    if (task instanceof RunEffect.OpenWorkspace) {
      return "the workspace could not be made";
    }
    if (task instanceof RunEffect.SaveWork) {
      return "the work could not be saved, and is still in the workspace";
    }
    if (task instanceof RunEffect.TakeTurn turn) {
      return turn.member() + " could not be given a turn";
    }
    return task instanceof RunEffect.ReadDiff
        ? "the diff could not be read"
        : "a command could not be run";
  }

  private static void setupFinished(RunTransition t, RunSpec.Check command, CheckResult result) {
    t.record(new RunEvent.SetupFinished(command.label(), result));
    if (!result.passed()) {
      String output = result.output().isBlank() ? "" : ":\n" + Excerpts.tail(result.output(), 2000);
      t.stop(
          RunOutcome.FAILED,
          "the setup command '" + command.label() + "' " + result.summary() + output);
    }
  }

  private static void turnFinished(RunTransition t, Optional<String> session, TurnResult result) {
    RunEvent.TurnRequested turn = t.facts().inFlight().orElseThrow();
    t.record(
        new RunEvent.TurnFinished(
            new MemberTurnValue(turn.member(), session, turn.iteration(), turn.purpose(), result)));
    result.notices().forEach(notice -> t.notice(turn.member() + ": " + notice));
    // A turn that finished all the same may be the last that is needed; only a next one is refused.
    if (result.budgetExhausted() && result.outcome() != TurnOutcome.COMPLETED) {
      t.stop(RunOutcome.BUDGET_EXHAUSTED, Budgets.exhausted(t.facts()).orElseThrow());
    }
  }

  private static void saved(RunTransition t, RunEffect.SaveWork save, RunInput.Saved answer) {
    boolean changed = t.facts().ground().differsFrom(answer.snapshot());
    t.record(new RunEvent.WorkSaved(save.member(), answer.snapshot(), changed));
    answer.notices().forEach(t::notice);
    if (changed && save.member().isEmpty() && t.facts().cycle().iteration() > 0) {
      t.notice(
          "a check changed files after the work was judged; the change has a commit of its own, which no member reviewed");
    } else if (changed) {
      save.member()
          .flatMap(t.facts().spec().team()::member)
          .filter(member -> !member.tools())
          .ifPresent(
              member ->
                  t.notice(
                      "files changed during a turn of "
                          + member.name()
                          + ", which may use no tools"));
    }
  }

  private static void end(RunTransition t, RunOutcome outcome, String reason) {
    t.record(new RunEvent.RunEnded(outcome, reason));
    t.perform(new RunEffect.Finish(t.facts().result().orElseThrow()));
  }

  private static void advance(RunTransition t) {
    while (t.state().awaited().isEmpty() && t.facts().ended().isEmpty() && !t.state().isPaused()) {
      RunFacts facts = t.facts();
      Groundwork ground = facts.ground();
      if (ground.unsaved().isPresent()) {
        Groundwork.Unsaved unsaved = ground.unsaved().get();
        t.await(step -> new RunEffect.SaveWork(step, unsaved.member(), unsaved.message()));
      } else if (facts.stopping().isPresent() && facts.inFlight().isPresent()) {
        // An earlier host died while stopping. The turn's text and work are still to be collected.
        takeTurn(t, facts.inFlight().get().member(), "The run is stopping. Do nothing more.");
        t.perform(new RunEffect.Stop(t.facts().events()));
      } else if (facts.stopping().isPresent()) {
        end(t, facts.stopping().get().outcome(), facts.stopping().get().reason());
      } else if (facts.pace().gear() == Pace.Gear.PAUSING && facts.inFlight().isEmpty()) {
        t.record(new RunEvent.RunPaused());
        t.perform(new RunEffect.ConfirmPause());
      } else if (ground.site().isEmpty()) {
        t.await(RunEffect.OpenWorkspace::new);
      } else if (ground.setUp() < facts.spec().setup().size()) {
        RunSpec.Check command = facts.spec().setup().get(ground.setUp());
        t.record(new RunEvent.SetupStarted(command.label()));
        t.await(step -> new RunEffect.RunSetup(step, command));
      } else if (ground.baselines() < facts.spec().gates().size()) {
        make(t, new Move.Check(ground.baselines()));
      } else {
        make(t, facts.cycle().next(Optional.empty()));
      }
    }
  }

  private static void make(RunTransition t, Move move) {
    int iteration = t.facts().cycle().iteration();
    if (move instanceof Move.Note m) {
      Budgets.unbounded(t.facts())
          .filter(reason -> m.event() instanceof RunEvent.IterationStarted)
          .ifPresentOrElse(
              reason -> end(t, RunOutcome.MAX_ITERATIONS, reason), () -> t.record(m.event()));
    } else if (move instanceof Move.Ask m) {
      ask(t, m);
    } else if (move instanceof Move.NeedDiff m) {
      t.await(step -> new RunEffect.ReadDiff(step, m.limit()));
    } else if (move instanceof Move.Check m) {
      t.record(new RunEvent.GateStarted(iteration, t.facts().spec().gates().get(m.gate()).label()));
      t.await(step -> new RunEffect.CheckGate(step, m.gate(), iteration));
    } else if (move instanceof Move.End m) {
      end(t, m.outcome(), m.reason());
    } else {
      throw new AssertionError("the run machine has no transition for " + move);
    }
  }

  private static void ask(RunTransition t, Move.Ask ask) {
    Optional<String> exhausted = Budgets.exhausted(t.facts());
    if (exhausted.isPresent() && t.facts().inFlight().isEmpty()) {
      t.stop(RunOutcome.BUDGET_EXHAUSTED, exhausted.get());
      return;
    }
    t.record(
        new RunEvent.TurnRequested(ask.member(), t.facts().cycle().iteration(), ask.purpose()));
    takeTurn(t, ask.member(), ask.prompt());
  }

  private static void takeTurn(RunTransition t, String member, String prompt) {
    t.await(
        step ->
            new RunEffect.TakeTurn(
                step, member, t.facts().nextTurnId(), prompt, Budgets.forTurn(t.facts())));
  }
}
