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
final class EventInterleaver {
  /** An event as a stream has it. */
  record Stored(RunEvent event, Instant at, long position) {}

  /**
   * A page of one stream.
   *
   * @param session empty for the run's own
   * @param cut whether the stream has more
   */
  record Page(
      RunCursor.StreamIndex index, Optional<String> session, Deque<Stored> events, boolean cut) {
    Page(RunCursor.StreamIndex index, Optional<String> session, List<Stored> events, boolean cut) {
      this(index, session, new ArrayDeque<>(events), cut);
    }

    private Instant nextTime() {
      return events.getFirst().at();
    }
  }

  private record Entry(
      RunEvent event, Instant at, Optional<String> session, long position, String cursor)
      implements RunLog.Entry {}

  private final Page run;
  private final List<Page> sessions;

  private EventInterleaver(Page run, List<Page> sessions) {
    this.run = run;
    this.sessions = sessions;
  }

  /** Uses the pages up. It gives nothing only if one is cut and empty, or all are empty. */
  static List<RunLog.Entry> of(RunCursor from, Page run, List<Page> sessions) {
    EventInterleaver interleaver = new EventInterleaver(run, sessions);
    List<RunLog.Entry> entries = new ArrayList<>();
    RunCursor cursor = from;
    for (Optional<Page> next = interleaver.next(); next.isPresent(); next = interleaver.next()) {
      Page page = next.get();
      Stored stored = page.events().removeFirst();
      boolean closes = activity(stored) instanceof SessionEvent.SessionClosed;
      cursor = cursor.after(page.index(), closes);
      entries.add(
          new Entry(stored.event(), stored.at(), page.session(), stored.position(), cursor.text()));
      if (closes) {
        // The member's next session was not read.
        break;
      }
    }
    return List.copyOf(entries);
  }

  private Optional<Page> next() {
    if (hasRunOut(run) || sessions.stream().anyMatch(EventInterleaver::hasRunOut)) {
      return Optional.empty();
    }
    Optional<Page> earliest =
        sessions.stream()
            .filter(page -> !page.events().isEmpty() && !awaitsRequest(page))
            .min(Comparator.comparing(Page::nextTime));
    if (run.events().isEmpty()) {
      return earliest;
    }
    Optional<Page> before = earliest.filter(page -> page.nextTime().isBefore(run.nextTime()));
    if (run.events().getFirst().event() instanceof RunEvent.MemberTurnEnded finished) {
      Optional<Page> unfinished = withRestOf(finished);
      if (unfinished.isPresent()) {
        return before.or(() -> unfinished);
      }
    }
    return before.or(() -> Optional.of(run));
  }

  private static boolean hasRunOut(Page page) {
    return page.cut() && page.events().isEmpty();
  }

  private boolean awaitsRequest(Page page) {
    if (!(activity(page.events().getFirst()) instanceof SessionEvent.TurnStarted started)) {
      return false;
    }
    boolean requestIsOnPage =
        run.events().stream()
            .anyMatch(
                stored ->
                    stored.event() instanceof RunEvent.MemberTurnRequested requested
                        && requested.turn().equals(started.turn()));
    // The request may also lie beyond the page. Waiting is safe, since a finish is preceded by its
    // turn.
    return requestIsOnPage || run.cut();
  }

  /** The session, if the turn's end is yet to be taken from it, or may be. */
  private Optional<Page> withRestOf(RunEvent.MemberTurnEnded finished) {
    String turn = finished.turn().result().turn();
    Optional<String> session = finished.turn().session();
    Stream<Page> open = sessions.stream().filter(page -> !page.events().isEmpty());
    if (session.isPresent()
        && sessions.stream().noneMatch(page -> page.session().equals(session))) {
      // It is read once the member's earlier session has been read to its close.
      return open.filter(
              page ->
                  page.events().getFirst().event() instanceof RunEvent.MemberActivity activity
                      && activity.member().equals(finished.turn().member()))
          .findFirst();
    }
    return open.filter(page -> page.session().equals(session))
        .filter(page -> hasEndOf(page, turn) || (page.cut() && !startsOther(page, turn)))
        .findFirst();
  }

  private static boolean hasEndOf(Page page, String turn) {
    return page.events().stream()
        .anyMatch(
            stored ->
                activity(stored) instanceof SessionEvent.TurnEnded ended
                    && ended.turn().equals(turn));
  }

  private static boolean startsOther(Page page, String turn) {
    return activity(page.events().getFirst()) instanceof SessionEvent.TurnStarted started
        && !started.turn().equals(turn);
  }

  private static Object activity(Stored stored) {
    return stored.event() instanceof RunEvent.MemberActivity activity
        ? activity.event()
        : stored.event();
  }
}
