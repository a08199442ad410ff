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
import dev.muster.checkpoint.timeline.internal.TimelineEntry.Taken;
import dev.muster.core.MusterException;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.files.internal.PortableFiles;
import dev.muster.core.git.internal.Secrets;
import dev.muster.core.internal.Futures;
import dev.muster.core.session.Conversations;
import dev.muster.core.session.spi.TurnHook;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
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

  /** More than an agent has to stop, and less than a hook has, which may be the one who waits. */
  private static final Duration ENDING_LIMIT = Duration.ofSeconds(10);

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

  /** When runs' worktrees were checked out, until their first capture. */
  private final Map<String, Instant> checkouts = new ConcurrentHashMap<>();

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
   * Whose checkpoint it is, as {@link Taken} has it.
   *
   * @param slot present only for a turn's: the number of the lock that the turn holds
   */
  private record Owner(Optional<String> session, Optional<Integer> slot, Optional<String> mark) {}

  public CompletableFuture<Checkpoint> take(Path path, ProgressMonitor monitor) {
    renamed.follow(path, monitor);
    return take(FolderNames.of(path), Optional.empty(), Optional.empty(), monitor);
  }

  public CompletableFuture<Checkpoint> takeCopy(Path path, Path original, ProgressMonitor monitor) {
    String copy = FolderNames.of(path);
    return locks
        .withLock(FolderNames.of(original), monitor, folder -> completedFuture(checkoutOf(folder)))
        .thenCompose(captured -> take(copy, Optional.empty(), Optional.of(captured), monitor));
  }

  /** A turn or a command may be at work there by now. */
  private Capture checkoutOf(LockedFolder original) {
    FolderCapturer capturer = original.capturer();
    capturer.onlyCheckout(true);
    try {
      return capturer.last().orElseGet(() -> capture(original));
    } finally {
      capturer.onlyCheckout(false);
    }
  }

  public CompletableFuture<Checkpoint> takeInSession(String session, ProgressMonitor monitor) {
    return conversations
        .outline(Optional.of(session))
        .thenApply(outline -> outline.flatMap(Conversations.Outline::folder))
        .thenApply(path -> path.orElseThrow(() -> SessionConversations.unknownSession(session)))
        .thenComposeAsync(
            path -> take(FolderNames.of(path), Optional.of(session), Optional.empty(), monitor),
            engine.executor());
  }

  /** Cleaning may rewrite the whole store, so it comes after the lock is released. */
  private CompletableFuture<Checkpoint> take(
      String name, Optional<String> session, Optional<Capture> original, ProgressMonitor monitor) {
    return locks
        .withLock(name, monitor, folder -> takeLocked(folder, session, original))
        .thenCompose(
            taken -> engine.blocking(() -> cleaner.cleanIfDue(monitor)).thenApply(dropped -> taken))
        .thenApply(taken -> new CheckpointValue(taken, false, taken.mark().isPresent()));
  }

  /** The conversation is read here, when no turn can begin. */
  private CompletableFuture<Taken> takeLocked(
      LockedFolder folder, Optional<String> session, Optional<Capture> original) {
    return conversations
        .outline(session)
        .thenCompose(
            outline -> {
              if (outline.filter(Conversations.Outline::isBusy).isPresent()) {
                throw new MusterException(
                    "the session is in the middle of a turn, which has its own checkpoint");
              }
              Owner owner =
                  new Owner(session, Optional.empty(), outline.map(Conversations.Outline::mark));
              return afterEditorSaves(
                  folder, () -> record(folder, engine.newId(), owner, original, Optional.empty()));
            });
  }

  /**
   * Takes the checkpoint at the start of a turn.
   *
   * @param mayGoOn present for a turn that may not edit. It is completed if the turn can begin
   *     while a fresh checkout is still being read; a failure after that is given at the turn's
   *     end.
   */
  public CompletableFuture<?> beginTurn(
      TurnHook.Context context,
      ProgressMonitor monitor,
      Optional<CompletableFuture<Void>> mayGoOn) {
    renamed.follow(context.folder(), monitor);
    RunningTurn turn = turns.add(context, false);
    CompletableFuture<Taken> taken =
        locks.withLock(
            turn.folder,
            monitor,
            folder ->
                afterEditorSaves(
                    folder,
                    () -> {
                      if (mayGoOn.filter(CompletableFuture::isDone).isPresent()) {
                        throw new MusterException("the snapshot store was cleaned meanwhile");
                      }
                      Optional<Integer> lock = Optional.of(turn.acquireLock(context.turn()));
                      Owner owner =
                          new Owner(Optional.of(context.session()), lock, Optional.empty());
                      return record(
                          folder,
                          context.turn(),
                          owner,
                          Optional.empty(),
                          mayGoOn.map(early -> () -> early.complete(null)));
                    }));
    mayGoOn.ifPresent(early -> early.thenRun(() -> turn.lateCheckpoint = taken));
    return taken;
  }

  /**
   * The editor is not asked to save: what the user typed meanwhile would count as the agent's.
   *
   * @param last follows the record, even one that failed. A rewind waits for it, since the session
   *     is busy until then
   */
  public CompletableFuture<Void> endTurn(
      TurnHook.Context context, ProgressMonitor monitor, Supplier<CompletableFuture<Void>> last) {
    Optional<RunningTurn> turn = turns.find(context.session());
    CompletableFuture<Void> recorded =
        Futures.guard(
            () ->
                locks.withLock(
                    turn.map(known -> known.folder)
                        .orElseGet(() -> FolderNames.ofPossiblyGone(context.folder())),
                    monitor,
                    folder -> recordEnd(folder, context, turn)));
    return Futures.allSettled(List.of(recorded))
        .thenRun(() -> turn.ifPresent(RunningTurn::end))
        .thenCompose(ended -> last.get())
        .whenComplete((done, failure) -> turn.ifPresent(turns::remove))
        .thenCompose(
            done ->
                CompletableFuture.allOf(
                    turn.<CompletableFuture<?>>map(known -> known.lateCheckpoint).orElse(recorded),
                    recorded));
  }

  /**
   * As {@link FolderLocks#withLock}, after the turns there that have ended and whose hook has not.
   * A host hears of a turn's end before its hooks have run, and that is when it asks about the
   * turn.
   */
  public <T> CompletableFuture<T> withLockAfterEndedTurns(
      String folder, ProgressMonitor monitor, Function<LockedFolder, CompletableFuture<T>> work) {
    return ofEndedTurns(folder, turn -> turn.over)
        .thenCompose(recorded -> locks.withLock(folder, monitor, work));
  }

  /**
   * The same for work that changes no file. It may be a hook's that comes before ours, so it waits
   * for the agent alone, and records the turn's end itself.
   */
  public <T> CompletableFuture<T> withLockToRead(
      String folder, ProgressMonitor monitor, Function<LockedFolder, CompletableFuture<T>> work) {
    return ofEndedTurns(folder, turn -> CompletableFuture.anyOf(turn.ended, turn.agentStopped))
        .thenCompose(
            stopped ->
                Futures.allSettled(
                    turns.overlapping(folder).stream()
                        .filter(turn -> turn.agentStopped.isDone() && !turn.ended.isDone())
                        .map(turn -> recordEarly(turn, monitor))
                        .toList()))
        .thenCompose(recorded -> locks.withLock(folder, monitor, work));
  }

  private CompletableFuture<Void> ofEndedTurns(
      String folder, Function<RunningTurn, CompletableFuture<?>> awaited) {
    return Futures.allSettled(
        turns.overlapping(folder).stream().map(turn -> ifEnded(turn, awaited)).toList());
  }

  private CompletableFuture<Void> ifEnded(
      RunningTurn turn, Function<RunningTurn, CompletableFuture<?>> awaited) {
    return conversations
        .outline(Optional.of(turn.session))
        .thenCompose(
            outline ->
                outline.filter(known -> !known.isBusy()).isPresent()
                    ? engine.within(
                        ENDING_LIMIT, "the turn's end", () -> awaited.apply(turn).thenRun(() -> {}))
                    : CompletableFuture.allOf());
  }

  private CompletableFuture<Void> recordEarly(RunningTurn turn, ProgressMonitor monitor) {
    return locks.withLock(
        turn.folder,
        monitor,
        folder ->
            turn.ended.isDone()
                ? CompletableFuture.allOf()
                : recordEnd(folder, turn.agentStopped.join(), Optional.of(turn)));
  }

  /** An early record is replaced, for what hooks wrote since, unless another entry rests on it. */
  private CompletableFuture<Void> recordEnd(
      LockedFolder folder, TurnHook.Context context, Optional<RunningTurn> turn) {
    Timeline timeline = timelines.of(folder.name());
    if (turn.filter(known -> known.ended.isDone()).isPresent()
        ? Timeline.endsWithEndOf(timeline.entries(), context.turn())
        : timeline.checkpoints().stream().anyMatch(taken -> taken.id().equals(context.turn()))) {
      folder.capturer().turnEnded();
      Capture end = capture(folder);
      TurnReport report =
          turn.map(known -> known.report(end, context.toolCalls())).orElse(TurnReport.UNSEEN);
      timelines.append(
          new TimelineEntry.TurnEnded(
              context.turn(), folder.name(), end.id().toString(), Optional.of(report)),
          folder);
    }
    // Under the lock, so that the call that is next in line finds the folder idle.
    turn.ifPresent(RunningTurn::end);
    return CompletableFuture.allOf();
  }

  private Taken record(
      LockedFolder folder,
      String id,
      Owner owner,
      Optional<Capture> original,
      Optional<Runnable> mayGoOn) {
    Secrets secrets = unstoredSecrets.getOrDefault(folder.name(), Secrets.NONE);
    Map<String, CheckoutHead> heads = new TreeMap<>();
    // A turn that has gone on can move them.
    Optional<Runnable> afterHeads =
        mayGoOn.map(
            goOn ->
                () -> {
                  addHeads(folder, heads);
                  goOn.run();
                });
    Taken taken = newCheckpoint(folder, id, owner, capture(folder, original, afterHeads), heads);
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
    return capture(folder, Optional.empty(), Optional.empty());
  }

  private Capture capture(
      LockedFolder folder, Optional<Capture> original, Optional<Runnable> mayGoOn) {
    FolderCapturer capturer = folder.capturer();
    Optional.ofNullable(checkouts.remove(folder.name()))
        .ifPresent(at -> capturer.checkedOutAt(at.toEpochMilli()));
    Timeline timeline = timelines.of(folder.name());
    timeline.secrets().ifPresent(capturer.secrets()::read);
    Optional.ofNullable(unstoredSecrets.get(folder.name())).ifPresent(capturer.secrets()::add);
    Optional<ObjectId> latest = timeline.latestSnapshot();
    long readBefore = capturer.filesRead();
    try {
      return latest.isEmpty() && original.isPresent()
          ? capturer.captureCopy(original.get(), folder.sweeps(), folder.monitor())
          : capturer.capture(latest, folder.sweeps(), folder.monitor(), mayGoOn);
    } catch (RuntimeException e) {
      if (capturer.filesRead() > readBefore) {
        cleaner.cleanAfterNextCheckpoint();
      }
      throw e;
    }
  }

  private static void addHeads(LockedFolder folder, Map<String, CheckoutHead> heads) {
    folder
        .capturer()
        .repositories()
        .forEach((path, found) -> heads.computeIfAbsent(path, unread -> found.head()));
  }

  private Taken newCheckpoint(
      LockedFolder folder,
      String id,
      Owner owner,
      Capture capture,
      Map<String, CheckoutHead> heads) {
    addHeads(folder, heads);
    return new Taken(
        id,
        folder.name(),
        engine.scheduler().now(),
        capture.id().toString(),
        owner.session(),
        owner.slot(),
        owner.mark(),
        Optional.ofNullable(heads.get("")).flatMap(CheckoutHead::commit),
        capture.skipped().stream().limit(MOST_UNCOVERED).toList(),
        Optional.of(folder.capturer().secrets().store().toString()),
        Optional.of(heads),
        FileStat.inodeOf(folder.root()));
  }

  /**
   * The entry for how things stand before a rewind. It is not appended yet. Only a conversation's
   * rewind gets this far with a folder that cannot be captured, and it saves the last snapshot.
   */
  public Taken beforeRewind(
      LockedFolder folder, String id, Taken target, Optional<String> mark, Supplier<Capture> now) {
    Capture capture;
    try {
      capture = now.get();
    } catch (MusterException cannotCapture) {
      Timeline timeline = timelines.of(folder.name());
      return new Taken(
          id,
          folder.name(),
          engine.scheduler().now(),
          timeline.latestSnapshot().orElseThrow().toString(),
          target.session(),
          Optional.empty(),
          mark,
          target.head(),
          List.of(),
          timeline.secrets().map(ObjectId::toString),
          target.heads(),
          target.inode());
    }
    return newCheckpoint(
        folder, id, new Owner(target.session(), Optional.empty(), mark), capture, new TreeMap<>());
  }

  /** Keeps these out of the folder's snapshots from its next one on. It need not exist yet. */
  public void addSecrets(Path folder, Secrets secrets) {
    unstoredSecrets.merge(FileNames.text(PortableFiles.real(folder)), secrets, Secrets::plus);
  }

  /** As {@link FolderCapturer#checkedOutAt}. */
  public void checkedOut(Path folder, Instant at) {
    checkouts.put(FileNames.text(PortableFiles.real(folder)), at);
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
