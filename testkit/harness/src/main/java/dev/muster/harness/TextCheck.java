package dev.muster.harness;

import java.util.ArrayDeque;
import java.util.Deque;

/** Holds a turn's stored text to what the engine received from the turn's agent. */
final class TextCheck {
  private static final long MOST_MILLIS_BEHIND = 1000;

  private record Piece(String text, long received) {}

  private final String turn;
  private final TrialLog log;
  private final Deque<Piece> unstored = new ArrayDeque<>();
  private final StringBuilder everyAttempt = new StringBuilder();
  private int attemptStart;
  private long journalBack;

  TextCheck(String turn, TrialLog log) {
    this.turn = turn;
    this.log = log;
  }

  /** What the history must hold. */
  String ofEveryAttempt() {
    return everyAttempt.toString();
  }

  /** What the result must hold. */
  String ofLastAttempt() {
    return everyAttempt.substring(attemptStart);
  }

  void received(String text, long now) {
    unstored.addLast(new Piece(text, now));
  }

  void stored(String text) {
    everyAttempt.append(text);
    int at = 0;
    while (at < text.length()) {
      Piece next = unstored.pollFirst();
      if (next == null || !text.startsWith(next.text(), at)) {
        log.violated(
            Invariant.TEXT_KEPT, turn + " stored '" + text + "', which is not what it said next");
        return;
      }
      at += next.text().length();
    }
  }

  void retried() {
    attemptStart = everyAttempt.length();
  }

  /** A crash or a failed append takes with it the batch that nobody had been shown. */
  void forgetUnstored() {
    unstored.clear();
  }

  void checkNotFarBehind(long now) {
    if (now - MOST_MILLIS_BEHIND > journalBack) {
      checkStoredBefore(now - MOST_MILLIS_BEHIND);
    }
  }

  /** No text can be stored until then, so the time to store it counts from there. */
  void journalSlowed(long until) {
    journalBack = until;
  }

  void checkStoredBefore(long time) {
    Piece oldest = unstored.peekFirst();
    if (oldest != null && oldest.received() < time) {
      log.violated(
          Invariant.TEXT_KEPT, turn + " said '" + oldest.text() + "', which is not stored");
    }
  }
}
