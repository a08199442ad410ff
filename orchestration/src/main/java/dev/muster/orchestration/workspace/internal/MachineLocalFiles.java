package dev.muster.orchestration.workspace.internal;

import dev.muster.core.git.internal.ChangedFile;
import dev.muster.core.git.internal.GitPath;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells what only makes sense on the machine, and in the folder, where it was made. */
final class MachineLocalFiles {
  /** A Python environment and a CMake build folder both have their own path built in. */
  private static final Pattern MARKER =
      Pattern.compile("(?s)(.+/|)(pyvenv\\.cfg|CMakeCache\\.txt)");

  /** What those tools make in a folder that has sources too. */
  private static final Pattern AMONG_SOURCES =
      Pattern.compile("(?s)pyvenv\\.cfg|CMakeCache\\.txt|(.+/)?(CMakeFiles|site-packages)/.*");

  /** These only keep an empty folder in git. */
  private static final Pattern PLACEHOLDER = Pattern.compile("(?s).*/\\.(gitkeep|keep|gitignore)");

  private static final Pattern ABSOLUTE = Pattern.compile("(?s)([A-Za-z]:)?[/\\\\].*");

  private MachineLocalFiles() {}

  /**
   * Of these new files, those that cannot be moved: all in a marker's folder, unless that has
   * sources too.
   */
  static Set<GitPath> among(List<GitPath> added, Supplier<List<GitPath>> tracked) {
    List<String> folders =
        added.stream()
            .map(path -> MARKER.matcher(path.raw()))
            .filter(Matcher::matches)
            .map(marker -> marker.group(1))
            .toList();
    if (folders.isEmpty()) {
      return Set.of();
    }
    List<String> sources =
        tracked.get().stream()
            .map(GitPath::raw)
            .filter(PLACEHOLDER.asMatchPredicate().negate())
            .toList();
    Set<GitPath> local = new HashSet<>();
    for (String folder : folders) {
      boolean hasSources =
          folder.isEmpty()
              || added.contains(new GitPath(folder + "CMakeLists.txt"))
              || sources.stream().anyMatch(source -> source.startsWith(folder));
      for (GitPath path : added) {
        if (path.raw().startsWith(folder)
            && (!hasSources
                || AMONG_SOURCES.matcher(path.raw().substring(folder.length())).matches())) {
          local.add(path);
        }
      }
    }
    return local;
  }

  /** Whether it is a link that is absolute, or climbs out of the project. */
  static boolean isLinkOut(ChangedFile file) {
    if (!file.isLink() || file.start().equals("/dev/null")) {
      return false;
    }
    long depth = file.path().raw().chars().filter(c -> c == '/').count();
    for (String name : file.start().split("/", -1)) {
      depth += name.equals("..") ? -1 : name.isEmpty() || name.equals(".") ? 0 : 1;
      if (depth < 0) {
        return true;
      }
    }
    return ABSOLUTE.matcher(file.start()).matches();
  }
}
