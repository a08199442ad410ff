package dev.muster.core.session.internal;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Finds out where the paths in a tool call really lead. Blocks. */
final class PathLocator {
  private static final Pattern GIT_FOLDER = Pattern.compile("(?i)(\\.git|git~1)[. ]*");
  private static final Pattern NOT_A_PLAIN_PATH = Pattern.compile("(?s)(~|[A-Za-z][\\w+.-]+:/).*");

  private PathLocator() {}

  /** The paths that leave the folder or enter a {@code .git}, and those that cannot be followed. */
  static List<String> outside(Path folder, List<String> paths) {
    return paths.stream().filter(path -> !isInside(folder, path)).toList();
  }

  private static boolean isInside(Path folder, String path) {
    if (NOT_A_PLAIN_PATH.matcher(path).matches()) {
      return false;
    }
    try {
      Path root = folder.toRealPath();
      Path asked = folder.resolve(path);
      // After a symlink, ".." means one thing to the kernel and another to a tool that tidies the
      // path first. Both readings must be inside.
      return isUnder(root, follow(asked)) && isUnder(root, follow(asked.normalize()));
    } catch (IOException | InvalidPathException e) {
      return false;
    }
  }

  private static boolean isUnder(Path root, Path real) {
    for (Path part = real; part != null; part = part.getParent()) {
      if (part.equals(root)) {
        return true;
      }
      if (GIT_FOLDER.matcher(String.valueOf(part.getFileName())).matches()) {
        return false;
      }
    }
    return false;
  }

  /** Resolves links as far as the path exists. A dangling link throws. */
  private static Path follow(Path path) throws IOException {
    Path real = requireNonNull(path.getRoot());
    for (Path name : path) {
      Path next = real.resolve(name).normalize();
      real = Files.exists(next, LinkOption.NOFOLLOW_LINKS) ? next.toRealPath() : next;
    }
    return real;
  }
}
