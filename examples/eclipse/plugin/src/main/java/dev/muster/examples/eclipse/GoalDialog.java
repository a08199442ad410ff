package dev.muster.examples.eclipse;

import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.preset.Preset;
import dev.muster.orchestration.preset.Presets;
import dev.muster.orchestration.team.domain.Team;
import java.util.List;
import org.eclipse.jface.layout.GridDataFactory;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Combo;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Label;
import org.eclipse.swt.widgets.Text;

/** Asks for a goal, a team, and the command that shows whether the goal is met. */
final class GoalDialog extends AnswerDialog {
  static final String START = "Start";

  private final List<Team> teams;
  private Team team;
  private String goal = "";
  private String check = "";

  GoalDialog(Presets.Listing listing) {
    super("Hand a Goal to a Team", help(listing), List.of(START, "Cancel"));
    teams = listing.presets().stream().map(Preset::team).toList();
    team = teams.get(0);
  }

  private static RichText help(Presets.Listing listing) {
    RichText help =
        new RichText()
            .add(
                "The team works in a copy of your files as they are now, and runs commands without"
                    + " asking. You see its change before any of it is applied.",
                RichText.Look.PLAIN);
    for (Presets.Problem problem : listing.problems()) {
      help.line(RichText.Shade.NONE)
          .add(problem.path() + ": " + problem.message(), RichText.Look.BAD);
    }
    return help;
  }

  Team team() {
    return team;
  }

  String goal() {
    return goal;
  }

  RunOptions options() {
    RunOptions.Builder options = RunOptions.builder().withUncommitted();
    return (check.isBlank() ? options : options.gate(Gate.command(check))).build();
  }

  @Override
  protected void createFields(Composite parent) {
    new Label(parent, SWT.NONE).setText("&Goal:");
    Text goalField = Controls.textArea(parent, 5);
    goalField.addModifyListener(
        change -> {
          goal = goalField.getText();
          updateButtons();
        });
    new Label(parent, SWT.NONE).setText("&Team:");
    Combo teamField = new Combo(parent, SWT.READ_ONLY);
    teams.forEach(each -> teamField.add(each.name()));
    teamField.select(0);
    teamField.addListener(SWT.Selection, picked -> team = teams.get(teamField.getSelectionIndex()));
    new Label(parent, SWT.NONE).setText("&Command that must pass (optional):");
    Text checkField = new Text(parent, SWT.BORDER);
    checkField.addModifyListener(change -> check = checkField.getText());
    GridDataFactory.fillDefaults().applyTo(teamField);
    GridDataFactory.fillDefaults().applyTo(checkField);
    goalField.setFocus();
  }

  @Override
  protected boolean isComplete(String button) {
    return !goal.isBlank();
  }
}
