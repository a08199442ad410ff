package dev.muster.orchestration.workspace.internal;

import dev.muster.core.files.internal.FileNames;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import dev.muster.core.git.internal.Secrets;
import dev.muster.core.guard.internal.FileStamp;
import dev.muster.core.text.internal.RelativePaths;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the installed files that were edited after a worktree was set up. It only names a likely
 * cause once the clean checkout has failed, so it may guess. Every call blocks.
 */
record PatchedDependencies(Path worktree, Path scratch) {
  private static final int MOST_LOOKED_AT = 200_000;

  /** More than this at once is an installer's doing. */
  private static final int MOST_PATCHED = 20;

  private static final Pattern INSTALLED =
      Pattern.compile("node_modules|bower_components|vendor|deps|\\.?venv|env|site-packages");
  private static final Pattern CACHE = Pattern.compile("/(\\.[^/]*|__pycache__)(/|$)");

  /** Notes that all that is installed now is as its installer left it. */
  void afterSetup() {
    UncheckedIo.run(() -> Files.write(marker(), new byte[0]));
  }

  private Path marker() {
    return scratch.resolve("set-up");
  }

  List<String> find(Git git) {
    List<String> patched = new ArrayList<>();
    if (Files.exists(marker())) {
      Instant since = FileStamp.changedAt(marker());
      for (GitPath ignored : Secrets.ignoredPaths(git)) {
        String folder = ignored.name().replaceFirst("/$", "");
        if (ignored.isFolder() && INSTALLED.matcher(RelativePaths.name(folder)).matches()) {
          patched.addAll(in(folder, since));
        }
      }
    }
    return patched;
  }

  /** An installer writes whole folders, so among many new files it is those beside an old one. */
  private List<String> in(String folder, Instant since) {
    Path top = FileNames.resolve(worktree, folder);
    Map<Boolean, List<String>> changed;
    try (Stream<Path> files = Files.find(top, 32, (path, file) -> file.isRegularFile())) {
      changed =
          files
              .limit(MOST_LOOKED_AT)
              .collect(
                  Collectors.partitioningBy(
                      file -> FileStamp.changedAt(file).isAfter(since),
                      Collectors.mapping(
                          file -> "/" + FileNames.text(top.relativize(file)).replace('\\', '/'),
                          Collectors.filtering(
                              CACHE.asPredicate().negate(), Collectors.toList()))));
    } catch (IOException | UncheckedIOException unreadable) {
      return List.of();
    }
    List<String> edited = changed.getOrDefault(true, List.of());
    Set<String> oldFolders =
        changed.getOrDefault(false, List.of()).stream()
            .map(RelativePaths::parent)
            .collect(Collectors.toSet());
    return edited.stream()
        .filter(
            path ->
                edited.size() <= MOST_PATCHED || oldFolders.contains(RelativePaths.parent(path)))
        .limit(MOST_PATCHED)
        .map(path -> folder + path)
        .toList();
  }
}
