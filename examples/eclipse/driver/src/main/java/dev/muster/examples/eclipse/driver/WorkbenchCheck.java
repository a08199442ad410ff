package dev.muster.examples.eclipse.driver;

import java.nio.file.Files;
import java.nio.file.Path;
import org.eclipse.ui.IStartup;
import org.eclipse.ui.IWorkbench;
import org.eclipse.ui.PlatformUI;

/** Runs the steps once the workbench is up, says how they went, and closes the workbench. */
public final class WorkbenchCheck implements IStartup {
  @Override
  public void earlyStartup() {
    new Thread(WorkbenchCheck::check, "check").start();
  }

  private static void check() {
    Path out = Path.of(System.getProperty("check.out"));
    Screen screen = new Screen();
    IWorkbench workbench = PlatformUI.getWorkbench();
    try {
      try (UiThreadWatch watch = new UiThreadWatch(workbench.getDisplay().getThread())) {
        new PluginSteps(screen, out).run();
      }
      // An agent is at work, and the launcher sees whether Eclipse's exit ends it.
      Files.write(
          out.resolve("passed"),
          ProcessHandle.current().descendants().map(child -> Long.toString(child.pid())).toList());
      workbench.getDisplay().asyncExec(workbench::close);
    } catch (Exception | AssertionError e) {
      try {
        System.out.println("check: FAILED: " + e);
        e.printStackTrace(System.out);
        screen.photograph(out.resolve("failure.png"));
      } finally {
        // An orderly exit could ask about an unsaved editor.
        Runtime.getRuntime().halt(1);
      }
    }
  }
}
