package dev.muster.core.turn.domain;

import static java.util.Objects.requireNonNull;

import dev.muster.core.machine.internal.Added;
import java.util.List;
import java.util.Optional;

record ToolCallValue(
    String id,
    ToolKind kind,
    String title,
    List<String> paths,
    String input,
    @Added Optional<List<Diff>> edits,
    @Added Optional<List<Location>> lines)
    implements ToolCall {
  ToolCallValue {
    requireNonNull(id, "id");
    requireNonNull(kind, "kind");
    requireNonNull(title, "title");
    requireNonNull(input, "input");
    paths = List.copyOf(paths);
  }

  static ToolCall of(
      ToolCall call, List<String> paths, String input, List<Diff> diffs, List<Location> locations) {
    return new ToolCallValue(
        call.id(),
        call.kind(),
        call.title(),
        paths,
        input,
        unlessEmpty(diffs),
        unlessEmpty(locations));
  }

  private static <T> Optional<List<T>> unlessEmpty(List<T> items) {
    return items.isEmpty() ? Optional.empty() : Optional.of(List.copyOf(items));
  }

  @Override
  public List<Diff> diffs() {
    return edits.orElse(List.of());
  }

  @Override
  public List<Location> locations() {
    return lines.orElse(List.of());
  }
}
