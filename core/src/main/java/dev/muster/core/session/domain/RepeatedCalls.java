package dev.muster.core.session.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.turn.domain.ToolCall;
import java.util.List;

/**
 * Notices an agent that makes the same few calls, with the same results, over and over.
 *
 * @param recent fingerprints of the latest finished calls, oldest first
 */
record RepeatedCalls(List<Long> recent) {
  static final RepeatedCalls NONE = new RepeatedCalls(List.of());
  static final int MAX_ROUNDS = 100;

  /** Two calls that alternate are four here when each is also denied. */
  static final int LONGEST_ROUND = 4;

  RepeatedCalls plus(ToolCall call, String result) {
    // A call's id is new each time, so it is no part of what makes two calls the same.
    String all =
        String.join(
            "\0",
            call.kind().name(),
            call.title(),
            call.input(),
            String.join("\n", call.paths()),
            result);
    long hash = 0xcbf29ce484222325L;
    for (int i = 0; i < all.length(); i++) {
      hash = (hash ^ all.charAt(i)) * 0x100000001b3L;
    }
    return new RepeatedCalls(
        Immutable.last(Immutable.plus(recent, hash), LONGEST_ROUND * MAX_ROUNDS));
  }

  /** How many times in a row the latest round of calls has been made. */
  int rounds() {
    int most = 0;
    for (int length = 1; length <= LONGEST_ROUND; length++) {
      int matched = 0;
      for (int i = recent.size() - 1;
          i >= length && recent.get(i).equals(recent.get(i - length));
          i--) {
        matched++;
      }
      most = Math.max(most, 1 + matched / length);
    }
    return most;
  }
}
