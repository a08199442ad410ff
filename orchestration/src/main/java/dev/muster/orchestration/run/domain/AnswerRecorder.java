package dev.muster.orchestration.run.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.reflect.internal.domain.TurnReader;
import dev.muster.orchestration.workspace.domain.MergeAttempt;
import dev.muster.orchestration.workspace.domain.MergeOffer;
import dev.muster.orchestration.workspace.domain.RadarSurvey;
import dev.muster.orchestration.workspace.domain.WorktreeUpdate;
import java.util.List;
import java.util.Optional;

/** Turns the answer to a task into events. */
final class AnswerRecorder {
  private AnswerRecorder() {}

  static void record(RunTransition run, RunEffect.Task task, RunInput.Answer answer) {
    if (task instanceof RunEffect.OpenWorkspace && answer instanceof RunInput.WorkspaceOpened e) {
      opened(run, task, e);
    } else if (task instanceof RunEffect.RunSetup setup && answer instanceof RunInput.Checked e) {
      setupEnded(run, setup, e.result());
    } else if (task instanceof RunEffect.CheckGate check && answer instanceof RunInput.Checked e) {
      String gate = run.facts().spec().gates().get(check.gate()).label();
      run.record(
          new RunEvent.GateEnded(
              check.iteration(),
              gate,
              e.result(),
              e.cause(),
              check.clean().map(clean -> new RunEvent.CleanRun(check.gate(), clean.restored()))));
      e.result()
          .notice()
          .filter(any -> check.clean().isEmpty())
          .ifPresent(notice -> run.notice("the check '" + gate + "' " + notice));
      Budgets.checked(run, e.result());
    } else if (task instanceof RunEffect.TakeTurn turn && answer instanceof RunInput.TurnTaken e) {
      turnEnded(run, turn.member(), Optional.of(e.session()), e.result());
    } else if (task instanceof RunEffect.SaveWork save && answer instanceof RunInput.Saved e) {
      saved(run, save, e);
    } else if (task instanceof RunEffect.InspectWork look
        && answer instanceof RunInput.Inspected e) {
      run.record(new RunEvent.WorkInspected(look.snapshot(), e.inspection()));
    } else if (task instanceof RunEffect.ReadChange && answer instanceof RunInput.ChangeRead e) {
      run.record(new RunEvent.ChangeFound(e.patch()));
    } else if (task instanceof RunEffect.AskRadar && answer instanceof RunInput.RadarRead e) {
      run.record(new RunEvent.Surveyed(e.survey()));
      e.notices().forEach(run::notice);
    } else if (task instanceof RunEffect.MergeWork merge && answer instanceof RunInput.Merged e) {
      merged(run, merge, e);
      e.notices().forEach(run::notice);
    } else if (task instanceof RunEffect.CatchUp update && answer instanceof RunInput.Updated e) {
      caughtUp(run, update, e.update());
      e.notices().forEach(run::notice);
    } else if (task instanceof RunEffect.MergeUsersWork merge
        && answer instanceof RunInput.MergedUsersWork e) {
      run.record(e.merged());
      merge
          .conflict()
          .filter(was -> merge.oneSideMeant() && e.merged().conflict().isEmpty())
          .ifPresent(
              was ->
                  run.notice(
                      "the team says that it kept one side on purpose in resolving the conflict with your checkout in "
                          + Excerpts.some(was.files())));
      e.notices().forEach(run::notice);
    } else if (task instanceof RunEffect.Restore && answer instanceof RunInput.Restored e) {
      UserRequests.finishRewind(run);
      e.notices().forEach(run::notice);
    } else if (answer instanceof RunInput.TaskFailed e && isLeftForResume(run, task, e)) {
      run.setPending(
          run.state()
              .pending()
              .with(new PendingTasks.Failed(task, whatFailed(task) + ": " + e.reason())));
    } else if (answer instanceof RunInput.TaskFailed e) {
      failed(run, task, e.reason());
    } else {
      failed(run, task, "the run's effects answered with " + answer.getClass().getSimpleName());
    }
  }

  /** A run does without its radar. One that is stopping anyway needs only its files to be right. */
  private static boolean isLeftForResume(
      RunTransition run, RunEffect.Task task, RunInput.TaskFailed failure) {
    boolean needed =
        run.facts().stopping().isEmpty()
            ? !(task instanceof RunEffect.AskRadar)
            : task instanceof RunEffect.SaveWork || task instanceof RunEffect.Restore;
    return needed && failure.mayPass().orElse(false);
  }

  /** A turn or command that broke off is still closed, so that what it changed is saved. */
  private static void failed(RunTransition run, RunEffect.Task task, String cause) {
    if (task instanceof RunEffect.AskRadar) {
      run.record(new RunEvent.Surveyed(new RadarSurvey(List.of(), List.of())));
      run.notice(
          "the radar failed, so work is merged in roster order, with no warning of collisions: "
              + cause);
      return;
    }
    String reason = whatFailed(task) + ": " + cause;
    if (task instanceof RunEffect.SaveWork save) {
      run.record(new RunEvent.SaveFailed(save.owner(), reason));
      run.stopTasks(other -> true);
      return;
    }
    if (task instanceof RunEffect.Restore) {
      run.end(RunOutcome.FAILED, reason);
      return;
    }
    fail(run, reason);
    if (task instanceof RunEffect.TakeTurn turn) {
      turnEnded(
          run,
          turn.member(),
          Optional.empty(),
          TurnResult.of(turn.turn(), TurnOutcome.FAILED, cause, ""));
    } else if (task instanceof RunEffect.RunSetup || task instanceof RunEffect.CheckGate) {
      record(
          run,
          task,
          new RunInput.Checked(task.step(), CheckResult.fail("could not be run: " + cause)));
    }
  }

  private static void fail(RunTransition run, String reason) {
    if (run.facts().stopping().isPresent()) {
      run.notice(reason);
    }
    run.stop(RunOutcome.FAILED, reason);
  }

  private static String whatFailed(RunEffect.Task task) {
    if (task instanceof RunEffect.OpenWorkspace) {
      return "the workspace could not be made";
    }
    if (task instanceof RunEffect.SaveWork save) {
      return "the work could not be saved, and is still in the workspace"
          + save.owner().map(member -> " of " + member).orElse("");
    }
    if (task instanceof RunEffect.TakeTurn turn) {
      return turn.member() + " could not be given a turn";
    }
    if (task instanceof RunEffect.MergeWork) {
      return "the work could not be merged, and is still on the members' branches";
    }
    if (task instanceof RunEffect.MergeUsersWork) {
      return "your checkout could not be merged into the run's work";
    }
    if (task instanceof RunEffect.CatchUp update) {
      return "the run's branch could not be merged into the worktree of " + update.member();
    }
    if (task instanceof RunEffect.Restore) {
      return "the rewind could not be finished, and must be repeated before the run can go on";
    }
    return task instanceof RunEffect.ReadDiff
            || task instanceof RunEffect.InspectWork
            || task instanceof RunEffect.ReadChange
        ? "the diff could not be read"
        : "a command could not be run";
  }

  private static void opened(
      RunTransition run, RunEffect.Task task, RunInput.WorkspaceOpened answer) {
    List<String> lacking =
        Immutable.without(run.facts().spec().isolated(), answer.members()::containsKey);
    if (lacking.isEmpty()) {
      run.record(new RunEvent.WorkspaceReady(answer.site(), answer.members()));
      answer.notices().forEach(run::notice);
    } else {
      failed(run, task, "there is no worktree for " + String.join(", ", lacking));
    }
  }

  private static void setupEnded(RunTransition run, RunEffect.RunSetup setup, CheckResult result) {
    String command = setup.command().label();
    run.record(new RunEvent.SetupEnded(command, setup.owner(), result));
    if (!result.passed()) {
      String output = result.output().isBlank() ? "" : ":\n" + Excerpts.tail(result.output(), 2000);
      run.stop(
          RunOutcome.FAILED,
          "the setup command '"
              + command
              + "' "
              + result.summary()
              + setup.owner().map(member -> " in the worktree of " + member).orElse("")
              + output);
    }
  }

  private static void turnEnded(
      RunTransition run, String member, Optional<String> session, TurnResult result) {
    RunEvent.MemberTurnRequested turn = run.facts().inFlight(member).orElseThrow();
    // Before the turn's end, so that no prefix of the events has the one without the other.
    fatalCause(member, result).ifPresent(reason -> fail(run, reason));
    TurnResult kept =
        TurnReader.shorten(
            result, run.facts().spec().team(), turn, run.facts().history().everyTurn());
    run.record(
        new RunEvent.MemberTurnEnded(
            new MemberTurnValue(member, session, turn.iteration(), turn.purpose(), kept)));
    result.notices().forEach(notice -> run.notice(member + ": " + notice));
    result
        .takenBack()
        .filter(back -> result.notices().stream().noneMatch(told -> told.contains(back.keptIn())))
        .ifPresent(
            back ->
                run.notice(
                    member
                        + ": its changes to "
                        + Excerpts.line(String.join(", ", back.paths()), 500)
                        + " were taken back, and are kept in "
                        + back.keptIn()));
    // A turn that finished all the same may be the last that is needed; only a next one is refused.
    if (result.budgetExhausted() && result.outcome() != TurnOutcome.COMPLETED) {
      run.stop(RunOutcome.BUDGET_EXHAUSTED, Budgets.exhausted(run.facts()).orElseThrow());
    }
  }

  /** Why the run must fail over this turn, which no further iteration could mend, if so. */
  private static Optional<String> fatalCause(String member, TurnResult result) {
    FailureCause cause = result.cause().orElse(null);
    if (cause instanceof FailureCause.EditedOutside edited) {
      return Optional.of(
          member
              + " edited your checkout, outside its worktree; look at "
              + Excerpts.line(String.join(", ", edited.paths()), 2000));
    }
    return cause instanceof FailureCause.SignInNeeded || cause instanceof FailureCause.Unsupported
        ? Optional.of(member + ": " + result.reason())
        : Optional.empty();
  }

  private static void saved(RunTransition run, RunEffect.SaveWork save, RunInput.Saved answer) {
    boolean changed = run.facts().workspaces().of(save.owner()).differsFrom(answer.snapshot());
    boolean byUser = save.byUser().orElse(false);
    if (!byUser || !answer.snapshot().equals(run.facts().workspaces().of(save.owner()).latest())) {
      run.record(
          new RunEvent.WorkSaved(
              save.member(), save.owner(), answer.snapshot(), changed, save.byUser()));
    }
    answer.notices().forEach(run::notice);
    if (changed && byUser) {
      run.notice("files were changed while the run stood still; the change is saved as the user's");
    } else if (changed
        && save.member().isEmpty()
        && save.owner().isEmpty()
        && run.facts().cycle().iteration() > 0) {
      run.notice(
          run.facts().cycle().requiresProof()
              ? "a check changed files; the change has a commit of its own"
              : "a check changed files after the work was judged; the change has a commit of its own, which no member reviewed");
    } else if (changed
        && run.facts().cycle().requiresProof()
        && save.member().isPresent()
        && save.member().equals(run.facts().spec().approverOfOthers())) {
      run.notice(
          "files changed during a turn of "
              + save.member().get()
              + ", the approver, and this workspace did not take that back");
    } else if (changed) {
      save.member()
          .flatMap(run.facts().spec().team()::member)
          .filter(member -> !member.tools())
          .ifPresent(
              member ->
                  run.notice(
                      "files changed during a turn of "
                          + member.name()
                          + ", which may use no tools"));
    }
  }

  private static void merged(RunTransition run, RunEffect.MergeWork task, RunInput.Merged answer) {
    if (!answer.landings().stream()
        .map(MergeAttempt::member)
        .toList()
        .equals(task.offers().stream().map(MergeOffer::member).toList())) {
      failed(run, task, "the run's effects did not answer for each member in order");
      return;
    }
    for (MergeAttempt attempt : answer.landings()) {
      run.record(
          attempt.conflicts().isEmpty()
              ? new RunEvent.WorkMerged(
                  attempt.member(),
                  attempt.snapshot(),
                  run.facts().workspaces().own().orElseThrow().differsFrom(attempt.snapshot()))
              : new RunEvent.MergeRefused(attempt.member(), attempt.conflicts()));
    }
  }

  private static void caughtUp(RunTransition run, RunEffect.CatchUp task, WorktreeUpdate update) {
    run.record(new RunEvent.CaughtUp(task.member(), update.snapshot(), update.conflict()));
    if (task.oneSideMeant()
        && update.conflict().filter(open -> !open.problems().isEmpty()).isEmpty()) {
      task.conflict()
          .ifPresent(
              was ->
                  run.notice(
                      task.member()
                          + " says that it kept one side on purpose in resolving its conflict in "
                          + Excerpts.line(String.join(", ", was.files()), 300)));
    }
  }
}
