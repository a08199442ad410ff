package dev.muster.core.session.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.turn.domain.ToolCall;
import java.util.List;

/**
 * What an agent has reported lately, to tell progress from a repeated report.
 *
 * @param recent fingerprints, oldest first
 * @param thought the end of its reasoning. Single words recur in any text, so a piece is compared
 *     together with what came before it.
 * @param news whether the latest report was not among the recent ones
 */
record RecentAgentEvents(List<Integer> recent, String thought, boolean news) {
  static final RecentAgentEvents NONE = new RecentAgentEvents(List.of(), "", false);

  private static final int REMEMBERED = 64;
  private static final int CONTEXT = 16;

  /** Spaces, dots and a spinner's marks say nothing. */
  static boolean hasWords(String piece) {
    return piece.codePoints().anyMatch(Character::isLetterOrDigit);
  }

  RecentAgentEvents plusThought(String piece) {
    String text = thought + piece;
    return plus(text.hashCode(), text.substring(Math.max(0, text.length() - CONTEXT)));
  }

  RecentAgentEvents plusOutput(String piece) {
    return plus(piece.hashCode(), thought);
  }

  /** A title only describes a call, and may hold a spinner or a clock. */
  RecentAgentEvents plus(ToolCall call) {
    return plus(List.of(call.id(), call.input(), call.paths()).hashCode(), thought);
  }

  private RecentAgentEvents plus(int fingerprint, String thought) {
    return recent.contains(fingerprint)
        ? new RecentAgentEvents(recent, thought, false)
        : new RecentAgentEvents(
            Immutable.last(Immutable.plus(recent, fingerprint), REMEMBERED), thought, true);
  }
}
