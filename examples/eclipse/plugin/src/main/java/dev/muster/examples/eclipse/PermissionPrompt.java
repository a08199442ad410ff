package dev.muster.examples.eclipse;

import dev.muster.core.permission.domain.PermissionAnswer;
import dev.muster.core.permission.spi.PermissionHandler;
import dev.muster.core.session.domain.PermissionGrant;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.examples.eclipse.RichText.Look;
import dev.muster.examples.eclipse.RichText.Shade;
import java.util.List;

/** Asks the user about a tool call. Anything but a click on a button that allows it denies it. */
final class PermissionPrompt {
  private static final String ONCE = "Allow Once";
  private static final String ALWAYS = "Always Allow";

  private PermissionPrompt() {}

  static PermissionHandler handler(UiThread ui) {
    return PermissionHandler.deciding(
        (name, call) ->
            AnswerDialog.askFor(ui, () -> dialog(call), (dialog, button) -> answer(button)));
  }

  private static AnswerDialog dialog(ToolCall call) {
    RichText text = new RichText().add(call.title(), Look.BOLD);
    call.paths().forEach(path -> text.line(Shade.NONE).add(path, Look.FAINT));
    for (ToolCall.Diff diff : call.diffs()) {
      DiffLines.drawFile(diff.path(), DiffLines.of(diff, 3), text);
    }
    // A command's grant has the command itself, where the input has it as escaped JSON.
    PermissionGrant grant = PermissionGrant.of(call);
    if (call.kind() == ToolKind.EXECUTE || call.kind() == ToolKind.FETCH) {
      text.paragraph(Shade.CARD).add(grant.subject(), Look.CODE);
    } else if (call.kind() != ToolKind.EDIT || call.diffs().isEmpty()) {
      text.paragraph(Shade.CARD).add(call.input(), Look.CODE);
    }
    text.paragraph(Shade.NONE).add(ALWAYS + " covers, in this chat: " + grant.label(), Look.FAINT);
    return new AnswerDialog("The Agent Asks for Permission", text, List.of(ONCE, ALWAYS, "Deny"));
  }

  private static PermissionAnswer answer(String button) {
    return switch (button) {
      case ONCE -> PermissionAnswer.ALLOW_ONCE;
      case ALWAYS -> PermissionAnswer.ALLOW_ALWAYS;
      default -> PermissionAnswer.DENY;
    };
  }
}
