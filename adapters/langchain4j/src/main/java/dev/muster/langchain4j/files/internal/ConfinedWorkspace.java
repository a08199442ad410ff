package dev.muster.langchain4j.files.internal;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** The folder that the file tools stay in. */
final class ConfinedWorkspace {
  /** With the spellings that Windows and macOS take for it. */
  private static final Pattern GIT = Pattern.compile("(?i)(?:\\.git|git~1)[. ]*");

  private final Path root;

  ConfinedWorkspace(Path folder) throws IOException {
    root = folder.toRealPath();
  }

  Path root() {
    return root;
  }

  /**
   * Where a path leads, with no link and no ".." left in it. It need not exist.
   *
   * @throws IOException if that is outside the workspace or in a {@code .git}
   */
  Path locate(String asked) throws IOException {
    Path path;
    try {
      path = root.resolve(asked);
    } catch (InvalidPathException e) {
      throw new IOException("it is not a valid path", e);
    }
    if (asked.equals("~") || asked.startsWith("~/")) {
      throw outside();
    }
    Path real = requireNonNull(path.getRoot());
    for (Path name : path) {
      boolean inside = real.startsWith(root);
      if (inside && isGit(name)) {
        throw inGit();
      }
      real = real.resolve(name).normalize();
      if (Files.isSymbolicLink(real) && !Files.exists(real)) {
        throw inside ? new IOException("it has a symbolic link that leads nowhere") : outside();
      }
      if (Files.exists(real)) {
        real = real.toRealPath();
      }
    }
    if (!real.startsWith(root)) {
      throw outside();
    }
    for (Path name : root.relativize(real)) {
      if (isGit(name)) {
        throw inGit();
      }
    }
    return real;
  }

  /** A path inside the workspace, from its root and with forward slashes. */
  String name(Path path) {
    return root.relativize(path).toString().replace(root.getFileSystem().getSeparator(), "/");
  }

  static boolean isGit(Path path) {
    return GIT.matcher(String.valueOf(path.getFileName())).matches();
  }

  private static IOException outside() {
    return new IOException("it is outside the workspace; give a path relative to its root");
  }

  private static IOException inGit() {
    return new IOException(".git belongs to git, and the file tools stay out of it");
  }
}
