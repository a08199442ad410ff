package dev.muster.examples.eclipse;

import dev.muster.checkpoint.Checkpoints;
import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.checkpoint.rewind.domain.RewindResult;
import dev.muster.examples.eclipse.RichText.Look;
import dev.muster.examples.eclipse.RichText.Shade;
import java.nio.file.Path;
import java.util.List;

/** Shows what a turn changed, and takes turns back once the user has seen what that would do. */
final class Rewinds {
  private static final String CLOSE = "Close";
  private static final String CANCEL = "Cancel";

  private final UiThread ui = MusterPlugin.repositories().ui();
  private final Path root;
  private final Checkpoints checkpoints;

  Rewinds(Repository repository) {
    root = repository.root();
    checkpoints = repository.muster().checkpoints();
  }

  void showDiff(String turn) {
    ui.then(
        checkpoints.diffOfTurn(turn),
        diffs -> {
          RichText text = new RichText();
          diffs.forEach(diff -> DiffLines.drawFile(diff.path(), DiffLines.of(diff.text()), text));
          text.add(diffs.isEmpty() ? "This turn changed no file." : "", Look.PLAIN);
          new AnswerDialog("What the Turn Changed", text, List.of(CLOSE)).ask();
        });
  }

  /** Goes back to just before a turn, in the files and in the conversation. */
  void rewind(String turn, Runnable done) {
    String purpose = "This takes back the turn and those after it, and keeps your own edits.";
    ui.then(checkpoints.plan(turn), plan -> offer(plan, "Rewind", purpose, done));
  }

  void undo() {
    String purpose = "This takes back the last rewind, and keeps your edits since.";
    ui.then(checkpoints.planRedo(root), plan -> offer(plan, "Undo Rewind", purpose, () -> {}));
  }

  private void offer(RewindPlan plan, String verb, String purpose, Runnable done) {
    if (plan.refusal().isPresent()) {
      AnswerDialog.tell(plan.refusal().get());
      return;
    }
    boolean forced = !plan.conflicts().isEmpty();
    List<String> buttons = List.of(forced ? "Overwrite and " + verb : verb, CANCEL);
    ui.then(
        new AnswerDialog(verb, preview(plan, purpose), buttons).ask(),
        button -> {
          if (!button.equals(CANCEL)) {
            ui.then(
                forced ? checkpoints.force(plan) : checkpoints.apply(plan),
                result -> ended(result, verb, done));
          }
        });
  }

  private void ended(RewindResult result, String verb, Runnable done) {
    switch (result.outcome()) {
      case APPLIED -> done.run();
      // Going ahead saves the editors, which a preview does not.
      case STALE, CONFLICT ->
          offer(
              result.plan(),
              verb,
              "The files have changed, so this is what it would do now.",
              done);
      default -> AnswerDialog.tell(result.reason());
    }
  }

  private static RichText preview(RewindPlan plan, String purpose) {
    RichText text = new RichText().add(purpose, Look.PLAIN);
    for (String path : plan.conflicts()) {
      text.line(Shade.NONE).add("A later change to " + path + " would be overwritten.", Look.BAD);
    }
    for (String path : plan.unreported()) {
      text.line(Shade.NONE).add("The agent did not say that it changed " + path + ".", Look.FAINT);
    }
    plan.shortfall().ifPresent(shortfall -> text.line(Shade.NONE).add(shortfall, Look.BAD));
    plan.notices().forEach(notice -> text.line(Shade.NONE).add(notice, Look.FAINT));
    for (RewindPlan.PlannedChange change : plan.changes()) {
      DiffLines.drawFile(change.path(), DiffLines.of(change.diff().text()), text);
    }
    return text;
  }
}
