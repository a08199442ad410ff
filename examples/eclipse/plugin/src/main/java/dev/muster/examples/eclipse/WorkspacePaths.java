package dev.muster.examples.eclipse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.core.resources.IFile;
import org.eclipse.core.resources.IProject;
import org.eclipse.core.resources.IResource;
import org.eclipse.core.resources.ResourcesPlugin;
import org.eclipse.core.runtime.IPath;

/** Goes between Eclipse's resources and Muster's paths, which have no symbolic links in them. */
final class WorkspacePaths {
  private WorkspacePaths() {}

  static List<IProject> openProjects() {
    return Stream.of(ResourcesPlugin.getWorkspace().getRoot().getProjects())
        .filter(IProject::isOpen)
        .toList();
  }

  /** Empty if it is not on a local disk. */
  static Optional<Path> of(IResource resource) {
    return Optional.ofNullable(resource.getLocation()).map(location -> real(location.toPath()));
  }

  /** The path need not exist. */
  static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException missing) {
      Path parent = path.getParent();
      return parent == null ? path : real(parent).resolve(path.getFileName()).normalize();
    }
  }

  /** What each project has at a path or under it, known to Eclipse or not. Projects may nest. */
  static List<IResource> resourcesAt(Path path) {
    Path real = real(path);
    List<IResource> found = new ArrayList<>();
    for (IProject project : openProjects()) {
      Path folder = of(project).orElse(null);
      if (folder != null && folder.startsWith(real)) {
        found.add(project);
      } else if (folder != null && real.startsWith(folder)) {
        IPath inside = IPath.fromPath(folder.relativize(real));
        found.add(Files.isDirectory(real) ? project.getFolder(inside) : project.getFile(inside));
      }
    }
    return found;
  }

  /** The file that an agent has named, if the workspace has it. */
  static Optional<IFile> file(Path root, String name) {
    try {
      return resourcesAt(root.resolve(name)).stream()
          .filter(resource -> resource instanceof IFile && resource.exists())
          .map(IFile.class::cast)
          .min(Comparator.comparingInt(file -> file.getProjectRelativePath().segmentCount()));
    } catch (InvalidPathException e) {
      return Optional.empty();
    }
  }
}
