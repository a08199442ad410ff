package dev.muster.orchestration;

import dev.muster.core.session.SessionReport;
import java.util.List;
import java.util.Map;

/**
 * A run's condition, for a bug report. Immutable. It may gain methods, so only Muster implements
 * it.
 */
public interface RunReport {
  /** The run's id. */
  String run();

  /** Its outcome's label once it has ended; before that {@code paused} or {@code unfinished}. */
  String state();

  /** The iteration that began last. */
  int iteration();

  /** Of Muster, its journal's format, Java and the operating system, by name. */
  Map<String, String> versions();

  /** The run's own latest events, oldest first. */
  List<SessionReport.Moment> lastEvents();

  /** The sessions of the members that were asked about and have had a turn. */
  List<SessionReport> sessions();

  /** Why any session could not be read. */
  List<String> problems();

  /** All of it, as one JSON object. */
  String toJson();

  /** A goal for a run that is to find and fix the fault that this report shows. */
  String toGoal();
}
