package dev.muster.core.guard.internal;

import dev.muster.core.files.internal.FileNames;
import dev.muster.core.files.internal.PortableFiles;
import dev.muster.core.git.internal.Git;
import dev.muster.core.turn.domain.ToolKind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds what an agent's calls did to the user's checkout, when it was to work elsewhere.
 *
 * <p>The user goes on working there, so a change alone proves nothing. It is the agent's if a call
 * {@linkplain CallTargets points at} the file, or at a folder above it, and was running when it
 * changed. Nothing is read unless a call points into the checkout. Every method blocks.
 */
record OutsideEdits(Path folder, Path checkout) {
  /** The files, by their full paths; or the folder, where an untracked file is gone from it. */
  List<String> by(List<TimedCall> calls) {
    Path usersRoot = PortableFiles.real(checkout);
    Path agentsRoot = PortableFiles.real(folder);
    Set<Path> edited = new TreeSet<>();
    for (TimedCall call : calls) {
      boolean confirmedEdit = call.call().kind() == ToolKind.EDIT && call.succeeded();
      CallTargets.of(call.call(), agentsRoot).stream()
          .filter(
              target ->
                  target.path().startsWith(usersRoot) && !target.path().startsWith(agentsRoot))
          .flatMap(
              target ->
                  confirmedEdit ? Stream.of(target.path()) : changedDuring(call, target, usersRoot))
          .forEach(edited::add);
    }
    return edited.stream().map(FileNames::text).toList();
  }

  private static Stream<Path> changedDuring(TimedCall call, CallTarget target, Path usersRoot) {
    Path path = target.path();
    Predicate<Path> changed = file -> call.ranAt(FileStamp.changedAt(file));
    if (!Files.isDirectory(path)) {
      // Most words that are mentioned never were files.
      return Stream.of(path)
          .filter(changed)
          .filter(
              file -> target.written() || Files.exists(file) || files(usersRoot).contains(file));
    }
    List<Path> files = files(path).stream().filter(target::covers).toList();
    return files.stream().anyMatch(changed) || !target.written()
        ? files.stream().filter(changed)
        : Stream.concat(
                Stream.of(path),
                files.stream().flatMap(file -> Stream.ofNullable(file.getParent())))
            .distinct()
            .filter(changed);
  }

  private static List<Path> files(Path folder) {
    return Git.findAgain(folder)
        .attempt("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        .paths()
        .stream()
        .map(path -> FileNames.resolve(folder, path.name()))
        .toList();
  }
}
