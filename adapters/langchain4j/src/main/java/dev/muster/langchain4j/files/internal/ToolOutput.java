package dev.muster.langchain4j.files.internal;

import dev.muster.langchain4j.tools.internal.ModelExcerpts;

/** A tool's output, which takes whole lines until it is full and always has room for notes. */
final class ToolOutput {
  private static final int NOTES = 400;

  private final StringBuilder lines = new StringBuilder();
  private final StringBuilder notes = new StringBuilder();
  private final int room;
  private boolean full;

  ToolOutput(int limit) {
    room = limit - NOTES;
  }

  /** Returns whether the line was taken. One that no output could hold is taken in part. */
  boolean add(String line) {
    if (lines.isEmpty() && line.length() >= room) {
      lines.append(ModelExcerpts.start(line, room - 1)).append('\n');
      note("The line is too long to show whole.");
      return true;
    }
    full |= lines.length() + line.length() >= room;
    if (!full) {
      lines.append(line).append('\n');
    }
    return !full;
  }

  void note(String note) {
    notes.append('[').append(note).append("]\n");
  }

  boolean isFull() {
    return full;
  }

  String text() {
    return textOr("");
  }

  String textOr(String ifNoLines) {
    String text = (lines.isEmpty() ? ifNoLines + "\n" : lines.toString()) + notes;
    return text.substring(0, text.length() - 1);
  }
}
