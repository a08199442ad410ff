package dev.muster.orchestration.run.domain;

import dev.muster.core.machine.domain.Step;
import dev.muster.orchestration.reflect.domain.ReflectCycle;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Every decision about a run, as a pure function.
 *
 * <p>An input is first turned into facts. What to do next is then read from the facts alone: save
 * what is unsaved, rewind or stop if asked to, wait out a usage limit, lay the groundwork, and
 * otherwise make the {@link ReflectCycle}'s next move. So any prefix of a run's events is a place
 * from which it can go on.
 *
 * <p>A move may start several tasks, each in a workspace of its own. Each workspace is saved as
 * soon as its task ends, and the next move waits for all of them.
 */
public final class RunMachine {
  private RunMachine() {}

  /**
   * The step that follows from an input. An input that is stale or out of place changes nothing.
   */
  public static Step<RunState, RunEvent, RunEffect> next(
      RunState state, RunInput input, Instant now) {
    return next(new RunTransition((RunStateValue) state, now, false), input);
  }

  /**
   * As {@link #next}, for a run whose workspaces are within the user's reach. When it goes on after
   * a pause or an end, what changed in them meanwhile is first saved as the user's.
   */
  public static Step<RunState, RunEvent, RunEffect> nextLocally(
      RunState state, RunInput input, Instant now) {
    return next(new RunTransition((RunStateValue) state, now, true), input);
  }

  private static Step<RunState, RunEvent, RunEffect> next(RunTransition t, RunInput input) {
    Instant now = t.now();
    boolean started = t.state().facts().isPresent();
    if (input instanceof RunInput.Request request) {
      Requests.take(t, request);
      if (started && t.facts().rewinding().isPresent()) {
        advance(t);
      }
    } else if (input instanceof RunInput.Start start) {
      if (!started) {
        t.record(new RunEvent.RunStarted(start.run(), start.spec(), now, start.project()));
        Budgets.startClock(t);
        advance(t);
      }
    } else if (input instanceof RunInput.Answer answer) {
      t.state().awaited().stream()
          .filter(task -> task.step() == answer.step())
          .findFirst()
          .ifPresent(task -> answered(t, task, answer));
    } else if (started && input instanceof RunInput.Restart restart) {
      restart(t, restart);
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
      t.state()
          .waiting()
          .timer()
          .filter(set -> set.input().equals(tick))
          .ifPresent(timer -> ticked(t, timer));
    } else if (input instanceof RunInput.Spent spent) {
      Budgets.spent(t, spent);
    } else {
      throw new AssertionError("the run machine has no transition for " + input);
    }
  }

  private static void ticked(RunTransition t, RunEffect.SetTimer timer) {
    if (t.facts().stopping().isPresent() || t.facts().pace().gear() == Pace.Gear.PAUSED) {
      return;
    }
    if (timer.orAt().isEmpty()) {
      Budgets.ticked(t, timer.delay());
    } else if (t.facts().limits().current().isPresent()) {
      UsageWaits.end(t, false);
      advance(t);
    }
  }

  private static void restart(RunTransition t, RunInput.Restart restart) {
    Optional<RunInput.Rewind> rewind = restart.rewind();
    RunFacts facts = t.facts();
    Optional<String> obstacle = rewind.flatMap(asked -> Rewinds.obstacle(facts, asked));
    if (obstacle.isPresent()) {
      t.perform(new RunEffect.GiveUp(obstacle.get()));
    } else if (t.state().isOver() && rewind.isEmpty()) {
      t.perform(new RunEffect.Finish(facts.result().orElseThrow()));
    } else if (t.state().awaited().isEmpty()) {
      List<String> members =
          Stream.concat(
                  facts.history().everyTurn().stream().map(MemberTurn::member),
                  facts.cycle().inFlight().stream().map(RunEvent.MemberTurnRequested::member))
              .distinct()
              .toList();
      List<RunEffect.TakeOver.Place> places = new ArrayList<>();
      Groundwork ground = facts.ground();
      for (RunEvent moved : restart.moved().orElse(List.of())) {
        ground = ground.apply(moved, facts.spec());
      }
      ground
          .places()
          .forEach(
              (owner, place) ->
                  places.add(new RunEffect.TakeOver.Place(owner, place.site(), place.latest())));
      t.waitFor(t.state().waiting().withMaxUsageWait(restart.maxUsageWait()));
      t.await(step -> new RunEffect.TakeOver(step, List.copyOf(places), members, rewind));
    }
  }

  private static void pause(RunTransition t) {
    if (t.state().isPaused()) {
      t.perform(new RunEffect.ConfirmPause());
    } else if (t.facts().pace().gear() == Pace.Gear.GOING && t.facts().stopping().isEmpty()) {
      t.record(new RunEvent.PauseRequested());
      if (t.facts().limits().current().isPresent()) {
        advance(t);
      }
    }
  }

  private static void resumed(RunTransition t, boolean clockStood) {
    boolean stoodStill = t.state().isPaused() || t.facts().ended().isPresent();
    t.record(new RunEvent.RunResumed());
    if (stoodStill && t.isLocal()) {
      saveUsersChanges(t);
    }
    if (clockStood && t.facts().stopping().isEmpty()) {
      Budgets.startClock(t);
    }
    advance(t);
  }

  /** Only where nothing of the run's own can be unsaved, and no rewind will save it anyway. */
  private static void saveUsersChanges(RunTransition t) {
    RunFacts facts = t.facts();
    if (t.state().awaited().isEmpty()
        && facts.rewinding().isEmpty()
        && facts.cycle().inFlight().isEmpty()) {
      facts
          .ground()
          .places()
          .forEach(
              (owner, place) -> {
                if (place.unsaved().isEmpty() && place.setUp() >= facts.spec().setup().size()) {
                  t.await(step -> RunEffect.SaveWork.ofUser(step, owner));
                }
              });
    }
  }

  private static void answered(RunTransition t, RunEffect.Task task, RunInput.Answer answer) {
    t.answered(task);
    if (!(task instanceof RunEffect.TakeOver takeOver)) {
      Answers.take(t, task, answer);
      advance(t);
      if (task instanceof RunEffect.Restore && t.state().isPaused()) {
        t.perform(new RunEffect.ConfirmPause());
      }
    } else if (answer instanceof RunInput.TakenOver taken) {
      for (RunEffect.TakeOver.Place place : takeOver.places()) {
        if (!place.site().equals(t.facts().ground().of(place.owner()).site())) {
          t.record(new RunEvent.WorkspaceMoved(place.owner(), place.site().folder()));
        }
      }
      takeOver.rewind().ifPresent(rewind -> Rewinds.begin(t, rewind));
      takeOver.places().stream()
          .filter(place -> taken.rebuilt().contains(place.site()))
          .forEach(place -> rebuilt(t, place.owner()));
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

  private static void rebuilt(RunTransition t, Optional<String> owner) {
    t.facts()
        .ground()
        .of(owner)
        .unsaved()
        .flatMap(Groundwork.Unsaved::member)
        .filter(member -> t.facts().spec().team().member(member).orElseThrow().tools())
        .ifPresent(
            member ->
                t.notice(
                    "the last turn of "
                        + member
                        + " had not been saved when its worktree was lost, so its changes may be missing"));
    t.record(new RunEvent.WorkspaceRebuilt(owner));
  }

  private static void advance(RunTransition t) {
    while (t.facts().ended().isEmpty() && !t.state().isPaused() && !t.isTakingOver()) {
      save(t);
      if (!t.state().awaited().isEmpty()) {
        return;
      }
      RunFacts facts = t.facts();
      boolean inFlight = !facts.cycle().inFlight().isEmpty();
      List<Waiting.Failed> failed = t.state().waiting().failed();
      if (!failed.isEmpty()) {
        // Nothing is stored of the tasks, so a resume goes on as it would after a crash.
        failed.stream().skip(1).forEach(other -> t.notice(other.reason()));
        t.end(RunEvent.RunEnded.failedForNow(failed.get(0).reason()));
      } else if (facts.isHalting() && inFlight) {
        Moves.collect(t);
      } else if (facts.rewinding().isPresent()) {
        // Even a run that is to stop: an earlier host may have restored a part of it.
        UsageWaits.end(t, true);
        Rewinds.restore(t, facts.rewinding().get());
      } else if (facts.stopping().isPresent()) {
        t.end(facts.stopping().get().outcome(), facts.stopping().get().reason());
      } else if (facts.pace().gear() == Pace.Gear.PAUSING && !inFlight) {
        t.record(new RunEvent.RunPaused());
        t.perform(new RunEffect.ConfirmPause());
      } else if (facts.ground().own().isEmpty()) {
        t.await(RunEffect.OpenWorkspace::new);
      } else if (facts.limits().holdsUp() && !inFlight) {
        if (UsageWaits.await(t)) {
          return;
        }
      } else if (inFlight || !setUp(t)) {
        int baselines = facts.ground().baselines();
        Moves.make(
            t,
            baselines < facts.spec().gates().size()
                ? new ReflectCycle.Move.Check(baselines)
                : facts.cycle().next(Optional.empty()));
      }
    }
  }

  private static void save(RunTransition t) {
    List<Optional<String>> saving =
        Stream.concat(
                t.state().awaited().stream(),
                t.state().waiting().failed().stream().map(Waiting.Failed::task))
            .filter(RunEffect.SaveWork.class::isInstance)
            .map(task -> ((RunEffect.SaveWork) task).owner())
            .toList();
    t.facts()
        .ground()
        .places()
        .forEach(
            (owner, place) ->
                place
                    .unsaved()
                    .filter(unsaved -> !saving.contains(owner))
                    .ifPresent(
                        unsaved ->
                            t.await(
                                step ->
                                    new RunEffect.SaveWork(
                                        step, unsaved.member(), owner, unsaved.message()))));
  }

  /**
   * Starts the next setup command, if one is due. They run one at a time, since package managers
   * share their caches between folders.
   */
  private static boolean setUp(RunTransition t) {
    List<RunSpec.Check> commands = t.facts().spec().setup();
    for (Map.Entry<Optional<String>, Groundwork.Place> place :
        t.facts().ground().places().entrySet()) {
      if (place.getValue().setUp() < commands.size()) {
        RunSpec.Check command = commands.get(place.getValue().setUp());
        t.record(new RunEvent.SetupStarted(command.label(), place.getKey()));
        t.await(step -> new RunEffect.RunSetup(step, command, place.getKey()));
        return true;
      }
    }
    return false;
  }
}
