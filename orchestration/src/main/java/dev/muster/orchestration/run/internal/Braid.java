package dev.muster.orchestration.run.internal;

import dev.muster.core.session.domain.SessionEvent;
import dev.muster.orchestration.RunLog;
import dev.muster.orchestration.run.domain.RunEvent;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Makes one sequence of a page from each of a run's streams.
 *
 * <p>The journal has no order across streams, and times alone will not do: they are whole
 * milliseconds, and may come from several machines. So causes go first. A turn's start waits for
 * its request, its finish waits for its end in the session, and only the rest goes by time. The
 * sequence stops where a page that was cut short runs out, since what follows there may be due
 * before anything else.
 */
final class Braid {
  /** An event as a stream has it. */
  record Stored(RunEvent event, Instant at, long position) {}

  /**
   * A page of one stream.
   *
   * @param session empty for the run's own
   * @param cut whether the stream has more
   */
  record Strand(Cursor.Slot slot, Optional<String> session, Deque<Stored> events, boolean cut) {
    Strand(Cursor.Slot slot, Optional<String> session, List<Stored> events, boolean cut) {
      this(slot, session, new ArrayDeque<>(events), cut);
    }

    private Instant nextTime() {
      return events.getFirst().at();
    }
  }

  private record Entry(
      RunEvent event, Instant at, Optional<String> session, long position, String cursor)
      implements RunLog.Entry {}

  private final Strand run;
  private final List<Strand> sessions;

  private Braid(Strand run, List<Strand> sessions) {
    this.run = run;
    this.sessions = sessions;
  }

  /** Uses the strands up. It gives nothing only if one is cut and empty, or all are empty. */
  static List<RunLog.Entry> of(Cursor from, Strand run, List<Strand> sessions) {
    Braid braid = new Braid(run, sessions);
    List<RunLog.Entry> entries = new ArrayList<>();
    Cursor cursor = from;
    for (Optional<Strand> next = braid.next(); next.isPresent(); next = braid.next()) {
      Strand strand = next.get();
      Stored stored = strand.events().removeFirst();
      boolean closes = activity(stored) instanceof SessionEvent.SessionClosed;
      cursor = cursor.after(strand.slot(), closes);
      entries.add(
          new Entry(
              stored.event(), stored.at(), strand.session(), stored.position(), cursor.text()));
      if (closes) {
        // The member's next session was not read.
        break;
      }
    }
    return List.copyOf(entries);
  }

  private Optional<Strand> next() {
    if (isSpent(run) || sessions.stream().anyMatch(Braid::isSpent)) {
      return Optional.empty();
    }
    Optional<Strand> earliest =
        sessions.stream()
            .filter(strand -> !strand.events().isEmpty() && !awaitsRequest(strand))
            .min(Comparator.comparing(Strand::nextTime));
    if (run.events().isEmpty()) {
      return earliest;
    }
    Optional<Strand> before = earliest.filter(strand -> strand.nextTime().isBefore(run.nextTime()));
    if (run.events().getFirst().event() instanceof RunEvent.MemberTurnEnded finished) {
      Optional<Strand> unfinished = withRestOf(finished);
      if (unfinished.isPresent()) {
        return before.or(() -> unfinished);
      }
    }
    return before.or(() -> Optional.of(run));
  }

  private static boolean isSpent(Strand strand) {
    return strand.cut() && strand.events().isEmpty();
  }

  private boolean awaitsRequest(Strand strand) {
    if (!(activity(strand.events().getFirst()) instanceof SessionEvent.TurnStarted started)) {
      return false;
    }
    boolean requestIsInSight =
        run.events().stream()
            .anyMatch(
                stored ->
                    stored.event() instanceof RunEvent.MemberTurnRequested requested
                        && requested.turn().equals(started.turn()));
    // The request may also lie beyond the page. Waiting is safe, since a finish draws its turn.
    return requestIsInSight || run.cut();
  }

  /** The session, if the turn's end is yet to be taken from it, or may be. */
  private Optional<Strand> withRestOf(RunEvent.MemberTurnEnded finished) {
    String turn = finished.turn().result().turn();
    Optional<String> session = finished.turn().session();
    Stream<Strand> open = sessions.stream().filter(strand -> !strand.events().isEmpty());
    if (session.isPresent()
        && sessions.stream().noneMatch(strand -> strand.session().equals(session))) {
      // It comes into reach once the member's earlier session has been read to its close.
      return open.filter(
              strand ->
                  strand.events().getFirst().event() instanceof RunEvent.MemberActivity activity
                      && activity.member().equals(finished.turn().member()))
          .findFirst();
    }
    return open.filter(strand -> strand.session().equals(session))
        .filter(strand -> hasEndOf(strand, turn) || (strand.cut() && !startsOther(strand, turn)))
        .findFirst();
  }

  private static boolean hasEndOf(Strand strand, String turn) {
    return strand.events().stream()
        .anyMatch(
            stored ->
                activity(stored) instanceof SessionEvent.TurnEnded ended
                    && ended.turn().equals(turn));
  }

  private static boolean startsOther(Strand strand, String turn) {
    return activity(strand.events().getFirst()) instanceof SessionEvent.TurnStarted started
        && !started.turn().equals(turn);
  }

  private static Object activity(Stored stored) {
    return stored.event() instanceof RunEvent.MemberActivity activity
        ? activity.event()
        : stored.event();
  }
}
