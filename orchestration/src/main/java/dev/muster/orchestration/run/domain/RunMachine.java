package dev.muster.orchestration.run.domain;

import dev.muster.core.machine.domain.Step;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.reflect.domain.ReflectCycle.Move;
import java.time.Instant;
import java.util.Optional;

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
        advance(t);
      }
    } else if (started && t.facts().ended().isEmpty()) {
      onInput(t, input);
    }
    return t.step();
  }

  private static void onInput(RunTransition t, RunInput input) {
    if (input instanceof RunInput.Cancel e) {
      stop(t, RunOutcome.CANCELLED, e.reason());
      advance(t);
    } else if (input instanceof RunInput.Answer answer) {
      t.state()
          .awaited()
          .filter(task -> task.step() == answer.step())
          .ifPresent(
              task -> {
                t.answered();
                take(t, task, answer);
                advance(t);
              });
    } else {
      throw new AssertionError("the run machine has no transition for " + input);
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
      turnFinished(t, e.result());
    } else if (task instanceof RunEffect.SaveWork save && answer instanceof RunInput.Saved e) {
      saved(t, save, e);
    } else if (task instanceof RunEffect.ReadDiff && answer instanceof RunInput.DiffRead e) {
      if (t.facts().stopping().isEmpty()) {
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
    stop(t, RunOutcome.FAILED, reason);
    if (task instanceof RunEffect.TakeTurn) {
      turnFinished(t, TurnResult.of("step-" + task.step(), TurnOutcome.FAILED, cause, ""));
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
      stop(
          t,
          RunOutcome.FAILED,
          "the setup command '" + command.label() + "' " + result.summary() + output);
    }
  }

  private static void turnFinished(RunTransition t, TurnResult result) {
    RunEvent.TurnRequested turn = t.facts().inFlight().orElseThrow();
    t.record(
        new RunEvent.TurnFinished(
            new MemberTurnValue(turn.member(), turn.iteration(), turn.purpose(), result)));
    result.notices().forEach(notice -> t.notice(turn.member() + ": " + notice));
  }

  private static void saved(RunTransition t, RunEffect.SaveWork save, RunInput.Saved answer) {
    boolean changed = t.facts().ground().differsFrom(answer.snapshot());
    t.record(new RunEvent.WorkSaved(save.member(), answer.snapshot(), changed));
    answer.notices().forEach(t::notice);
    if (changed) {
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

  /** The first reason to stop stands. A task under way is hurried, and its answer still counts. */
  private static void stop(RunTransition t, RunOutcome outcome, String reason) {
    if (t.facts().stopping().isEmpty()) {
      t.record(new RunEvent.RunStopping(outcome, reason));
      t.state().awaited().ifPresent(task -> t.perform(new RunEffect.Stop(task.step())));
    }
  }

  private static void end(RunTransition t, RunOutcome outcome, String reason) {
    t.record(new RunEvent.RunEnded(outcome, reason));
    t.perform(new RunEffect.Finish(t.facts().result().orElseThrow()));
  }

  private static void advance(RunTransition t) {
    while (t.state().awaited().isEmpty() && t.facts().ended().isEmpty()) {
      RunFacts facts = t.facts();
      Groundwork ground = facts.ground();
      if (ground.unsaved().isPresent()) {
        Groundwork.Unsaved unsaved = ground.unsaved().get();
        t.await(step -> new RunEffect.SaveWork(step, unsaved.member(), unsaved.message()));
      } else if (facts.stopping().isPresent()) {
        end(t, facts.stopping().get().outcome(), facts.stopping().get().reason());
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
      t.record(m.event());
    } else if (move instanceof Move.Ask m) {
      t.record(new RunEvent.TurnRequested(m.member(), iteration, m.purpose()));
      t.await(step -> new RunEffect.TakeTurn(step, m.member(), m.prompt()));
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
}
