package dev.muster.orchestration.run.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.checkpoint.Checkpoints;
import dev.muster.core.MusterException;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.JournalCalls;
import dev.muster.core.internal.Futures;
import dev.muster.core.session.Conversations;
import dev.muster.core.session.internal.SessionRegistry;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.text.internal.Names;
import dev.muster.orchestration.CleanOptions;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.RunLog;
import dev.muster.orchestration.RunReport;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.run.domain.RunSummary;
import dev.muster.orchestration.run.spi.RunEffects;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.workspace.domain.Cleanup;
import dev.muster.orchestration.workspace.spi.Project;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts a project's runs, keeps them from getting in each other's way, and stops them all. */
public final class Runs {
  private static final Logger LOG = LoggerFactory.getLogger(Runs.class);

  private static final String CHECKOUT_IN_USE =
      "another run is already working in place in this checkout; wait for it to end";
  private static final Pattern SAFE_ID = Pattern.compile("[a-z0-9][a-z0-9-]{0,63}");

  private final Engine engine;
  private final JournalCalls journal;
  private final Project project;
  private final UnaryOperator<RunEffects> wrap;
  private final RunStore store;
  private final EndedRuns ended;
  private final SessionRegistry sessions;
  private final OpenReads reads = new OpenReads();

  /** By team name. An entry is made before its run starts, so that a second start is refused. */
  private final Map<String, CompletableFuture<RunDriver>> active = new LinkedHashMap<>();

  private boolean closed;

  public Runs(Engine engine, Project project, UnaryOperator<RunEffects> wrap) {
    this.engine = engine;
    this.journal = engine.journalCalls();
    this.project = project;
    this.wrap = wrap;
    this.store = new RunStore(engine, project);
    this.ended = new EndedRuns(engine, store);
    // Before the sessions hear of it, so that no run takes their failure for an agent's.
    engine.onError(cause -> all().forEach(run -> run.thenAccept(driver -> driver.abandon(cause))));
    this.sessions = new SessionRegistry(engine);
  }

  private synchronized List<CompletableFuture<RunDriver>> all() {
    return List.copyOf(active.values());
  }

  public Conversations conversations() {
    return sessions.conversations();
  }

  /** Blocks until the run is durable. */
  public Run start(RunSpec spec, Cast cast) {
    check(spec, cast);
    String id = newId();
    return drive(
        id,
        spec,
        cast,
        spec.inPlace(),
        new RunInput.Start(id, spec, project.id()),
        () -> completedFuture(RunStore.Stored.nothingYet(id, spec)));
  }

  String newId() {
    requireOpen();
    String id = engine.newId();
    if (!SAFE_ID.matcher(id).matches()) {
      throw new IllegalStateException(
          "the id '"
              + Excerpts.line(id, 80)
              + "' cannot name a branch and a folder; use a-z, 0-9 and hyphens");
    }
    return id;
  }

  /**
   * Blocks until the run has been taken over. All that can be refused is, before anything is
   * written.
   */
  public Run resume(String id, Optional<RunInput.Rewind> rewind, Function<RunSpec, Cast> casting) {
    RunStore.Stored stored = loadOwn(id);
    boolean unfinished = !stored.folded().state().isOver();
    if (unfinished || rewind.isPresent()) {
      requireOurs(id, unfinished);
    }
    Cast cast = casting.apply(stored.spec());
    List<RunEvent.WorkspaceMoved> moved = List.of();
    if (unfinished || rewind.isPresent()) {
      check(stored.spec(), cast);
      moved = moved(stored);
    }
    RunInput restart =
        new RunInput.Restart(
            rewind, cast.maxUsageWait(), Optional.of(moved).filter(some -> !some.isEmpty()));
    // Read again under the lease, since its last driver may have added to it in between.
    return drive(
        id, stored.spec(), cast, unfinished && stored.spec().inPlace(), restart, () -> load(id));
  }

  private List<RunEvent.WorkspaceMoved> moved(RunStore.Stored stored) {
    List<RunEvent.WorkspaceMoved> moved = new ArrayList<>();
    stored
        .sites()
        .forEach(
            (owner, site) -> {
              String folder = project.locate(stored.spec(), stored.started().project(), site);
              if (!folder.equals(site.folder())) {
                moved.add(new RunEvent.WorkspaceMoved(owner, folder));
              }
            });
    return moved;
  }

  /** Another engine takes no lease that would keep us out. */
  private void requireOurs(String id, boolean unfinished) {
    if (journal.await(() -> Hosted.find(engine, id)).isPresent()) {
      throw new MusterException(
          "run "
              + id
              + (unfinished
                  ? " is driven by a fleet; reach it through its Temporal server"
                  : " was driven by a fleet, and cannot be rewound now that it has ended"));
    }
  }

  /** Gives a message to the team's run, or else starts one. Blocks. */
  public Run send(Team team, String message, Supplier<Run> start) {
    RunInput.Send send = new RunInput.Send(Optional.empty(), message);
    Optional<RunDriver> running =
        running(team)
            .flatMap(
                starting ->
                    engine
                        .scheduler()
                        .await(starting.handle((driver, failure) -> Optional.ofNullable(driver))));
    if (running.isEmpty()) {
      return start.get();
    }
    RunDriver driver = running.get();
    Optional<String> refusal = engine.scheduler().await(driver.ask(send));
    if (refusal.isEmpty()) {
      return driver;
    }
    if (!driver.state().isEnding() && !driver.ended().isDone()) {
      throw new MusterException("the message was not taken: " + refusal.get());
    }
    engine.scheduler().await(Futures.allSettled(List.of(driver.ended())));
    return start.get();
  }

  private synchronized Optional<CompletableFuture<RunDriver>> running(Team team) {
    return Optional.ofNullable(active.get(Names.key(team.name())));
  }

  public synchronized Optional<Run> driven(String id) {
    return active.values().stream()
        .filter(starting -> starting.isDone() && !starting.isCompletedExceptionally())
        .<Run>map(CompletableFuture::join)
        .filter(run -> run.id().equals(id))
        .findFirst();
  }

  /** Blocks. */
  public Optional<RunLog> log(String id) {
    requireOpen();
    if (!SAFE_ID.matcher(id).matches()) {
      return Optional.empty();
    }
    return journal.await(() -> StoredRun.find(engine, store, sessions, reads, id));
  }

  /** Never fails, since the gate's verdict stands without it. */
  public CompletableFuture<Void> keepReview(String run, RunEvent.FindingsMerged review) {
    return journal
        .timed(() -> new PanelReviews(engine, store.codec()).add(run, review))
        .exceptionally(
            failure -> {
              LOG.warn("The review of run {} could not be stored", run, failure);
              return null;
            });
  }

  /** Blocks. */
  public Cleanup clean(CleanOptions options, Optional<Checkpoints> checkpoints) {
    requireOpen();
    RunEraser eraser = new RunEraser(engine, sessions, new PanelReviews(engine, store.codec()));
    return new Housekeeping(engine, store, project, eraser, checkpoints, options).clean();
  }

  /** Blocks. */
  public RunReport report(String id, Optional<String> member, boolean withText) {
    RunStore.Stored stored = loadOwn(id);
    Optional<String> name = member.map(given -> Rosters.member(stored.spec().team(), given).name());
    RunReporter reporter = new RunReporter(engine, store, sessions, withText);
    return journal.await(() -> reporter.report(stored, name));
  }

  /** Blocks. */
  public Set<Path> ofEndedRuns(Collection<Path> worktrees) {
    return ended.among(worktrees);
  }

  private RunStore.Stored loadOwn(String id) {
    RunStore.Stored stored = engine.scheduler().await(load(id));
    if (!journal.await(() -> store.owns(stored.started()))) {
      throw new MusterException(
          "run "
              + id
              + " belongs to another project"
              + stored.started().project().map(its -> "; it began in " + its.folder()).orElse(""));
    }
    return stored;
  }

  private CompletableFuture<RunStore.Stored> load(String id) {
    requireOpen();
    return journal.timed(() -> store.load(id));
  }

  private void check(RunSpec spec, Cast cast) {
    project.check(spec);
    cast.agents().values().stream().distinct().forEach(Agent::check);
  }

  private Run drive(
      String id,
      RunSpec spec,
      Cast cast,
      boolean holdsCheckout,
      RunInput first,
      Supplier<CompletableFuture<RunStore.Stored>> history) {
    Optional<String> checkout =
        holdsCheckout ? Optional.of(project.checkoutId()) : Optional.empty();
    String team = Names.key(spec.team().name());
    CompletableFuture<RunDriver> starting = reserve(team, spec);
    Leases leases = new Leases(engine);
    Supplier<CompletableFuture<Void>> release =
        () -> leases.release().thenRun(() -> forget(team, starting));
    checkout
        .map(
            folder ->
                leases
                    .acquire("checkout/" + folder, CHECKOUT_IN_USE)
                    // Hosts with a journal each, as by default, share only the state folder.
                    .thenCompose(
                        held ->
                            cast.folders()
                                .map(
                                    onDisk -> leases.claim(onDisk.state(), folder, CHECKOUT_IN_USE))
                                .orElse(CompletableFuture.allOf()))
                    .thenCompose(held -> clearCheckout(folder, cast)))
        .orElse(CompletableFuture.allOf())
        .thenCompose(
            held ->
                leases.acquire(
                    RunStore.stream(id),
                    "run " + id + " is being driven by another host, which is still alive"))
        .thenCompose(
            lease ->
                history
                    .get()
                    .thenApplyAsync(
                        stored ->
                            new RunDriver(
                                engine,
                                store.codec(),
                                stored,
                                lease,
                                activity -> effects(project, id, spec, cast, activity),
                                release),
                        engine.scheduler()))
        .thenCompose(driver -> driver.begin(first).thenApply(begun -> driver))
        .exceptionallyCompose(
            failure -> release.get().thenCompose(released -> failedFuture(failure)))
        .whenComplete((driver, failure) -> Futures.settle(starting, driver, failure));
    try {
      return engine.scheduler().await(starting);
    } catch (IllegalStateException notWaitedFor) {
      starting.thenAccept(driver -> driver.cancel("its caller stopped waiting for it to start"));
      throw notWaitedFor;
    }
  }

  /**
   * Unlike a worktree, a checkout is used again by other runs, which a killed one's agents would
   * disturb.
   */
  private CompletableFuture<Void> clearCheckout(String folder, Cast cast) {
    Agent agent = cast.agents().values().iterator().next();
    return journal
        .timed(() -> store.list(0, Integer.MAX_VALUE))
        .thenCompose(
            all ->
                Futures.all(
                    all.stream()
                        .filter(
                            run ->
                                run.outcome().isEmpty()
                                    && run.started()
                                        .filter(started -> started.spec().inPlace())
                                        .isPresent())
                        .map(run -> sessions.endOrphans(run.run(), folder, agent))
                        .toList()));
  }

  RunEffects effects(
      Project project, String id, RunSpec spec, Cast cast, Consumer<RunEvent> activity) {
    MemberSessions members = new MemberSessions(engine, sessions, id, spec, cast, activity);
    RunEffects local = new LocalEffects(engine, project, id, spec, cast, members, activity);
    return requireNonNull(
        wrap.apply(
            new PanelLimits(local, engine, new PanelReviews(engine, store.codec()), id, spec)),
        "the function given to Muster.Builder.effects returned null");
  }

  private synchronized CompletableFuture<RunDriver> reserve(String team, RunSpec spec) {
    requireOpen();
    CompletableFuture<RunDriver> starting = new CompletableFuture<>();
    if (active.putIfAbsent(team, starting) != null) {
      throw new IllegalStateException(
          "the team '"
              + spec.team().name()
              + "' is already running; wait for it, cancel it, or start a copy made with Team.withName");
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

  public CompletableFuture<List<RunSummary>> list(int skip, int limit) {
    requireOpen();
    return journal.timed(() -> store.list(skip, limit));
  }

  /**
   * Cancels every run but the paused ones. Completes when all have let go, and never fails.
   *
   * @param pause whether to pause them all first
   */
  public CompletableFuture<Void> shutDown(boolean pause) {
    List<CompletableFuture<RunDriver>> all;
    synchronized (this) {
      closed = true;
      all = List.copyOf(active.values());
    }
    all.forEach(run -> run.thenAccept(driver -> driver.shutDown(pause)));
    return Futures.allSettled(all.stream().map(run -> run.thenCompose(RunDriver::ended)).toList())
        .thenRun(() -> reads.close(engine::handOver));
  }
}
