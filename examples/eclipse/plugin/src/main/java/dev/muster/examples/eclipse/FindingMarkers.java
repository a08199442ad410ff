package dev.muster.examples.eclipse;

import dev.muster.core.MusterException;
import dev.muster.review.finding.domain.Finding;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.Severity;
import dev.muster.review.finding.domain.Verdict;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.eclipse.core.resources.IFile;
import org.eclipse.core.resources.IMarker;
import org.eclipse.core.resources.IResource;
import org.eclipse.core.resources.IWorkspace;
import org.eclipse.core.resources.ResourcesPlugin;
import org.eclipse.core.runtime.CoreException;
import org.eclipse.core.runtime.ICoreRunnable;

/** Puts a review in the Problems view: a marker for each finding, and one for its verdict. */
final class FindingMarkers {
  private static final String TYPE = MusterPlugin.ID + ".finding";
  private static final String FINGERPRINT = "fingerprint";
  private static final String REPOSITORY = "repository";

  /** Eclipse refuses an attribute of over 65,535 bytes. */
  private static final int MESSAGE_LIMIT = 2_000;

  private FindingMarkers() {}

  /** Empty for a verdict. */
  static String fingerprint(IMarker marker) {
    return marker.getAttribute(FINGERPRINT, "");
  }

  /**
   * Replaces the repository's markers. Blocks.
   *
   * @param dismissed fingerprints, for the earlier findings that this review could not check
   */
  static void replace(Repository repository, ReviewReport report, Set<String> dismissed) {
    IWorkspace workspace = ResourcesPlugin.getWorkspace();
    ICoreRunnable change =
        monitor -> {
          for (IMarker old :
              workspace.getRoot().findMarkers(TYPE, false, IResource.DEPTH_INFINITE)) {
            if (repository.root().toString().equals(old.getAttribute(REPOSITORY))) {
              old.delete();
            }
          }
          markVerdict(repository, report);
          for (Finding finding : report.openFindings()) {
            mark(repository, finding.known(), finding.anchored() && !finding.inDeletedFile());
          }
          for (Finding.Known finding : report.unchecked()) {
            if (!dismissed.contains(finding.fingerprint())) {
              mark(repository, finding, false);
            }
          }
        };
    try {
      workspace.run(change, null, IWorkspace.AVOID_UPDATE, null);
    } catch (CoreException e) {
      throw new MusterException("could not mark the findings: " + e.getMessage(), e);
    }
  }

  static void remove(IMarker marker) {
    try {
      marker.delete();
    } catch (CoreException e) {
      throw new MusterException("could not remove the marker: " + e.getMessage(), e);
    }
  }

  private static void markVerdict(Repository repository, ReviewReport report) throws CoreException {
    String message =
        "Review: " + report.verdict().label().replace('_', ' ') + "; " + report.reason();
    int severity =
        report.verdict() == Verdict.APPROVE ? IMarker.SEVERITY_INFO : IMarker.SEVERITY_WARNING;
    Map<String, Object> attributes = attributes(repository, message, severity);
    attributes.put(IMarker.LOCATION, "all changes");
    repository.project().createMarker(TYPE, attributes);
  }

  /** Nothing is an error, since Eclipse would then ask before each launch of the project. */
  private static void mark(Repository repository, Finding.Known finding, boolean onItsLine)
      throws CoreException {
    Optional<IFile> file = WorkspacePaths.file(repository.root(), finding.file());
    String message =
        "[" + finding.severity().name().toLowerCase(Locale.ROOT) + "] " + finding.problem();
    int severity =
        finding.severity() == Severity.LOW ? IMarker.SEVERITY_INFO : IMarker.SEVERITY_WARNING;
    Map<String, Object> attributes = attributes(repository, message, severity);
    attributes.put(FINGERPRINT, finding.fingerprint());
    if (onItsLine && file.isPresent()) {
      attributes.put(IMarker.LINE_NUMBER, finding.location().line());
    } else {
      attributes.put(IMarker.LOCATION, bounded(finding.location().toString()));
    }
    IResource resource = file.isPresent() ? file.get() : repository.project();
    resource.createMarker(TYPE, attributes);
  }

  private static Map<String, Object> attributes(
      Repository repository, String message, int severity) {
    return new HashMap<>(
        Map.of(
            REPOSITORY,
            repository.root().toString(),
            IMarker.MESSAGE,
            bounded(message),
            IMarker.SEVERITY,
            severity));
  }

  private static String bounded(String text) {
    return text.length() > MESSAGE_LIMIT ? text.substring(0, MESSAGE_LIMIT) + "…" : text;
  }
}
