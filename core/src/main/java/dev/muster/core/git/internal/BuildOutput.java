package dev.muster.core.git.internal;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells, among ignored files, those that a build or an installer can make again. In doubt the
 * answer is no, which only keeps a worktree for longer or makes a rewind partial. Every method
 * blocks.
 */
public final class BuildOutput {
  private static final Pattern PROJECT_FILE =
      Pattern.compile(
          "\\.git|pom\\.xml|(build|settings)\\.(gradle(\\.kts)?|sbt|xml)|package\\.json|Cargo\\.toml|go\\.mod|pyproject\\.toml|setup\\.py"
              + "|.+\\.(cs|fs|vb)proj|CMakeLists\\.txt|Makefile|meson\\.build|composer\\.json|Gemfile|mix\\.exs|pubspec\\.yaml");

  /** An installer writes these, and a project that ignores them does not want them. */
  private static final Pattern LOCK_FILE =
      Pattern.compile("package-lock\\.json|(yarn|Cargo|poetry|uv|composer|Gemfile)\\.lock");

  /** ELF and Mach-O. */
  private static final Set<String> PROGRAMS = Set.of("7f454c46", "cffaedfe");

  private BuildOutput() {}

  public static boolean isFolderOf(Path folder) throws IOException {
    String name = String.valueOf(folder.getFileName());
    if (GeneratedFiles.isInToolsFolder(name + "/")
        || Stream.of("CACHEDIR.TAG", "pyvenv.cfg", "CMakeCache.txt")
            .map(folder::resolve)
            .anyMatch(Files::exists)) {
      return true;
    }
    if (!GeneratedFiles.MAY_HOLD_SOURCES.contains(name)) {
      return false;
    }
    try (Stream<Path> beside = Files.list(folder.resolve(".."))) {
      return beside.anyMatch(
          file -> PROJECT_FILE.matcher(String.valueOf(file.getFileName())).matches());
    }
  }

  public static boolean isFileOf(Path file) throws IOException {
    String name = String.valueOf(file.getFileName());
    if (GeneratedFiles.includes(name) || LOCK_FILE.matcher(name).matches()) {
      return true;
    }
    // A link holds no work, and a socket or a pipe cannot be read.
    if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
      return true;
    }
    try (InputStream in = Files.newInputStream(file)) {
      return PROGRAMS.contains(HexFormat.of().formatHex(in.readNBytes(4)));
    }
  }
}
