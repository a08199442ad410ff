package dev.muster.examples.eclipse;

import java.util.List;
import java.util.function.Consumer;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Text;

/** Asks for some text. */
final class TextDialog extends AnswerDialog {
  private static final String OK = "OK";

  private String value;

  private TextDialog(String title, String help, String value) {
    super(title, new RichText().add(help, RichText.Look.PLAIN), List.of(OK, "Cancel"));
    this.value = value;
  }

  static void ask(String title, String help, String initial, Consumer<String> action) {
    TextDialog dialog = new TextDialog(title, help, initial);
    MusterPlugin.repositories()
        .ui()
        .then(
            dialog.ask(),
            button -> {
              if (button.equals(OK)) {
                action.accept(dialog.value.strip());
              }
            });
  }

  @Override
  protected void createFields(Composite parent) {
    Text text = Controls.textArea(parent, 4);
    text.setText(value);
    text.addModifyListener(
        change -> {
          value = text.getText();
          updateButtons();
        });
    text.setFocus();
  }

  @Override
  protected boolean isComplete(String button) {
    return !value.isBlank();
  }
}
