package dev.muster.examples.eclipse;

import dev.muster.core.files.spi.FileEvents;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.eclipse.core.resources.IContainer;
import org.eclipse.core.resources.IResourceChangeEvent;
import org.eclipse.core.resources.IResourceChangeListener;
import org.eclipse.core.resources.IResourceDelta;
import org.eclipse.core.resources.IWorkspace;
import org.eclipse.core.resources.ResourcesPlugin;
import org.eclipse.core.runtime.IPath;

/**
 * Eclipse's resource changes as Muster's file events, on any operating system.
 *
 * <p>Eclipse does not see what another program writes until it refreshes, nor a file outside its
 * projects. So it cannot promise that nothing was missed, and {@link Watch#flush} is left to a
 * second source. Where that has no events, Muster scans.
 */
public final class ResourceFeed implements FileEvents {
  private static final int MEMBERS =
      IContainer.INCLUDE_HIDDEN | IContainer.INCLUDE_TEAM_PRIVATE_MEMBERS;

  private final FileEvents system;

  public ResourceFeed(FileEvents system) {
    this.system = system;
  }

  @Override
  public Watch watch(Path root, Consumer<String> changed) {
    Path real = WorkspacePaths.real(root);
    Watch other = system.watch(root, changed);
    IResourceChangeListener listener = event -> tell(event.getDelta(), real, changed);
    IWorkspace workspace = ResourcesPlugin.getWorkspace();
    workspace.addResourceChangeListener(listener, IResourceChangeEvent.POST_CHANGE);
    return new Watch() {
      @Override
      public void cover(String folder) {
        other.cover(folder);
      }

      @Override
      public boolean flush() {
        return other.flush();
      }

      @Override
      public void close() {
        workspace.removeResourceChangeListener(listener);
        other.close();
      }
    };
  }

  private static void tell(IResourceDelta delta, Path root, Consumer<String> changed) {
    boolean cameOrWent = delta.getKind() != IResourceDelta.CHANGED;
    if (cameOrWent || (delta.getFlags() & (IResourceDelta.CONTENT | IResourceDelta.TYPE)) != 0) {
      WorkspacePaths.of(delta.getResource())
          .filter(path -> path.startsWith(root))
          .ifPresent(path -> changed.accept(IPath.fromPath(root.relativize(path)).toString()));
      return;
    }
    int kinds = IResourceDelta.ADDED | IResourceDelta.REMOVED | IResourceDelta.CHANGED;
    for (IResourceDelta child : delta.getAffectedChildren(kinds, MEMBERS)) {
      tell(child, root, changed);
    }
  }
}
