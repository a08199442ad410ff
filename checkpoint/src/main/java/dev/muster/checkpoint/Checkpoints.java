package dev.muster.checkpoint;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.checkpoint.capture.internal.CaptureSettings;
import dev.muster.checkpoint.capture.internal.FolderCapturer;
import dev.muster.checkpoint.capture.internal.FolderNames;
import dev.muster.checkpoint.internal.FolderApplier;
import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.checkpoint.rewind.domain.RewindResult;
import dev.muster.checkpoint.rewind.domain.RewindScope;
import dev.muster.checkpoint.rewind.internal.CheckpointCopier;
import dev.muster.checkpoint.rewind.internal.CheckpointQueries;
import dev.muster.checkpoint.rewind.internal.EditorCalls;
import dev.muster.checkpoint.rewind.internal.FolderRewinder;
import dev.muster.checkpoint.rewind.internal.RewindDriver;
import dev.muster.checkpoint.rewind.spi.EditorBuffers;
import dev.muster.checkpoint.snapshot.domain.PathDiff;
import dev.muster.checkpoint.snapshot.internal.Snapshots;
import dev.muster.checkpoint.snapshot.spi.SnapshotStore;
import dev.muster.checkpoint.timeline.internal.CheckpointRecorder;
import dev.muster.checkpoint.timeline.internal.FolderLocks;
import dev.muster.checkpoint.timeline.internal.RenamedFolders;
import dev.muster.checkpoint.timeline.internal.RunningTurns;
import dev.muster.checkpoint.timeline.internal.SessionConversations;
import dev.muster.checkpoint.timeline.internal.StoreCleaner;
import dev.muster.checkpoint.timeline.internal.TimelineEntry;
import dev.muster.checkpoint.timeline.internal.Timelines;
import dev.muster.checkpoint.timeline.internal.TurnAnnouncements;
import dev.muster.core.MusterException;
import dev.muster.core.Subscription;
import dev.muster.core.UnknownIdException;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.files.spi.FileEvents;
import dev.muster.core.internal.Futures;
import dev.muster.core.machine.internal.Immutable;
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
 * IllegalStateException}. A future fails with a {@link MusterException}, with the folder as it was,
 * for an unknown id (an {@link UnknownIdException}), a store that is damaged or cannot be written,
 * or a folder that is gone or past a limit. Cancelling one stops its work.
 */
public final class Checkpoints implements AutoCloseable {

  private final CheckpointCalls calls;
  private final Timelines timelines;
  private final RenamedFolders renamed;
  private final FolderLocks locks;
  private final RunningTurns turns;
  private final StoreCleaner cleaner;
  private final CheckpointRecorder recorder;
  private final CheckpointHook hook;
  private final FolderRewinder rewinder;
  private final CheckpointQueries queries;
  private final CheckpointCopier copier;
  private final CheckpointCloser closer;

  private Checkpoints(Builder builder, SnapshotStore store) {
    Engine engine = builder.engine.start();
    calls = new CheckpointCalls(engine);
    Executor executor = engine.executor();
    Snapshots snapshots = new Snapshots(store);
    SessionConversations conversations = new SessionConversations(builder.conversations);
    EditorCalls editor = new EditorCalls(engine, builder.editor);
    CaptureSettings settings = builder.captureSettings();
    FileEvents events = builder.events;
    Function<Path, FolderCapturer> newCapturer =
        root -> new FolderCapturer(root, settings, store, snapshots, events, executor);

    timelines = new Timelines(store, snapshots);
    RewindDriver driver = new RewindDriver(engine, snapshots, timelines, conversations, editor);
    renamed = new RenamedFolders(snapshots, timelines, settings.leftOut(), builder.project);
    locks = new FolderLocks(engine, store, timelines, newCapturer, driver::recover);
    turns = new RunningTurns(store, timelines, builder.announcements);
    cleaner =
        new StoreCleaner(
            engine.scheduler(), store, timelines, turns, builder.keepCount, builder.keepAge);
    recorder =
        new CheckpointRecorder(
            engine, timelines, renamed, locks, turns, cleaner, conversations, editor::save);
    rewinder =
        new FolderRewinder(
            executor, snapshots, timelines, renamed, locks, turns, conversations, recorder, driver);
    FolderApplier applier =
        new FolderApplier(
            executor, snapshots, timelines, locks, turns, recorder, driver, builder.fileBytes);
    queries =
        new CheckpointQueries(
            executor, snapshots, timelines, renamed, turns, conversations, recorder);
    closer = new CheckpointCloser(engine, calls, locks, turns, store, builder.ownsPool);
    hook =
        new CheckpointHook(
            calls, recorder, turns, cleaner, rewinder, applier, queries, editor, closer, true);
    copier = new CheckpointCopier(executor, snapshots, conversations);
    calls.start(
        monitor -> rewinder.recoverAll(monitor).thenRun(() -> timelines.reportDamage(monitor)));
  }

  public static Builder builder() {
    return new Builder();
  }

  /**
   * The hook that takes a checkpoint before each of a session's turns, and records how the folder
   * stands after it. If it cannot, the turn goes on and its result has a notice.
   *
   * <p>A session's listeners hear of a turn's end before that is recorded. Given {@link
   * Builder#conversations}, lists, diffs and plans wait for the agent to stop, for up to 10
   * seconds, and then see the turn as ended, also from another hook's {@code after}. What such a
   * hook writes is added to the turn's record if it comes before this one, and an apply waits for
   * that. {@link CheckpointEvent.TurnRecorded} announces the final record.
   */
  public TurnHook hook() {
    return hook;
  }

  /**
   * Tells a listener of progress, recovery and damage, on the given executor. It first hears of the
   * last 100 recoveries and damages that this instance has met.
   */
  public Subscription subscribe(Executor executor, Consumer<? super CheckpointEvent> listener) {
    return calls.subscribe(executor, listener);
  }

  /** Takes a checkpoint of a folder alone. A rewind to it takes back every change made since. */
  public CompletableFuture<Checkpoint> take(Path folder) {
    return calls.start(monitor -> recorder.take(folder, monitor));
  }

  /**
   * Takes a checkpoint between two of a session's turns. A rewind to it takes back the later turns,
   * and keeps the user's changes.
   *
   * @param session a {@link Session#id}
   */
  public CompletableFuture<Checkpoint> takeInSession(String session) {
    return calls.start(monitor -> recorder.takeInSession(session, monitor));
  }

  /**
   * Says that the user has just saved or deleted a file. A turn that is running in this instance
   * then does not count that change as its own, and its rewind keeps it.
   */
  public CompletableFuture<Void> userSaved(Path file) {
    return calls.run(monitor -> turns.userSaved(file));
  }

  /** A folder's checkpoints, oldest first, but for those of turns that were wholly taken back. */
  public CompletableFuture<List<Checkpoint>> list(Path folder) {
    return calls.start(monitor -> queries.list(folder, monitor));
  }

  /** A session's checkpoints, oldest first, but for those of turns that were wholly taken back. */
  public CompletableFuture<List<Checkpoint>> listInSession(String session) {
    return calls.start(monitor -> queries.listInSession(session, monitor));
  }

  /** What the folder's last 20 rewinds, redos and applies saved, oldest first. */
  public CompletableFuture<List<Checkpoint>> listSaved(Path folder) {
    return calls.start(
        monitor -> {
          renamed.follow(folder, monitor);
          List<CompletableFuture<Checkpoint>> found =
              Immutable.last(timelines.of(FolderNames.ofPossiblyGone(folder)).rewinds(), 20)
                  .stream()
                  .map(rewind -> queries.find(rewind.id(), monitor))
                  .toList();
          return Futures.all(found)
              .thenApply(all -> found.stream().map(CompletableFuture::join).toList());
        });
  }

  /** One checkpoint, listed or not. */
  public CompletableFuture<Checkpoint> find(String id) {
    return calls.start(monitor -> queries.find(id, monitor));
  }

  /**
   * What a rewind of all that a checkpoint has would do: its code, and its conversation if it has
   * one and the builder was given {@link Builder#conversations}.
   */
  public CompletableFuture<RewindPlan> plan(String id) {
    return calls.start(monitor -> rewinder.plan(id, Optional.empty(), Optional.empty(), monitor));
  }

  /** What a rewind to a checkpoint would do. */
  public CompletableFuture<RewindPlan> plan(String id, RewindScope scope) {
    requireNonNull(scope, "scope");
    return calls.start(monitor -> rewinder.plan(id, Optional.of(scope), Optional.empty(), monitor));
  }

  /**
   * What a rewind of one file or folder would do.
   *
   * @param file absolute, or relative to the checkpoint's folder; the future fails with {@link
   *     IllegalArgumentException} if it is outside
   */
  public CompletableFuture<RewindPlan> planFile(String id, Path file) {
    Optional<Path> only = Optional.of(file);
    return calls.start(monitor -> rewinder.plan(id, Optional.of(RewindScope.CODE), only, monitor));
  }

  /**
   * What taking back the latest rewind in or under these folders would do. Each redo takes back one
   * more, and a redo that was forced past a conflict counts as a rewind. What was changed since is
   * kept, as in any other.
   */
  public CompletableFuture<RewindPlan> planRedo(Path folder, Path... more) {
    List<Path> folders = Stream.concat(Stream.of(folder), Stream.of(more)).toList();
    return calls.start(monitor -> rewinder.planRedo(folders, monitor));
  }

  /**
   * Carries a plan out, all or nothing, unless it has conflicts or has gone stale. It first ends
   * what killed hosts left running in the folder. Cancelling the future only asks it to stop: it is
   * cancelled if nothing was written yet, and otherwise gives the outcome, which is {@code FAILED}
   * if there was still time to undo.
   */
  public CompletableFuture<RewindResult> apply(RewindPlan plan) {
    return calls.startWithFinalOutcome(monitor -> rewinder.apply(plan, false, monitor));
  }

  /** As {@link #apply}, overwriting the plan's conflicts. A redo returns what was overwritten. */
  public CompletableFuture<RewindResult> force(RewindPlan plan) {
    return calls.startWithFinalOutcome(monitor -> rewinder.apply(plan, true, monitor));
  }

  /** What differs between two checkpoints, of any folders, each folder before what is in it. */
  public CompletableFuture<List<PathDiff>> diff(String from, String to) {
    return calls.start(monitor -> completedFuture(queries.diff(from, to)));
  }

  /**
   * What one turn changed, without the earlier turns' changes or what the user and other sessions
   * did meanwhile. It stays the same after a rewind. For a running turn, it is all changes so far.
   *
   * @param turn the turn's id
   */
  public CompletableFuture<List<PathDiff>> diffOfTurn(String turn) {
    return calls.start(monitor -> queries.diffOfTurn(turn, monitor));
  }

  /** Copies what a checkpoint captured into a new or empty folder. No {@code .git} is among it. */
  public CompletableFuture<Void> export(String id, Path folder) {
    return calls.run(monitor -> copier.export(timelines.find(id), folder, monitor));
  }

  /**
   * Opens a new session with the conversation as it was at a checkpoint. If the options name
   * another folder, the checkpoint is first {@linkplain #export exported} there; in its own folder,
   * no file is touched.
   */
  public CompletableFuture<Session> fork(String id, SessionOptions options) {
    return calls.start(monitor -> copier.fork(renamed.find(id, monitor), options, monitor));
  }

  /** Makes the next checkpoint of a folder read every file, whatever events and times say. */
  public CompletableFuture<Void> rescan(Path folder) {
    return calls.start(monitor -> recorder.rescan(folder, monitor));
  }

  /** Stops watching a folder, and frees the memory held for it. Its checkpoints stay. */
  public CompletableFuture<Void> release(Path folder) {
    return calls.start(monitor -> locks.release(FolderNames.ofPossiblyGone(folder)));
  }

  /**
   * Drops the checkpoints that are past keeping, and all that nothing needs. It also happens by
   * itself, once a quarter of what the store records can go.
   *
   * @return how many checkpoints were dropped
   */
  public CompletableFuture<Integer> clean() {
    return calls.start(monitor -> completedFuture(cleaner.clean(monitor)));
  }

  /**
   * Drops all checkpoints of these folders and of those under them, which need not exist any more,
   * and frees what only they needed. The future fails if a turn is running there.
   *
   * @return how many checkpoints were dropped
   */
  public CompletableFuture<Integer> forget(Path folder, Path... more) {
    List<Path> folders = Stream.concat(Stream.of(folder), Stream.of(more)).toList();
    return calls.start(monitor -> recorder.forget(folders, monitor));
  }

  /**
   * As {@link #forget(Path, Path...)}, for sessions whose folder keeps its other checkpoints. What
   * they changed counts as the user's from then on.
   *
   * @param sessions each a {@link Session#id}
   */
  public CompletableFuture<Integer> forgetSessions(Collection<String> sessions) {
    Set<String> ids = Set.copyOf(sessions);
    Predicate<TimelineEntry.Taken> theirs =
        taken -> taken.session().filter(ids::contains).isPresent();
    return calls.start(monitor -> completedFuture(cleaner.forget(theirs, monitor)));
  }

  /**
   * Cancels what is under way and waits for it, closes the store, and joins our threads. If a turn
   * that has the {@link #hook} is running, the store and the threads are kept until that turn has
   * ended and been recorded. So it may come before or after closing the sessions.
   */
  @Override
  public void close() {
    closer.close();
  }

  /** Builds an instance. Not thread-safe. */
  public static final class Builder {
    private final Engine.Builder engine = new Engine.Builder();
    private final Set<Path> leftOut = new HashSet<>();
    private @Nullable Supplier<SnapshotStore> store;
    private Optional<Conversations> conversations = Optional.empty();
    private Optional<EditorBuffers> editor = Optional.empty();
    private FileEvents events = FileEvents.system();
    private Optional<Path> project = Optional.empty();
    private Path announcements = TurnAnnouncements.defaultDirectory();
    private int fileBytes = 32 * 1024 * 1024;
    private int alwaysScanned = 5_000;
    private int entries = 250_000;
    private long totalBytes = 4L * 1024 * 1024 * 1024;
    private int keepCount = 1000;
    private boolean ownsPool = true;
    private Duration keepAge = Duration.ofDays(30);

    private Builder() {}

    private CaptureSettings captureSettings() {
      return new CaptureSettings(
          fileBytes,
          entries,
          totalBytes,
          Set.copyOf(leftOut),
          System.getenv(),
          System::currentTimeMillis,
          alwaysScanned);
    }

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

    /**
     * Saves and refreshes an IDE's buffers around checkpoints, edits and rewinds; by default none.
     */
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
      fileBytes =
          Preconditions.between(1, CaptureSettings.LARGEST_FILE, "the largest file's size", bytes);
      return this;
    }

    /** A folder with more is refused. By default 250,000 files and folders, and 4 GiB. */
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
      ownsPool = false;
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
