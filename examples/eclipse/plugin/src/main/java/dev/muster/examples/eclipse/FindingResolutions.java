package dev.muster.examples.eclipse;

import dev.muster.core.MusterException;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.eclipse.core.resources.IMarker;
import org.eclipse.ui.IMarkerResolution;
import org.eclipse.ui.IMarkerResolutionGenerator2;
import org.eclipse.ui.PartInitException;
import org.eclipse.ui.PlatformUI;

/** The quick fixes of a finding's marker. */
public final class FindingResolutions implements IMarkerResolutionGenerator2 {
  @Override
  public boolean hasResolutions(IMarker marker) {
    return !FindingMarkers.fingerprint(marker).isEmpty();
  }

  @Override
  public IMarkerResolution[] getResolutions(IMarker marker) {
    return hasResolutions(marker)
        ? new IMarkerResolution[] {
          new Resolution("Fix with the agent", FindingResolutions::fix),
          new Resolution("Dismiss", FindingResolutions::dismiss)
        }
        : new IMarkerResolution[0];
  }

  /** The marker stays until a review no longer finds the problem. */
  private static void fix(Repository repository, IMarker marker) {
    Repositories repositories = MusterPlugin.repositories();
    String fingerprint = FindingMarkers.fingerprint(marker);
    repositories
        .ui()
        .then(
            repositories.inJob(
                "Reading a finding", () -> new Reviews(repository).fixPrompt(fingerprint)),
            prompt -> chatView().send(repository, prompt));
  }

  private static void dismiss(Repository repository, IMarker marker) {
    Repositories repositories = MusterPlugin.repositories();
    Supplier<IMarker> dismissal =
        () -> {
          new Reviews(repository).dismiss(FindingMarkers.fingerprint(marker));
          FindingMarkers.remove(marker);
          return marker;
        };
    repositories.ui().then(repositories.inJob("Dismissing a finding", dismissal), done -> {});
  }

  private static ChatView chatView() {
    try {
      return (ChatView)
          PlatformUI.getWorkbench()
              .getActiveWorkbenchWindow()
              .getActivePage()
              .showView(ChatView.ID);
    } catch (PartInitException e) {
      throw new MusterException("could not open the Muster view: " + e.getMessage(), e);
    }
  }

  private record Resolution(String label, BiConsumer<Repository, IMarker> action)
      implements IMarkerResolution {
    @Override
    public String getLabel() {
      return label;
    }

    @Override
    public void run(IMarker marker) {
      Repositories repositories = MusterPlugin.repositories();
      repositories
          .ui()
          .then(
              repositories.open(marker.getResource().getProject()),
              repository -> action.accept(repository, marker));
    }
  }
}
