package dev.muster.orchestration.workspace.internal;

import dev.muster.core.files.internal.Digests;
import dev.muster.core.files.internal.Platforms;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Where a project's state goes when the host names no place. */
public final class StateFolders {
  private StateFolders() {}

  public static Path forProject(Path project) {
    return forProject(
        project,
        System.getenv(),
        System.getProperty("os.name", ""),
        System.getProperty("user.home", ""));
  }

  static Path forProject(
      Path project, Map<String, String> environment, String os, String userHome) {
    Path root = root(Platforms.real(project));
    String name = String.valueOf(root.getFileName()).replaceAll("[^A-Za-z0-9_-]+", "_");
    String folder =
        name.substring(0, Math.min(name.length(), 40)) + "-" + Digests.hex(root.toString(), 6);
    return userState(environment, os, userHome).resolve("muster").resolve(folder);
  }

  private static Path userState(Map<String, String> environment, String os, String userHome) {
    Function<String, Optional<Path>> variable =
        name -> Optional.ofNullable(environment.get(name)).map(Path::of).filter(Path::isAbsolute);
    if (os.startsWith("Windows")) {
      return variable.apply("LOCALAPPDATA").orElse(Path.of(userHome, "AppData", "Local"));
    }
    Path home = variable.apply("HOME").orElse(Path.of(userHome));
    return variable
        .apply("XDG_STATE_HOME")
        .orElse(
            home.resolve(os.startsWith("Mac") ? "Library/Application Support" : ".local/state"));
  }

  /** The top of the work tree that a folder is in; otherwise the folder. */
  static Path root(Path folder) {
    for (Path above = folder; above != null; above = above.getParent()) {
      if (Files.exists(above.resolve(".git"))) {
        return above;
      }
    }
    return folder;
  }
}
