package dev.muster.checkpoint;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.checkpoint.rewind.domain.RewindResult;
import dev.muster.checkpoint.rewind.domain.RewindScope;
import dev.muster.checkpoint.rewind.internal.Forks;
import dev.muster.checkpoint.rewind.internal.Rewinds;
import dev.muster.checkpoint.rewind.spi.EditorBuffers;
import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.domain.PathChange;
import dev.muster.checkpoint.snapshot.domain.PathDiff;
import dev.muster.checkpoint.snapshot.spi.SnapshotStore;
import dev.muster.checkpoint.text.internal.Diffs;
import dev.muster.checkpoint.timeline.internal.Audience;
import dev.muster.checkpoint.timeline.internal.Calls;
import dev.muster.checkpoint.timeline.internal.Lanes;
import dev.muster.checkpoint.timeline.internal.Note;
import dev.muster.checkpoint.timeline.internal.Parts;
import dev.muster.checkpoint.timeline.internal.Renames;
import dev.muster.checkpoint.timeline.internal.Retention;
import dev.muster.checkpoint.timeline.internal.Taker;
import dev.muster.checkpoint.timeline.internal.TurnAnnouncements;
import dev.muster.checkpoint.timeline.internal.Turns;
import dev.muster.checkpoint.workspace.internal.Bounds;
import dev.muster.checkpoint.workspace.internal.Job;
import dev.muster.checkpoint.workspace.internal.Workspace;
import dev.muster.core.MusterException;
import dev.muster.core.Subscription;
import dev.muster.core.UnknownIdException;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.files.internal.PortableFiles;
import dev.muster.core.files.spi.FileEvents;
import dev.muster.core.machine.internal.Preconditions;
import dev.muster.core.session.Conversations;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.Sessions;
import dev.muster.core.session.spi.TurnHook;
import dev.muster.core.time.spi.Scheduler;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes checkpoints of any number of folders, and rewinds them. Thread-safe.
 *
 * <pre>{@code
 * try (Checkpoints checkpoints = Checkpoints.builder().store(state.resolve("snapshots")).build()) {
 *   String id = checkpoints.take(folder).join().id();
 *   RewindPlan plan = checkpoints.plan(id, RewindScope.CODE).join();
 *   RewindResult result = checkpoints.apply(plan).join();
 * }
 * }</pre>
 *
 * <p>No method blocks but {@link #close}, after which the others throw {@link
 * IllegalStateException}. A future fails with a {@link MusterException}, with the workspace as it
 * was, for an unknown id (an {@link UnknownIdException}), a store that is damaged or cannot be
 * written, or a workspace that is gone or past a limit. Cancelling one stops its work.
 */
public final class Checkpoints implements AutoCloseable {
  private final Parts parts;
  private final Audience audience;
  private final Calls calls;
  private final Lanes lanes;
  private final Turns turns;
  private final Retention retention;
  private final Renames renames;
  private final Taker taker;
  private final Rewinds rewinds;

  private Checkpoints(Builder builder, SnapshotStore store) {
    Engine engine = builder.engine.start();
    parts = new Parts(engine, store, builder.conversations, builder.editor);
    audience = new Audience(engine);
    calls = new Calls(engine, audience::tell);
    Bounds bounds =
        new Bounds(
            builder.fileBytes,
            builder.entries,
            builder.totalBytes,
            Set.copyOf(builder.leftOut),
            System.getenv(),
            System::currentTimeMillis,
            builder.alwaysScanned);
    FileEvents events = builder.events;
    lanes =
        new Lanes(
            parts,
            root -> new Workspace(root, bounds, store, parts.snapshots, events, engine.executor()),
            Rewinds::settle);
    turns = new Turns(parts, lanes, new TurnAnnouncements(builder.announcements));
    retention = new Retention(parts, builder.keepCount, builder.keepAge);
    renames = new Renames(parts, retention, Set.copyOf(builder.leftOut), builder.project);
    taker = new Taker(parts, calls, lanes, turns, retention, renames);
    rewinds = new Rewinds(parts, lanes, turns);
    calls.start(
        job ->
            rewinds
                .settleAll(job)
                .thenRun(
                    () ->
                        store
                            .damage()
                            .map(
                                how ->
                                    new CheckpointEvent.Damaged(
                                        how + ", so checkpoints may be missing"))
                            .ifPresent(job::tell)));
  }

  public static Builder builder() {
    return new Builder();
  }

  /**
   * The hook that takes a checkpoint before each of a session's turns, and notes how the folder
   * stands after it. If it cannot, the turn goes on and its result has a notice.
   */
  public TurnHook hook() {
    return taker;
  }

  /**
   * Tells a listener of progress, recovery and damage, on the given executor. It first hears of the
   * last 100 recoveries and damages that this instance has met.
   */
  public Subscription subscribe(Executor executor, Consumer<? super CheckpointEvent> listener) {
    return audience.add(executor, listener);
  }

  /** Takes a checkpoint of a folder alone. A rewind to it takes back every change made since. */
  public CompletableFuture<Checkpoint> take(Path folder) {
    return calls.start(job -> taker.inFolder(folder, job));
  }

  /**
   * As {@link #take}, for a fresh copy of another folder, such as a second checkout of one commit.
   * A file with the same path, size and mode as the original's is not read, so <b>neither folder
   * may have been edited</b> since the copy was made. A folder that has a checkpoint is read as
   * usual.
   */
  public CompletableFuture<Checkpoint> takeCopy(Path folder, Path original) {
    return calls.start(job -> taker.inCopy(folder, original, job));
  }

  /**
   * Takes a checkpoint between two of a session's turns. A rewind to it takes back the later turns,
   * and keeps the user's changes.
   *
   * @param session a {@link Session#id}
   */
  public CompletableFuture<Checkpoint> takeInSession(String session) {
    return calls.start(job -> taker.inSession(session, job));
  }

  /**
   * Says that the user has just saved or deleted a file. A turn that is running in this instance
   * then does not count that change as its own, and its rewind keeps it.
   */
  public CompletableFuture<Void> userSaved(Path file) {
    return calls.start(
        job -> {
          turns.userSaved(file);
          return CompletableFuture.allOf();
        });
  }

  /** A folder's checkpoints, oldest first, but for those of turns that were wholly taken back. */
  public CompletableFuture<List<Checkpoint>> list(Path folder) {
    return calls.start(
        job -> {
          renames.follow(folder, job);
          String wanted = Parts.formerFolder(folder);
          return rewinds.list(note -> note.folder().equals(wanted), job);
        });
  }

  /** A session's checkpoints, oldest first, but for those of turns that were wholly taken back. */
  public CompletableFuture<List<Checkpoint>> listInSession(String session) {
    return calls.start(
        job -> {
          renames.follow(job);
          return rewinds.listInSession(session, job);
        });
  }

  /** One checkpoint, listed or not. */
  public CompletableFuture<Checkpoint> find(String id) {
    return calls.start(job -> rewinds.describe(find(id, job), job));
  }

  private Note.Taken find(String id, Job job) {
    renames.follow(job);
    return parts.catalog.find(id);
  }

  /**
   * What a rewind of all that a checkpoint has would do: its code, and its conversation if it has
   * one and the builder was given {@link Builder#conversations}.
   */
  public CompletableFuture<RewindPlan> plan(String id) {
    return plan(
        id,
        note ->
            note.session().isPresent() && parts.conversations.isPresent()
                ? RewindScope.BOTH
                : RewindScope.CODE,
        Optional.empty());
  }

  /** What a rewind to a checkpoint would do. */
  public CompletableFuture<RewindPlan> plan(String id, RewindScope scope) {
    requireNonNull(scope, "scope");
    return plan(id, note -> scope, Optional.empty());
  }

  /**
   * What a rewind of one file or folder would do.
   *
   * @param file absolute, or relative to the checkpoint's folder; the future fails with {@link
   *     IllegalArgumentException} if it is outside
   */
  public CompletableFuture<RewindPlan> planFile(String id, Path file) {
    return plan(id, note -> RewindScope.CODE, Optional.of(file));
  }

  private CompletableFuture<RewindPlan> plan(
      String id, Function<Note.Taken, RewindScope> scope, Optional<Path> file) {
    return calls.start(
        job -> {
          Note.Taken note = find(id, job);
          Optional<String> path = file.map(given -> Rewinds.inside(note.folder(), given));
          return rewinds.plan(
              new RewindPlan.Target(id, note.folder(), scope.apply(note), path, false), job);
        });
  }

  /**
   * What taking back the latest rewind in or under these folders would do. Each redo takes back one
   * more, and a redo that was forced past a conflict counts as a rewind. What was changed since is
   * kept, as in any other.
   */
  public CompletableFuture<RewindPlan> planRedo(Path folder, Path... more) {
    List<Path> folders = Stream.concat(Stream.of(folder), Stream.of(more)).toList();
    return calls.start(
        job -> {
          renames.follow(job);
          folders.forEach(named -> renames.follow(named, job));
          return rewinds.planRedo(folders, job);
        });
  }

  /**
   * Carries a plan out, all or nothing, unless it has conflicts or has gone stale. It first ends
   * what killed hosts left running in the folder. Cancelling the future only asks it to stop: it is
   * cancelled if nothing was written yet, and otherwise gives the outcome, which is {@code FAILED}
   * if there was still time to undo.
   */
  public CompletableFuture<RewindResult> apply(RewindPlan plan) {
    return calls.startToTheEnd(job -> rewinds.apply(plan, false, job));
  }

  /** As {@link #apply}, overwriting the plan's conflicts. A redo returns what was overwritten. */
  public CompletableFuture<RewindResult> force(RewindPlan plan) {
    return calls.startToTheEnd(job -> rewinds.apply(plan, true, job));
  }

  /** What differs between two checkpoints, of any folders, each folder before what is in it. */
  public CompletableFuture<List<PathDiff>> diff(String from, String to) {
    return calls.start(
        job -> {
          List<PathChange> changes = parts.snapshots.diff(snapshot(from), snapshot(to));
          Diffs diffs = new Diffs(parts.snapshots);
          return completedFuture(Diffs.worthShowing(changes).stream().map(diffs::of).toList());
        });
  }

  private ObjectId snapshot(String id) {
    return ObjectId.parse(parts.catalog.find(id).snapshot());
  }

  /** Copies what a checkpoint captured into a new or empty folder. No {@code .git} is among it. */
  public CompletableFuture<Void> export(String id, Path folder) {
    return calls.start(
        job -> {
          new Forks(parts).export(parts.catalog.find(id), folder, job);
          return CompletableFuture.allOf();
        });
  }

  /**
   * Opens a new session with the conversation as it was at a checkpoint. If the options name
   * another folder, the checkpoint is first {@linkplain #export exported} there; in its own folder,
   * no file is touched.
   */
  public CompletableFuture<Session> fork(String id, SessionOptions options) {
    return calls.start(job -> new Forks(parts).fork(find(id, job), options, job));
  }

  /** Makes the next checkpoint of a folder read every file, whatever events and times say. */
  public CompletableFuture<Void> rescan(Path folder) {
    return calls.start(
        job ->
            lanes.run(
                Parts.folder(folder),
                job,
                lane -> {
                  lane.workspace.distrust();
                  return CompletableFuture.allOf();
                }));
  }

  /** Stops watching a folder, and frees the memory held for it. Its checkpoints stay. */
  public CompletableFuture<Void> release(Path folder) {
    return calls.start(job -> lanes.release(Parts.formerFolder(folder)).thenRun(() -> {}));
  }

  /**
   * Drops the checkpoints that are past keeping, and all that nothing needs. It also happens by
   * itself, once a quarter of the store's notes can go.
   *
   * @return how many checkpoints were dropped
   */
  public CompletableFuture<Integer> clean() {
    return calls.start(job -> completedFuture(retention.clean(job)));
  }

  /**
   * Drops all checkpoints of these folders and of those under them, which need not exist any more,
   * and frees what only they needed. The future fails if a turn is running there.
   *
   * @return how many checkpoints were dropped
   */
  public CompletableFuture<Integer> forget(Path folder, Path... more) {
    List<Path> given = Stream.concat(Stream.of(folder), Stream.of(more)).toList();
    return calls.start(
        job -> {
          List<Path> tops = given.stream().map(PortableFiles::real).toList();
          Predicate<String> within = name -> tops.stream().anyMatch(Parts.path(name)::startsWith);
          int dropped = forget(note -> within.test(note.folder()), job);
          return lanes.releaseAll(within).thenApply(released -> dropped);
        });
  }

  /**
   * As {@link #forget(Path, Path...)}, for sessions whose folder keeps its other checkpoints. What
   * they changed counts as the user's from then on.
   *
   * @param sessions each a {@link Session#id}
   */
  public CompletableFuture<Integer> forgetSessions(Collection<String> sessions) {
    Set<String> ids = Set.copyOf(sessions);
    return calls.start(
        job ->
            completedFuture(forget(note -> note.session().filter(ids::contains).isPresent(), job)));
  }

  private int forget(Predicate<Note.Taken> unwanted, Job job) {
    turns.requireEnded(unwanted);
    return retention.forget(unwanted, job);
  }

  /** Cancels what is under way and waits for it, closes the store, and joins our threads. */
  @Override
  public void close() {
    parts.engine.closeAfter(
        calls
            .close()
            .thenCompose(ended -> lanes.releaseAll(folder -> true))
            .thenRunAsync(
                () -> {
                  turns.releaseAll();
                  parts.store.close();
                },
                parts.engine::handOver));
  }

  /** Builds an instance. Not thread-safe. */
  public static final class Builder {
    private final Engine.Parts engine = new Engine.Parts();
    private final Set<Path> leftOut = new HashSet<>();
    private @Nullable Supplier<SnapshotStore> store;
    private Optional<Conversations> conversations = Optional.empty();
    private Optional<EditorBuffers> editor = Optional.empty();
    private FileEvents events = FileEvents.system();
    private Optional<Path> project = Optional.empty();
    private Path announcements = TurnAnnouncements.usualPlace();
    private int fileBytes = 32 * 1024 * 1024;
    private int alwaysScanned = 5_000;
    private int entries = 250_000;
    private long totalBytes = 4L * 1024 * 1024 * 1024;
    private int keepCount = 1000;
    private Duration keepAge = Duration.ofDays(30);

    private Builder() {}

    /** Keeps snapshots on disk, in a folder of their own. This or another store is required. */
    public Builder store(Path folder) {
      store = () -> SnapshotStore.onDisk(folder);
      return leaveOut(folder);
    }

    /** Keeps snapshots in this store, which is closed with the instance. */
    public Builder store(SnapshotStore store) {
      requireNonNull(store, "store");
      this.store = () -> store;
      return this;
    }

    /** Lets conversations be rewound too; without it, only code can be. */
    public Builder conversations(Conversations conversations) {
      this.conversations = Optional.of(conversations);
      return this;
    }

    /** Saves and refreshes an IDE's buffers around checkpoints and rewinds; by default none. */
    public Builder editor(EditorBuffers editor) {
      this.editor = Optional.of(editor);
      return this;
    }

    /**
     * How a checkpoint finds changed files. By default a folder of up to 5,000 entries is scanned,
     * and up to 8 MiB of it read again; a larger one relies on {@link FileEvents#system}. A turn's
     * end and a rewind always scan.
     */
    public Builder fileEvents(FileEvents events) {
      this.events = requireNonNull(events, "events");
      alwaysScanned = 0;
      return this;
    }

    /** Never captures this folder as part of another, as for the host's own state. */
    public Builder leaveOut(Path folder) {
      leftOut.add(folder.toAbsolutePath());
      return this;
    }

    /**
     * The folder that the host works on. If it was renamed, its checkpoints are then found by their
     * ids too, and not only once a call has named it.
     */
    public Builder project(Path folder) {
      project = Optional.of(folder.toAbsolutePath());
      return this;
    }

    /**
     * Where each running turn has a small file, so that hosts with other stores do not rewind under
     * it. They must all name the same folder; by default {@code /tmp}, or on Windows the user's
     * folder for temporary files.
     */
    public Builder announceTurnsIn(Path folder) {
      announcements = folder.toAbsolutePath();
      return this;
    }

    /** A larger file is named as uncovered and never read. By default 32 MiB; at most 512 MiB. */
    public Builder maxFileBytes(int bytes) {
      fileBytes = Preconditions.between(1, Bounds.LARGEST_FILE, "the largest file's size", bytes);
      return this;
    }

    /** A workspace with more is refused. By default 250,000 files and folders, and 4 GiB. */
    public Builder maxWorkspace(int entries, long bytes) {
      this.entries = Preconditions.atLeast(1, "the most files and folders", entries);
      if (bytes < 1) {
        throw new IllegalArgumentException(
            "the workspace's largest size is " + bytes + "; it must be at least 1");
      }
      this.totalBytes = bytes;
      return this;
    }

    /** How many checkpoints each folder keeps, and for how long. By default 1,000, and 30 days. */
    public Builder keep(int count, Duration age) {
      keepCount = Preconditions.atLeast(1, "the number of checkpoints to keep", count);
      keepAge = Preconditions.timeLimit("the time to keep a checkpoint", age);
      return this;
    }

    /** As {@link Sessions.Builder#scheduler}. */
    public Builder scheduler(Scheduler scheduler) {
      engine.scheduler(scheduler);
      return this;
    }

    /** As {@link Sessions.Builder#executor}. All reading and writing of files runs there. */
    public Builder executor(Executor executor) {
      engine.executor(executor);
      return this;
    }

    /** The source of checkpoints' ids, which must not repeat; by default random. */
    public Builder ids(Supplier<String> ids) {
      engine.ids(ids);
      return this;
    }

    /**
     * Creates nothing on disk, but begins to finish or undo any rewind that a crash cut short.
     *
     * @throws IllegalStateException if no store was given
     */
    public Checkpoints build() {
      if (store == null) {
        throw new IllegalStateException(
            "checkpoints need a store; call store(folder) on the builder");
      }
      return new Checkpoints(this, store.get());
    }
  }
}
