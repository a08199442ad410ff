package dev.muster.orchestration;

import dev.muster.core.MusterException;
import dev.muster.core.session.Session;
import dev.muster.core.session.domain.HistoryPage;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunState;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * What the journal has of a run, ended or not, whichever process drives it. Thread-safe, and holds
 * nothing open. It may gain methods, so only Muster implements it.
 *
 * <p>Every call reads afresh and none blocks. A future completes on the executor for blocking work,
 * and fails with a {@link MusterException} if the journal cannot be read, or once the Muster that
 * gave this log is closed.
 */
public interface RunLog {
  /** The cursor before a run's first event. */
  String START = "";

  /** The run's id, team, goal and limits, and when it began. */
  RunEvent.RunStarted started();

  /** The run's own events so far, without its members' activity. */
  CompletableFuture<List<RunEvent>> events();

  /** The state that those fold to, with the result if the run has ended. */
  CompletableFuture<RunState> state();

  /**
   * The next few events after a cursor, with members' activity among them, as soon as there is one.
   * Ask again from the last cursor that you got: you miss nothing and set your own pace. Cancel the
   * future to stop waiting.
   *
   * <p>The run's own events are in order, so are each session's, and a turn's activity lies between
   * its request and its finish. Two followers may see members that work at once interleaved
   * differently. Sessions close after {@link RunEvent.RunEnded}.
   *
   * @param after {@link #START}, or an {@link Entry#cursor} of this run, of any age and process
   * @throws IllegalArgumentException if it cannot be one
   */
  CompletableFuture<List<Entry>> follow(String after);

  /**
   * Whether a live process, or a fleet, has the run. If none has and the run has not ended, nobody
   * is working, whatever its last events say: its host was killed, or left it to be resumed.
   */
  CompletableFuture<Boolean> isDriven();

  /** Whether a text is a cursor, all of whose events this run has. */
  CompletableFuture<Boolean> has(String cursor);

  /**
   * The ids of each member's sessions, oldest first. A member has none before its first turn, and
   * gets more when an ended run is rewound or goes on.
   */
  CompletableFuture<Map<String, List<String>>> sessions();

  /** A page of one of those sessions' history, as {@link Session#history(long, int)} gives it. */
  CompletableFuture<HistoryPage> history(String session, long before, int limit);

  /**
   * What the review panel found each time that it was checked as a gate, oldest first. What the
   * team's own reviewers found is among the {@link #events}.
   */
  CompletableFuture<List<RunEvent.FindingsMerged>> panelReviews();

  /** An event, and the place just after it. Immutable. */
  interface Entry {
    /** A session's event comes as a {@link RunEvent.MemberActivity}. */
    RunEvent event();

    Instant at();

    /** The id of the session whose event it is; empty for the run's own. */
    Optional<String> session();

    /** Counts from 1 with no gap, in the run's own events and in each session's. */
    long position();

    /** Opaque, and safe in a URL or a header. */
    String cursor();
  }
}
