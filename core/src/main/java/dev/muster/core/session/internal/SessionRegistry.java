package dev.muster.core.session.internal;

import static java.util.Objects.requireNonNull;

import dev.muster.core.UnknownIdException;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.EventCodec;
import dev.muster.core.guard.internal.TurnChecks;
import dev.muster.core.internal.Futures;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.session.Conversations;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionLog;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.SessionReport;
import dev.muster.core.session.SessionSummary;
import dev.muster.core.session.domain.HistoryPage;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.session.domain.SessionInput;
import dev.muster.core.session.domain.SessionRefusal;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.Message;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** The sessions that one engine drives, so that it can stop them all. */
public final class SessionRegistry {

  private final Engine engine;
  private final SessionStore store;
  private final Optional<SessionObserver> ofAll;
  private final Map<Long, CompletableFuture<SessionDriver>> drivers = new LinkedHashMap<>();
  private long opened;
  private boolean shutDown;

  public SessionRegistry(Engine engine) {
    this(engine, Optional.empty());
  }

  public SessionRegistry(Engine engine, Optional<SessionObserver> ofAll) {
    this.ofAll = ofAll;
    this.engine = engine;
    this.store = new SessionStore(engine);
    engine.onError(
        cause -> all().forEach(opening -> opening.thenAccept(driver -> driver.breakDown(cause))));
  }

  private synchronized List<CompletableFuture<SessionDriver>> all() {
    return List.copyOf(drivers.values());
  }

  /**
   * Opens a session whose folder the caller answers for, and which so may have moved. The future
   * completes on the scheduler.
   *
   * @param observer gets each durable event on the scheduler, and so in step with the engine's
   *     other work
   */
  public CompletableFuture<Session> open(
      SessionOptions options, TurnChecks checks, Consumer<SessionEvent> observer) {
    return open(options, checks, store::claim, List.of(), observer);
  }

  /**
   * Opens a host's own session, in a folder that the user may be working in. With a history to
   * inherit, it must be a new one.
   */
  public CompletableFuture<Session> open(
      SessionOptions options, Optional<List<Message>> inherited) {
    return open(
        options,
        TurnChecks.inUsersFolder(options.folder(), options.permissions()),
        inherited.isPresent() ? store::claimNew : store::claimHere,
        inherited.orElse(List.of()),
        event -> {});
  }

  private CompletableFuture<Session> open(
      SessionOptions options,
      TurnChecks checks,
      Function<SessionOptions, CompletableFuture<SessionStore.Claim>> claiming,
      List<Message> inherited,
      Consumer<SessionEvent> observer) {
    CompletableFuture<SessionDriver> opening = new CompletableFuture<>();
    long number;
    synchronized (this) {
      if (shutDown) {
        throw new IllegalStateException(
            "cannot open '" + options.name() + "': these sessions were closed");
      }
      number = opened++;
      drivers.put(number, opening);
    }
    engine
        .journalCalls()
        .hold(() -> claiming.apply(options), SessionStore.Claim::lease)
        .thenApplyAsync(
            claim ->
                new SessionDriver(engine, store, options, checks, claim, observer, ofAll)
                    .start(inherited),
            engine.scheduler())
        .whenComplete((driver, failure) -> Futures.settle(opening, driver, failure));
    opening.thenCompose(SessionDriver::stopped).whenComplete((done, failure) -> forget(number));
    return opening.thenCompose(SessionDriver::opened);
  }

  public CompletableFuture<HistoryPage> history(String id, long before, int limit) {
    return store.history(id).page(before, limit);
  }

  /** As {@link #history}, but an unknown session is a failure and not an empty page. */
  public CompletableFuture<HistoryPage> knownHistory(String id, long before, int limit) {
    return history(id, before, limit)
        .thenCompose(
            page ->
                page.messages().isEmpty()
                    ? requireKnown(id).thenApply(known -> page)
                    : CompletableFuture.completedFuture(page));
  }

  private CompletableFuture<Void> requireKnown(String id) {
    return engine
        .journal()
        .readForwards(stream(id), 0, 1)
        .thenAccept(
            first -> {
              if (first.isEmpty()) {
                throw new UnknownIdException(
                    "there is no session with the id '" + Excerpts.line(id, 100) + "'");
              }
            });
  }

  /** Asks through the session's driver if it is open here, and else straight in the journal. */
  CompletableFuture<Optional<SessionRefusal>> ask(
      String session, String request, SessionInput input) {
    return live(session)
        .map(driver -> driver.ask(request, input))
        .orElseGet(() -> store.askUnopened(session, input));
  }

  public CompletableFuture<Optional<SessionRefusal>> rename(String id, String title) {
    SessionEvent wanted = SessionRequests.titled(title);
    return live(id)
        .map(driver -> driver.ask(wanted))
        .orElseGet(
            () ->
                requireKnown(id)
                    .thenCompose(
                        known -> store.askUnopened(id, new SessionInput.Request("", wanted))));
  }

  public SessionLog log(String id) {
    return new JournalSessionLog(engine, store.codec(), requireNonNull(id, "id"));
  }

  public CompletableFuture<List<SessionSummary>> list() {
    return engine
        .journalCalls()
        .names(SessionStore.PREFIX)
        .thenCompose(ids -> list(Immutable.without(ids, SessionStore::isInTeam)));
  }

  /** Those of these sessions that can be opened, the last to be active first. */
  public CompletableFuture<List<SessionSummary>> list(List<String> ids) {
    return lister().list(ids);
  }

  /** Empty if there is no such session. One that was closed for good has a summary too. */
  public CompletableFuture<Optional<SessionSummary>> summary(String id) {
    return lister().find(id);
  }

  private SessionLister lister() {
    return new SessionLister(engine, store, id -> live(id).isPresent());
  }

  /** Completes once a session that was opened here has let go of its agent, hooks and lease. */
  public CompletableFuture<Void> stopped(Session session) {
    return ((SessionDriver) session).stopped().copy();
  }

  /** Whether a session that was opened here has been told to let go. */
  public boolean isClosing(Session session) {
    return ((SessionDriver) session).isClosing();
  }

  public Conversations conversations() {
    return new JournalConversations(engine, store, this);
  }

  public CompletableFuture<SessionReport> report(String id, boolean withText) {
    return new SessionReporter(engine, store, withText).report(id, live(id));
  }

  /** The id that a member's n-th session has or will have, from 1. */
  public static String id(String team, String member, long number) {
    return SessionStore.base(Optional.of(team), member) + number;
  }

  /** The journal's stream of a session. */
  public static String stream(String id) {
    return SessionStore.PREFIX + id;
  }

  public EventCodec<SessionEvent> codec() {
    return store.codec();
  }

  /** The ids of a team's sessions, oldest first. */
  public CompletableFuture<List<String>> ofTeam(String team) {
    return Futures.<List<Journal.Head>>guard(
            () ->
                engine
                    .journal()
                    .streams(
                        SessionStore.PREFIX + SessionStore.teamPrefix(team),
                        Long.MAX_VALUE,
                        Journal.MAX_PAGE))
        .thenApply(
            heads ->
                heads.stream()
                    .sorted(Comparator.comparingLong(Journal.Head::ordinal))
                    .map(head -> head.stream().substring(SessionStore.PREFIX.length()))
                    .toList());
  }

  /** Ends the agents that a killed host left of a team's sessions in this folder. */
  public CompletableFuture<Void> endOrphans(String team, String folder, Agent agent) {
    return ofTeam(team)
        .thenCompose(
            ids ->
                Futures.all(ids.stream().map(id -> store.endOrphan(id, folder, agent)).toList()));
  }

  /** Lets go of a session that was opened here, and leaves it to be opened again. Never fails. */
  public CompletableFuture<Void> release(Session session) {
    return ((SessionDriver) session).letGo(false);
  }

  synchronized Optional<SessionDriver> live(String id) {
    return drivers.values().stream()
        .flatMap(
            opening ->
                Stream.ofNullable(opening.isCompletedExceptionally() ? null : opening.getNow(null)))
        .filter(driver -> driver.id().equals(id))
        .findFirst();
  }

  private synchronized void forget(long number) {
    drivers.remove(number);
  }

  /** Completes when every session has let go of its agent and its lease. Never fails. */
  public CompletableFuture<Void> shutDown() {
    synchronized (this) {
      shutDown = true;
    }
    return Futures.allSettled(
        all().stream().map(opening -> opening.thenCompose(driver -> driver.letGo(false))).toList());
  }
}
