package dev.muster.checkpoint.timeline.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.checkpoint.Checkpoint;
import dev.muster.checkpoint.capture.internal.Capture;
import dev.muster.checkpoint.capture.internal.FolderCapturer;
import dev.muster.checkpoint.capture.internal.FolderNames;
import dev.muster.checkpoint.capture.internal.ProgressMonitor;
import dev.muster.checkpoint.git.internal.CheckoutHead;
import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.internal.FileStat;
import dev.muster.core.MusterException;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.files.internal.PortableFiles;
import dev.muster.core.git.internal.Secrets;
import dev.muster.core.session.Conversations;
import dev.muster.core.session.spi.TurnHook;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Takes checkpoints, on request and around turns. Each goes the same way: lock the folder, have the
 * editor save, capture the folder, and append an entry to its timeline. Thread-safe; its methods
 * may block.
 */
public final class CheckpointRecorder {
  private static final int MOST_UNCOVERED = 100;

  private final Engine engine;
  private final Timelines timelines;
  private final RenamedFolders renamed;
  private final FolderLocks locks;
  private final RunningTurns turns;
  private final StoreCleaner cleaner;
  private final SessionConversations conversations;
  private final Function<Path, CompletableFuture<Void>> saveEditor;

  /** The rules for secrets that runs gave, by folder, until a checkpoint has stored them. */
  private final Map<String, Secrets> unstoredSecrets = new ConcurrentHashMap<>();

  public CheckpointRecorder(
      Engine engine,
      Timelines timelines,
      RenamedFolders renamed,
      FolderLocks locks,
      RunningTurns turns,
      StoreCleaner cleaner,
      SessionConversations conversations,
      Function<Path, CompletableFuture<Void>> saveEditor) {
    this.engine = engine;
    this.timelines = timelines;
    this.renamed = renamed;
    this.locks = locks;
    this.turns = turns;
    this.cleaner = cleaner;
    this.conversations = conversations;
    this.saveEditor = saveEditor;
  }

  /**
   * Whose checkpoint it is, as {@link TimelineEntry.Taken} has it.
   *
   * @param lock for a turn's, the number of the lock that the turn holds
   */
  public record Owner(Optional<String> session, Optional<Integer> lock, Optional<String> mark) {
    static final Owner FOLDER = new Owner(Optional.empty(), Optional.empty(), Optional.empty());
  }

  public CompletableFuture<Checkpoint> take(Path path, ProgressMonitor monitor) {
    renamed.follow(path, monitor);
    return takeAndClean(
        FolderNames.of(path), monitor, this::capture, () -> completedFuture(Owner.FOLDER));
  }

  /** If the copy has no checkpoint yet, its files are taken to hold what the original's do. */
  public CompletableFuture<Checkpoint> takeCopy(Path path, Path original, ProgressMonitor monitor) {
    String copy = FolderNames.of(path);
    return locks
        .withLock(FolderNames.of(original), monitor, folder -> completedFuture(capture(folder)))
        .thenCompose(
            captured ->
                takeAndClean(
                    copy,
                    monitor,
                    folder -> capture(folder, Optional.of(captured)),
                    () -> completedFuture(Owner.FOLDER)));
  }

  public CompletableFuture<Checkpoint> takeInSession(String session, ProgressMonitor monitor) {
    return conversations
        .outline(Optional.of(session))
        .thenComposeAsync(
            outline -> {
              Path path =
                  outline
                      .flatMap(Conversations.Outline::folder)
                      .orElseThrow(() -> SessionConversations.unknownSession(session));
              return takeAndClean(
                  FolderNames.of(path), monitor, this::capture, () -> idleSession(session));
            },
            engine.executor());
  }

  private CompletableFuture<Owner> idleSession(String session) {
    return conversations
        .outline(Optional.of(session))
        .thenApply(
            outline -> {
              if (outline.filter(Conversations.Outline::isBusy).isPresent()) {
                throw new MusterException(
                    "the session is in the middle of a turn, which has its own checkpoint");
              }
              return new Owner(
                  Optional.of(session), Optional.empty(), outline.map(Conversations.Outline::mark));
            });
  }

  /**
   * The owner is asked for under the lock, when no turn can begin. Cleaning may rewrite the whole
   * store, so it comes after the lock is released.
   */
  private CompletableFuture<Checkpoint> takeAndClean(
      String name,
      ProgressMonitor monitor,
      Function<LockedFolder, Capture> capture,
      Supplier<CompletableFuture<Owner>> findOwner) {
    Function<LockedFolder, CompletableFuture<TimelineEntry.Taken>> take =
        folder ->
            findOwner
                .get()
                .thenCompose(
                    owner ->
                        afterEditorSaves(
                            folder, () -> record(folder, engine.newId(), owner, capture)));
    return locks
        .withLock(name, monitor, take)
        .thenCompose(
            taken ->
                engine
                    .blocking(() -> cleaner.cleanIfDue(monitor))
                    .thenApply(
                        dropped -> new CheckpointValue(taken, false, taken.mark().isPresent())));
  }

  /** Takes the checkpoint at the start of a turn. */
  public CompletableFuture<?> beginTurn(TurnHook.Context context, ProgressMonitor monitor) {
    renamed.follow(context.folder(), monitor);
    RunningTurn turn = turns.add(context, false);
    return locks.withLock(
        turn.folder,
        monitor,
        folder ->
            afterEditorSaves(
                folder,
                () -> {
                  Optional<Integer> lock = Optional.of(turn.acquireLock(context.turn()));
                  Owner owner = new Owner(Optional.of(context.session()), lock, Optional.empty());
                  return record(folder, context.turn(), owner, this::capture);
                }));
  }

  /** The editor is not asked to save: what the user typed meanwhile would count as the agent's. */
  public CompletableFuture<Void> endTurn(TurnHook.Context context, ProgressMonitor monitor) {
    Optional<RunningTurn> turn = turns.find(context.session());
    return locks
        .withLock(
            turn.map(known -> known.folder)
                .orElseGet(() -> FolderNames.ofPossiblyGone(context.folder())),
            monitor,
            folder -> {
              recordEnd(folder, context, turn);
              return CompletableFuture.allOf();
            })
        .whenComplete(
            (done, failure) -> turn.ifPresent(ended -> turns.remove(context.session(), ended)));
  }

  private void recordEnd(
      LockedFolder folder, TurnHook.Context context, Optional<RunningTurn> turn) {
    if (timelines.of(folder.name()).checkpoints().stream()
        .anyMatch(taken -> taken.id().equals(context.turn()))) {
      folder.capturer().turnEnded();
      Capture end = capture(folder);
      TurnReport report =
          turn.map(known -> known.report(end, context.toolCalls())).orElse(TurnReport.UNSEEN);
      timelines.append(
          new TimelineEntry.TurnEnded(
              context.turn(), folder.name(), end.id().toString(), Optional.of(report)),
          folder);
    }
  }

  private TimelineEntry.Taken record(
      LockedFolder folder, String id, Owner owner, Function<LockedFolder, Capture> capture) {
    Secrets secrets = unstoredSecrets.getOrDefault(folder.name(), Secrets.NONE);
    TimelineEntry.Taken taken = newCheckpoint(folder, id, owner, capture.apply(folder));
    timelines.append(taken, folder);
    unstoredSecrets.remove(folder.name(), secrets);
    return taken;
  }

  /** Has the editor save its buffers, and then does blocking work. It does not block itself. */
  public <T> CompletableFuture<T> afterEditorSaves(LockedFolder folder, Callable<T> work) {
    return saveEditor.apply(folder.root()).thenCompose(saved -> engine.blocking(work));
  }

  /** Stores the folder's content, and adds nothing to its timeline. */
  public Capture capture(LockedFolder folder) {
    return capture(folder, Optional.empty());
  }

  private Capture capture(LockedFolder folder, Optional<Capture> original) {
    FolderCapturer capturer = folder.capturer();
    Timeline timeline = timelines.of(folder.name());
    timeline.secrets().ifPresent(capturer.secrets()::read);
    Optional.ofNullable(unstoredSecrets.get(folder.name())).ifPresent(capturer.secrets()::add);
    Optional<ObjectId> latest = timeline.latestSnapshot();
    long readBefore = capturer.filesRead();
    try {
      return latest.isEmpty() && original.isPresent()
          ? capturer.captureCopy(original.get(), folder.sweeps(), folder.monitor())
          : capturer.capture(latest, folder.sweeps(), folder.monitor());
    } catch (RuntimeException e) {
      if (capturer.filesRead() > readBefore) {
        cleaner.cleanAfterNextCheckpoint();
      }
      throw e;
    }
  }

  /** The entry for a capture that was just made. It is not appended yet. */
  public TimelineEntry.Taken newCheckpoint(
      LockedFolder folder, String id, Owner owner, Capture capture) {
    Map<String, CheckoutHead> heads = new TreeMap<>();
    folder.capturer().repositories().forEach((path, found) -> heads.put(path, found.head()));
    return new TimelineEntry.Taken(
        id,
        folder.name(),
        engine.scheduler().now(),
        capture.id().toString(),
        owner.session(),
        owner.lock(),
        owner.mark(),
        Optional.ofNullable(heads.get("")).flatMap(CheckoutHead::commit),
        capture.skipped().stream().limit(MOST_UNCOVERED).toList(),
        Optional.of(folder.capturer().secrets().store().toString()),
        Optional.of(heads),
        FileStat.inodeOf(folder.root()));
  }

  /** As an earlier checkpoint, with the last snapshot, for a folder that cannot be captured now. */
  public TimelineEntry.Taken newCheckpointLike(
      LockedFolder folder, String id, TimelineEntry.Taken earlier, Optional<String> mark) {
    Timeline timeline = timelines.of(folder.name());
    return new TimelineEntry.Taken(
        id,
        folder.name(),
        engine.scheduler().now(),
        timeline.latestSnapshot().orElseThrow().toString(),
        earlier.session(),
        Optional.empty(),
        mark,
        earlier.head(),
        List.of(),
        timeline.secrets().map(ObjectId::toString),
        earlier.heads(),
        earlier.inode());
  }

  /** Keeps these out of the folder's snapshots from its next one on. It need not exist yet. */
  public void addSecrets(Path folder, Secrets secrets) {
    unstoredSecrets.merge(FileNames.text(PortableFiles.real(folder)), secrets, Secrets::plus);
  }

  /** Makes the next capture of a folder read every file. */
  public CompletableFuture<Void> rescan(Path path, ProgressMonitor monitor) {
    return locks.withLock(
        FolderNames.of(path),
        monitor,
        folder -> {
          folder.capturer().readAllNext();
          return CompletableFuture.allOf();
        });
  }

  /** Drops the checkpoints in and under these folders, and stops watching them. */
  public CompletableFuture<Integer> forget(List<Path> folders, ProgressMonitor monitor) {
    List<Path> tops = folders.stream().map(PortableFiles::real).toList();
    Predicate<String> within = name -> tops.stream().anyMatch(FolderNames.toPath(name)::startsWith);
    int dropped = cleaner.forget(taken -> within.test(taken.folder()), monitor);
    return locks.releaseAll(within).thenApply(released -> dropped);
  }
}
