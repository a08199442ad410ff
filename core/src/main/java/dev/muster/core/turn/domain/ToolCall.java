package dev.muster.core.turn.domain;

import java.util.List;
import java.util.Optional;

/** An agent's use of a tool. Immutable, and equal by value. */
public sealed interface ToolCall permits ToolCallValue {
  /** A call that names no path and no input. */
  static ToolCall of(String id, ToolKind kind, String title) {
    return new ToolCallValue(id, kind, title, List.of(), "", Optional.empty(), Optional.empty());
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

  /** What it changes, or would change, as the agent tells it. A turn's checkpoint has the truth. */
  List<Diff> diffs();

  /** The lines that it works at, for an editor to show. */
  List<Location> locations();

  default ToolCall withPaths(List<String> paths) {
    return ToolCallValue.of(this, paths, input(), diffs(), locations());
  }

  default ToolCall withInput(String input) {
    return ToolCallValue.of(this, paths(), input, diffs(), locations());
  }

  /** A policy looks only at {@link #paths}, so name the same files there. */
  default ToolCall withDiffs(List<Diff> diffs) {
    return ToolCallValue.of(this, paths(), input(), diffs, locations());
  }

  default ToolCall withLocations(List<Location> locations) {
    return ToolCallValue.of(this, paths(), input(), diffs(), locations);
  }

  /**
   * A file's text, or a part of it, before and after an edit.
   *
   * @param before empty for a new file
   */
  record Diff(String path, Optional<String> before, String after) {}

  /** A line of a file, counted from 1. */
  record Location(String path, int line) {}
}
