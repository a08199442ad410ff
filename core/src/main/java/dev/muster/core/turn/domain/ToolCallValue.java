package dev.muster.core.turn.domain;

import static java.util.Objects.requireNonNull;

import java.util.List;

record ToolCallValue(String id, ToolKind kind, String title, List<String> paths, String input)
    implements ToolCall {
  ToolCallValue {
    requireNonNull(id, "id");
    requireNonNull(kind, "kind");
    requireNonNull(title, "title");
    requireNonNull(input, "input");
    paths = List.copyOf(paths);
  }
}
