package dev.muster.examples.eclipse.driver;

import org.eclipse.ui.IPageLayout;
import org.eclipse.ui.IPerspectiveFactory;

/** The editor above the Problems view, and the chat beside both. */
public final class CheckPerspective implements IPerspectiveFactory {
  @Override
  public void createInitialLayout(IPageLayout layout) {
    layout.addPlaceholder(PluginSteps.VIEW, IPageLayout.RIGHT, 0.55f, layout.getEditorArea());
    layout.addView(IPageLayout.ID_PROBLEM_VIEW, IPageLayout.BOTTOM, 0.66f, layout.getEditorArea());
  }
}
