package dev.muster.checkpoint.workspace.internal;

import static java.util.Objects.requireNonNull;

import dev.muster.checkpoint.git.internal.Repository;
import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.domain.PathContent;
import dev.muster.checkpoint.snapshot.internal.Batch;
import dev.muster.checkpoint.snapshot.internal.Snapshots;
import dev.muster.checkpoint.snapshot.internal.Stat;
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
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One folder's last capture, and the feed that says what has changed since. Its methods block, and
 * are called one at a time.
 */
public final class Workspace implements AutoCloseable {
  private static final long NEVER = -1;
  private static final long MOST_READ_AGAIN = 8 * 1024 * 1024;

  private final Path root;
  private final Bounds bounds;
  private final SnapshotStore store;
  private final Snapshots snapshots;
  private final Executor executor;
  private final ChangeFeed feed;
  private final Repositories repositories;
  private final FolderSecrets secrets;
  private @Nullable Capture last;
  private boolean scanNext;
  private boolean afterTurn;

  /** What an earlier process proved, sorted. Only the first capture needs it. */
  private long[] hint = new long[0];

  /** While this stays the same, the store still has all that the last capture put there. */
  private long trustedAt = NEVER;

  private long read;

  public Workspace(
      Path root,
      Bounds bounds,
      SnapshotStore store,
      Snapshots snapshots,
      FileEvents events,
      Executor executor) {
    this.root = root;
    this.bounds = bounds.resolved();
    this.store = store;
    this.snapshots = snapshots;
    this.executor = executor;
    this.feed = ChangeFeed.open(events, root, () -> {});
    this.repositories = new Repositories(root, bounds.environment());
    this.secrets = new FolderSecrets(root, this.bounds.leftOut(), snapshots);
  }

  public FolderSecrets secrets() {
    return secrets;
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
   */
  public Capture capture(Optional<ObjectId> stored, long sweeps, Job job) {
    if (last == null) {
      stored.ifPresent(this::load);
    }
    // A write through a mapping that is already in use changes neither size nor times.
    AtomicLong room = new AtomicLong(isSmall() ? MOST_READ_AGAIN : -1);
    Predicate<Stat> readAnyway =
        stat -> stat.size() <= room.get() && room.addAndGet(-stat.size()) >= 0;
    return capture(
        lastRoot(), (node, stat) -> isProved(node, stat) && !readAnyway.test(stat), sweeps, job);
  }

  private boolean isSmall() {
    return last != null && last.root.entries <= bounds.alwaysScanned();
  }

  /** Captures a folder, taking each file that has an original's size and mode to be the same. */
  public Capture captureCopy(Capture original, long sweeps, Job job) {
    trustedAt = NEVER;
    return capture(original.root, Node::resembles, sweeps, job);
  }

  /**
   * @param same whether a file with this stat holds what the previous capture has for it
   */
  private Capture capture(
      @Nullable Node previous, BiPredicate<Node, Stat> same, long sweeps, Job job) {
    long trust = sweeps + snapshots.faults();
    ChangeFeed.Changes changes = feed.take();
    Suspects suspects = new Suspects();
    suspects.deep =
        scanNext
            || isSmall()
            || changes.everything()
            || trust != trustedAt
            || repositories.rulesChanged();
    for (String path : changes.paths()) {
      Suspects suspect = suspects.add(path, false);
      suspect.deep = true;
      suspect.reread = true;
    }
    if (suspects.deep || suspects.children.containsKey(".git")) {
      suspects.deep = true;
      repositories.reset();
    } else if (last != null) {
      (repositories.trackingChanged() ? last.uncovered() : last.troubles())
          .forEach(left -> suspects.add(left.path(), false));
      last.leftOut().entrySet().stream()
          .filter(left -> Stamps.isStampedFolder(left.getValue()))
          .forEach(left -> suspects.add(left.getKey(), false));
    }
    // A write raises an event for just one of a file's names.
    Set<String> linked = last == null || suspects.deep ? Set.of() : last.hardLinks();
    linked.forEach(path -> suspects.add(path, false));
    Capture capture = run(previous, suspects, same, trust == trustedAt, job);
    if (!suspects.deep && !linked.containsAll(capture.hardLinks())) {
      Suspects all = new Suspects();
      all.deep = true;
      capture = run(capture.root, all, same, true, job);
    }
    trustedAt = trust;
    scanNext = false;
    afterTurn = false;
    hint = new long[0];
    return capture;
  }

  /**
   * The last capture, with these paths read again whatever the feed and their stat say.
   *
   * @param forced those among them to capture even if they are ignored
   */
  public Capture reread(Collection<String> paths, Set<String> forced, Job job) {
    Suspects suspects = new Suspects();
    paths.forEach(path -> suspects.add(path, forced.contains(path)).reread = true);
    return run(lastRoot(), suspects, this::isProved, true, job);
  }

  private @Nullable Node lastRoot() {
    return last == null ? null : last.root;
  }

  private Capture run(
      @Nullable Node previous,
      Suspects suspects,
      BiPredicate<Node, Stat> same,
      boolean trusting,
      Job job) {
    BiPredicate<Node, Stat> unchanged =
        (node, stat) -> same.test(node, stat) && (trusting || store.has(node.entry.id()));
    try {
      Draft top = new Draft("", previous);
      Survey.Found found =
          new Survey(root, bounds, feed, repositories, secrets, unchanged, job, executor)
              .run(top, suspects);
      secrets.learn(found, afterTurn);
      List<Survey.Unread> unread = found.unread();
      read += unread.size();
      Batch batch = new Batch(store::put);
      new Intake(root, bounds.fileBytes(), store, secrets, job).run(unread, batch, executor);
      Node node = requireNonNull(top.finish(store, batch, trusting));
      batch.flush();

      last = new Capture(node);
      return last;
    } catch (RuntimeException | Error e) {
      feed.reset();
      throw e;
    }
  }

  private boolean isProved(Node node, Stat stat) {
    long proof = Node.proof(stat, node.entry.id());
    return node.proof == 0 ? Arrays.binarySearch(hint, proof) >= 0 : node.proof == proof;
  }

  private void load(ObjectId stored) {
    try {
      last =
          new Capture(
              Node.load(snapshots, "", new PathContent(PathContent.Kind.FOLDER, 0, stored)));
    } catch (MusterException damaged) {
      // Every file is read again, which also puts back whatever the store has lost.
      return;
    }
    LongBuffer proofs =
        ByteBuffer.wrap(store.loadHint(hintName()).orElse(new byte[0])).asLongBuffer();
    hint = new long[proofs.remaining()];
    proofs.get(hint);
    Arrays.sort(hint);
  }

  /** How many files it has set out to read and store. */
  public long stored() {
    return read;
  }

  /**
   * The repositories in the folder, and under the empty path the one that it is in. Ask after a
   * capture.
   */
  public Map<String, Repository> repositories() {
    return repositories.byFolder();
  }

  /** Makes the next capture read every file. */
  public void distrust() {
    feed.reset();
    hint = new long[0];
    store.saveHint(hintName(), new byte[0]);
    if (last != null) {
      last = new Capture(last.root.unproved());
    }
  }

  private String hintName() {
    return "proofs 1 " + FileNames.text(root);
  }

  @Override
  public void close() {
    feed.close();
    if (last != null && read > 0) {
      ByteBuffer proofs = ByteBuffer.allocate(Long.BYTES * last.root.entries);
      last.root.walk(
          "",
          node -> node.proof != 0 || node.entry.isFolder(),
          (path, node) -> proofs.putLong(node.entry.isFolder() ? 0 : node.proof));
      store.saveHint(hintName(), Arrays.copyOf(proofs.array(), proofs.position()));
    }
  }
}
