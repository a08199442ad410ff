package dev.muster.orchestration.run.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.MusterException;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.EventCodec;
import dev.muster.core.internal.Futures;
import dev.muster.core.session.internal.SessionRegistry;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.text.internal.Names;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.run.domain.RunState;
import dev.muster.orchestration.run.domain.RunSummary;
import dev.muster.orchestration.run.spi.RunEffects;
import dev.muster.orchestration.run.spi.RunFormat;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.workspace.spi.Project;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Starts a project's runs, keeps them from getting in each other's way, and stops them all. */
public final class ActiveRuns {
  private static final String CHECKOUT_IN_USE =
      "another run is already working in place in this checkout; wait for it to end";
  private static final String ON_A_FLEET =
      " is driven by a fleet; reach it through its Temporal server";
  private static final Pattern SAFE_ID = Pattern.compile("[a-z0-9][a-z0-9-]{0,63}");

  private final Engine engine;
  private final Project project;
  private final UnaryOperator<RunEffects> wrap;
  private final RunStore store;

  /** By id, oldest first. An entry is made before its run starts, so that it has one driver. */
  private final Map<String, Active> active = new LinkedHashMap<>();

  /** Each team's latest call of {@link #send}, while that lasts. */
  private final Map<String, CompletableFuture<Void>> sending = new ConcurrentHashMap<>();

  private boolean closed;

  private record Active(String team, CompletableFuture<RunDriver> driver) {}

  /**
   * @param wrap the host's change to each run's effects
   */
  public ActiveRuns(
      Engine engine, Project project, ExternalRuns external, UnaryOperator<RunEffects> wrap) {
    this.engine = engine;
    this.project = project;
    this.wrap = wrap;
    // Before the sessions hear of it, so that no run takes their failure for an agent's.
    engine.onError(cause -> all().forEach(run -> run.thenAccept(driver -> driver.abandon(cause))));
    EventRelay events = new EventRelay(engine);
    this.store =
        new RunStore(
            engine,
            project,
            new SessionRegistry(engine, Optional.of(events)),
            external,
            new EventCodec<>(RunEvent.class),
            events);
  }

  public RunStore store() {
    return store;
  }

  private synchronized List<CompletableFuture<RunDriver>> all() {
    return active.values().stream().map(Active::driver).toList();
  }

  /** Blocks until the run is durable. */
  public Run start(RunSpec given, RunBindings bindings) {
    check(given, bindings);
    String id = newId();
    RunSpec spec = project.fixStart(given);
    return drive(
        id,
        spec,
        bindings,
        spec.inPlace(),
        List.of(new RunInput.Start(id, spec, project.id())),
        () -> completedFuture(RunStore.Stored.nothingYet(id, spec)));
  }

  static boolean isId(String text) {
    return SAFE_ID.matcher(text).matches();
  }

  public String newId() {
    requireOpen();
    String id = engine.newId();
    if (!isId(id)) {
      throw new IllegalStateException(
          "the id '"
              + Excerpts.line(id, 80)
              + "' cannot name a branch and a folder; use a-z, 0-9 and hyphens");
    }
    return id;
  }

  /** A blocked run goes on only if its edits are allowed. Blocks, as {@link #takeOver} does. */
  public Run resume(String id, boolean allowsTestChanges, Function<RunSpec, RunBindings> bind) {
    Optional<RunInput.UserAnswer> allowing =
        Optional.of(new RunInput.UserAnswer("", true)).filter(any -> allowsTestChanges);
    return takeOver(id, Optional.empty(), allowing, bind);
  }

  /** Answers a blocked run, or gives any other that has ended a follow-up. Blocks likewise. */
  public Run goOn(String id, RunInput.UserAnswer answer, Function<RunSpec, RunBindings> bind) {
    // Its listeners hear of its end before it has let go.
    driverOf(id)
        .filter(driver -> driver.state().result().isPresent())
        .ifPresent(driver -> engine.scheduler().await(Futures.allSettled(List.of(driver.ended()))));
    return takeOver(id, Optional.empty(), Optional.of(answer), bind);
  }

  public Run rewind(String id, RunInput.Rewind rewind, Function<RunSpec, RunBindings> bind) {
    return takeOver(id, Optional.of(rewind), Optional.empty(), bind);
  }

  /**
   * Blocks until the run has been taken over. All that can be refused is, before anything is
   * written.
   */
  private Run takeOver(
      String id,
      Optional<RunInput.Rewind> rewind,
      Optional<RunInput.UserAnswer> answer,
      Function<RunSpec, RunBindings> bind) {
    requireOpen();
    RunStore.Stored stored = store.loadOwn(id);
    RunState state = stored.folded().state();
    boolean blocked = state.result().flatMap(RunResult::question).isPresent();
    boolean instructed = answer.filter(RunInput.UserAnswer::instructs).isPresent();
    if (instructed && state.result().isEmpty()) {
      throw new MusterException(
          "run "
              + id
              + " has not ended; send it a message, or resume or cancel it if its host has gone");
    }
    boolean unfinished = blocked ? answer.isPresent() : instructed || !state.isOver();
    boolean goesOn = unfinished || rewind.isPresent();
    if (goesOn && store.isExternal(id)) {
      throw new MusterException(
          "run "
              + id
              + (state.isOver()
                  ? " was driven by a fleet, and cannot "
                      + (instructed ? "go on" : "be rewound")
                      + " now that it has ended; start a new run from its branch"
                  : ON_A_FLEET));
    }
    RunBindings bindings = bind.apply(stored.spec());
    List<RunEvent.WorkspaceMoved> moved = List.of();
    if (goesOn) {
      check(stored.spec(), bindings);
      moved = moved(stored);
    }
    if (answer.isPresent() && (instructed || blocked)) {
      boolean merges = answer.get().mergesUsersWork().orElse(false);
      state.site().ifPresent(site -> project.checkCanGoOn(id, site, merges));
    }
    RunInput restart =
        new RunInput.Restart(
            rewind,
            bindings.maxUsageWait(),
            Optional.of(moved).filter(some -> !some.isEmpty()),
            answer);
    // Read again under the lease, since its last driver may have added to it in between. A run that
    // is only to give its result is not: it may have gone on, and nothing above was checked for it.
    return drive(
        id,
        stored.spec(),
        bindings,
        unfinished && stored.spec().inPlace(),
        List.of(restart),
        () -> goesOn ? engine.journalCalls().timed(() -> store.load(id)) : completedFuture(stored));
  }

  /**
   * Cancels a run, and first takes it over if nobody drives it. One that has ended gives its
   * result. Blocks until it has ended.
   */
  public RunResult cancel(String id, Function<RunSpec, RunBindings> bind) {
    requireOpen();
    Optional<RunDriver> here = driverOf(id);
    if (here.isPresent()) {
      here.get().cancel();
      return here.get().await();
    }
    RunStore.Stored stored = store.loadOwn(id);
    Optional<RunResult> ended = stored.folded().state().result();
    if (ended.isPresent()) {
      return ended.get();
    }
    if (store.isExternal(id)) {
      throw new MusterException("run " + id + ON_A_FLEET);
    }
    RunInput restart =
        new RunInput.Restart(Optional.empty(), Optional.empty(), Optional.of(moved(stored)));
    Run taken =
        drive(
            id,
            stored.spec(),
            bind.apply(stored.spec()),
            stored.spec().inPlace(),
            List.of(restart, new RunInput.Cancel("cancelled on request, after its host had gone")),
            () -> engine.journalCalls().timed(() -> store.load(id)));
    // In case it had just ended so that it can be resumed, when a cancel counts for nothing.
    taken.cancel();
    return taken.await();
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

  /**
   * Gives a message to the team's newest run, or else starts one. Calls for one team take turns, so
   * that two at once do not start a run each. Blocks.
   */
  public Run send(Team team, String message, Supplier<Run> start) {
    String key = Names.key(team.name());
    CompletableFuture<Void> sent = new CompletableFuture<>();
    Optional<CompletableFuture<Void>> before = Optional.ofNullable(sending.put(key, sent));
    try {
      before.ifPresent(engine.scheduler()::await);
      return sendOrStart(team, message, start);
    } finally {
      sending.remove(key, sent);
      sent.complete(null);
    }
  }

  private Run sendOrStart(Team team, String message, Supplier<Run> start) {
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
    return active.values().stream()
        .filter(run -> run.team().equals(Names.key(team.name())))
        .map(Active::driver)
        .reduce((older, newer) -> newer);
  }

  public Optional<Run> find(String id) {
    return driverOf(id).map(Run.class::cast);
  }

  private synchronized Optional<RunDriver> driverOf(String id) {
    return Optional.ofNullable(active.get(id))
        .map(Active::driver)
        .filter(starting -> starting.isDone() && !starting.isCompletedExceptionally())
        .map(CompletableFuture::join);
  }

  private void check(RunSpec spec, RunBindings bindings) {
    RunWorkspaces.check(project, spec);
    bindings.checkAgents();
  }

  private Run drive(
      String id,
      RunSpec spec,
      RunBindings bindings,
      boolean holdsCheckout,
      List<RunInput> first,
      Supplier<CompletableFuture<RunStore.Stored>> history) {
    Optional<String> checkout =
        holdsCheckout ? Optional.of(project.checkoutId()) : Optional.empty();
    CompletableFuture<RunDriver> starting = new CompletableFuture<>();
    Active entry = new Active(Names.key(spec.team().name()), starting);
    reserve(id, entry);
    store.events().called(id);
    HeldLeases leases = new HeldLeases(engine);
    Supplier<CompletableFuture<Void>> release =
        () -> {
          store.events().released(id);
          return leases.release().thenRun(() -> forget(id, entry));
        };
    Function<Consumer<RunEvent>, LocalEffects> effects =
        activity -> new LocalEffects(store, project, id, spec, bindings, activity);
    checkout
        .map(folder -> leaseCheckout(leases, folder, bindings))
        .orElse(CompletableFuture.allOf())
        .thenCompose(
            held ->
                leases.acquire(
                    RunFormat.stream(id),
                    "run " + id + " is being driven by another host, which is still alive"))
        .thenCompose(
            lease ->
                history
                    .get()
                    .thenApplyAsync(
                        stored -> new RunDriver(store, stored, lease, effects, this::wrap, release),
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

  /** Hosts with a journal each, as by default, share only the state folder; so both are asked. */
  private CompletableFuture<Void> leaseCheckout(
      HeldLeases leases, String folder, RunBindings bindings) {
    return leases
        .acquire("checkout/" + folder, CHECKOUT_IN_USE)
        .thenCompose(
            held ->
                bindings
                    .folders()
                    .map(onDisk -> leases.claim(onDisk.state().root(), folder, CHECKOUT_IN_USE))
                    .orElse(CompletableFuture.allOf()))
        .thenCompose(held -> engine.journalCalls().timed(() -> store.list(0, Integer.MAX_VALUE)))
        .thenCompose(all -> endOrphans(all, folder, bindings.agents().values().iterator().next()));
  }

  /** Unlike a worktree, a checkout is used again, which a killed run's agents would disturb. */
  private CompletableFuture<Void> endOrphans(List<RunSummary> runs, String folder, Agent agent) {
    return Futures.all(
        runs.stream()
            .filter(run -> run.outcome().isEmpty())
            .filter(run -> run.started().filter(started -> started.spec().inPlace()).isPresent())
            .map(run -> store.sessions().endOrphans(run.run(), folder, agent))
            .toList());
  }

  /** The effects of a run that another engine drives, on that engine's view of the project. */
  public RunEffects effects(
      Project view, String id, RunSpec spec, RunBindings bindings, Consumer<RunEvent> activity) {
    return wrap(new LocalEffects(store, view, id, spec, bindings, activity));
  }

  private RunEffects wrap(RunEffects own) {
    return requireNonNull(
        wrap.apply(own), "the function given to Muster.Builder.effects returned null");
  }

  private synchronized void reserve(String id, Active entry) {
    requireOpen();
    if (active.putIfAbsent(id, entry) != null) {
      throw new IllegalStateException("run " + id + " is already running");
    }
  }

  private synchronized void forget(String id, Active entry) {
    active.remove(id, entry);
  }

  public synchronized void requireOpen() {
    if (closed) {
      throw new IllegalStateException("this Muster is closed");
    }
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
      all = all();
    }
    all.forEach(run -> run.thenAccept(driver -> driver.shutDown(pause)));
    return Futures.allSettled(all.stream().map(run -> run.thenCompose(RunDriver::ended)).toList());
  }
}
