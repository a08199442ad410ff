package dev.muster.examples.eclipse;

import dev.muster.core.Subscription;
import dev.muster.examples.eclipse.RichText.Look;
import dev.muster.examples.eclipse.RichText.Shade;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.apply.domain.ApplyPlan;
import dev.muster.orchestration.gate.domain.CheckEvidence;
import dev.muster.orchestration.preset.Presets;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.run.domain.RunSummary;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.eclipse.core.runtime.IProgressMonitor;
import org.eclipse.swt.widgets.Shell;

/** Hands a goal to a team, follows it in the Progress view, and offers its change when it ends. */
final class TeamRuns {
  private static final String APPLY = "Apply";
  private static final String GO_ON = "Go On…";
  private static final String ALLOW = "Allow Its Edits to Checks";
  private static final int LISTED = 50;

  private final Repositories repositories = MusterPlugin.repositories();
  private final UiThread ui = repositories.ui();
  private final Repository repository;
  private final Muster muster;

  TeamRuns(Repository repository) {
    this.repository = repository;
    muster = repository.muster();
  }

  void askForGoal() {
    ui.then(
        repositories.inJob("Reading the teams", Presets.of(repository.root())::list),
        listing -> {
          GoalDialog dialog = new GoalDialog(listing);
          ui.then(
              dialog.ask(),
              button -> {
                if (button.equals(GoalDialog.START)) {
                  follow(() -> muster.start(dialog.team(), dialog.goal(), dialog.options()));
                }
              });
        });
  }

  /** Goes on with a run that an exit paused, or offers again the change of one that has ended. */
  void choose(Shell parent) {
    ui.then(
        repositories.inJob("Reading the runs", () -> muster.runs(0, LISTED)),
        runs ->
            Controls.choose(
                parent,
                "Team Runs",
                runs,
                TeamRuns::label,
                run -> {
                  if (muster.running(run.run()).isPresent()) {
                    AnswerDialog.tell("That run is under way; see the Progress view.");
                  } else {
                    follow(() -> muster.resume(run.run()));
                  }
                }));
  }

  private static String label(RunSummary run) {
    String goal = run.started().map(started -> started.spec().goal()).orElseGet(run::run);
    return Controls.firstLine(goal)
        + "   ("
        + run.outcome().map(RunOutcome::label).orElse("unfinished")
        + ")";
  }

  private void follow(Supplier<Run> starter) {
    String name = "A team at work on " + repository.project().getName();
    ui.then(
        repositories
            .saveEditors(repository)
            .thenCompose(saved -> repositories.inJob(name, starter))
            .thenCompose(
                run -> new MusterJob<>(name, monitor -> await(run, monitor), run::cancel).start()),
        this::plan);
  }

  private RunResult await(Run run, IProgressMonitor monitor) {
    Consumer<RunEvent> progress =
        event -> {
          if (event instanceof RunEvent.MemberTurnRequested turn) {
            monitor.subTask("Iteration " + turn.iteration() + ": " + turn.member());
          } else if (event instanceof RunEvent.GateStarted gate) {
            monitor.subTask("Checking: " + gate.gate());
          } else if (event instanceof RunEvent.UsageWaitStarted wait) {
            monitor.subTask("Waiting for a usage limit: " + wait.reason());
          }
        };
    try (Subscription subscription = run.subscribe(ui, progress)) {
      return run.await();
    }
  }

  private void plan(RunResult result) {
    ui.then(
        repositories.inJob(
            "Reading the team's change",
            () ->
                result.changed()
                    ? Optional.of(muster.planApply(result.run()))
                    : Optional.<ApplyPlan>empty()),
        plan -> offer(result, plan));
  }

  private void offer(RunResult result, Optional<ApplyPlan> plan) {
    RichText text = summary(result);
    plan.ifPresent(found -> preview(found, text));
    List<String> buttons = new ArrayList<>();
    if (plan.filter(found -> found.conflicts().isEmpty() && !found.changes().isEmpty())
        .isPresent()) {
      buttons.add(APPLY);
    }
    if (result.outcome() == RunOutcome.BLOCKED && !result.evidence().editsToAllow().isEmpty()) {
      buttons.add(ALLOW);
    }
    buttons.addAll(List.of(GO_ON, "Close"));
    ui.then(
        new AnswerDialog("The Team's Result", text, buttons).ask(),
        button -> {
          switch (button) {
            case APPLY -> apply(result, plan.orElseThrow());
            case ALLOW ->
                follow(
                    () ->
                        muster.resume(
                            result.run(), RunOptions.builder().allowTestChanges(true).build()));
            case GO_ON ->
                TextDialog.ask(
                    "Go On",
                    result.question().orElse("What should the team do next?"),
                    "",
                    words -> follow(() -> muster.goOn(result.run(), words, RunOptions.defaults())));
            default -> {}
          }
        });
  }

  private void apply(RunResult result, ApplyPlan plan) {
    ui.then(
        repositories.inJob("Applying the team's change", () -> muster.apply(plan)),
        applied -> {
          switch (applied.outcome()) {
            case APPLIED -> {}
            case STALE, CONFLICT -> offer(result, Optional.of(applied.plan()));
            default -> AnswerDialog.tell(applied.reason());
          }
        });
  }

  private static RichText summary(RunResult result) {
    Look look = result.outcome() == RunOutcome.COMPLETED ? Look.GOOD : Look.BAD;
    RichText text = new RichText().add(result.outcome().label() + ": " + result.reason(), look);
    for (CheckEvidence check : result.evidence().checks()) {
      text.line(Shade.NONE)
          .add(check.name() + ": " + check.summary(), check.passed() ? Look.GOOD : Look.BAD);
    }
    result.notices().forEach(notice -> text.line(Shade.NONE).add(notice, Look.FAINT));
    result.question().or(result::answer).ifPresent(words -> MarkdownText.draw(words, text));
    return text;
  }

  private static void preview(ApplyPlan plan, RichText text) {
    text.paragraph(Shade.NONE);
    plan.refusal().ifPresent(refusal -> text.add(refusal, Look.BAD));
    for (String path : plan.conflicts()) {
      text.line(Shade.NONE).add("Your own change to " + path + " is in the way.", Look.BAD);
    }
    plan.notices().forEach(notice -> text.line(Shade.NONE).add(notice, Look.FAINT));
    plan.changes()
        .forEach(file -> DiffLines.drawFile(file.path(), DiffLines.of(file.diff()), text));
  }
}
