package dev.muster.orchestration.run.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.reflect.domain.LongAnswers;
import dev.muster.orchestration.workspace.domain.MergeAttempt;
import dev.muster.orchestration.workspace.domain.MergeOffer;
import dev.muster.orchestration.workspace.domain.RadarSurvey;
import dev.muster.orchestration.workspace.domain.WorktreeUpdate;
import java.util.List;
import java.util.Optional;

/** Turns the answer to a task into facts. */
final class Answers {
  private Answers() {}

  static void take(RunTransition t, RunEffect.Task task, RunInput.Answer answer) {
    if (task instanceof RunEffect.OpenWorkspace && answer instanceof RunInput.WorkspaceOpened e) {
      opened(t, task, e);
    } else if (task instanceof RunEffect.RunSetup setup && answer instanceof RunInput.Checked e) {
      setupEnded(t, setup, e.result());
    } else if (task instanceof RunEffect.CheckGate check && answer instanceof RunInput.Checked e) {
      String gate = t.facts().spec().gates().get(check.gate()).label();
      t.record(new RunEvent.GateEnded(check.iteration(), gate, e.result(), e.cause()));
      e.result().notice().ifPresent(notice -> t.notice("the check '" + gate + "' " + notice));
      Budgets.checked(t, e.result());
    } else if (task instanceof RunEffect.TakeTurn turn && answer instanceof RunInput.TurnTaken e) {
      turnEnded(t, turn.member(), Optional.of(e.session()), e.result());
    } else if (task instanceof RunEffect.SaveWork save && answer instanceof RunInput.Saved e) {
      saved(t, save, e);
    } else if (task instanceof RunEffect.ReadDiff && answer instanceof RunInput.DiffRead e) {
      RunFacts facts = t.facts();
      if (!facts.isHalting()
          && (facts.pace().gear() == Pace.Gear.GOING || !facts.cycle().inFlight().isEmpty())) {
        Moves.make(t, facts.cycle().next(Optional.of(e.diff())));
      }
    } else if (task instanceof RunEffect.ReadChange && answer instanceof RunInput.ChangeRead e) {
      t.record(new RunEvent.ChangeFound(e.patch()));
    } else if (task instanceof RunEffect.AskRadar && answer instanceof RunInput.RadarRead e) {
      t.record(new RunEvent.Surveyed(e.survey()));
      e.notices().forEach(t::notice);
    } else if (task instanceof RunEffect.MergeWork merge && answer instanceof RunInput.Merged e) {
      merged(t, merge, e);
      e.notices().forEach(t::notice);
    } else if (task instanceof RunEffect.CatchUp update && answer instanceof RunInput.Updated e) {
      caughtUp(t, update, e.update());
      e.notices().forEach(t::notice);
    } else if (task instanceof RunEffect.Restore && answer instanceof RunInput.Restored e) {
      Rewinds.restored(t);
      e.notices().forEach(t::notice);
    } else if (answer instanceof RunInput.TaskFailed e && isLeftForResume(t, task, e)) {
      t.waitFor(
          t.state().waiting().with(new Waiting.Failed(task, attempt(task) + ": " + e.reason())));
    } else if (answer instanceof RunInput.TaskFailed e) {
      failed(t, task, e.reason());
    } else {
      failed(t, task, "the driver answered with " + answer.getClass().getSimpleName());
    }
  }

  /** A run does without its radar. One that is stopping anyway needs only its files to be right. */
  private static boolean isLeftForResume(
      RunTransition t, RunEffect.Task task, RunInput.TaskFailed failure) {
    boolean needed =
        t.facts().stopping().isEmpty()
            ? !(task instanceof RunEffect.AskRadar)
            : task instanceof RunEffect.SaveWork || task instanceof RunEffect.Restore;
    return needed && failure.mayPass().orElse(false);
  }

  /** A turn or command that broke off is still closed, so that what it changed is saved. */
  private static void failed(RunTransition t, RunEffect.Task task, String cause) {
    if (task instanceof RunEffect.AskRadar) {
      t.record(new RunEvent.Surveyed(new RadarSurvey(List.of(), List.of())));
      t.notice(
          "the radar failed, so work is merged in roster order, with no warning of collisions: "
              + cause);
      return;
    }
    String reason = attempt(task) + ": " + cause;
    if (task instanceof RunEffect.SaveWork save) {
      t.record(new RunEvent.SaveFailed(save.owner(), reason));
      t.hurry(other -> true);
      return;
    }
    if (task instanceof RunEffect.Restore) {
      t.end(RunOutcome.FAILED, reason);
      return;
    }
    fail(t, reason);
    if (task instanceof RunEffect.TakeTurn turn) {
      turnEnded(
          t,
          turn.member(),
          Optional.empty(),
          TurnResult.of(turn.turn(), TurnOutcome.FAILED, cause, ""));
    } else if (task instanceof RunEffect.RunSetup || task instanceof RunEffect.CheckGate) {
      take(
          t,
          task,
          new RunInput.Checked(task.step(), CheckResult.fail("could not be run: " + cause)));
    }
  }

  private static void fail(RunTransition t, String reason) {
    if (t.facts().stopping().isPresent()) {
      t.notice(reason);
    }
    t.stop(RunOutcome.FAILED, reason);
  }

  private static String attempt(RunEffect.Task task) {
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
    if (task instanceof RunEffect.CatchUp update) {
      return "the run's branch could not be merged into the worktree of " + update.member();
    }
    if (task instanceof RunEffect.Restore) {
      return "the rewind could not be finished, and must be repeated before the run can go on";
    }
    return task instanceof RunEffect.ReadDiff || task instanceof RunEffect.ReadChange
        ? "the diff could not be read"
        : "a command could not be run";
  }

  private static void opened(
      RunTransition t, RunEffect.Task task, RunInput.WorkspaceOpened answer) {
    List<String> lacking =
        Immutable.without(t.facts().spec().isolated(), answer.members()::containsKey);
    if (lacking.isEmpty()) {
      t.record(new RunEvent.WorkspaceReady(answer.site(), answer.members()));
      answer.notices().forEach(t::notice);
    } else {
      failed(t, task, "there is no worktree for " + String.join(", ", lacking));
    }
  }

  private static void setupEnded(RunTransition t, RunEffect.RunSetup setup, CheckResult result) {
    String command = setup.command().label();
    t.record(new RunEvent.SetupEnded(command, setup.owner(), result));
    if (!result.passed()) {
      String output = result.output().isBlank() ? "" : ":\n" + Excerpts.tail(result.output(), 2000);
      t.stop(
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
      RunTransition t, String member, Optional<String> session, TurnResult result) {
    RunEvent.MemberTurnRequested turn = t.facts().inFlight(member).orElseThrow();
    // Before the turn's end, so that no prefix of the events has the one without the other.
    FailureCauses.fatal(member, result).ifPresent(reason -> fail(t, reason));
    TurnResult kept =
        LongAnswers.shorten(result, t.facts().spec().team(), turn, t.facts().history().everyTurn());
    t.record(
        new RunEvent.MemberTurnEnded(
            new MemberTurnValue(member, session, turn.iteration(), turn.purpose(), kept)));
    result.notices().forEach(notice -> t.notice(member + ": " + notice));
    result
        .takenBack()
        .filter(back -> result.notices().stream().noneMatch(told -> told.contains(back.keptIn())))
        .ifPresent(
            back ->
                t.notice(
                    member
                        + ": its changes to "
                        + Excerpts.line(String.join(", ", back.paths()), 500)
                        + " were taken back, and are kept in "
                        + back.keptIn()));
    // A turn that finished all the same may be the last that is needed; only a next one is refused.
    if (result.budgetExhausted() && result.outcome() != TurnOutcome.COMPLETED) {
      t.stop(RunOutcome.BUDGET_EXHAUSTED, Budgets.exhausted(t.facts()).orElseThrow());
    }
  }

  private static void saved(RunTransition t, RunEffect.SaveWork save, RunInput.Saved answer) {
    boolean changed = t.facts().ground().of(save.owner()).differsFrom(answer.snapshot());
    boolean byUser = save.byUser().orElse(false);
    if (!byUser || !answer.snapshot().equals(t.facts().ground().of(save.owner()).latest())) {
      t.record(
          new RunEvent.WorkSaved(
              save.member(), save.owner(), answer.snapshot(), changed, save.byUser()));
    }
    answer.notices().forEach(t::notice);
    if (changed && byUser) {
      t.notice("files were changed while the run stood still; the change is saved as the user's");
    } else if (changed
        && save.member().isEmpty()
        && save.owner().isEmpty()
        && t.facts().cycle().iteration() > 0) {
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

  private static void merged(RunTransition t, RunEffect.MergeWork task, RunInput.Merged answer) {
    if (!answer.landings().stream()
        .map(MergeAttempt::member)
        .toList()
        .equals(task.offers().stream().map(MergeOffer::member).toList())) {
      failed(t, task, "the driver did not answer for each member in order");
      return;
    }
    for (MergeAttempt landing : answer.landings()) {
      t.record(
          landing.conflicts().isEmpty()
              ? new RunEvent.WorkMerged(
                  landing.member(),
                  landing.snapshot(),
                  t.facts().ground().own().orElseThrow().differsFrom(landing.snapshot()))
              : new RunEvent.MergeRefused(landing.member(), landing.conflicts()));
    }
  }

  private static void caughtUp(RunTransition t, RunEffect.CatchUp task, WorktreeUpdate update) {
    t.record(new RunEvent.CaughtUp(task.member(), update.snapshot(), update.conflict()));
    if (task.oneSideMeant()
        && update.conflict().filter(open -> !open.problems().isEmpty()).isEmpty()) {
      task.conflict()
          .ifPresent(
              was ->
                  t.notice(
                      task.member()
                          + " says that it kept one side on purpose in resolving its conflict in "
                          + Excerpts.line(String.join(", ", was.files()), 300)));
    }
  }
}
