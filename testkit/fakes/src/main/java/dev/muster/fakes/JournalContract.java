package dev.muster.fakes;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.Journal.Append;
import dev.muster.core.journal.spi.Journal.Entry;
import dev.muster.core.journal.spi.Journal.Event;
import dev.muster.core.journal.spi.Journal.Fold;
import dev.muster.core.journal.spi.Journal.Head;
import dev.muster.core.journal.spi.Journal.Lease;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.journal.spi.JournalException.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * What every {@link Journal} must do. Extend it in a JUnit 5 test. It closes the journals that it
 * is given.
 */
public abstract class JournalContract {
  private static final long END = Long.MAX_VALUE;
  private static final int RACERS = 4;
  private static final List<String> AWKWARD_NAMES =
      List.of(
          "a",
          "A",
          "a ",
          "ab",
          "a%",
          "a%b",
          "a_",
          "a_b",
          "a\\",
          "a*",
          "a?",
          "a[b]",
          "a'; --",
          "a\"",
          "a/../b",
          "a\nb",
          "a\0b",
          "1",
          "01",
          "1.0",
          "é",
          "e\u0301",
          "\uffff",
          "\uffffz",
          "🦉",
          "🦉z",
          "a🦉",
          "n".repeat(1000));

  private final List<Journal> handles = new ArrayList<>();

  protected JournalContract() {}

  /** A journal on a new, empty store. Called once in each test. */
  protected abstract Journal emptyJournal();

  /**
   * A new handle on the store of this test's {@link #emptyJournal}, as another process would have;
   * that one may be closed by now. By default there is none, and the tests that need it are
   * skipped.
   */
  protected Optional<Journal> anotherHandle() {
    return Optional.empty();
  }

  /** The longest that any one call may take. By default 30 seconds. */
  protected Duration patience() {
    return Duration.ofSeconds(30);
  }

  @AfterEach
  final void closeHandles() {
    handles.forEach(Journal::close);
  }

  @Test
  final void anEmptyJournalReadsAsEmpty() {
    Journal journal = open();
    assertEquals(List.of(), all(journal, "s"));
    assertEquals(List.of(), get(journal.readBackwards("s", END, 10)));
    assertEquals(List.of(), get(journal.streams("", END, 10)));
    assertEquals(Optional.empty(), get(journal.loadFold("s")));
  }

  @Test
  final void positionsCountFromOneInEachStream() {
    Journal journal = open();
    get(append(journal, "s", 0, 2));
    get(append(journal, "t", 0, 1));
    get(append(journal, "s", 2, 1));
    assertEquals(entries(1, 2, 3), all(journal, "s"));
    assertEquals(entries(1), all(journal, "t"));
  }

  /** A journal need not delete, but it must then say so and keep the stream. */
  @Test
  final void aDeletedStreamIsAsIfNeverBegunAndOnlyItsDriverDeletesIt() {
    Journal journal = open();
    get(append(journal, "s", 0, 2));
    get(append(journal, "t", 0, 1));
    get(journal.saveFold("s", new Fold(2, 1, "{}")));
    Lease ended = get(journal.acquire("s"));
    get(journal.release(ended));
    Lease lease = get(journal.acquire("s"));

    Throwable refusal =
        get(journal.delete(ended).handle((done, failure) -> Optional.ofNullable(failure)))
            .orElseThrow();
    assertEquals(entries(1, 2), all(journal, "s"));
    Throwable cause = refusal instanceof JournalException ? refusal : refusal.getCause();
    assumeTrue(
        !(cause instanceof JournalException e && e.kind() == Kind.UNAVAILABLE), "it cannot delete");
    assertRefused(Kind.FENCED, journal.delete(ended));
    get(journal.delete(lease));

    assertEquals(List.of(), all(journal, "s"));
    assertEquals(Optional.empty(), get(journal.loadFold("s")));
    assertEquals(
        List.of("t"), get(journal.streams("", END, 10)).stream().map(Head::stream).toList());
    get(journal.append(List.of(Append.under(lease, 0, events(0, 1)))));
    assertEquals(entries(1), all(journal, "s"));
  }

  @Test
  final void eventsAndFoldsComeBackExactly() {
    Journal journal = open();
    List<String> documents =
        List.of(
            "{ \"z\" : 1.50,\n\t\"a\":1e3, \"a\":null }",
            "\"naïve 二番目 🦉 \\u0000 \u2028 ' %s\"",
            // Streamed text can be cut between the halves of a character.
            "[\"" + "🦉".charAt(0) + "\",\"" + "🦉".charAt(1) + "\"]",
            "1.0",
            "\"" + "é🦉x".repeat(500_000) + "\"");
    List<Instant> times =
        List.of(Instant.ofEpochMilli(-1), Instant.parse("9999-12-31T23:59:59.999Z"));
    for (int i = 0; i < documents.size(); i++) {
      Event event = new Event("Type.é'", Integer.MAX_VALUE, times.get(i % 2), documents.get(i));
      Fold fold = new Fold(i + 1, 7, documents.get(i));
      get(journal.append(List.of(Append.to("s", i, List.of(event)))));
      get(journal.saveFold("s", fold));
      // Not assertEquals, whose message would hold megabytes.
      assertTrue(
          List.of(new Entry(i + 1, event)).equals(get(journal.readForwards("s", i, 1))),
          "event " + i + " came back changed");
      assertTrue(
          Optional.of(fold).equals(get(journal.loadFold("s"))), "fold " + i + " came back changed");
    }
  }

  @Test
  final void anAppendAtTheWrongPositionConflicts() {
    Journal journal = open();
    assertRefused(Kind.CONFLICT, append(journal, "s", 1, 1));
    get(append(journal, "s", 0, 2));
    for (long wrong : List.of(0L, 1L, 3L, END - 1)) {
      assertRefused(Kind.CONFLICT, append(journal, "s", wrong, 1));
    }
    assertEquals(entries(1, 2), all(journal, "s"));
  }

  @Test
  final void anAppendToSeveralStreamsIsAllOrNothing() {
    Journal journal = open();
    get(append(journal, "old", 0, 1));
    Lease lease = get(journal.acquire("led"));
    Append toOld = Append.to("old", 1, events(1, 1));
    Append toNew = Append.to("new", 0, events(0, 2));

    assertRefused(
        Kind.CONFLICT, journal.append(List.of(toOld, toNew, Append.under(lease, 5, events(5, 1)))));
    assertRefused(
        Kind.FENCED, journal.append(List.of(toOld, toNew, Append.to("led", 0, events(0, 1)))));
    assertEquals(entries(1), all(journal, "old"));
    assertEquals(List.of("old"), names(journal, ""));

    get(journal.append(List.of(toOld, toNew, Append.under(lease, 0, events(0, 1)))));
    assertEquals(entries(1, 2), all(journal, "old"));
    assertEquals(entries(1, 2), all(journal, "new"));
    assertEquals(entries(1), all(journal, "led"));
  }

  @Test
  final void callsTakeEffectInOrderAndARefusalFailsNoOther() {
    Journal journal = open();
    List<Runnable> checks = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      var appended = append(journal, "s", i, 1);
      var repeated = append(journal, "s", i, 1);
      var newest = journal.readBackwards("s", END, 1);
      List<Entry> expected = entries(i + 1);
      checks.add(() -> get(appended));
      checks.add(() -> assertRefused(Kind.CONFLICT, repeated));
      checks.add(() -> assertEquals(expected, get(newest)));
    }
    checks.forEach(Runnable::run);
  }

  @Test
  final void oneOfSeveralRacingAppendersWins() {
    Journal journal = open();
    raceAppends(() -> journal);
  }

  @Test
  final void readsForwardsInPages() {
    Journal journal = open();
    get(append(journal, "s", 0, 5));
    assertEquals(entries(1, 2), get(journal.readForwards("s", 0, 2)));
    assertEquals(entries(3, 4), get(journal.readForwards("s", 2, 2)));
    assertEquals(entries(5), get(journal.readForwards("s", 4, 2)));
    assertEquals(entries(), get(journal.readForwards("s", 5, 2)));
    assertEquals(entries(), get(journal.readForwards("s", END, 2)));
  }

  @Test
  final void readsBackwardsInPages() {
    Journal journal = open();
    get(append(journal, "s", 0, 5));
    assertEquals(entries(5, 4), get(journal.readBackwards("s", END, 2)));
    assertEquals(entries(3, 2), get(journal.readBackwards("s", 4, 2)));
    assertEquals(entries(1), get(journal.readBackwards("s", 2, 2)));
    assertEquals(entries(), get(journal.readBackwards("s", 1, 2)));
    assertEquals(entries(), get(journal.readBackwards("s", 0, 2)));
  }

  @Test
  final void aFullPageIsASnapshot() {
    Journal journal = open();
    get(append(journal, "s", 0, Journal.MAX_PAGE + 1));
    List<Entry> page = all(journal, "s");
    get(append(journal, "s", Journal.MAX_PAGE + 1, 1));
    assertEquals(entries(LongStream.rangeClosed(1, Journal.MAX_PAGE).toArray()), page);
    assertEquals(Journal.MAX_PAGE, get(journal.readBackwards("s", END, Journal.MAX_PAGE)).size());
  }

  @Test
  final void badArgumentsThrowAtOnce() {
    Journal journal = open();
    Append one = Append.to("s", 0, events(0, 1));
    List<Runnable> calls = new ArrayList<>();
    calls.add(() -> journal.append(List.of()));
    calls.add(() -> journal.append(List.of(one, Append.to("s", 1, events(1, 1)))));
    for (int limit : List.of(-1, 0, Journal.MAX_PAGE + 1)) {
      calls.add(() -> journal.readForwards("s", 0, limit));
      calls.add(() -> journal.readBackwards("s", END, limit));
      calls.add(() -> journal.follow("s", 0, limit));
      calls.add(() -> journal.streams("", END, limit));
    }
    calls.add(() -> journal.readForwards("s", -1, 1));
    calls.add(() -> journal.readBackwards("s", -1, 1));
    calls.add(() -> journal.follow("s", -1, 1));
    calls.add(() -> journal.streams("", -1, 1));
    calls.forEach(call -> assertThrows(IllegalArgumentException.class, call::run));
    assertEquals(entries(), all(journal, "s"));
  }

  @Test
  final void streamsAreListedMostRecentlyBegunFirst() {
    Journal journal = open();
    get(journal.acquire("run/no-events"));
    Lease leasedFirst = get(journal.acquire("run/b"));
    Stream.of("run/c", "other", "run/a").forEach(name -> get(append(journal, name, 0, 1)));
    get(journal.append(List.of(Append.under(leasedFirst, 0, events(0, 1)))));
    get(append(journal, "run/c", 1, 2));

    assertEquals(List.of("run/b", "run/a", "other", "run/c"), names(journal, ""));
    List<Head> first = get(journal.streams("run/", END, 2));
    assertEquals(List.of("run/b", "run/a"), first.stream().map(Head::stream).toList());
    assertTrue(first.get(0).ordinal() > first.get(1).ordinal(), first.toString());
    List<Head> rest = get(journal.streams("run/", first.get(1).ordinal(), 2));
    assertEquals(List.of("run/c"), rest.stream().map(Head::stream).toList());
    assertEquals(3, rest.get(0).position());
  }

  @Test
  final void namesAndPrefixesAreOpaqueText() {
    Journal journal = open();
    List<String> newestFirst = new ArrayList<>();
    for (String name : AWKWARD_NAMES) {
      get(journal.append(List.of(Append.under(get(journal.acquire(name)), 0, events(0, 1)))));
      get(journal.saveFold(name, new Fold(1, 1, "[" + AWKWARD_NAMES.indexOf(name) + "]")));
      newestFirst.add(0, name);
    }
    for (String name : AWKWARD_NAMES) {
      assertEquals(entries(1), all(journal, name), name);
      assertEquals(
          Optional.of("[" + AWKWARD_NAMES.indexOf(name) + "]"),
          get(journal.loadFold(name)).map(Fold::json));
    }
    for (String prefix : Stream.concat(AWKWARD_NAMES.stream(), Stream.of("", "%", "_")).toList()) {
      assertEquals(
          newestFirst.stream().filter(name -> name.startsWith(prefix)).toList(),
          names(journal, prefix),
          "streams that start with " + prefix);
    }
  }

  @Test
  final void theNewestFoldIsKept() {
    Journal journal = open();
    get(append(journal, "s", 0, 3));
    get(journal.saveFold("s", new Fold(1, 1, "\"first\"")));
    get(journal.saveFold("s", new Fold(2, 1, "\"later\"")));
    get(journal.saveFold("s", new Fold(2, 2, "\"same place\"")));
    get(journal.saveFold("s", new Fold(1, 3, "\"older\"")));
    assertEquals(Optional.of(new Fold(2, 2, "\"same place\"")), get(journal.loadFold("s")));
    assertEquals(Optional.empty(), get(journal.loadFold("t")));
    assertEquals(entries(1, 2, 3), all(journal, "s"));
  }

  @Test
  final void aFoldCannotBeAheadOfItsStream() {
    Journal journal = open();
    Fold ofNothing = new Fold(0, 1, "{}");
    assertRefused(Kind.CONFLICT, journal.saveFold("s", new Fold(1, 1, "{}")));
    get(journal.saveFold("s", ofNothing));
    assertEquals(List.of(), names(journal, ""));
    get(append(journal, "s", 0, 1));
    assertRefused(Kind.CONFLICT, journal.saveFold("s", new Fold(2, 1, "{}")));
    assertEquals(Optional.of(ofNothing), get(journal.loadFold("s")));
  }

  @Test
  final void followGivesWhatIsAlreadyThere() {
    Journal journal = open();
    get(append(journal, "s", 0, 4));
    assertEquals(entries(2, 3), get(journal.follow("s", 1, 2)));
  }

  @Test
  final void eachFollowerWaitsForItsOwnEntries() {
    Journal journal = open();
    var fromStart = journal.follow("s", 0, 2);
    var fromThird = journal.follow("s", 3, 2);
    get(append(journal, "t", 0, 1));
    assertRefused(Kind.CONFLICT, append(journal, "s", 1, 1));
    assertFalse(fromStart.isDone(), "a follower was woken with nothing to read");
    get(append(journal, "s", 0, 3));
    assertEquals(entries(1, 2), get(fromStart));
    get(append(journal, "s", 3, 1));
    assertEquals(entries(4), get(fromThird));
  }

  @Test
  final void aCancelledFollowerDisturbsNoOther() {
    Journal journal = open();
    var cancelled = journal.follow("s", 0, 1);
    var waiting = journal.follow("s", 0, 1);
    assertTrue(cancelled.cancel(false), "cancel");
    get(append(journal, "s", 0, 1));
    assertEquals(entries(1), get(waiting));
  }

  @Test
  final void aFollowerThatAsksAgainMissesNothing() {
    Journal journal = open();
    followWhileAppending(journal, journal);
  }

  @Test
  final void aCallbackMayCallTheJournal() {
    Journal journal = open();
    var copied = journal.follow("s", 0, 1).thenCompose(page -> append(journal, "copy", 0, 1));
    get(append(journal, "s", 0, 1));
    get(copied);
    assertEquals(entries(1), all(journal, "copy"));
  }

  @Test
  final void aStreamHasOneDriver() {
    Journal journal = open();
    Lease lease = get(journal.acquire("s"));
    assertEquals("s", lease.stream());
    assertRefused(Kind.HELD, journal.acquire("s"));
    assertRefused(Kind.FENCED, append(journal, "s", 0, 1));
    get(appendUnder(journal, lease, 0));
    assertRefused(Kind.CONFLICT, appendUnder(journal, lease, 0));
    assertEquals(entries(1), all(journal, "s"));
  }

  @Test
  final void aLeaseThatEndedIsFencedForGood() {
    Journal journal = open();
    Lease old = get(journal.acquire("s"));
    get(journal.release(old));
    assertRefused(Kind.FENCED, appendUnder(journal, old, 0));
    get(append(journal, "s", 0, 1));

    Lease next = get(journal.acquire("s"));
    assertTrue(next.token() > old.token(), next + " after " + old);
    get(journal.release(old));
    assertRefused(Kind.HELD, journal.acquire("s"));
    assertRefused(Kind.FENCED, appendUnder(journal, old, 1));
    get(appendUnder(journal, next, 1));
  }

  @Test
  final void fencingIsReportedBeforeAConflict() {
    Journal journal = open();
    get(journal.acquire("led"));
    assertRefused(
        Kind.FENCED,
        journal.append(
            List.of(Append.to("s", 7, events(7, 1)), Append.to("led", 7, events(7, 1)))));
    assertRefused(Kind.FENCED, appendUnder(journal, new Lease("never-led", 1), 7));
  }

  @Test
  final void oneOfSeveralRacingDriversWins() {
    Journal journal = open();
    assertOneWins(Kind.HELD, Collections.nCopies(RACERS, journal), racer -> racer.acquire("s"));
  }

  @Test
  final void closeFinishesEarlierCallsAndRefusesTheRest() {
    Journal journal = open();
    Lease lease = get(journal.acquire("led"));
    var waiting = journal.follow("quiet", 0, 1);
    var earlier = IntStream.range(0, 50).mapToObj(i -> append(journal, "s", i, 1)).toList();
    journal.close();
    assertTrue(earlier.stream().allMatch(Future::isDone), "close returned before earlier calls");
    earlier.forEach(this::get);
    journal.close();

    Stream.of(
            waiting,
            append(journal, "s", 50, 1),
            journal.readForwards("s", 0, 1),
            journal.readBackwards("s", END, 1),
            journal.follow("s", 0, 1),
            journal.streams("", END, 1),
            journal.saveFold("s", new Fold(1, 1, "{}")),
            journal.loadFold("s"),
            journal.acquire("s"),
            journal.release(lease))
        .forEach(call -> assertRefused(Kind.CLOSED, call));
  }

  @Test
  final void whatWasStoredOutlivesItsHandle() {
    Journal journal = open();
    get(append(journal, "s", 0, 2));
    get(journal.saveFold("s", new Fold(2, 1, "{}")));
    List<Head> heads = get(journal.streams("", END, 10));
    journal.close();

    Journal later = another();
    assertEquals(entries(1, 2), all(later, "s"));
    assertEquals(Optional.of(new Fold(2, 1, "{}")), get(later.loadFold("s")));
    assertEquals(heads, get(later.streams("", END, 10)));
    get(append(later, "t", 0, 1));
    assertEquals(List.of("t", "s"), names(later, ""));
  }

  @Test
  final void handlesSeeEachOthersAppendsAtOnce() {
    List<Journal> both = List.of(open(), another());
    for (int i = 0; i < 4; i++) {
      get(append(both.get(i % 2), "s", i, 1));
      assertEquals(entries(i + 1), get(both.get(1 - i % 2).readForwards("s", i, 10)));
    }
  }

  @Test
  final void oneOfSeveralRacingHandlesWins() {
    open();
    raceAppends(this::another);
    assertOneWins(
        Kind.HELD,
        Stream.generate(this::another).limit(RACERS).toList(),
        racer -> racer.acquire("s"));
  }

  @Test
  final void followSeesAnotherHandlesAppends() {
    Journal follower = open();
    Journal writer = another();
    for (int i = 0; i < 2; i++) {
      var waiting = follower.follow("first", i, 1);
      assertEquals(i, all(follower, "first").size());
      get(append(writer, "first", i, 1));
      assertEquals(entries(i + 1), get(waiting));
    }
    followWhileAppending(follower, writer);
  }

  @Test
  final void aLeaseBindsOtherHandlesUntilItsOwnIsClosed() {
    Journal first = open();
    Journal second = another();
    Lease old = get(first.acquire("s"));
    Lease unused = get(first.acquire("t"));
    get(appendUnder(first, old, 0));
    assertRefused(Kind.HELD, second.acquire("s"));
    assertRefused(Kind.FENCED, append(second, "s", 1, 1));
    assertEquals(entries(1), all(second, "s"));

    Journal passerBy = another();
    assertRefused(Kind.HELD, passerBy.acquire("s"));
    get(passerBy.acquire("u"));
    passerBy.close();
    assertRefused(Kind.HELD, second.acquire("s"));

    first.close();
    assertRefused(Kind.FENCED, appendUnder(second, unused, 0));
    get(append(second, "t", 0, 1));
    Lease next = get(second.acquire("s"));
    assertTrue(next.token() > old.token(), next + " after " + old);
    get(appendUnder(second, next, 1));
  }

  private void raceAppends(Supplier<Journal> handle) {
    List<Journal> racers = Stream.generate(handle).limit(RACERS).toList();
    for (int round = 0; round < 10; round++) {
      long position = round;
      assertOneWins(Kind.CONFLICT, racers, racer -> append(racer, "s", position, 1));
    }
    assertEquals(entries(LongStream.rangeClosed(1, 10).toArray()), all(racers.get(0), "s"));
  }

  private void assertOneWins(
      Kind losersGet, List<Journal> racers, Function<Journal, CompletableFuture<?>> move) {
    Phaser start = new Phaser(racers.size());
    try (RealTimeScheduler threads = new RealTimeScheduler()) {
      List<CompletableFuture<?>> moves = new ArrayList<>();
      for (Journal racer : racers) {
        moves.add(
            CompletableFuture.supplyAsync(
                    () -> {
                      start.arriveAndAwaitAdvance();
                      return move.apply(racer);
                    },
                    threads.blocking())
                .thenCompose(call -> call));
      }
      var lost = moves.stream().filter(call -> failureOf(call).isPresent()).toList();
      assertEquals(1, racers.size() - lost.size(), "winners");
      lost.forEach(call -> assertRefused(losersGet, call));
    }
  }

  private void followWhileAppending(Journal follower, Journal writer) {
    try (RealTimeScheduler threads = new RealTimeScheduler()) {
      var written =
          CompletableFuture.runAsync(
              () -> IntStream.range(0, 50).forEach(i -> get(append(writer, "s", i, 1))),
              threads.blocking());
      List<Entry> seen = new ArrayList<>();
      while (seen.size() < 50) {
        List<Entry> page = get(follower.follow("s", seen.size(), 7));
        assertFalse(page.isEmpty(), "follow gave an empty page");
        seen.addAll(page);
      }
      get(written);
      assertEquals(entries(LongStream.rangeClosed(1, 50).toArray()), seen);
    }
  }

  private Journal open() {
    Journal journal = emptyJournal();
    handles.add(journal);
    return journal;
  }

  private Journal another() {
    Journal journal = anotherHandle().orElseGet(() -> abort("the store has only one handle"));
    handles.add(journal);
    return journal;
  }

  private List<Entry> all(Journal journal, String stream) {
    return get(journal.readForwards(stream, 0, Journal.MAX_PAGE));
  }

  private List<String> names(Journal journal, String prefix) {
    return get(journal.streams(prefix, END, Journal.MAX_PAGE)).stream().map(Head::stream).toList();
  }

  private <T> T get(CompletableFuture<T> call) {
    return Waits.resultOf(call, patience(), "a call to the journal");
  }

  private Optional<Throwable> failureOf(CompletableFuture<?> call) {
    return Waits.failureOf(call, patience(), "a call to the journal");
  }

  private void assertRefused(Kind kind, CompletableFuture<?> call) {
    Throwable failure =
        failureOf(call).orElseThrow(() -> new AssertionError("expected " + kind + ", got success"));
    assertEquals(kind, assertInstanceOf(JournalException.class, failure).kind(), failure::toString);
  }

  private static CompletableFuture<Void> append(
      Journal journal, String stream, long at, int count) {
    return journal.append(List.of(Append.to(stream, at, events(at, count))));
  }

  private static CompletableFuture<Void> appendUnder(Journal journal, Lease lease, long at) {
    return journal.append(List.of(Append.under(lease, at, events(at, 1))));
  }

  private static List<Event> events(long after, int count) {
    return IntStream.rangeClosed(1, count).mapToObj(i -> event(after + i)).toList();
  }

  private static List<Entry> entries(long... positions) {
    return LongStream.of(positions)
        .mapToObj(position -> new Entry(position, event(position)))
        .toList();
  }

  /** The event that these tests put at a position. Its time falls, since clocks can. */
  private static Event event(long position) {
    return new Event("counted", 1, Instant.ofEpochMilli(-position), "{\"n\":" + position + "}");
  }
}
