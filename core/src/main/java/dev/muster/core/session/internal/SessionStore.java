package dev.muster.core.session.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.MusterException;
import dev.muster.core.agent.domain.ProcessId;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.EventCodec;
import dev.muster.core.engine.internal.JournalCalls;
import dev.muster.core.engine.internal.StreamFold;
import dev.muster.core.engine.internal.StreamFold.Folded;
import dev.muster.core.files.internal.PortableFiles;
import dev.muster.core.internal.Failures;
import dev.muster.core.internal.Futures;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.machine.domain.Step;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.domain.SessionEffect;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.session.domain.SessionInput;
import dev.muster.core.session.domain.SessionLimits;
import dev.muster.core.session.domain.SessionMachine;
import dev.muster.core.session.domain.SessionRefusal;
import dev.muster.core.session.domain.SessionState;
import dev.muster.core.text.internal.Names;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Where sessions lie in the journal. A session's id is its team and name in a form that ignores
 * letter case, then a number that goes up each time the name is used again; its stream is {@code
 * session/<id>}. So the lease on that stream is also what keeps names unique.
 */
final class SessionStore {
  static final String PREFIX = "session/";

  /**
   * Raise it when the state's records or their meaning change; older folds are then passed over.
   */
  private static final int FOLD_VERSION = 3;

  private final Engine engine;
  private final EventCodec<SessionEvent> codec = new EventCodec<>(SessionEvent.class);

  SessionStore(Engine engine) {
    this.engine = engine;
  }

  /** A session that the caller now drives. */
  record Claim(String id, Journal.Lease lease, Folded<SessionState> folded) {}

  EventCodec<SessionEvent> codec() {
    return codec;
  }

  HistoryReader history(String id) {
    return new HistoryReader(engine, codec, PREFIX + id);
  }

  /**
   * Takes the open session of this name, or the place for a new one. Only a team's may have begun
   * in another folder, since its run can move.
   */
  CompletableFuture<Claim> claimHere(SessionOptions options) {
    return claim(options)
        .thenCompose(
            claim -> {
              String here = options.folder().toString();
              String began =
                  claim
                      .folded()
                      .state()
                      .opened()
                      .map(SessionEvent.SessionOpened::folder)
                      .orElse(here);
              if (options.team().isPresent() || began.equals(here)) {
                return completedFuture(claim);
              }
              String refusal =
                  "the session '"
                      + options.name()
                      + "' works in "
                      + began
                      + ", not in "
                      + here
                      + "; choose another name, or fork it into this folder";
              return engine
                  .blocking(() -> leadsTo(began, options.folder()))
                  .exceptionally(noPathHere -> false)
                  .thenCompose(same -> same ? completedFuture(claim) : refuse(claim, refusal));
            });
  }

  /** A folder has many spellings: through links, and on some disks in any letter case. */
  private static boolean leadsTo(String path, Path folder) {
    return PortableFiles.real(folder.getFileSystem().getPath(path))
        .equals(PortableFiles.real(folder));
  }

  /** Takes the open session of this name, wherever it began, or the place for a new one. */
  CompletableFuture<Claim> claim(SessionOptions options) {
    String base = base(options.team(), options.name());
    return Futures.guard(() -> engine.journal().streams(PREFIX + base, Long.MAX_VALUE, 1))
        .thenCompose(
            heads -> claim(options, base, heads.isEmpty() ? 1 : generation(heads.get(0).stream())));
  }

  /** Takes the place for a new session, and fails if this name has one that was never closed. */
  CompletableFuture<Claim> claimNew(SessionOptions options) {
    String refusal =
        "there is a session named '" + options.name() + "' already; choose another name";
    return claim(options)
        .thenCompose(
            claim ->
                claim.folded().position() == 0 ? completedFuture(claim) : refuse(claim, refusal));
  }

  private CompletableFuture<Claim> refuse(Claim claim, String reason) {
    return releaseThen(claim.lease(), () -> failedFuture(new MusterException(reason)));
  }

  private CompletableFuture<Claim> claim(SessionOptions options, String base, long generation) {
    String id = base + generation;
    return engine
        .journal()
        .acquire(PREFIX + id)
        .exceptionallyCompose(failure -> failedFuture(explain(options.name(), failure)))
        .thenCompose(
            lease ->
                load(lease.stream())
                    .thenCompose(folded -> endOrphan(options.agent(), folded))
                    .exceptionallyCompose(
                        failure -> releaseThen(lease, () -> failedFuture(failure)))
                    .thenCompose(
                        folded ->
                            folded.state().isClosed()
                                ? releaseThen(lease, () -> claim(options, base, generation + 1))
                                : completedFuture(new Claim(id, lease, folded))));
  }

  private <T> CompletableFuture<T> releaseThen(
      Journal.Lease lease, Supplier<CompletableFuture<T>> next) {
    return engine.journal().release(lease).thenCompose(released -> next.get());
  }

  CompletableFuture<Folded<SessionState>> load(String stream) {
    return Futures.<Optional<Journal.Fold>>guard(() -> engine.journal().loadFold(stream))
        .thenComposeAsync(
            fold -> StreamFold.fold(engine, codec, stream, startFrom(fold), SessionState::apply),
            engine.executor());
  }

  private Folded<SessionState> startFrom(Optional<Journal.Fold> saved) {
    return saved
        .filter(fold -> fold.version() == FOLD_VERSION)
        .flatMap(
            fold ->
                codec
                    .read(fold.json(), SessionState.class)
                    .map(state -> new Folded<>(state, fold.position())))
        .orElse(new Folded<>(SessionState.initial(), 0));
  }

  /** Keeps an idle session's state. */
  void saveFold(String stream, Folded<SessionState> idle) {
    engine
        .journalCalls()
        .saveFold(
            stream,
            () -> new Journal.Fold(idle.position(), FOLD_VERSION, codec.write(idle.state())));
  }

  /**
   * Ends what a killed host left of a session in this folder. One with a live driver, or that
   * cannot be read, is left alone.
   */
  CompletableFuture<Void> endOrphan(String id, String folder, Agent agent) {
    Journal journal = engine.journal();
    return journal
        .acquire(PREFIX + id)
        .thenCompose(
            lease ->
                load(lease.stream())
                    .thenCompose(
                        folded ->
                            folded
                                    .state()
                                    .opened()
                                    .filter(opened -> opened.folder().equals(folder))
                                    .isPresent()
                                ? endOrphan(agent, folded)
                                : completedFuture(folded))
                    .whenComplete((folded, failure) -> journal.release(lease)))
        .thenRun(() -> {})
        .exceptionallyCompose(
            failure ->
                Failures.unwrap(failure) instanceof JournalException
                    ? CompletableFuture.allOf()
                    : failedFuture(failure));
  }

  /** We hold the lease, so whatever process the stream names has no host any more. */
  private CompletableFuture<Folded<SessionState>> endOrphan(
      Agent agent, Folded<SessionState> folded) {
    Optional<ProcessId> process = folded.state().process();
    if (process.isEmpty() || agent.outlivesHost()) {
      return completedFuture(folded);
    }
    return engine.blocking(
        () -> {
          agent.endOrphan(process.get());
          return folded;
        });
  }

  /**
   * Has the machine decide an input for a session that has no driver, and stores what comes of it.
   */
  CompletableFuture<Optional<SessionRefusal>> askUnopened(String session, SessionInput input) {
    JournalCalls journal = engine.journalCalls();
    SessionRefusal held =
        new SessionRefusal(
            SessionRefusal.Reason.DRIVEN_ELSEWHERE, "the session is open in another host");
    return journal
        .withLeaseIfFree(PREFIX + session, lease -> journal.timed(() -> append(lease, input)))
        .thenApply(answer -> answer.orElse(Optional.of(held)));
  }

  private CompletableFuture<Optional<SessionRefusal>> append(
      Journal.Lease lease, SessionInput input) {
    return load(lease.stream())
        .thenCompose(
            folded -> {
              Instant now = engine.scheduler().now();
              Step<SessionState, SessionEvent, SessionEffect> step =
                  SessionMachine.solo(SessionLimits.defaults(), PermissionPolicy.NO_TOOLS)
                      .next(folded.state(), input, now);
              if (step.events().isEmpty()) {
                return completedFuture(((SessionEffect.Answer) step.effects().get(0)).refusal());
              }
              List<Journal.Event> events =
                  step.events().stream().map(event -> codec.encode(event, now)).toList();
              return engine
                  .journal()
                  .append(List.of(Journal.Append.under(lease, folded.position(), events)))
                  .thenApply(stored -> Optional.empty());
            });
  }

  /** A session's id, but for its number. */
  static String base(Optional<String> team, String name) {
    return team.map(SessionStore::teamPrefix).orElse("") + escape(name) + "~";
  }

  static boolean isInTeam(String id) {
    return id.contains(".");
  }

  /** What the ids of a team's sessions start with. */
  static String teamPrefix(String team) {
    return escape(team) + ".";
  }

  private static Throwable explain(String name, Throwable failure) {
    if (Failures.unwrap(failure) instanceof JournalException e
        && e.kind() == JournalException.Kind.HELD) {
      return new JournalException(e.kind(), "a session named '" + name + "' is open already", e);
    }
    return failure;
  }

  private static long generation(String stream) {
    try {
      return Long.parseLong(stream.substring(stream.lastIndexOf('~') + 1));
    } catch (NumberFormatException e) {
      throw new JournalException(
          JournalException.Kind.FOREIGN, "the stream " + stream + " is not one of Muster's", e);
    }
  }

  /** Leaves only what is safe in a file name, a URL and a shell. */
  private static String escape(String name) {
    StringBuilder escaped = new StringBuilder();
    for (byte b : Names.key(name).getBytes(UTF_8)) {
      boolean plain = (b >= 'a' && b <= 'z') || (b >= '0' && b <= '9') || b == '-';
      escaped.append(plain ? Character.toString(b) : "_" + HexFormat.of().toHexDigits(b));
    }
    return escaped.toString();
  }
}
