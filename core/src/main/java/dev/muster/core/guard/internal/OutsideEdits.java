package dev.muster.core.guard.internal;

import dev.muster.core.files.internal.FileNames;
import dev.muster.core.files.internal.Platforms;
import dev.muster.core.git.internal.Git;
import dev.muster.core.turn.domain.ToolKind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Finds what an agent's calls did to the user's checkout, when it was to work elsewhere.
 *
 * <p>The user goes on working there, so a change alone proves nothing. It is the agent's if a call
 * named the file, or a folder above it, and was running when it changed. Nothing is read unless a
 * call names a path in the checkout. Every method blocks.
 */
record OutsideEdits(Path folder, Path checkout) {
  /** The files, by their full paths; or the folder, where an untracked file is gone from it. */
  List<String> by(List<TimedCall> calls) {
    Path theirs = Platforms.real(checkout);
    Path own = Platforms.real(folder);
    Set<Path> edited = new TreeSet<>();
    for (TimedCall call : calls) {
      boolean saysSo = call.call().kind() == ToolKind.EDIT && call.succeeded();
      call.named(own, theirs).stream()
          .filter(path -> path.startsWith(theirs) && !path.startsWith(own))
          .flatMap(path -> saysSo ? Stream.of(path) : changedDuring(call, path))
          .forEach(edited::add);
    }
    return edited.stream().map(FileNames::text).toList();
  }

  private static Stream<Path> changedDuring(TimedCall call, Path named) {
    if (!Files.isDirectory(named)) {
      return Stream.of(named).filter(file -> call.ranAt(FileStamp.changedAt(file)));
    }
    List<Path> files =
        Git.find(named)
            .attempt("ls-files", "-z", "--cached", "--others", "--exclude-standard")
            .paths()
            .stream()
            .map(path -> FileNames.resolve(named, path.name()))
            .toList();
    List<Path> changed =
        files.stream().filter(file -> call.ranAt(FileStamp.changedAt(file))).toList();
    return !changed.isEmpty()
        ? changed.stream()
        : files.stream()
            .flatMap(file -> Stream.ofNullable(file.getParent()))
            .distinct()
            .filter(parent -> call.ranAt(FileStamp.changedAt(parent)));
  }
}
