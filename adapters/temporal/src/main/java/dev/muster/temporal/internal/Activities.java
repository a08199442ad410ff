package dev.muster.temporal.internal;

import dev.muster.core.journal.spi.Journal;
import io.temporal.activity.ActivityInterface;
import java.util.List;

/** What the workflow asks of workers, on three kinds of task queue. */
public final class Activities {
  /** A failure's type: the worker no longer has the slot. */
  static final String SLOT_GONE = "SeatGone";

  /** A failure's type: the slot is there, and must open the run again. */
  static final String INTERRUPTED = "Interrupted";

  private Activities() {}

  /** The queue that only workers with a free slot poll. */
  static String claims(String queue) {
    return queue + "/slots";
  }

  /** On the workflow's own queue, for any worker. */
  @ActivityInterface
  public interface Copying {
    /** Puts events in the journal after this position, unless they are there. Gives their kinds. */
    String copy(String run, long position, List<Journal.Event> events);
  }

  /** On the queue of {@link #claims}. */
  @ActivityInterface
  public interface Claiming {
    Address claim(String run, long epoch);
  }

  /** On one worker's own queue. Each is safe to repeat. */
  @ActivityInterface
  public interface Working {
    /** Gives the task's answer. A repeat joins the first attempt, which goes on meanwhile. */
    Journal.Event perform(Call call);

    void stop(String slot, long call);

    void permit(String slot, String request, boolean allowed);

    /** The run has ended. */
    void leave(String slot);

    /** As {@link #leave}, for a run whose sessions are to be opened again. */
    void release(String slot);
  }

  /**
   * Where one of a worker's slots is.
   *
   * @param patienceMillis how long its worker may be silent at a time
   */
  public record Address(String id, String queue, long epoch, long patienceMillis) {}

  /**
   * A task for a slot.
   *
   * @param seat the slot's id, under the name that histories store
   * @param number counts up, over all of a run's slots
   * @param oldest the lowest number that is still unanswered
   * @param stopped whether the task is to be hurried from its start
   */
  public record Call(String seat, long number, long oldest, boolean stopped, Journal.Event task) {}
}
