package dev.muster.examples.eclipse.driver;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.StyledText;
import org.eclipse.swt.graphics.GC;
import org.eclipse.swt.graphics.Image;
import org.eclipse.swt.graphics.ImageData;
import org.eclipse.swt.graphics.ImageLoader;
import org.eclipse.swt.graphics.Rectangle;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Display;
import org.eclipse.swt.widgets.Event;
import org.eclipse.swt.widgets.Table;
import org.eclipse.swt.widgets.Text;
import org.eclipse.swt.widgets.ToolBar;
import org.eclipse.swt.widgets.ToolItem;
import org.eclipse.ui.PlatformUI;

/** Finds the workbench's widgets by what they show, and works them. Not for the UI thread. */
final class Screen {
  private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("check.patience", 90));
  private static final int MILLIS_BETWEEN_LOOKS = 30;

  private final Display display = PlatformUI.getWorkbench().getDisplay();

  <T> T get(Callable<T> reader) {
    FutureTask<T> task = new FutureTask<>(reader);
    display.asyncExec(task);
    return result(task, "the UI thread");
  }

  void run(Runnable action) {
    get(Executors.callable(action));
  }

  /** Returns once the action has ended, or has opened a modal dialog. */
  void begin(Runnable action) {
    display.asyncExec(action);
    run(() -> {});
  }

  /** Waits until a condition holds on the UI thread. */
  void await(String what, BooleanSupplier condition) {
    find(what, () -> Optional.of(what).filter(met -> condition.getAsBoolean()));
  }

  <T> T find(String what, Supplier<Optional<T>> finder) {
    CompletableFuture<T> found = new CompletableFuture<>();
    display.asyncExec(() -> look(finder, found));
    return result(found, what);
  }

  private <T> void look(Supplier<Optional<T>> finder, CompletableFuture<T> found) {
    try {
      finder.get().ifPresent(found::complete);
    } catch (RuntimeException e) {
      found.completeExceptionally(e);
    }
    if (!found.isDone()) {
      display.timerExec(MILLIS_BETWEEN_LOOKS, () -> look(finder, found));
    }
  }

  static <T> T result(Future<T> future, String what) {
    try {
      return future.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    } catch (InterruptedException | ExecutionException | TimeoutException e) {
      future.cancel(false);
      throw new AssertionError("waited in vain for " + what, e);
    }
  }

  /** Waits for a visible and enabled control in a window, whose title may be given by its end. */
  <T extends Control> T control(String window, Class<T> type, String what, Predicate<T> wanted) {
    return find(
        what + " in '" + window + "'",
        () -> controls(window, type).filter(Control::isEnabled).filter(wanted).findFirst());
  }

  /** For the UI thread. */
  <T extends Control> Stream<T> controls(String window, Class<T> type) {
    return Stream.of(display.getShells())
        .filter(shell -> shell.getText().strip().endsWith(window))
        .flatMap(Screen::tree)
        .filter(Control::isVisible)
        .filter(type::isInstance)
        .map(type::cast);
  }

  private static Stream<Control> tree(Control control) {
    Control[] children =
        control instanceof Composite parent ? parent.getChildren() : new Control[0];
    return Stream.concat(Stream.of(control), Stream.of(children).flatMap(Screen::tree));
  }

  void click(String window, String label) {
    Button button =
        control(window, Button.class, label, each -> each.getText().replace("&", "").equals(label));
    begin(
        () -> {
          button.setSelection(true);
          button.notifyListeners(SWT.Selection, new Event());
        });
  }

  void clickTool(String window, String label) {
    ToolItem tool =
        find(
            label,
            () ->
                controls(window, ToolBar.class)
                    .flatMap(bar -> Stream.of(bar.getItems()))
                    .filter(
                        item ->
                            item.isEnabled()
                                && (label.equals(item.getToolTipText())
                                    || label.equals(item.getText())))
                    .findFirst());
    begin(() -> tool.notifyListeners(SWT.Selection, new Event()));
  }

  /** Fills the window's only box of several lines. */
  void write(String window, String text) {
    Text box =
        control(window, Text.class, "a text box", each -> (each.getStyle() & SWT.MULTI) != 0);
    run(() -> box.setText(text));
  }

  /** Waits for a read-only text that has these words. */
  StyledText reading(String window, String words) {
    return control(
        window,
        StyledText.class,
        "the words '" + words + "'",
        text -> !text.getEditable() && text.getText().contains(words));
  }

  /** Follows the first link of this label by the keyboard. */
  void follow(String window, String link) {
    StyledText text = reading(window, link);
    begin(
        () -> {
          text.setCaretOffset(text.getText().indexOf(link));
          press(text, SWT.CR);
        });
  }

  /** For the UI thread. Only the control's listeners get the key. */
  static void press(Control control, char character) {
    Event key = new Event();
    key.character = character;
    control.notifyListeners(SWT.KeyDown, key);
  }

  void select(Table table, int row) {
    run(
        () -> {
          table.setSelection(row);
          table.notifyListeners(SWT.Selection, new Event());
        });
  }

  /** Gives GTK, which paints on a clock of its own, half a second to catch up. */
  void photograph(Path file) {
    CompletableFuture<Boolean> painted = new CompletableFuture<>();
    run(() -> display.timerExec(500, () -> painted.complete(true)));
    result(painted, "the screen");
    run(
        () -> {
          Rectangle window =
              PlatformUI.getWorkbench().getWorkbenchWindows()[0].getShell().getClientArea();
          Image image = new Image(display, window.width, window.height);
          GC screen = new GC(display);
          screen.copyArea(image, 0, 0);
          ImageLoader loader = new ImageLoader();
          loader.data = new ImageData[] {image.getImageData()};
          loader.save(file.toString(), SWT.IMAGE_PNG);
          screen.dispose();
          image.dispose();
        });
  }
}
