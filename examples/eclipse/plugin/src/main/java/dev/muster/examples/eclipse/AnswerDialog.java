package dev.muster.examples.eclipse;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.eclipse.jface.dialogs.Dialog;
import org.eclipse.jface.dialogs.IDialogConstants;
import org.eclipse.jface.layout.GridDataFactory;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.StyledText;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Display;
import org.eclipse.swt.widgets.Shell;
import org.eclipse.ui.PlatformUI;

/**
 * A dialog that nothing waits for, and that leaves the workbench usable. Its answer is a future:
 * the label of the button that was pressed.
 */
class AnswerDialog extends Dialog {
  private final CompletableFuture<String> answer = new CompletableFuture<>();
  private final String title;
  private final RichText text;
  private final List<String> buttons;

  /** The last button is the one that does nothing. It stands for Escape too. */
  AnswerDialog(String title, RichText text, List<String> buttons) {
    super(() -> PlatformUI.getWorkbench().getModalDialogShellProvider().getShell());
    this.title = title;
    this.text = text;
    this.buttons = buttons;
    setShellStyle(SWT.DIALOG_TRIM | SWT.RESIZE | SWT.MAX | SWT.MODELESS);
    setBlockOnOpen(false);
  }

  static void tell(String words) {
    new AnswerDialog("Muster", new RichText().add(words, RichText.Look.PLAIN), List.of("Close"))
        .ask();
  }

  static void closeAll() {
    for (Shell shell : Display.getCurrent().getShells()) {
      if (!shell.isDisposed() && shell.getData() instanceof AnswerDialog dialog) {
        dialog.close();
      }
    }
  }

  /** Opens it. A button completes the future on the UI thread, while the fields are still there. */
  final CompletableFuture<String> ask() {
    open();
    return answer;
  }

  /**
   * Asks for Muster, from any thread. Muster cancels the future when the turn ends or the request
   * times out, and the dialog then closes.
   */
  static <D extends AnswerDialog, T> CompletableFuture<T> askFor(
      UiThread ui, Supplier<D> dialogs, BiFunction<D, String, T> reader) {
    CompletableFuture<T> result = new CompletableFuture<>();
    ui.call(
            () -> {
              if (!result.isDone()) {
                D dialog = dialogs.get();
                dialog.ask().thenAccept(button -> result.complete(reader.apply(dialog, button)));
                result.whenCompleteAsync((value, cancelled) -> dialog.close(), ui);
              }
            })
        .whenComplete(
            (nothing, failure) -> {
              if (failure != null) {
                result.completeExceptionally(failure);
              }
            });
    return result;
  }

  /** Adds fields below the text. */
  protected void createFields(Composite parent) {}

  /** Whether a button other than the last can be pressed yet. */
  protected boolean isComplete(String button) {
    return true;
  }

  /** To be called when a field changes. */
  protected final void updateButtons() {
    for (int i = 0; i < buttons.size() - 1; i++) {
      getButton(IDialogConstants.CLIENT_ID + i).setEnabled(isComplete(buttons.get(i)));
    }
  }

  @Override
  protected final void configureShell(Shell shell) {
    super.configureShell(shell);
    shell.setText(title);
    shell.addDisposeListener(closed -> answer.complete(buttons.get(buttons.size() - 1)));
  }

  @Override
  protected final Control createDialogArea(Composite parent) {
    Composite area = (Composite) super.createDialogArea(parent);
    StyledText body = RichText.control(area, SWT.BORDER);
    text.appendTo(body);
    int lines = Math.max(3, Math.min(28, body.getLineCount() + 2));
    GridDataFactory.fillDefaults()
        .grab(true, true)
        .hint(convertWidthInCharsToPixels(96), lines * (body.getLineHeight() + 4))
        .applyTo(body);
    createFields(area);
    return area;
  }

  /** There is no default button, since a dialog may appear while the user is typing. */
  @Override
  protected final void createButtonsForButtonBar(Composite parent) {
    for (int i = 0; i < buttons.size(); i++) {
      createButton(parent, IDialogConstants.CLIENT_ID + i, buttons.get(i), false);
    }
    updateButtons();
  }

  @Override
  protected final void buttonPressed(int id) {
    answer.complete(buttons.get(id - IDialogConstants.CLIENT_ID));
    close();
  }
}
