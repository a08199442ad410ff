package dev.muster.convergence;

import static java.util.Objects.requireNonNull;

import dev.muster.convergence.change.spi.WorkspaceDiffer;
import dev.muster.convergence.collision.spi.CollisionRule;
import dev.muster.convergence.collision.spi.MergeCheck;
import dev.muster.convergence.git.internal.GitDiffer;
import dev.muster.convergence.nudge.internal.NudgeChannel;
import dev.muster.convergence.nudge.internal.SessionNudgeChannel;
import dev.muster.convergence.nudge.spi.NudgeDelivery;
import dev.muster.convergence.radar.domain.RadarEvent;
import dev.muster.convergence.radar.domain.RadarReport;
import dev.muster.convergence.radar.internal.RadarDriver;
import dev.muster.convergence.radar.internal.TrialScheduler;
import dev.muster.core.MusterException;
import dev.muster.core.Subscription;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.files.spi.FileEvents;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.machine.internal.Preconditions;
import dev.muster.core.session.Session;
import dev.muster.core.session.spi.TurnHook;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.time.spi.Scheduler;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Watches the worktrees of one project, and warns their sessions before their work conflicts.
 * Thread-safe.
 *
 * <pre>{@code
 * try (Radar radar = Radar.builder(project).allWorktrees().build()) {
 *   RadarReport report = radar.scan().join();
 * }
 * }</pre>
 *
 * <p>Here a session is a name for a worktree: a {@link Session#name}, and never its id. Nothing is
 * watched until {@code watch} or {@link Builder#allWorktrees} says so. Watching a name again
 * replaces its folder and its way of being nudged, and keeps what it has been told. Sessions in one
 * worktree do not collide. After {@link #close}, the methods that watch, unwatch or scan throw
 * {@link IllegalStateException}.
 */
public final class Radar implements AutoCloseable {
  private final Engine engine;
  private final RadarDriver driver;
  private boolean closed;

  private Radar(Engine engine, RadarDriver driver) {
    this.engine = engine;
    this.driver = driver;
  }

  /** A radar on the git repository that holds this folder. */
  public static Builder builder(Path project) {
    requireNonNull(project, "project");
    return new Builder(Optional.of(project), Optional.empty());
  }

  /**
   * A radar that reads worktrees through the host's own differ, and needs no git. The differ is
   * closed with it.
   *
   * @param name as for {@link Builder#name}
   */
  public static Builder builder(String name, WorkspaceDiffer differ) {
    return new Builder(Optional.empty(), Optional.of(differ)).name(name);
  }

  /** Watches a worktree. Its session is nudged only if it has the {@link #promptHook}. */
  public void watch(String session, Path worktree) {
    watch(session, worktree, Optional.empty());
  }

  /**
   * Watches a session's folder under its name. While it is at work it is nudged within its turn. If
   * it has finished and is the one to make room, it gets a turn of its own, unless it was stopped.
   * Any other nudge goes with its next prompt.
   */
  public void watch(Session session) {
    watch(session, false);
  }

  /** As {@link #watch(Session)}, for one that a person drives: no nudge ever starts a turn. */
  public void watchChat(Session session) {
    watch(session, true);
  }

  private void watch(Session session, boolean drivenByPerson) {
    Path folder = Path.of(session.state().opened().orElseThrow().folder());
    watch(
        session.name(),
        folder,
        Optional.of(new SessionNudgeChannel(engine, session, drivenByPerson)));
  }

  /**
   * Says what a session is working on, for its peers' nudges. For a {@link Session} that is by
   * default its latest prompt.
   */
  public synchronized void task(String session, String task) {
    open().setTask(session.strip(), Excerpts.ends(task, 4_000));
  }

  /** Watches a worktree, and gives its nudges to the host. */
  public void watch(String session, Path worktree, NudgeDelivery delivery) {
    watch(
        session,
        worktree,
        Optional.of(NudgeChannel.toHost(engine, requireNonNull(delivery, "delivery"))));
  }

  private synchronized void watch(String session, Path worktree, Optional<NudgeChannel> channel) {
    open()
        .watch(
            Preconditions.name("the session's name", session),
            worktree.toAbsolutePath().normalize(),
            channel);
  }

  /**
   * Stops watching a session, and resolves its collisions, even those stored before a restart. A
   * name that the radar does not know is passed over.
   */
  public synchronized void unwatch(String session) {
    open().unwatch(session.strip());
  }

  /**
   * A hook that adds a session's nudge to its next prompt, at no cost of a turn. It serves any
   * session whose name was given to {@link #watch(String, Path)}, or is that under which {@link
   * Builder#allWorktrees} found its folder.
   */
  public TurnHook promptHook() {
    return driver.promptHook();
  }

  /**
   * Scans now. Where there are file events, that costs next to nothing for a worktree that has not
   * changed.
   *
   * @return a report, already durable, that reflects every write and call made before this one. It
   *     fails with a {@link MusterException} if the journal does, or another radar of this name is
   *     using it; a broken worktree is only reported as unknown.
   */
  public synchronized CompletableFuture<RadarReport> scan() {
    return open().scan();
  }

  /**
   * As {@link #scan}, and also checks the worktrees' merge now, without waiting for them to be
   * quiet. What stayed unknown before is tried again.
   *
   * @throws IllegalStateException if the radar has no {@linkplain Builder#verify check}
   */
  public synchronized CompletableFuture<RadarReport> verify() {
    return open().verify();
  }

  /**
   * The latest report, at once. Until the first scan, and while scans fail, all in it is unknown.
   */
  public RadarReport report() {
    return driver.report();
  }

  /**
   * Tells a listener of each later event, in order, on the given executor. One that throws is
   * logged and keeps listening; one that falls 10,000 events behind gets {@link RadarEvent.Missed}.
   * For how things stand already, call {@link #report} afterwards.
   */
  public Subscription subscribe(Executor executor, Consumer<? super RadarEvent> listener) {
    return driver.subscribe(executor, listener);
  }

  /**
   * Stops scanning, removes the scratch files and joins our threads. Collisions stay in the journal
   * for the next radar of this name. Blocks. Safe to repeat.
   */
  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    engine.closeAfter(driver.shutDown());
  }

  private RadarDriver open() {
    if (closed) {
      throw new IllegalStateException("the radar is closed");
    }
    return driver;
  }

  /** Builds a radar. Not thread-safe. */
  public static final class Builder {
    private final Optional<Path> project;
    private final Optional<WorkspaceDiffer> differ;
    private final Engine.Builder engine = new Engine.Builder();
    private Optional<String> name = Optional.empty();
    private Optional<String> base = Optional.empty();
    private Optional<Path> scratch = Optional.empty();
    private Optional<FileEvents> fileEvents = Optional.empty();
    private List<CollisionRule> rules = List.of(CollisionRule.migrationNumbers());
    private boolean allWorktrees;
    private Function<List<Path>, Set<Path>> except = found -> Set.of();
    private boolean nudgeOnSoft;
    private Duration settle = Duration.ofMillis(5);
    private Duration poll = Duration.ofSeconds(5);
    private Duration nudgeDelay = Duration.ofSeconds(1);

    private final List<String> setup = new ArrayList<>();
    private final List<String> verify = new ArrayList<>();
    private Optional<MergeCheck> check = Optional.empty();
    private Duration quiet = Duration.ofSeconds(10);
    private Duration trialTimeLimit = Duration.ofMinutes(10);
    private long trialSizeLimit = 10L << 30;

    private Builder(Optional<Path> project, Optional<WorkspaceDiffer> differ) {
      this.project = project;
      this.differ = differ;
    }

    /**
     * Tells this radar's events from those of others in the same journal, such as one for each run.
     * By default it is made from the repository's path.
     */
    public Builder name(String name) {
      this.name = Optional.of(Preconditions.name("the radar's name", name));
      return this;
    }

    /**
     * The branch, tag or commit that the work will be merged into. By default the remote's default
     * branch, or else the main worktree's branch.
     */
    public Builder base(String ref) {
      base = Optional.of(forGit("base", ref));
      return this;
    }

    /**
     * Also watches every worktree of the project, as they come and go, under its folder's last
     * name. Stored collisions of sessions that are neither found nor watched are then resolved.
     */
    public Builder allWorktrees() {
      allWorktrees = true;
      return this;
    }

    /**
     * Leaves out some of what {@link #allWorktrees} finds, such as the worktrees of ended runs. At
     * every poll and scan the function is given them all, and may block for a moment.
     */
    public Builder except(Function<List<Path>, Set<Path>> leftOut) {
      except = requireNonNull(leftOut, "leftOut");
      return this;
    }

    /** The rules to apply, in place of {@link CollisionRule#migrationNumbers}. */
    public Builder rules(List<CollisionRule> rules) {
      this.rules = List.copyOf(rules);
      return this;
    }

    /**
     * Adds a shell command to the project's check, which turns trial merges on. It runs the agents'
     * code with the host's rights, in a scratch checkout.
     */
    public Builder verify(String command) {
      verify.add(Preconditions.notBlank("the check's command", forGit("verify", command)));
      return this;
    }

    /** Turns trial merges on, with the host's own check in place of commands. */
    public Builder verify(MergeCheck check) {
      this.check = Optional.of(forGit("verify", check));
      return this;
    }

    /** Adds a shell command that runs before those of {@link #verify(String)}, in each checkout. */
    public Builder setup(String command) {
      setup.add(Preconditions.notBlank("the setup command", command));
      return this;
    }

    /** How long a worktree must stay as it is before it is in a trial merge; by default 10 s. */
    public Builder quiet(Duration time) {
      quiet = Preconditions.timeLimit("quiet", time);
      return this;
    }

    /** For one trial merge, with its setup and check; by default 10 minutes. */
    public Builder trialTimeLimit(Duration limit) {
      trialTimeLimit = Preconditions.timeLimit("trialTimeLimit", limit);
      return this;
    }

    /** For a trial merge's folder, with what its check writes there; by default 10 GB. */
    public Builder trialSizeLimit(int megabytes) {
      trialSizeLimit = (long) Preconditions.atLeast(1, "trialSizeLimit", megabytes) << 20;
      return this;
    }

    /** The host's environment variables that the check's commands must not inherit. */
    public Builder privateVariables(Collection<String> names) {
      engine.privateVariables(names);
      return this;
    }

    /** Whether soft collisions nudge too; by default not. */
    public Builder nudgeOnSoft(boolean nudge) {
      nudgeOnSoft = nudge;
      return this;
    }

    /** How long a collision must last before it nudges: more than zero, and by default 1 s. */
    public Builder nudgeDelay(Duration delay) {
      nudgeDelay = Preconditions.timeLimit("nudgeDelay", delay);
      return this;
    }

    /**
     * How long to gather changes after the first, before scanning; by default 5 ms. More saves
     * work, and {@link Radar#scan} never waits for it.
     */
    public Builder settle(Duration delay) {
      settle = Preconditions.timeLimit("settle", delay);
      return this;
    }

    /** How often to check for what no file event tells, such as a moved branch; by default 5 s. */
    public Builder poll(Duration interval) {
      poll = Preconditions.timeLimit("poll", interval);
      return this;
    }

    /** The source of file events; by default {@link FileEvents#system}. */
    public Builder fileEvents(FileEvents events) {
      fileEvents = Optional.of(forGit("fileEvents", events));
      return this;
    }

    /**
     * Where the radar makes a folder for its copies of changed files; by default the system's
     * temporary folder. In one that is given here, it also removes what killed radars left.
     */
    public Builder scratch(Path folder) {
      scratch = Optional.of(forGit("scratch", folder));
      return this;
    }

    /**
     * Where collisions and nudges are stored; by default in memory. It is closed with the radar.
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

    /** The clock and the radar's thread; by default the system's clock and a thread of our own. */
    public Builder scheduler(Scheduler scheduler) {
      engine.scheduler(scheduler);
      return this;
    }

    /** Where git, rules and deliveries run; by default a pool of our own. */
    public Builder executor(Executor executor) {
      engine.executor(executor);
      return this;
    }

    /** The source of nudges' ids, which must not repeat; by default random. */
    public Builder ids(Supplier<String> ids) {
      engine.ids(ids);
      return this;
    }

    /**
     * Starts the radar. Blocks while git finds the repository and the base, but reads no worktree.
     *
     * @throws MusterException if git is missing or too old, or the repository or base is not found;
     *     a journal given to {@link #journal} is then closed
     */
    public Radar build() {
      Engine engine = this.engine.start();
      try {
        WorkspaceDiffer chosen;
        String stream;
        if (project.isPresent()) {
          GitDiffer git =
              new GitDiffer(project.get(), base, fileEvents.orElseGet(FileEvents::system), scratch);
          chosen = git;
          stream = name.orElseGet(git::project);
        } else {
          chosen = differ.orElseThrow();
          stream = name.orElseThrow();
        }
        RadarDriver driver =
            new RadarDriver(
                engine,
                chosen,
                new RadarDriver.Settings(
                    stream,
                    allWorktrees,
                    except,
                    rules,
                    nudgeOnSoft,
                    settle,
                    poll,
                    nudgeDelay,
                    trials(engine)));
        driver.start();
        return new Radar(engine, driver);
      } catch (RuntimeException e) {
        engine.close();
        throw e;
      }
    }

    private Optional<TrialScheduler.Settings> trials(Engine started) {
      if (check.isPresent()
          ? !verify.isEmpty() || !setup.isEmpty()
          : verify.isEmpty() && !setup.isEmpty()) {
        throw new IllegalArgumentException(
            check.isPresent()
                ? "give the radar a check of your own or commands, not both"
                : "a setup command needs a command to verify with");
      }
      List<String> commands = Stream.concat(setup.stream(), verify.stream()).toList();
      return (commands.isEmpty()
              ? check
              : Optional.of(MergeCheck.commands(commands, started.privateVariables())))
          .map(given -> new TrialScheduler.Settings(given, quiet, trialTimeLimit, trialSizeLimit));
    }

    private <T> T forGit(String setting, T value) {
      if (project.isEmpty()) {
        throw new IllegalArgumentException(
            setting + " is for a radar on git; this one has a differ of its own");
      }
      return requireNonNull(value, setting);
    }
  }
}
