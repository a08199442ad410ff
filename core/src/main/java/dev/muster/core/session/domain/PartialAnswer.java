package dev.muster.core.session.domain;

import dev.muster.core.session.domain.SessionEvent.PermissionRequested;
import dev.muster.core.session.domain.SessionEvent.ReasoningStreamed;
import dev.muster.core.session.domain.SessionEvent.TextStreamed;
import dev.muster.core.session.domain.SessionEvent.ToolEnded;
import dev.muster.core.session.domain.SessionEvent.ToolStarted;
import dev.muster.core.session.domain.SessionEvent.ToolUpdated;
import dev.muster.core.session.domain.SessionEvent.UsageReported;
import dev.muster.core.text.internal.Rope;
import dev.muster.core.turn.domain.ToolCall;

/**
 * A turn's text so far.
 *
 * @param afterTool whether a tool call has come since the last piece
 * @param lastMessage where in the text the part after the latest tool call begins
 * @param size all that the turn has produced, counted against its limit
 */
record PartialAnswer(Rope text, boolean afterTool, int lastMessage, long size) {
  static final PartialAnswer NONE = new PartialAnswer(Rope.EMPTY, false, 0, 0);

  /** An event with no text still fills the journal, so it counts for this much. */
  private static final int EVENT_SIZE = 100;

  /** What the agent has said since its latest tool call. */
  String sinceTool() {
    return text.toString().substring(lastMessage);
  }

  PartialAnswer apply(SessionEvent event) {
    if (event instanceof TextStreamed e) {
      Rope before = afterTool && needsBreak(text.lastPiece(), e.text()) ? text.plus("\n") : text;
      return new PartialAnswer(before.plus(e.text()), false, lastMessage, size + e.text().length());
    }
    if (event instanceof SessionEvent.RetryScheduled) {
      // The next attempt begins its answer again. The history keeps the abandoned part.
      return new PartialAnswer(Rope.EMPTY, false, 0, size);
    }
    if (event instanceof ReasoningStreamed e) {
      return new PartialAnswer(text, afterTool, lastMessage, size + e.text().length());
    }
    if (event instanceof ToolStarted e) {
      return new PartialAnswer(text, true, text.length(), size + size(e.call()));
    }
    if (event instanceof PermissionRequested e) {
      return new PartialAnswer(text, true, text.length(), size + size(e.call()));
    }
    if (event instanceof SessionEvent.QuestionAsked e) {
      int asked = EVENT_SIZE + e.question().toString().length();
      return new PartialAnswer(text, true, text.length(), size + asked);
    }
    if (event instanceof ToolUpdated e) {
      return new PartialAnswer(text, afterTool, lastMessage, size + size(e.call()));
    }
    if (event instanceof ToolEnded e) {
      return new PartialAnswer(
          text, afterTool, lastMessage, size + EVENT_SIZE + e.output().length());
    }
    return event instanceof UsageReported
        ? new PartialAnswer(text, afterTool, lastMessage, size + EVENT_SIZE)
        : this;
  }

  /**
   * A model starts a new message after a tool call, with no line break, and readers of plans and
   * verdicts go by lines. A sentence that the call cut in two is left whole.
   */
  private static boolean needsBreak(String before, String after) {
    if (before.isEmpty()
        || after.isEmpty()
        || before.endsWith("\n")
        || after.startsWith("\n")
        || after.startsWith("\r")) {
      return false;
    }
    String head = before.stripTrailing();
    String tail = after.stripLeading();
    boolean finished = !head.isEmpty() && ".!?".indexOf(head.charAt(head.length() - 1)) >= 0;
    boolean goesOn = tail.isEmpty() || Character.isLowerCase(tail.codePointAt(0));
    return finished || !goesOn;
  }

  private static long size(ToolCall call) {
    long paths = call.paths().stream().mapToLong(String::length).sum();
    return EVENT_SIZE + paths + call.id().length() + call.title().length() + call.input().length();
  }
}
