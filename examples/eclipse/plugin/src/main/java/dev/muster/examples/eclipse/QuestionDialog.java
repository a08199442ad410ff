package dev.muster.examples.eclipse;

import dev.muster.core.agent.domain.AgentQuestion;
import dev.muster.core.session.spi.QuestionHandler;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.eclipse.jface.action.LegacyActionTools;
import org.eclipse.jface.layout.GridDataFactory;
import org.eclipse.jface.layout.GridLayoutFactory;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Label;
import org.eclipse.swt.widgets.Text;

/** A form for what an agent asks its user. */
final class QuestionDialog extends AnswerDialog {
  private static final String ANSWER = "Answer";

  private final AgentQuestion question;
  private final Map<String, Supplier<List<String>>> fields = new LinkedHashMap<>();

  private QuestionDialog(AgentQuestion question) {
    super(
        "The Agent Has a Question",
        new RichText().add(question.text(), RichText.Look.PLAIN),
        List.of(ANSWER, "Decline"));
    this.question = question;
  }

  static QuestionHandler handler(UiThread ui) {
    return (name, question) ->
        askFor(
            ui,
            () -> new QuestionDialog(question),
            (dialog, button) ->
                button.equals(ANSWER) ? Optional.of(dialog.values()) : Optional.empty());
  }

  @Override
  protected void createFields(Composite parent) {
    for (AgentQuestion.Field field : question.fields()) {
      Composite group = new Composite(parent, SWT.NONE);
      GridLayoutFactory.fillDefaults().applyTo(group);
      GridDataFactory.fillDefaults().applyTo(group);
      new Label(group, SWT.WRAP).setText(LegacyActionTools.escapeMnemonics(field.label()));
      List<AgentQuestion.Option> yesOrNo =
          List.of(new AgentQuestion.Option("true", "Yes"), new AgentQuestion.Option("false", "No"));
      fields.put(
          field.id(),
          switch (field.kind()) {
            case ONE_OF -> choices(group, SWT.RADIO, field.options());
            case MANY_OF -> choices(group, SWT.CHECK, field.options());
            case BOOLEAN -> choices(group, SWT.RADIO, yesOrNo);
            default -> text(group);
          });
    }
  }

  @Override
  protected boolean isComplete(String button) {
    return question.problem(values()).isEmpty();
  }

  private Supplier<List<String>> text(Composite parent) {
    Text text = new Text(parent, SWT.BORDER);
    GridDataFactory.fillDefaults().grab(true, false).applyTo(text);
    text.addModifyListener(change -> updateButtons());
    return () -> text.getText().isEmpty() ? List.of() : List.of(text.getText());
  }

  private Supplier<List<String>> choices(
      Composite parent, int style, List<AgentQuestion.Option> options) {
    Map<Button, String> values = new LinkedHashMap<>();
    for (AgentQuestion.Option option : options) {
      Button button = new Button(parent, style);
      button.setText(LegacyActionTools.escapeMnemonics(option.label()));
      button.addListener(SWT.Selection, click -> updateButtons());
      values.put(button, option.value());
    }
    return () -> values.keySet().stream().filter(Button::getSelection).map(values::get).toList();
  }

  private Map<String, List<String>> values() {
    Map<String, List<String>> values = new LinkedHashMap<>();
    fields.forEach((id, field) -> values.put(id, field.get()));
    values.values().removeIf(List::isEmpty);
    return values;
  }
}
