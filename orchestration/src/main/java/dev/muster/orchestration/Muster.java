package dev.muster.orchestration;

import static java.util.Objects.requireNonNull;

import dev.muster.checkpoint.Checkpoints;
import dev.muster.checkpoint.internal.EditorHook;
import dev.muster.checkpoint.rewind.spi.EditorBuffers;
import dev.muster.convergence.Radar;
import dev.muster.core.MusterException;
import dev.muster.core.Subscription;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.checkout.internal.Checkouts;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.files.spi.FileEvents;
import dev.muster.core.internal.Futures;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.machine.internal.Preconditions;
import dev.muster.core.process.internal.ProcessRecords;
import dev.muster.core.session.Sessions;
import dev.muster.core.session.spi.Summariser;
import dev.muster.core.session.spi.TurnHook;
import dev.muster.core.time.spi.Scheduler;
import dev.muster.orchestration.apply.domain.ApplyOptions;
import dev.muster.orchestration.apply.domain.ApplyPlan;
import dev.muster.orchestration.apply.domain.ApplyResult;
import dev.muster.orchestration.apply.domain.WorkChange;
import dev.muster.orchestration.apply.internal.SavedWork;
import dev.muster.orchestration.chat.internal.ChatBindings;
import dev.muster.orchestration.chat.internal.ChatWork;
import dev.muster.orchestration.chat.internal.ProjectChats;
import dev.muster.orchestration.fleet.internal.FleetBridge;
import dev.muster.orchestration.fleet.internal.FleetNotes;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.run.domain.RunSummary;
import dev.muster.orchestration.run.internal.ActiveRuns;
import dev.muster.orchestration.run.internal.Rosters;
import dev.muster.orchestration.run.internal.RunArchive;
import dev.muster.orchestration.run.internal.RunChanges;
import dev.muster.orchestration.run.internal.RunCleaner;
import dev.muster.orchestration.run.spi.RunEffects;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.workspace.domain.Cleanup;
import dev.muster.orchestration.workspace.internal.GitProject;
import dev.muster.orchestration.workspace.internal.StateFolderLocator;
import dev.muster.orchestration.workspace.spi.Project;
import dev.muster.review.Change;
import dev.muster.review.Review;
import dev.muster.review.ReviewOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Runs teams of agents, chats and reviews on one project. Thread-safe.
 *
 * <pre>{@code
 * try (Muster muster = Muster.builder().project(folder).agent(agent).build()) {
 *   RunResult result = muster.start(Teams.implementAndChallenge(), "Make the test pass").await();
 * }
 * }</pre>
 */
public final class Muster implements AutoCloseable {
  private final Optional<GitProject> onDisk;
  private final ActiveRuns runs;
  private final RunArchive archive;
  private final ProjectServices services;
  private final RunDefaults defaults;
  private final Optional<ProjectChats> chats;
  private final boolean pauseOnClose;
  private final List<FleetBridge> bridges = new ArrayList<>();

  private Muster(Builder builder, Project project, Optional<GitProject> onDisk) {
    onDisk.ifPresent(git -> new ProcessRecords(git.state()).endAbandoned());
    Engine engine = builder.engine.start();
    this.onDisk = onDisk;
    runs = new ActiveRuns(engine, project, new FleetNotes(engine), builder.effects);
    archive = new RunArchive(runs.store());
    services =
        new ProjectServices(
            runs.store(), onDisk, builder.checkpointSettings(), builder.radarSettings(archive));
    boolean checkpointsTurns =
        builder.checkpointsTurns && (onDisk.isPresent() || builder.checkpoints.isPresent());
    List<TurnHook> hooks = new ArrayList<>();
    builder.editor.ifPresent(
        editor -> hooks.add(new EditorHook(engine, editor, !checkpointsTurns)));
    hooks.addAll(builder.hooks);
    defaults =
        new RunDefaults(
            builder.agent,
            List.copyOf(hooks),
            builder.summariser,
            builder.review,
            builder.checkpointsTurns,
            services);
    ChatBindings bindings =
        new ChatBindings(
            defaults.agent(),
            defaults.hooks(),
            defaults.summariser(),
            defaults::checkpoints,
            builder.watchesChats ? () -> Optional.of(services.radar()) : Optional::empty);
    chats = onDisk.map(git -> new ProjectChats(runs.store(), git, bindings, runs::newId));
    pauseOnClose = builder.pauseOnClose;
    onDisk.ifPresent(GitProject::claimState);
    onDisk.ifPresent(git -> services.applier().recover());
  }

  public static Builder builder() {
    return new Builder();
  }

  /**
   * The default for {@link Builder#state}, and a good place for a journal: a folder for the
   * project's repository under the user's state directory. It is not created. A project whose
   * folder was renamed keeps the one that it had.
   */
  public static Path defaultStateFolder(Path project) {
    return StateFolderLocator.forProject(project);
  }

  /**
   * Tells a listener of all that happens here from now on: in runs, their members' sessions, chats,
   * reviews, the checkpoints and the radar. It gets one event at a time, in order, on the given
   * executor. One that throws or is slow cannot hold up the work.
   *
   * <p>{@link #close} gives the executor the last events before it returns. If that runs them in
   * place, as {@code Runnable::run} does, it waits up to 10 seconds for the listener.
   *
   * @throws IllegalStateException after {@link #close}
   */
  public Subscription subscribe(Executor executor, Consumer<? super MusterEvent> listener) {
    return subscribe(executor, () -> null, listener);
  }

  /**
   * As {@link #subscribe(Executor, Consumer)}, for a listener that needs something of the thread
   * that caused the work, such as its trace or its user.
   *
   * @param context is called on that thread, and must not block. What it gives, unless that is
   *     null, comes in a {@link MusterEvent.Called}.
   */
  public Subscription subscribe(
      Executor executor,
      Supplier<? extends @Nullable Object> context,
      Consumer<? super MusterEvent> listener) {
    return runs.store().events().subscribe(executor, context, listener);
  }

  /** The journal, for an adapter that keeps streams of its own there. Do not close it. */
  public Journal journal() {
    return runs.store().engine().journal();
  }

  /**
   * The project's chats.
   *
   * @throws IllegalStateException if the project is not on disk, or after {@link #close}
   */
  public Chats chats() {
    runs.requireOpen();
    return chats.orElseThrow(() -> new IllegalStateException("only a project on disk has chats"));
  }

  /**
   * The project's radar. It watches the open chats, which it nudges, and every worktree but those
   * of ended runs. It starts with the first chat or this call, which then blocks for a moment, and
   * is closed with this instance.
   *
   * @throws MusterException if the project is no git repository
   * @throws IllegalStateException if the project is not on disk, or after {@link #close}
   */
  public Radar radar() {
    return services.radar();
  }

  /**
   * Starts a review, as {@link ReviewPanel#start} does, on this instance's journal and threads. It
   * does not block, and {@link #close} cancels it.
   *
   * @throws IllegalStateException after {@link #close}
   */
  public Review review(Change change, ReviewOptions options) {
    return services.review(change, options);
  }

  /** Starts a run with the default options. */
  public Run start(Team team, String goal) {
    return start(team, goal, RunOptions.defaults());
  }

  /**
   * Starts a run. Blocks for a moment, to check the input and make the run durable; if it throws
   * over the input, nothing was created.
   *
   * @throws IllegalArgumentException for an empty goal, an unknown member or one with no agent
   * @throws MusterException if the project is no git repository or has no commit, an agent's
   *     program is missing, the journal cannot be used, or another run is working in place here
   * @throws IllegalStateException after {@link #close}
   */
  public Run start(Team team, String goal, RunOptions options) {
    RunSpec spec = defaults.spec(team, goal, options);
    return runs.start(spec, defaults.bind(spec, options));
  }

  /** As {@link #send(Team, String, RunOptions)}, with the default options. */
  public Run send(Team team, String message) {
    return send(team, message, RunOptions.defaults());
  }

  /**
   * Talks to a team. If it is running here, its newest run gets the message, as by {@link
   * Run#send}. If it is idle, a run starts in the team's mode, with the message as its goal. Blocks
   * for a moment; or, if the team's run is ending, until it has.
   *
   * @param options for a run that this starts
   * @return the run that has the message
   */
  public Run send(Team team, String message, RunOptions options) {
    return runs.send(team, message, () -> start(team, message, options));
  }

  /**
   * Takes a run that nobody drives, ended or not, back to the start of an iteration, and goes on
   * from there. Its state, its members' conversations and its worktrees go back together, and what
   * it had done since is kept on branches of its own. What it has spent stays spent. It blocks, and
   * takes its options, as {@link #resume} does.
   *
   * @param iteration from 1
   * @param instruction added to the goal; may be blank
   * @throws MusterException with nothing changed, if the run never began that iteration, works in
   *     place or has used up its budget; and as {@link #resume} does
   */
  public Run rewind(String run, int iteration, String instruction, RunOptions options) {
    return runs.rewind(
        run, new RunInput.Rewind(iteration, instruction), spec -> defaults.bind(spec, options));
  }

  /**
   * Removes the worktrees of ended runs with their checkpoints, and those of their branches whose
   * work has landed; and the same for chats that were closed for good. A worktree with work that is
   * on no branch is kept. Blocks.
   */
  public Cleanup clean() {
    return clean(CleanOptions.builder().build());
  }

  /**
   * As {@link #clean()}, for one run, or one chat that is not open. Only this cleans a run that the
   * journal has lost, which may be another journal's.
   *
   * @throws MusterException if the run is unknown and has left nothing
   */
  public Cleanup clean(String run) {
    return clean(CleanOptions.builder().run(run).build());
  }

  /**
   * As {@link #clean()}, and by choice removing unsaved work or history too.
   *
   * @throws MusterException if a run is named that is unknown and has left nothing
   */
  public Cleanup clean(CleanOptions options) {
    runs.requireOpen();
    Optional<Checkpoints> stored = services.checkpointsIfStored();
    Optional<ChatWork> work = chats.map(ProjectChats::work);
    Set<String> ofChats = work.map(ChatWork::names).orElse(Set.of());
    boolean oneChat = options.run().flatMap(this::chatWork).isPresent();
    Cleanup cleanup =
        oneChat ? Cleanup.NOTHING : new RunCleaner(runs.store(), stored, options, ofChats).clean();
    if (work.isPresent() && (oneChat || options.run().isEmpty())) {
      cleanup = cleanup.plus(work.get().clean(options, stored));
    }
    if (options.forget()) {
      onDisk.ifPresent(project -> Checkouts.in(project.state()).removeIdle());
    }
    return cleanup;
  }

  /** As {@link #resume(String, RunOptions)}, with the default options. */
  public Run resume(String run) {
    return resume(run, RunOptions.defaults());
  }

  /**
   * Goes on with a run that an earlier host left unfinished, and repeats no finished turn. Blocks
   * until that host's processes are ended and the run is taken over. A run that has ended gives its
   * result. So does a blocked one, unless the options {@linkplain
   * RunOptions.Builder#allowTestChanges allow its edits}; see also {@link #goOn}.
   *
   * <p>The team, goal, limits, budgets, policy and commands are those that the run began with. From
   * the options come only what cannot be stored: agents, models, session limits, the permission
   * handler, the review panel, and the host's own gates, by name.
   *
   * @throws MusterException if the run is unknown, another project's, unreadable, has a live
   *     driver, or its workspace is gone; it can still be resumed once the cause is mended
   * @throws IllegalArgumentException for an unknown member, one with no agent, or a missing gate
   * @throws IllegalStateException if it is running here, or after {@link #close}
   */
  public Run resume(String run, RunOptions options) {
    return runs.resume(run, options.allowsTestChanges(), spec -> defaults.bind(spec, options));
  }

  /**
   * As {@link #resume(String, RunOptions)}, for a host that expects a certain team.
   *
   * @throws MusterException with the difference, if the run began with another roster
   */
  public Run resume(String run, Team team, RunOptions options) {
    return runs.resume(
        run,
        options.allowsTestChanges(),
        spec -> {
          Rosters.requireSame(spec.team(), team);
          return defaults.bind(spec, options);
        });
  }

  /** As {@link #goOn(String, Instruction, RunOptions)}, with text alone. */
  public Run goOn(String run, String instruction, RunOptions options) {
    return goOn(run, Instruction.of(instruction), options);
  }

  /**
   * Goes on with a run that has ended, from its work and its members' conversations. For a blocked
   * run the instruction is the answer to its {@link RunResult#question}. It blocks, and takes its
   * options, as {@link #resume} does. No words allow an edit to a check; only {@link
   * RunOptions.Builder#allowTestChanges} does.
   *
   * <p>Any other run gets a follow-up: more iterations, in which the team must earn its approval
   * and evidence again. It has the run's iteration limit and budgets afresh, or those of the
   * options.
   *
   * @throws MusterException with nothing changed, if the run has not ended, its branch is gone, a
   *     comment's line is not in its diff, or the instruction is too long for {@link Run#send}; and
   *     as {@link #resume} does
   */
  public Run goOn(String run, Instruction instruction, RunOptions options) {
    return defaults.goOn(runs, run, instruction, options);
  }

  /**
   * Cancels a run by its id, and keeps its work. If its host has died, this first ends the
   * processes that were left. Blocks until the run has ended; one that had gives its result.
   *
   * @throws MusterException if the run is unknown, another live host or a fleet drives it, or its
   *     workspace is gone
   */
  public RunResult cancel(String run) {
    return defaults.cancel(runs, run);
  }

  /**
   * A run's change as it was last saved, whether or not the run has ended, and whoever drives it.
   * It writes nothing to the repository. Blocks.
   *
   * <p>It also takes the id of a chat that has a worktree. If no turn is running, what was changed
   * there since the last one is first committed to the chat's branch.
   *
   * @throws MusterException if the run is unknown or unreadable, or its branch is gone and its work
   *     is on no other
   * @throws IllegalStateException if the project is not on disk, or after {@link #close}
   */
  public WorkChange change(String run) {
    return work(run, OptionalInt.empty());
  }

  /**
   * As {@link #change(String)}, as it stood when an iteration ended.
   *
   * @param iteration from 1
   * @throws IllegalArgumentException if the run has not begun it
   */
  public WorkChange change(String run, int iteration) {
    return work(run, OptionalInt.of(iteration));
  }

  /** As {@link #change(String, int)}, without what earlier iterations did. */
  public WorkChange changeDuring(String run, int iteration) {
    return changes().read(run, OptionalInt.of(iteration), true);
  }

  /** As {@link #planApply(String, ApplyOptions)}, for all of the change and with no commit. */
  public ApplyPlan planApply(String run) {
    return planApply(run, ApplyOptions.defaults());
  }

  /**
   * What it would do to merge a run's or a chat's change into the user's checkout, by lines, with
   * whatever they have done since. What they have of it already is left out. It changes nothing,
   * and saves no editor's buffer. Blocks, and throws as {@link #change(String, int)} does.
   */
  public ApplyPlan planApply(String run, ApplyOptions options) {
    runs.requireOpen();
    return services.applier().plan(options, () -> work(run, options.iteration()));
  }

  /**
   * Carries a plan out, all or nothing, unless it has conflicts or has gone stale. The editor's
   * buffers are saved first, and merged with too. Blocks, for a commit until its hooks have run; an
   * interrupt asks it to stop, and the result still says how it ended.
   *
   * @throws MusterException with nothing changed, if the branch has gone, or the checkout cannot
   *     have a checkpoint
   * @throws IllegalArgumentException if the plan is for another checkout
   */
  public ApplyResult apply(ApplyPlan plan) {
    runs.requireOpen();
    return services.applier().apply(plan);
  }

  private SavedWork work(String id, OptionalInt iteration) {
    RunChanges changes = changes();
    Optional<ChatWork> chat = chatWork(id);
    if (chat.isPresent() && iteration.isPresent()) {
      throw new IllegalArgumentException("a chat has no iterations; each of its turns has a diff");
    }
    return chat.map(work -> work.change(id)).orElseGet(() -> changes.read(id, iteration, false));
  }

  /** Empty unless this is a chat's id. */
  private Optional<ChatWork> chatWork(String id) {
    return chats.map(ProjectChats::work).filter(work -> work.isChat(id));
  }

  private RunChanges changes() {
    runs.requireOpen();
    return services.changes();
  }

  /**
   * What a bug report needs to know about a run, ended or not, whoever drives it. Blocks.
   *
   * @param withText whether to include the goal, prompts, answers, commands and error texts, any of
   *     which may hold secrets
   * @throws MusterException if the run is unknown or unreadable
   */
  public RunReport report(String run, boolean withText) {
    return archive().report(run, Optional.empty(), withText);
  }

  /**
   * As {@link #report(String, boolean)}, with only one member's sessions.
   *
   * @throws IllegalArgumentException for an unknown member
   */
  public RunReport report(String run, String member, boolean withText) {
    return archive().report(run, Optional.of(member), withText);
  }

  /**
   * The project's runs, other processes' too, newest first. Blocks.
   *
   * @throws MusterException if the journal cannot be read
   */
  public List<RunSummary> runs() {
    return runs(0, Integer.MAX_VALUE);
  }

  /**
   * A page of {@link #runs()}, for which older ones are not read.
   *
   * @param skip how many of the newest to pass over
   */
  public List<RunSummary> runs(int skip, int limit) {
    Preconditions.atLeast(0, "the number of runs to skip", skip);
    Preconditions.atLeast(1, "the most runs to list", limit);
    return archive().list(skip, limit);
  }

  /**
   * Those of these worktrees whose run has ended and cannot be resumed, for {@link
   * Radar.Builder#except}. Blocks for a few seconds at most: while the journal cannot be read, what
   * it last said stands.
   */
  public Set<Path> ofEndedRuns(Collection<Path> worktrees) {
    return archive.ofEndedRuns(worktrees);
  }

  /** The run with this id, while this instance drives it. Does not block. */
  public Optional<Run> running(String run) {
    return runs.find(run);
  }

  /**
   * Reads and follows a run, ended or not, whichever process drives it. Blocks for a moment.
   *
   * @return empty if the project has no such run
   * @throws MusterException if the journal, or the run's start, cannot be read
   */
  public Optional<RunLog> log(String run) {
    return archive().log(run);
  }

  /**
   * The checkpoints of this project's turns, and of any folder. They are closed with this instance.
   * They rewind only the conversations of its runs and chats: give sessions of your own their own
   * {@link Checkpoints}, with another store.
   *
   * @throws IllegalStateException if the project is not on disk and they were given no store, or
   *     after {@link #close}
   */
  public Checkpoints checkpoints() {
    return services.checkpoints();
  }

  /**
   * What a workflow engine needs to drive this project's runs, each in the clone that it began in.
   * It is closed with this instance.
   *
   * @throws IllegalStateException if the project is not on disk, or after {@link #close}
   */
  public WorkflowBridge workflowBridge() {
    return workflowBridge(Optional.empty());
  }

  /**
   * As {@link #workflowBridge()}, for runs that may move between machines.
   *
   * @param remote the git remote through which commits travel: a name, a path or a URL
   */
  public WorkflowBridge workflowBridge(String remote) {
    return workflowBridge(Optional.of(remote));
  }

  private synchronized WorkflowBridge workflowBridge(Optional<String> remote) {
    runs.requireOpen();
    GitProject project =
        onDisk.orElseThrow(() -> new IllegalStateException("only a project on disk can be shared"));
    FleetBridge bridge = new FleetBridge(runs, archive, project, remote, defaults);
    bridges.add(bridge);
    remote.ifPresent(services::addRemote);
    return bridge;
  }

  private RunArchive archive() {
    runs.requireOpen();
    return archive;
  }

  /**
   * Puts the chats away, cancels what else is running and was not told to {@link Run#pause}, waits
   * until its work is saved and its processes are gone, and joins our threads. Safe to repeat.
   *
   * @see Builder#pauseOnClose
   */
  @Override
  public void close() {
    List<CompletableFuture<Void>> stopping = new ArrayList<>();
    stopping.add(runs.shutDown(pauseOnClose).thenRun(archive::close));
    chats.ifPresent(open -> stopping.add(open.shutDown()));
    synchronized (this) {
      bridges.forEach(bridge -> stopping.add(bridge.shutDown()));
    }
    services.closeAfter(Futures.allSettled(stopping));
    // The state folder may have been made meanwhile.
    onDisk.ifPresent(GitProject::claimState);
  }

  /**
   * Builds an instance, and creates nothing on disk. If a host was killed in the middle of an
   * apply, {@link #build} finishes or undoes that. Not thread-safe.
   */
  public static final class Builder {
    private final Engine.Builder engine = new Engine.Builder();
    private final List<TurnHook> hooks = new ArrayList<>();
    private Optional<Agent> agent = Optional.empty();
    private Optional<Summariser> summariser = Optional.empty();
    private UnaryOperator<RunEffects> effects = UnaryOperator.identity();
    private @Nullable Project project;
    private @Nullable Path state;
    private @Nullable Path folder;
    private Optional<Consumer<Checkpoints.Builder>> checkpoints = Optional.empty();
    private Optional<EditorBuffers> editor = Optional.empty();
    private Optional<FileEvents> fileEvents = Optional.empty();
    private Consumer<Radar.Builder> radar = unchanged -> {};
    private boolean watchesChats = true;
    private boolean checkpointsTurns = true;
    private boolean pauseOnClose;
    private Optional<ReviewOptions> review = Optional.empty();

    private Builder() {}

    /** The git repository to work on, by any folder in it. Required. */
    public Builder project(Path folder) {
      this.folder = requireNonNull(folder, "folder");
      return this;
    }

    /** A project that is not a git repository on disk, as for a test. */
    public Builder project(Project project) {
      this.project = requireNonNull(project, "project");
      folder = null;
      return this;
    }

    /**
     * Where worktrees and snapshots go, outside the work tree; by default {@link
     * #defaultStateFolder}. It is closed to other users.
     */
    public Builder state(Path folder) {
      state = folder.toAbsolutePath();
      return this;
    }

    /** The agent of every member and chat whose options give no other. */
    public Builder agent(Agent agent) {
      this.agent = Optional.of(agent);
      return this;
    }

    /**
     * Where runs and sessions are stored; by default in memory. Projects may share one. It is
     * closed with the instance.
     */
    public Builder journal(Journal journal) {
      engine.journal(journal, true);
      return this;
    }

    /** As {@link #journal}, but the host closes it. */
    public Builder sharedJournal(Journal journal) {
      engine.journal(journal, false);
      return this;
    }

    /**
     * Keeps an IDE's buffers in step with chats, runs, rewinds and applies. They are saved before
     * each turn, which fails if they cannot be, and refreshed after each edit.
     */
    public Builder editor(EditorBuffers editor) {
      this.editor = Optional.of(editor);
      return this;
    }

    /**
     * The source of file events for the checkpoints and {@link Muster#radar}; by default the
     * system's.
     */
    public Builder fileEvents(FileEvents events) {
      fileEvents = Optional.of(events);
      return this;
    }

    /** Changes the settings of {@link Muster#radar}. A run's own radar keeps its own. */
    public Builder radar(Consumer<Radar.Builder> settings) {
      radar = requireNonNull(settings, "settings");
      return this;
    }

    /** Leaves chats unwatched, so that they start no radar and get no nudges. */
    public Builder noRadar() {
      watchesChats = false;
      return this;
    }

    /** Adds a hook to every member's and chat's turns. */
    public Builder hook(TurnHook hook) {
      hooks.add(requireNonNull(hook, "hook"));
      return this;
    }

    /**
     * Changes the settings of the checkpoints, which by default are stored in the state folder.
     * With a project that is not on disk, there are none unless this gives them a store.
     */
    public Builder checkpoints(Consumer<Checkpoints.Builder> settings) {
      checkpoints = Optional.of(settings);
      return this;
    }

    /**
     * Makes a review panel the last gate of every run whose options do not say otherwise. It
     * reviews the run's change once the judge has said yes, and only its approval lets the run
     * complete.
     */
    public Builder review(ReviewOptions panel) {
      review = Optional.of(panel);
      return this;
    }

    /**
     * Makes {@link #close} leave its runs to be {@linkplain #resume resumed}, as an IDE wants when
     * it exits; by default they are cancelled. A running turn is interrupted, and given again then.
     */
    public Builder pauseOnClose() {
      pauseOnClose = true;
      return this;
    }

    /** Takes no checkpoint at each turn. */
    public Builder noCheckpoints() {
      checkpointsTurns = false;
      return this;
    }

    /** Turns compaction on for every member's session and every chat. */
    public Builder summariser(Summariser summariser) {
      this.summariser = Optional.of(summariser);
      return this;
    }

    /** As {@link Sessions.Builder#scheduler}. */
    public Builder scheduler(Scheduler scheduler) {
      engine.scheduler(scheduler);
      return this;
    }

    /** As {@link Sessions.Builder#executor}. Git, setup commands and gates also run there. */
    public Builder executor(Executor executor) {
      engine.executor(executor);
      return this;
    }

    /** The source of run and turn ids: a-z, 0-9 and hyphens, never repeated. By default random. */
    public Builder ids(Supplier<String> ids) {
      engine.ids(ids);
      return this;
    }

    /**
     * Wraps or replaces what carries out each run's effects. It is given Muster's own, once a run.
     */
    public Builder effects(UnaryOperator<RunEffects> wrap) {
      effects = requireNonNull(wrap, "wrap");
      return this;
    }

    /**
     * As {@link Sessions.Builder#privateVariables}, for members, reviewers, setup commands and
     * gates.
     */
    public Builder privateVariables(Collection<String> names) {
      engine.privateVariables(names);
      return this;
    }

    /**
     * For a project that is not on disk, any settings are taken to give the checkpoints a store.
     */
    private Optional<Consumer<Checkpoints.Builder>> checkpointSettings() {
      List<Consumer<Checkpoints.Builder>> all = new ArrayList<>();
      editor.ifPresent(given -> all.add(builder -> builder.editor(given)));
      fileEvents.ifPresent(given -> all.add(builder -> builder.fileEvents(given)));
      checkpoints.ifPresent(all::add);
      return folder == null && checkpoints.isEmpty()
          ? Optional.empty()
          : all.stream().reduce(Consumer::andThen);
    }

    private Consumer<Radar.Builder> radarSettings(RunArchive archive) {
      Optional<FileEvents> events = fileEvents;
      Consumer<Radar.Builder> ours =
          builder -> {
            builder.except(archive::ofEndedRuns);
            events.ifPresent(builder::fileEvents);
          };
      return ours.andThen(radar);
    }

    /** Throws {@link IllegalStateException} if no project was given. */
    public Muster build() {
      if (folder != null) {
        GitProject git = new GitProject(folder, state == null ? defaultStateFolder(folder) : state);
        return new Muster(this, git, Optional.of(git));
      }
      if (project == null) {
        throw new IllegalStateException(
            "Muster needs a project; call project(folder) on its builder");
      }
      return new Muster(this, project, Optional.empty());
    }
  }
}
