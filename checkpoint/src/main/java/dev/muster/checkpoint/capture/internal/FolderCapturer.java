package dev.muster.checkpoint.capture.internal;

import static java.util.Objects.requireNonNull;

import dev.muster.checkpoint.git.internal.CheckoutRepository;
import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.domain.PathContent;
import dev.muster.checkpoint.snapshot.internal.FileStat;
import dev.muster.checkpoint.snapshot.internal.ObjectBatch;
import dev.muster.checkpoint.snapshot.internal.Snapshots;
import dev.muster.checkpoint.snapshot.spi.SnapshotStore;
import dev.muster.core.MusterException;
import dev.muster.core.files.internal.ChangeFeed;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.files.spi.FileEvents;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Captures one folder again and again: a {@link FolderScanner} finds the files that may have
 * changed, and a {@link ContentReader} stores them. It keeps the last capture, and the feed that
 * says what has changed since. Its methods block, and are called one at a time.
 */
public final class FolderCapturer implements AutoCloseable {
  private static final long NEVER = -1;
  private static final long MOST_READ_AGAIN = 8 * 1024 * 1024;

  private final Path root;
  private final CaptureSettings settings;
  private final SnapshotStore store;
  private final Snapshots snapshots;
  private final Executor executor;
  private final ChangeFeed feed;
  private final FolderRepositories repositories;
  private final FolderSecrets secrets;
  private @Nullable Capture last;
  private boolean scanNext;
  private boolean afterTurn;
  private boolean watchesLost;
  private boolean onlyCheckout;

  /** What an earlier process saved, sorted. Only the first capture needs it. */
  private long[] savedStatHashes = new long[0];

  /** While this stays the same, the store still has all that the last capture put there. */
  private long lastStoreVersion = NEVER;

  private long filesRead;
  private long checkedOutAt = Long.MIN_VALUE;

  public FolderCapturer(
      Path root,
      CaptureSettings settings,
      SnapshotStore store,
      Snapshots snapshots,
      FileEvents events,
      Executor executor) {
    this.root = root;
    this.settings = settings.resolved();
    this.store = store;
    this.snapshots = snapshots;
    this.executor = executor;
    this.feed = ChangeFeed.open(events, root, () -> {});
    this.repositories = new FolderRepositories(root, settings.environment());
    this.secrets = new FolderSecrets(root, this.settings.leftOut(), snapshots);
  }

  public FolderSecrets secrets() {
    return secrets;
  }

  /**
   * Says that whatever last changed before this time is as a checkout wrote it.
   *
   * @param millis read from the folder's file system, whose clock can differ from ours
   */
  public void checkedOutAt(long millis) {
    checkedOutAt = millis;
  }

  /**
   * Whether a first capture passes over every file that is not as it was checked out. What is
   * captured stays captured, and a command that is at work may not yet have written the rule that
   * ignores its files.
   */
  public void onlyCheckout(boolean only) {
    onlyCheckout = only;
  }

  /** Empty before the first capture. */
  public Optional<Capture> last() {
    return Optional.ofNullable(last);
  }

  /** Makes the next capture compare every path's stat, since a write need not raise an event. */
  public void scanNext() {
    scanNext = true;
  }

  /** As {@link #scanNext}, and what that capture finds may be an agent's work. */
  public void turnEnded() {
    scanNext = true;
    afterTurn = true;
  }

  /**
   * Captures the folder.
   *
   * @param stored its latest snapshot in the store, to start from if this is the first capture
   * @param sweeps goes up whenever the store may have dropped objects
   * @param mayGoOn as in {@link ContentReader#readAll}
   */
  public Capture capture(
      Optional<ObjectId> stored, long sweeps, ProgressMonitor monitor, Optional<Runnable> mayGoOn) {
    if (last == null) {
      stored.ifPresent(this::load);
    }
    // A write through a mapping that is already in use changes neither size nor times.
    AtomicLong room = new AtomicLong(isSmall() ? MOST_READ_AGAIN : -1);
    Predicate<FileStat> readAnyway =
        stat -> stat.size() <= room.get() && room.addAndGet(-stat.size()) >= 0;
    return capture(
        lastRoot(),
        (node, stat) -> hasSameStat(node, stat) && !readAnyway.test(stat),
        sweeps,
        monitor,
        mayGoOn);
  }

  private boolean isSmall() {
    return last != null && last.root.entries <= settings.alwaysScanned();
  }

  /** Captures a fresh checkout, and reads no file that another of its commit was read for. */
  public Capture captureCopy(Capture original, long sweeps, ProgressMonitor monitor) {
    lastStoreVersion = NEVER;
    return capture(
        original.root,
        (node, stat) -> stat.changedAt() < checkedOutAt && node.matchesCopy(stat),
        sweeps,
        monitor,
        Optional.empty());
  }

  /**
   * @param same whether a file with this stat holds what the previous capture has for it
   */
  private Capture capture(
      @Nullable CapturedNode previous,
      BiPredicate<CapturedNode, FileStat> same,
      long sweeps,
      ProgressMonitor monitor,
      Optional<Runnable> mayGoOn) {
    long storeVersion = sweeps + snapshots.faults();
    ChangeFeed.Changes changes = feed.take();
    DirtyPaths dirty = new DirtyPaths();
    watchesLost = changes.everything();
    dirty.deep =
        scanNext
            || isSmall()
            || changes.everything()
            || storeVersion != lastStoreVersion
            || repositories.rulesChanged();
    for (String path : changes.paths()) {
      DirtyPaths changed = dirty.add(path, false);
      changed.deep = true;
      changed.reread = true;
    }
    if (dirty.deep || dirty.children.containsKey(".git")) {
      dirty.deep = true;
      repositories.reset();
    } else if (last != null) {
      (repositories.trackingChanged() ? last.uncovered() : last.skipped())
          .forEach(left -> dirty.add(left.path(), false));
      last.uncoveredContents().entrySet().stream()
          .filter(left -> UncoveredStamps.isStampedFolder(left.getValue()))
          .forEach(left -> dirty.add(left.getKey(), false));
    }
    // A write raises an event for just one of a file's names.
    Set<String> linked = last == null || dirty.deep ? Set.of() : last.hardLinks();
    linked.forEach(path -> dirty.add(path, false));
    Capture capture =
        scanAndRead(
            previous,
            dirty,
            same,
            storeVersion == lastStoreVersion,
            monitor,
            mayGoOn.filter(any -> dirty.deep));
    watchesLost = false;
    if (!dirty.deep && !linked.containsAll(capture.hardLinks())) {
      DirtyPaths all = new DirtyPaths();
      all.deep = true;
      capture = scanAndRead(capture.root, all, same, true, monitor, Optional.empty());
    }
    lastStoreVersion = storeVersion;
    scanNext = false;
    afterTurn = false;
    savedStatHashes = new long[0];
    return capture;
  }

  /**
   * The last capture, with these paths read again whatever the feed and their stat say.
   *
   * @param forced those among them to capture even if they are ignored
   */
  public Capture reread(Collection<String> paths, Set<String> forced, ProgressMonitor monitor) {
    DirtyPaths dirty = new DirtyPaths();
    paths.forEach(path -> dirty.add(path, forced.contains(path)).reread = true);
    return scanAndRead(lastRoot(), dirty, this::hasSameStat, true, monitor, Optional.empty());
  }

  private @Nullable CapturedNode lastRoot() {
    return last == null ? null : last.root;
  }

  private Capture scanAndRead(
      @Nullable CapturedNode previous,
      DirtyPaths dirty,
      BiPredicate<CapturedNode, FileStat> same,
      boolean storeIntact,
      ProgressMonitor monitor,
      Optional<Runnable> mayGoOn) {
    BiPredicate<CapturedNode, FileStat> unchanged =
        (node, stat) -> same.test(node, stat) && (storeIntact || store.has(node.entry.id()));
    boolean whole = !onlyCheckout || previous != null;
    FolderScanner.Trust trust =
        new FolderScanner.Trust(
            unchanged, storeIntact && !isSmall(), !watchesLost, checkedOutAt, whole);
    // A turn's end scans in any case, as must the capture after a partial one. Watching can begin
    // then.
    Consumer<String> cover =
        !whole || (mayGoOn.isPresent() && previous == null) ? folder -> feed.reset() : feed::cover;
    try {
      PendingNode top = new PendingNode("", previous);
      List<FolderScanner.UnreadFile> unread =
          new FolderScanner(root, settings, cover, repositories, secrets, trust, monitor, executor)
              .scan(top, dirty, afterTurn);
      filesRead += unread.size();
      ObjectBatch batch = new ObjectBatch(store::put);
      new ContentReader(root, settings.fileBytes(), store, secrets, monitor)
          .readAll(unread, batch, executor, mayGoOn);
      CapturedNode node = requireNonNull(top.toNode(store, batch, storeIntact));
      batch.flush();

      last = new Capture(node);
      return last;
    } catch (RuntimeException | Error e) {
      feed.reset();
      throw e;
    }
  }

  private boolean hasSameStat(CapturedNode node, FileStat stat) {
    long statHash = CapturedNode.statHash(stat, node.entry.id());
    return node.statHash == 0
        ? Arrays.binarySearch(savedStatHashes, statHash) >= 0
        : node.statHash == statHash;
  }

  private void load(ObjectId stored) {
    try {
      last =
          new Capture(
              CapturedNode.load(
                  snapshots, "", new PathContent(PathContent.Kind.FOLDER, 0, stored)));
    } catch (MusterException damaged) {
      // Every file is read again, which also puts back whatever the store has lost.
      return;
    }
    LongBuffer statHashes =
        ByteBuffer.wrap(store.loadHint(hintName()).orElse(new byte[0])).asLongBuffer();
    savedStatHashes = new long[statHashes.remaining()];
    statHashes.get(savedStatHashes);
    Arrays.sort(savedStatHashes);
  }

  /** How many files it has set out to read and store. */
  public long filesRead() {
    return filesRead;
  }

  /**
   * The repositories in the folder, and under the empty path the one that it is in. Ask after a
   * capture.
   */
  public Map<String, CheckoutRepository> repositories() {
    return repositories.byFolder();
  }

  /** Makes the next capture read every file. */
  public void readAllNext() {
    feed.reset();
    savedStatHashes = new long[0];
    store.saveHint(hintName(), new byte[0]);
    if (last != null) {
      last = new Capture(last.root.withoutStatHashes());
    }
  }

  private String hintName() {
    // Stores already have hints under this name.
    return "proofs 1 " + FileNames.text(root);
  }

  @Override
  public void close() {
    feed.close();
    if (last != null && filesRead > 0) {
      ByteBuffer statHashes = ByteBuffer.allocate(Long.BYTES * last.root.entries);
      last.root.walk(
          "",
          node -> node.statHash != 0 || node.entry.isFolder(),
          (path, node) -> statHashes.putLong(node.entry.isFolder() ? 0 : node.statHash));
      store.saveHint(hintName(), Arrays.copyOf(statHashes.array(), statHashes.position()));
    }
  }
}
