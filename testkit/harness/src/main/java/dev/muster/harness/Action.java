package dev.muster.harness;

import static java.util.Objects.requireNonNull;

import java.util.List;

/**
 * One thing that is done to the engine. A replay passes over one that does not apply, such as an
 * agent's text with no turn running, so any part of a schedule is a schedule.
 *
 * @param choice picks among the kind's variants, such as how long to wait; not negative
 * @param tasks the most tasks that the engine runs before the next action; {@link #SETTLE} for all
 *     that are due, and a millisecond more
 */
record Action(Kind kind, int choice, int tasks) {
  /** Lets the engine come to rest before the next action. */
  static final int SETTLE = Integer.MAX_VALUE;

  Action {
    requireNonNull(kind, "kind");
    if (choice < 0 || tasks < 0) {
      throw new IllegalArgumentException(
          "an action's choice is " + choice + " and its tasks " + tasks + "; give 0 or more");
    }
  }

  /** The variant that this action's choice picks. */
  <T> T pick(List<T> variants) {
    return variants.get(choice % variants.size());
  }

  @Override
  public String toString() {
    return kind + " " + choice + (tasks == SETTLE ? "" : ", then " + tasks + " tasks");
  }

  /** What is done. */
  enum Kind {
    /** The user sends a prompt, or starts a run. */
    BEGIN,
    /** The user aborts the turn, or cancels the run. */
    STOP,
    /**
     * The user pauses the run or lets it go on; or holds, edits or releases a queue, or puts its
     * chat away.
     */
    PAUSE,
    /** The user closes the session for good, and opens one of the same name. */
    CLOSE,
    /** The user answers a permission request. */
    ANSWER,
    /** The host shuts down in good order, and another opens. */
    RESTART,
    /** Time passes. */
    WAIT,
    /** The agent sends text. */
    SAY,
    /** The agent sends any event but its last. */
    WORK,
    /** The agent ends its turn with a proper answer. */
    FINISH,
    /** The agent fails, gives up or loops. */
    GIVE_UP,
    /** An event of the agent's is lost. */
    DROP,
    /** An event of the agent's is held back, so that later ones overtake it. */
    DELAY,
    /** An event that was held back arrives, perhaps in a later turn. */
    DELIVER,
    /** An event arrives again, perhaps in a later turn. */
    REPEAT,
    /** The agent will ignore a cancel, open late or not at all, or forget its sessions. */
    MISBEHAVE,
    /** One of the next appends will be slow, fail, or land and be reported as failed. */
    SPOIL_APPEND,
    /** The wall clock is set forwards or back. */
    JUMP_CLOCK,
    /** The computer sleeps, so that timers fire late. */
    SLEEP,
    /** The host dies between two tasks, and another opens. */
    CRASH
  }
}
