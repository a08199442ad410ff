package dev.muster.core.turn.domain;

import java.util.List;

/** An agent's use of a tool. Immutable, and equal by value. */
public sealed interface ToolCall permits ToolCallValue {
  /** A call that names no path and no input. */
  static ToolCall of(String id, ToolKind kind, String title) {
    return new ToolCallValue(id, kind, title, List.of(), "");
  }

  /** The agent's id for this call, unique among the turn's open calls. */
  String id();

  ToolKind kind();

  /** A few words for a person, such as the tool's name or the command. */
  String title();

  /** The files that it touches: absolute, or relative to the session's folder. */
  List<String> paths();

  /** Its arguments as text, usually JSON; empty if unknown. */
  String input();

  default ToolCall withPaths(List<String> paths) {
    return new ToolCallValue(id(), kind(), title(), paths, input());
  }

  default ToolCall withInput(String input) {
    return new ToolCallValue(id(), kind(), title(), paths(), input);
  }
}
