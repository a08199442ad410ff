package dev.muster.temporal.internal;

import dev.muster.core.journal.spi.Journal;
import io.temporal.workflow.QueryMethod;
import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.UpdateMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One run. The names and records here and in {@link Activities} are a stored format: they are in
 * the histories of runs in flight.
 */
@WorkflowInterface
public interface RunWorkflow {
  int VERSION = 1;

  /** The type of the failure of a workflow whose run can be resumed, by another with its id. */
  String RESUMABLE = "Resumable";

  /** Gives the label of the run's outcome. */
  @WorkflowMethod(name = "MusterRun")
  String run(Handover from);

  /** An input that gets no reply. */
  @SignalMethod
  void tell(Journal.Event input);

  @SignalMethod
  void permit(String request, boolean allowed);

  /** The worker of this slot has shut down, so there is no need to wait for it. */
  @SignalMethod
  void vacated(String slot);

  /** A request or a pause. */
  @UpdateMethod
  Reply ask(Journal.Event input);

  /** The id of the slot that holds the run; empty for none. */
  @QueryMethod(name = "seat")
  String slot();

  /**
   * What an execution begins with.
   *
   * @param events the run's so far, all but the first of which are in the journal for certain
   * @param seat the slot that the last execution left open
   * @param calls how many were ever made to it
   * @param historyLimit the length at which an execution hands over to the next
   */
  record Handover(
      int version,
      List<Journal.Event> events,
      Activities.@Nullable Address seat,
      long calls,
      boolean pauseWanted,
      int historyLimit) {}

  record Reply(@Nullable String refusal, long position) {}
}
