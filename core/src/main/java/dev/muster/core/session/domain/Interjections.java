package dev.muster.core.session.domain;

import java.util.List;

/**
 * The notices that wait to be told in the running turn.
 *
 * @param steering how many of them the agent has been handed, by its own way
 * @param steers whether it has such a way
 * @param atBoundary whether the last thing that it did was to end a tool call
 */
record Interjections(
    List<Notice> waiting, int steering, Cancel cancel, boolean steers, boolean atBoundary) {
  static final Interjections NONE = new Interjections(List.of(), 0, Cancel.NONE, false, false);

  /** A notice, and the request that is answered once it is told. */
  record Notice(String request, String text) {}

  /** How far an agent that cannot be steered is in being stopped for them. */
  enum Cancel {
    NONE,
    SENT,
    /** The agent has since asked for something, and takes the silence for a no. */
    COST_A_CALL
  }

  Interjections with(List<Notice> waiting) {
    return new Interjections(waiting, steering, cancel, steers, atBoundary);
  }

  Interjections with(Cancel cancel) {
    return new Interjections(waiting, steering, cancel, steers, atBoundary);
  }

  Interjections withSteering(int steering) {
    return new Interjections(waiting, steering, cancel, steers, atBoundary);
  }

  Interjections withBoundary(boolean atBoundary) {
    return new Interjections(waiting, steering, cancel, steers, atBoundary);
  }

  /** With the same notices waiting, and nothing under way. */
  Interjections afresh(boolean steers) {
    return new Interjections(waiting, 0, Cancel.NONE, steers, false);
  }
}
