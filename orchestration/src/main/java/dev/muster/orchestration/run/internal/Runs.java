package dev.muster.orchestration.run.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.MusterException;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.Failures;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.session.internal.SessionRegistry;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.text.internal.Names;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.run.domain.RunSummary;
import dev.muster.orchestration.run.spi.RunEffects;
import dev.muster.orchestration.workspace.spi.Project;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Starts a project's runs, keeps them from getting in each other's way, and stops them all. */
public final class Runs {
  private static final Duration JOURNAL_LIMIT = Duration.ofMinutes(1);
  private static final Pattern SAFE_ID = Pattern.compile("[a-z0-9][a-z0-9-]{0,63}");

  private final Engine engine;
  private final Project project;
  private final UnaryOperator<RunEffects> wrap;
  private final RunStore store;
  private final SessionRegistry sessions;

  /** By team name. An entry is made before its run starts, so that a second start is refused. */
  private final Map<String, CompletableFuture<RunDriver>> active = new LinkedHashMap<>();

  private boolean closed;

  public Runs(Engine engine, Project project, UnaryOperator<RunEffects> wrap) {
    this.engine = engine;
    this.project = project;
    this.wrap = wrap;
    this.store = new RunStore(engine);
    this.sessions = new SessionRegistry(engine);
  }

  /** Blocks until the run is durable. */
  public Run start(RunSpec spec, Cast cast) {
    project.check(spec);
    cast.agents().values().stream().distinct().forEach(Agent::check);
    Optional<String> checkout =
        spec.inPlace() ? Optional.of("checkout/" + project.checkoutId()) : Optional.empty();
    String id = engine.newId();
    if (!SAFE_ID.matcher(id).matches()) {
      throw new IllegalStateException(
          "the id '"
              + Excerpts.line(id, 80)
              + "' cannot name a branch and a folder; use a-z, 0-9 and hyphens");
    }
    String team = Names.key(spec.team().name());
    CompletableFuture<RunDriver> starting = reserve(team, spec);
    List<Journal.Lease> leases = new CopyOnWriteArrayList<>();
    Supplier<CompletableFuture<Void>> release =
        () -> release(leases).thenRun(() -> forget(team, starting));
    checkout
        .map(
            stream ->
                acquire(stream, leases)
                    .exceptionallyCompose(Runs::explainCheckout)
                    .thenRun(() -> {}))
        .orElse(CompletableFuture.allOf())
        .thenCompose(held -> acquire(RunStore.stream(id), leases))
        .thenApplyAsync(
            lease ->
                new RunDriver(
                    engine,
                    store.codec(),
                    id,
                    lease,
                    activity -> effects(id, spec, cast, activity),
                    release),
            engine.scheduler())
        .thenCompose(driver -> driver.start(spec).thenApply(begun -> driver))
        .exceptionallyCompose(
            failure -> release.get().thenCompose(released -> failedFuture(failure)))
        .whenComplete((driver, failure) -> Failures.settle(starting, driver, failure));
    try {
      return engine.scheduler().await(starting);
    } catch (IllegalStateException notWaitedFor) {
      starting.thenAccept(driver -> driver.cancel("its caller stopped waiting for it to start"));
      throw notWaitedFor;
    }
  }

  private RunEffects effects(String id, RunSpec spec, Cast cast, Consumer<RunEvent> activity) {
    MemberSessions members = new MemberSessions(engine, sessions, id, spec, cast, activity);
    return requireNonNull(
        wrap.apply(new LocalEffects(engine, project, id, spec, cast, members)),
        "the function given to Muster.Builder.effects returned null");
  }

  private synchronized CompletableFuture<RunDriver> reserve(String team, RunSpec spec) {
    requireOpen();
    CompletableFuture<RunDriver> starting = new CompletableFuture<>();
    if (active.putIfAbsent(team, starting) != null) {
      throw new IllegalStateException(
          "the team '"
              + spec.team().name()
              + "' is already running; wait for it, cancel it, or start a copy made with Team.named");
    }
    return starting;
  }

  private synchronized void forget(String team, CompletableFuture<RunDriver> run) {
    active.remove(team, run);
  }

  private synchronized void requireOpen() {
    if (closed) {
      throw new IllegalStateException("this Muster is closed");
    }
  }

  private CompletableFuture<Journal.Lease> acquire(String stream, List<Journal.Lease> held) {
    return engine
        .within(JOURNAL_LIMIT, "the journal", () -> engine.journal().acquire(stream))
        .thenApply(
            lease -> {
              held.add(lease);
              return lease;
            });
  }

  private static CompletableFuture<Journal.Lease> explainCheckout(Throwable failure) {
    boolean held =
        Failures.unwrap(failure) instanceof JournalException e
            && e.kind() == JournalException.Kind.HELD;
    return failedFuture(
        held
            ? new MusterException(
                "another run is already working in place in this checkout; wait for it to end")
            : failure);
  }

  private CompletableFuture<Void> release(List<Journal.Lease> leases) {
    return Failures.allSettled(
        leases.stream()
            .map(
                lease ->
                    engine.within(
                        JOURNAL_LIMIT, "the journal", () -> engine.journal().release(lease)))
            .toList());
  }

  public CompletableFuture<List<RunSummary>> list() {
    requireOpen();
    return engine.within(JOURNAL_LIMIT, "reading the journal", store::list);
  }

  /** Cancels every run. Completes when they have all ended, and never fails. */
  public CompletableFuture<Void> shutDown() {
    List<CompletableFuture<RunDriver>> all;
    synchronized (this) {
      closed = true;
      all = List.copyOf(active.values());
    }
    all.forEach(run -> run.thenAccept(driver -> driver.cancel("the host shut down")));
    return Failures.allSettled(all.stream().map(run -> run.thenCompose(RunDriver::ended)).toList());
  }
}
