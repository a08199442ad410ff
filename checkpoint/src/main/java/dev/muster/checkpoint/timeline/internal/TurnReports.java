package dev.muster.checkpoint.timeline.internal;

import static java.util.Objects.requireNonNull;

import dev.muster.checkpoint.snapshot.internal.Stat;
import dev.muster.checkpoint.workspace.internal.Capture;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.files.internal.PortableFiles;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Works out a turn's report from its tool calls and the user's saves. Its methods block. */
final class TurnReports {
  private TurnReports() {}

  /**
   * @param whole whether these are all the calls that the agent reported
   * @param saves the stamp that each path had when the editor reported it
   */
  static TurnReport of(
      Path root,
      Capture end,
      List<ToolCall> calls,
      boolean whole,
      Map<String, Long> saves,
      Map<String, String> beside) {
    Set<String> named = new TreeSet<>();
    boolean commands = !whole;
    for (ToolCall call : calls) {
      if (call.kind() == ToolKind.EDIT && !call.paths().isEmpty()) {
        call.paths().forEach(path -> named.addAll(names(root, path)));
      } else {
        commands |= !Set.of(ToolKind.READ, ToolKind.FETCH, ToolKind.THINK).contains(call.kind());
      }
    }
    // The folder itself names nothing in particular.
    commands |= named.remove("");
    addOtherNames(root, end.hardLinks(), named);
    Map<Boolean, List<String>> unchanged =
        saves.keySet().stream()
            .sorted()
            .collect(
                Collectors.partitioningBy(
                    path ->
                        Long.valueOf(Stat.stampOf(FileNames.resolve(root, path)))
                            .equals(saves.get(path))));
    return new TurnReport(
        commands
            ? TurnReport.Tools.COMMANDS
            : calls.isEmpty() ? TurnReport.Tools.NONE_REPORTED : TurnReport.Tools.EDITS_ONLY,
        List.copyOf(named),
        requireNonNull(unchanged.get(true)),
        requireNonNull(unchanged.get(false)),
        beside);
  }

  /** The path itself, and where it leads if it is a link. The folder, if it is no path at all. */
  private static List<String> names(Path root, String given) {
    try {
      Path path =
          root.resolve(
              given.startsWith("file:")
                  ? Path.of(URI.create(given))
                  : FileNames.path(root.getFileSystem(), given));
      Path parent = path.getParent();
      Path itself =
          parent == null
              ? path
              : PortableFiles.real(parent).resolve(path.getFileName()).normalize();
      return Stream.of(itself, PortableFiles.real(path))
          .flatMap(one -> Parts.relative(root, one).stream())
          .toList();
    } catch (IllegalArgumentException impossible) {
      return List.of("");
    }
  }

  /** A write to a file changes it under each of its hard links. */
  private static void addOtherNames(Path root, Set<String> linked, Set<String> named) {
    Function<String, Long> stamp = path -> Stat.stampOf(FileNames.resolve(root, path));
    Set<Long> written =
        named.stream().filter(linked::contains).map(stamp).collect(Collectors.toSet());
    if (!written.isEmpty()) {
      linked.stream().filter(path -> written.contains(stamp.apply(path))).forEach(named::add);
    }
  }
}
