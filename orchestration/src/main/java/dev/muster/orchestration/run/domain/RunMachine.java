package dev.muster.orchestration.run.domain;

import dev.muster.core.machine.domain.Step;
import dev.muster.orchestration.gate.domain.CheckEvidence;
import dev.muster.orchestration.prompt.internal.domain.TeamPrompts;
import dev.muster.orchestration.reflect.domain.ReflectCycle;
import dev.muster.orchestration.reflect.domain.ReflectCycle.Move;
import dev.muster.orchestration.run.domain.RunEffect.CheckGate.CleanCheckout;
import dev.muster.orchestration.workspace.domain.MergeOffer;
import dev.muster.orchestration.workspace.domain.Snapshot;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Every decision about a run, as a pure function.
 *
 * <p>An input is first turned into events, whose fold is the {@code RunFacts}. What to do next is
 * then read from those alone: save what is unsaved, rewind, stop or pause if asked to, open and set
 * up the workspaces, wait out a usage limit, and otherwise make the {@link ReflectCycle}'s next
 * move. So a run can go on from any prefix of its events.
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

  private static Step<RunState, RunEvent, RunEffect> next(RunTransition run, RunInput input) {
    boolean started = run.state().facts().isPresent();
    if (input instanceof RunInput.Request request) {
      UserRequests.answer(run, request);
      if (started && run.facts().rewinding().isPresent()) {
        advance(run);
      }
    } else if (input instanceof RunInput.Start start) {
      if (!started) {
        run.record(new RunEvent.RunStarted(start.run(), start.spec(), run.now(), start.project()));
        Budgets.startClock(run);
        advance(run);
      }
    } else if (input instanceof RunInput.Answer answer) {
      run.state().awaited().stream()
          .filter(task -> task.step() == answer.step())
          .findFirst()
          .ifPresent(task -> answered(run, task, answer));
    } else if (started && input instanceof RunInput.Restart restart) {
      restart(run, restart);
    } else if (started && run.facts().ended().isEmpty()) {
      onInput(run, input);
    }
    return run.step();
  }

  private static void onInput(RunTransition run, RunInput input) {
    if (input instanceof RunInput.Cancel e) {
      run.stop(RunOutcome.CANCELLED, e.reason());
      advance(run);
    } else if (input instanceof RunInput.Pause) {
      pause(run);
    } else if (input instanceof RunInput.Resume) {
      if (run.facts().pause() != RunFacts.Pause.NONE) {
        resumed(run, run.facts().pause() == RunFacts.Pause.PAUSED, List.of());
      }
    } else if (input instanceof RunInput.Tick tick) {
      run.state()
          .pending()
          .timer()
          .filter(set -> set.input().equals(tick))
          .ifPresent(timer -> ticked(run, timer));
    } else if (input instanceof RunInput.Spent spent) {
      Budgets.spent(run, spent);
    } else {
      throw new AssertionError("the run machine has no transition for " + input);
    }
  }

  private static void ticked(RunTransition run, RunEffect.SetTimer timer) {
    if (run.facts().stopping().isPresent() || run.facts().pause() == RunFacts.Pause.PAUSED) {
      return;
    }
    if (timer.orAt().isEmpty()) {
      Budgets.ticked(run, timer.delay());
    } else if (run.facts().limits().current().isPresent()) {
      UsageWaits.end(run, false);
      advance(run);
    }
  }

  private static void restart(RunTransition run, RunInput.Restart restart) {
    Optional<RunInput.Rewind> rewind = restart.rewind();
    RunFacts facts = run.facts();
    Optional<RunInput.UserAnswer> answer =
        restart.answer().filter(given -> rewind.isEmpty() && UserAnswers.settles(facts, given));
    Optional<String> refusal =
        rewind
            .flatMap(asked -> UserRequests.rewindRefusal(facts, asked))
            .or(() -> restart.answer().flatMap(given -> UserAnswers.refusal(facts, given)));
    if (refusal.isPresent()) {
      run.perform(new RunEffect.GiveUp(refusal.get()));
    } else if ((run.state().isOver() || UserAnswers.isAwaited(facts))
        && rewind.isEmpty()
        && answer.isEmpty()) {
      run.perform(new RunEffect.Finish(facts.result().orElseThrow()));
    } else if (run.state().awaited().isEmpty()) {
      List<String> members =
          Stream.concat(
                  facts.history().everyTurn().stream().map(MemberTurn::member),
                  facts.cycle().inFlight().stream().map(RunEvent.MemberTurnRequested::member))
              .distinct()
              .toList();
      WorkspaceProgress workspaces = facts.workspaces();
      for (RunEvent moved : restart.moved().orElse(List.of())) {
        workspaces = workspaces.apply(moved, facts.spec());
      }
      List<RunEffect.TakeOver.Place> places =
          workspaces.all().stream()
              .map(one -> new RunEffect.TakeOver.Place(one.owner(), one.site(), one.latest()))
              .toList();
      run.setPending(run.state().pending().withMaxUsageWait(restart.maxUsageWait()));
      Optional<List<MemberTurn>> lastTurns =
          answer
              .filter(given -> UserAnswers.isFollowUp(facts, given))
              .map(given -> facts.history().lastTurns(facts.turns().size()));
      run.await(step -> new RunEffect.TakeOver(step, places, members, rewind, answer, lastTurns));
    }
  }

  private static void pause(RunTransition run) {
    if (run.state().isPaused()) {
      run.perform(new RunEffect.ConfirmPause());
    } else if (run.facts().pause() == RunFacts.Pause.NONE && run.facts().stopping().isEmpty()) {
      run.record(new RunEvent.PauseRequested());
      if (run.facts().limits().current().isPresent()) {
        advance(run);
      }
    }
  }

  /** The answer comes second, so that no prefix of the events can take the same answer twice. */
  private static void resumed(RunTransition run, boolean clockWasStopped, List<RunEvent> answer) {
    boolean wasIdle = run.state().isPaused() || run.facts().ended().isPresent();
    run.record(new RunEvent.RunResumed());
    answer.forEach(run::record);
    if (wasIdle && run.isLocal()) {
      saveUsersChanges(run, !answer.isEmpty());
    }
    if (clockWasStopped && run.facts().stopping().isEmpty()) {
      Budgets.startClock(run);
    }
    advance(run);
  }

  /**
   * Only where nothing of the run's own can be unsaved, and no rewind will save it anyway.
   *
   * @param beforeSetup whether also where the setup is still to run, as in a worktree that was made
   *     anew from a branch to which the user has committed
   */
  private static void saveUsersChanges(RunTransition run, boolean beforeSetup) {
    RunFacts facts = run.facts();
    if (run.state().awaited().isEmpty()
        && facts.rewinding().isEmpty()
        && facts.cycle().inFlight().isEmpty()) {
      for (WorkspaceProgress.Entry workspace : facts.workspaces().all()) {
        if (workspace.unsaved().isEmpty()
            && (beforeSetup || workspace.setupsRun() >= facts.spec().setup().size())) {
          run.await(step -> RunEffect.SaveWork.ofUser(step, workspace.owner()));
        }
      }
    }
  }

  private static void answered(RunTransition run, RunEffect.Task task, RunInput.Answer answer) {
    run.setPending(run.state().pending().without(task));
    if (task instanceof RunEffect.TakeOver takeOver) {
      takenOver(run, takeOver, answer);
      return;
    }
    if (task instanceof RunEffect.ReadDiff && answer instanceof RunInput.DiffRead read) {
      // A diff is not stored, so it is used at once, or else read again later.
      RunFacts facts = run.facts();
      if (!facts.isHalting()
          && (facts.pause() == RunFacts.Pause.NONE || !facts.cycle().inFlight().isEmpty())) {
        make(run, facts.cycle().next(Optional.of(read.diff())));
      }
    } else {
      AnswerRecorder.record(run, task, answer);
    }
    advance(run);
    if (task instanceof RunEffect.Restore && run.state().isPaused()) {
      run.perform(new RunEffect.ConfirmPause());
    }
  }

  private static void takenOver(
      RunTransition run, RunEffect.TakeOver takeOver, RunInput.Answer answer) {
    if (answer instanceof RunInput.TakenOver taken) {
      for (RunEffect.TakeOver.Place place : takeOver.places()) {
        if (!place.site().equals(run.facts().workspaces().of(place.owner()).site())) {
          run.record(new RunEvent.WorkspaceMoved(place.owner(), place.site().folder()));
        }
      }
      takeOver.rewind().ifPresent(rewind -> UserRequests.beginRewind(run, rewind));
      takeOver.places().stream()
          .filter(place -> taken.rebuilt().contains(place.site()))
          .forEach(place -> rebuilt(run, place.owner()));
      resumed(
          run,
          true,
          takeOver.answer().map(given -> UserAnswers.events(run.facts(), given)).orElse(List.of()));
    } else {
      // Ending the run here would throw away what a better equipped host could finish.
      run.perform(
          new RunEffect.GiveUp(
              answer instanceof RunInput.TaskFailed e
                  ? e.reason()
                  : "the run's effects gave the wrong answer"));
    }
  }

  private static void rebuilt(RunTransition run, Optional<String> owner) {
    run.facts()
        .workspaces()
        .of(owner)
        .unsaved()
        .flatMap(WorkspaceProgress.Unsaved::member)
        .filter(member -> run.facts().spec().team().member(member).orElseThrow().tools())
        .ifPresent(
            member ->
                run.notice(
                    "the last turn of "
                        + member
                        + " had not been saved when its worktree was lost, so its changes may be missing"));
    run.record(new RunEvent.WorkspaceRebuilt(owner));
  }

  /** Goes on until the run waits for something, or has ended. */
  private static void advance(RunTransition run) {
    while (run.facts().ended().isEmpty() && !run.state().isPaused() && !run.isTakingOver()) {
      save(run);
      if (!run.state().awaited().isEmpty()) {
        return;
      }
      RunFacts facts = run.facts();
      boolean inFlight = !facts.cycle().inFlight().isEmpty();
      List<PendingTasks.Failed> failed = run.state().pending().failed();
      if (!failed.isEmpty()) {
        // Nothing is stored of the tasks, so a resume goes on as it would after a crash.
        failed.stream().skip(1).forEach(other -> run.notice(other.reason()));
        run.end(RunEvent.RunEnded.failedForNow(failed.get(0).reason()));
      } else if (facts.isHalting() && inFlight) {
        collectTurns(run);
      } else if (facts.rewinding().isPresent()) {
        // Even a run that is to stop: an earlier host may have restored a part of it.
        UsageWaits.end(run, true);
        UserRequests.restoreForRewind(run, facts.rewinding().get());
      } else if (facts.stopping().isPresent()) {
        run.end(facts.stopping().get().outcome(), facts.stopping().get().reason());
      } else if (facts.pause() == RunFacts.Pause.REQUESTED && !inFlight) {
        run.record(new RunEvent.RunPaused());
        run.perform(new RunEffect.ConfirmPause());
      } else if (facts.workspaces().own().isEmpty()) {
        run.await(RunEffect.OpenWorkspace::new);
      } else if (facts.limits().blocksRun() && !inFlight && !facts.cycle().hasQuestion()) {
        if (UsageWaits.await(run)) {
          return;
        }
      } else if (run.isLocal() && !facts.cycle().requiresProof()) {
        run.record(new RunEvent.ProofRequired());
      } else if (inFlight || !setUp(run)) {
        make(run, facts.cycle().next(Optional.empty()));
      }
    }
  }

  private static void save(RunTransition run) {
    List<Optional<String>> saving =
        Stream.concat(
                run.state().awaited().stream(),
                run.state().pending().failed().stream().map(PendingTasks.Failed::task))
            .filter(RunEffect.SaveWork.class::isInstance)
            .map(task -> ((RunEffect.SaveWork) task).owner())
            .toList();
    for (WorkspaceProgress.Entry workspace : run.facts().workspaces().all()) {
      Optional<String> owner = workspace.owner();
      if (workspace.unsaved().isPresent() && !saving.contains(owner)) {
        WorkspaceProgress.Unsaved work = workspace.unsaved().get();
        String message = work.message(goal(run.facts()));
        run.await(step -> new RunEffect.SaveWork(step, work.member(), owner, message));
      }
    }
  }

  private static String goal(RunFacts facts) {
    return facts
        .cycle()
        .followUp()
        .map(RunEvent.FollowUpRequested::instruction)
        .orElse(facts.spec().goal());
  }

  /**
   * Starts the next setup command, if one is due. They run one at a time, since package managers
   * share their caches between folders.
   */
  private static boolean setUp(RunTransition run) {
    List<RunSpec.Check> commands = run.facts().spec().setup();
    for (WorkspaceProgress.Entry workspace : run.facts().workspaces().all()) {
      if (workspace.setupsRun() < commands.size()) {
        RunSpec.Check command = commands.get(workspace.setupsRun());
        run.record(new RunEvent.SetupStarted(command.label(), workspace.owner()));
        run.await(step -> new RunEffect.RunSetup(step, command, workspace.owner()));
        return true;
      }
    }
    return false;
  }

  /** Turns one of the cycle's moves into events and tasks. */
  private static void make(RunTransition run, Move move) {
    WorkspaceProgress workspaces = run.facts().workspaces();
    if (move instanceof Move.RecordEvent m) {
      noteFlakyChecks(run, m.event());
      Budgets.iterationLimitWithoutUsage(run.facts())
          .filter(reason -> m.event() instanceof RunEvent.IterationStarted)
          .ifPresentOrElse(
              reason -> run.end(RunOutcome.MAX_ITERATIONS, reason), () -> run.record(m.event()));
    } else if (move instanceof Move.Ask m) {
      ask(run, m);
    } else if (move instanceof Move.NeedDiff m) {
      run.await(step -> new RunEffect.ReadDiff(step, m.limit(), m.since()));
    } else if (move instanceof Move.NeedChange m) {
      run.await(step -> new RunEffect.ReadChange(step, m.limit()));
    } else if (move instanceof Move.Inspect m) {
      Snapshot latest = workspaces.own().orElseThrow().latest();
      run.await(step -> new RunEffect.InspectWork(step, latest, m.allowed()));
    } else if (move instanceof Move.Check m) {
      check(run, m.gate(), Optional.empty());
    } else if (move instanceof Move.CheckClean m) {
      Snapshot latest = workspaces.own().orElseThrow().latest();
      check(run, m.gate(), Optional.of(new CleanCheckout(latest, m.restored(), m.allowed())));
    } else if (move instanceof Move.Block m) {
      run.end(
          new RunEvent.RunEnded(
              RunOutcome.BLOCKED, m.reason(), Optional.empty(), Optional.of(m.question())));
    } else if (move instanceof Move.AskRadar) {
      run.await(RunEffect.AskRadar::new);
    } else if (move instanceof Move.Merge m) {
      List<MergeOffer> offers =
          m.members().stream()
              .map(member -> new MergeOffer(member, workspaces.of(Optional.of(member)).latest()))
              .toList();
      run.await(step -> new RunEffect.MergeWork(step, offers));
    } else if (move instanceof Move.CatchUp m) {
      Snapshot landed = workspaces.own().orElseThrow().latest();
      for (Move.CatchUp.Worktree one : m.worktrees()) {
        run.await(
            step ->
                new RunEffect.CatchUp(
                    step, one.member(), landed, one.conflict(), one.oneSideMeant()));
      }
    } else if (move instanceof Move.MergeUsersWork m) {
      run.await(step -> new RunEffect.MergeUsersWork(step, m.conflict(), m.oneSideMeant()));
    } else if (move instanceof Move.End m) {
      run.end(m.outcome(), m.reason());
    } else {
      throw new AssertionError("the run machine has no transition for " + move);
    }
  }

  /** Later work may pass such a check by luck, and its evidence would not show that. */
  private static void noteFlakyChecks(RunTransition run, RunEvent event) {
    if (event instanceof RunEvent.EvidenceGathered e) {
      e.evidence().checks().stream()
          .filter(check -> check.status() == CheckEvidence.Status.FLAKY)
          .forEach(
              check ->
                  run.notice(
                      "the check '"
                          + check.name()
                          + "' is flaky: it both passed and failed on a clean checkout"));
    }
  }

  private static void check(RunTransition run, int gate, Optional<CleanCheckout> clean) {
    int iteration = run.facts().cycle().iteration();
    boolean changed = iteration > 0 && run.facts().workspaces().hasChanged();
    run.record(
        new RunEvent.GateStarted(
            iteration,
            run.facts().spec().gates().get(gate).label(),
            clean.map(checkout -> new RunEvent.CleanRun(gate, checkout.restored()))));
    run.await(
        step ->
            new RunEffect.CheckGate(
                step, gate, iteration, changed, Budgets.left(run.facts()), clean));
  }

  private static void ask(RunTransition run, Move.Ask ask) {
    Optional<String> exhausted = Budgets.exhausted(run.facts());
    if (exhausted.isPresent() && run.facts().cycle().inFlight().isEmpty()) {
      run.stop(RunOutcome.BUDGET_EXHAUSTED, exhausted.get());
      return;
    }
    for (Move.Ask.Turn turn : ask.turns()) {
      // Under the same id after a restart, so that a session can tell a turn that it has had.
      RunEvent.MemberTurnRequested request =
          run.facts()
              .inFlight(turn.member())
              .orElseGet(
                  () ->
                      new RunEvent.MemberTurnRequested(
                          turn.member(),
                          run.facts().cycle().iteration(),
                          ask.purpose(),
                          run.facts().nextTurnId()));
      run.record(request);
      takeTurn(run, request, turn.prompt(), turn.afresh());
    }
    run.stopTasks(
        task ->
            task instanceof RunEffect.TakeTurn turn
                && run.facts().cycle().isStopping(turn.member()));
  }

  /** An earlier host died while halting. The turns' text and work are still to be collected. */
  private static void collectTurns(RunTransition run) {
    String prompt = new TeamPrompts(run.facts().spec().prompts()).template("stop").fill();
    run.facts().cycle().inFlight().forEach(turn -> takeTurn(run, turn, prompt, false));
    run.stopTasks(task -> true);
  }

  private static void takeTurn(
      RunTransition run, RunEvent.MemberTurnRequested turn, String prompt, boolean afresh) {
    run.await(
        step ->
            new RunEffect.TakeTurn(
                step,
                turn.member(),
                turn.turn(),
                prompt,
                Budgets.forTurn(run.facts()),
                Optional.of(true).filter(any -> afresh)));
  }
}
