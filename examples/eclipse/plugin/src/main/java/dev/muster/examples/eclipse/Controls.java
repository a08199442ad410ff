package dev.muster.examples.eclipse;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.eclipse.jface.layout.GridDataFactory;
import org.eclipse.jface.viewers.ArrayContentProvider;
import org.eclipse.jface.viewers.LabelProvider;
import org.eclipse.jface.window.Window;
import org.eclipse.swt.SWT;
import org.eclipse.swt.layout.GridData;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Shell;
import org.eclipse.swt.widgets.Text;
import org.eclipse.ui.dialogs.ListDialog;

/** Makes the controls that several parts need. */
final class Controls {
  private Controls() {}

  static Button button(Composite parent, String label, Runnable action) {
    Button button = new Button(parent, SWT.PUSH);
    button.setText(label);
    button.addListener(SWT.Selection, click -> action.run());
    return button;
  }

  static Text textArea(Composite parent, int lines) {
    Text text = new Text(parent, SWT.MULTI | SWT.WRAP | SWT.BORDER | SWT.V_SCROLL);
    GridDataFactory.fillDefaults()
        .grab(true, false)
        .hint(100, lines * text.getLineHeight())
        .applyTo(text);
    text.addListener(SWT.Traverse, key -> key.doit |= key.character == SWT.TAB);
    return text;
  }

  /** A hidden control takes no room. */
  static void show(Control control, boolean shown) {
    ((GridData) control.getLayoutData()).exclude = !shown;
    control.setVisible(shown);
    control.requestLayout();
  }

  static String firstLine(String text) {
    return text.strip().lines().findFirst().orElse("");
  }

  /** Lets the user pick one of a list, which keeps its order. */
  static <T> void choose(
      Shell parent, String title, List<T> choices, Function<T, String> label, Consumer<T> action) {
    if (choices.isEmpty()) {
      AnswerDialog.tell(title + ": there are none yet.");
      return;
    }
    ListDialog dialog = new ListDialog(parent);
    dialog.setTitle(title);
    dialog.setContentProvider(ArrayContentProvider.getInstance());
    dialog.setLabelProvider(
        LabelProvider.createTextProvider(index -> label.apply(choices.get((Integer) index))));
    dialog.setInput(IntStream.range(0, choices.size()).boxed().toList());
    dialog.setInitialSelections(0);
    dialog.setWidthInChars(80);
    if (dialog.open() == Window.OK && dialog.getResult().length == 1) {
      action.accept(choices.get((Integer) dialog.getResult()[0]));
    }
  }
}
