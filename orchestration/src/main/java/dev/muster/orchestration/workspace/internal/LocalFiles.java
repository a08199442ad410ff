package dev.muster.orchestration.workspace.internal;

import dev.muster.core.git.internal.ChangedFile;
import dev.muster.core.git.internal.GitPath;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells what only makes sense on the machine, and in the folder, where it was made. */
final class LocalFiles {
  /** A Python environment and a CMake build folder both have their own path built in. */
  private static final Pattern MARKER = Pattern.compile("(?s)(.+/)(pyvenv\\.cfg|CMakeCache\\.txt)");

  private static final Pattern ABSOLUTE = Pattern.compile("(?s)([A-Za-z]:)?[/\\\\].*");

  private LocalFiles() {}

  /** The folders that cannot be moved, going by these new files. Each ends in a slash. */
  static List<String> foldersAmong(List<GitPath> added) {
    return added.stream()
        .map(path -> MARKER.matcher(path.raw()))
        .filter(Matcher::matches)
        .map(marker -> marker.group(1))
        .toList();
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
