package dev.muster.examples.eclipse;

import static java.util.Objects.requireNonNull;

import org.eclipse.ui.IWorkbenchPage;
import org.eclipse.ui.PlatformUI;
import org.eclipse.ui.plugin.AbstractUIPlugin;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;

/** Makes what the plugin's parts share, and ends every thread and process when it is stopped. */
public final class MusterPlugin extends AbstractUIPlugin {
  static final String ID = "dev.muster.eclipse";

  /** Eclipse makes views and pages by their constructors, so they have to look this up. */
  private static volatile @Nullable Repositories repositories;

  static Repositories repositories() {
    return requireNonNull(repositories, "the Muster plugin is stopped");
  }

  @Override
  public void start(BundleContext context) throws Exception {
    super.start(context);
    repositories = new Repositories(new UiThread(PlatformUI.getWorkbench().getDisplay()));
  }

  @Override
  public void stop(BundleContext context) throws Exception {
    try {
      Repositories stopping = repositories();
      stopping.ui().close(MusterPlugin::closeWindows);
      stopping.close();
    } finally {
      repositories = null;
      super.stop(context);
    }
  }

  private static void closeWindows() {
    AnswerDialog.closeAll();
    for (IWorkbenchPage page : WorkspaceEditors.pages()) {
      page.hideView(page.findViewReference(ChatView.ID));
    }
  }
}
