package dev.muster.examples.hosts;

import dev.muster.core.permission.domain.PermissionAnswer;
import dev.muster.core.session.domain.PermissionGrant;
import dev.muster.core.turn.domain.ToolCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import javax.swing.JOptionPane;
import javax.swing.JScrollPane;
import javax.swing.JTextArea;
import javax.swing.SwingUtilities;
import org.jspecify.annotations.Nullable;

/** Asks the user about each tool call. Closing the dialog denies it. */
final class PermissionDialog {
  static final String ALLOW = "Allow";
  static final String ALWAYS = "Always allow";
  static final String DENY = "Deny";

  private final Ide ide;

  PermissionDialog(Ide ide) {
    this.ide = ide;
  }

  CompletionStage<PermissionAnswer> ask(String member, ToolCall call) {
    CompletableFuture<PermissionAnswer> answer = new CompletableFuture<>();
    SwingUtilities.invokeLater(() -> show(member, call, answer));
    return answer;
  }

  private void show(String member, ToolCall call, CompletableFuture<PermissionAnswer> answer) {
    if (answer.isDone()) {
      return;
    }
    String kind = call.kind().name().toLowerCase(Locale.ROOT);
    List<String> lines =
        new ArrayList<>(List.of(member + " asks to use a tool (" + kind + "):", call.title()));
    call.paths().forEach(path -> lines.add("Path: " + path));
    lines.add(ALWAYS + " covers: " + PermissionGrant.of(call).label());
    lines.add("\n" + call.input());
    // Not a string or a label, which Swing would render as HTML if the agent so chose.
    JTextArea details = ToolWindow.plainText("Request", 8, 50);
    details.setText(String.join("\n", lines).strip());
    details.setCaretPosition(0);
    JOptionPane question = new JOptionPane(new JScrollPane(details), JOptionPane.QUESTION_MESSAGE);
    question.setOptions(new Object[] {ALLOW, ALWAYS, DENY});
    question.setInitialValue(DENY);
    Runnable dismiss = ide.show(question);
    question.addPropertyChangeListener(
        JOptionPane.VALUE_PROPERTY, change -> answer.complete(answerTo(change.getNewValue())));
    // Muster cancels the future when the turn ends or the request times out.
    answer.whenCompleteAsync((allowed, cancelled) -> dismiss.run(), SwingUtilities::invokeLater);
  }

  private static PermissionAnswer answerTo(@Nullable Object button) {
    if (ALWAYS.equals(button)) {
      return PermissionAnswer.ALLOW_ALWAYS;
    }
    return ALLOW.equals(button) ? PermissionAnswer.ALLOW_ONCE : PermissionAnswer.DENY;
  }
}
