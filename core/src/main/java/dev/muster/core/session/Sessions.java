package dev.muster.core.session;

import dev.muster.core.MusterException;
import dev.muster.core.UnknownIdException;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.session.domain.HistoryPage;
import dev.muster.core.session.domain.SessionRefusal;
import dev.muster.core.session.internal.SessionRegistry;
import dev.muster.core.time.spi.Scheduler;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/**
 * Opens sessions and runs them all on one scheduler. Thread-safe.
 *
 * <pre>{@code
 * try (Sessions sessions = Sessions.builder().build()) {
 *   Session session = sessions.open(SessionOptions.builder("chat", agent, folder).build()).join();
 *   TurnResult result = session.send("Say hello").join();
 * }
 * }</pre>
 *
 * <p>As with any future, {@code join} throws a failure inside a {@code CompletionException}.
 */
public final class Sessions implements AutoCloseable {
  private final Engine engine;
  private final SessionRegistry registry;

  private Sessions(Engine engine) {
    this.engine = engine;
    this.registry = new SessionRegistry(engine);
  }

  public static Builder builder() {
    return new Builder();
  }

  /**
   * Opens the session of this name. If the journal has one that was never closed, it goes on, with
   * its history; otherwise one is created. Prompts that were queued are held. The agent starts with
   * the first turn or {@link Session#connect}, and it is the agent that finds out whether the
   * folder exists.
   *
   * @return completes once the session is durable; fails with a {@link JournalException}, of kind
   *     {@code HELD} if the session is open already, here or in another process; or with a {@link
   *     MusterException} if it began in another folder and is in no team
   * @throws IllegalStateException after {@link #close}
   */
  public CompletableFuture<Session> open(SessionOptions options) {
    return engine.forHost(registry.open(options, Optional.empty()));
  }

  /**
   * What a bug report needs to know about a session, open or not, whoever drives it.
   *
   * @param id a {@link Session#id}
   * @param withText whether to include prompts, answers, tool traffic and error texts, any of which
   *     may hold secrets
   * @return fails with an {@link UnknownIdException} if there is no such session
   */
  public CompletableFuture<SessionReport> report(String id, boolean withText) {
    return engine.forHost(registry.report(id, withText));
  }

  /** The newest page of any session's history, as {@link #history(String, long, int)} gives it. */
  public CompletableFuture<HistoryPage> history(String id) {
    return history(id, Long.MAX_VALUE, HistoryPage.MAX_MESSAGES);
  }

  /**
   * Reads a page of any session's history, as {@link Session#history(long, int)} does, whoever
   * drives it.
   *
   * @param id a {@link Session#id}, which is not its name
   * @return fails with an {@link UnknownIdException} if there is no such session
   */
  public CompletableFuture<HistoryPage> history(String id, long before, int limit) {
    return engine.forHost(registry.knownHistory(id, before, limit));
  }

  /**
   * The sessions that can be opened again, whoever drives them: the newest 1,000 that are in no
   * team and were not closed for good. The one that was used last comes first.
   */
  public CompletableFuture<List<SessionSummary>> list() {
    return engine.forHost(registry.list());
  }

  /** Any session's stored events, whoever drives it. */
  public SessionLog log(String id) {
    return registry.log(id);
  }

  /**
   * As {@link Session#rename}, for a session that need not be open.
   *
   * @return refused if another process drives it; fails with an {@link UnknownIdException} if there
   *     is no such session
   */
  public CompletableFuture<Optional<SessionRefusal>> rename(String id, String title) {
    return engine.forHost(registry.rename(id, title));
  }

  /** Rewinds and forks the conversations in this journal. */
  public Conversations conversations() {
    return registry.conversations();
  }

  /**
   * Ends running turns as interrupted, holds queued prompts, ends the agents' processes, and joins
   * our threads. The sessions are not closed: they can be opened again from the same journal.
   * Blocks. Safe to repeat.
   */
  @Override
  public void close() {
    engine.closeAfter(registry.shutDown());
  }

  /** Builds an instance. Not thread-safe. */
  public static final class Builder {
    private final Engine.Builder engine = new Engine.Builder();

    private Builder() {}

    /** Where sessions are stored; by default in memory. It is closed with the instance. */
    public Builder journal(Journal journal) {
      engine.journal(journal, true);
      return this;
    }

    /** As {@link #journal}, but the host closes it. */
    public Builder sharedJournal(Journal journal) {
      engine.journal(journal, false);
      return this;
    }

    /** The clock and the engine's thread; by default the system's clock and a thread of our own. */
    public Builder scheduler(Scheduler scheduler) {
      engine.scheduler(scheduler);
      return this;
    }

    /**
     * Where blocking work runs. By default a pool of our own, of 4 threads, which grows to at most
     * 256 while they are all blocked.
     */
    public Builder executor(Executor executor) {
      engine.executor(executor);
      return this;
    }

    /** The source of turn ids, which must not repeat; by default random. */
    public Builder ids(Supplier<String> ids) {
      engine.ids(ids);
      return this;
    }

    /**
     * Environment variables of the host, such as a database's password, that agents' processes do
     * not inherit. It stops accidents, not an agent that looks for them.
     */
    public Builder privateVariables(Collection<String> names) {
      engine.privateVariables(names);
      return this;
    }

    public Sessions build() {
      return new Sessions(engine.start());
    }
  }
}
