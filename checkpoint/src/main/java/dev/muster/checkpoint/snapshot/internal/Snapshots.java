package dev.muster.checkpoint.snapshot.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.domain.PathChange;
import dev.muster.checkpoint.snapshot.domain.PathContent;
import dev.muster.checkpoint.snapshot.domain.Texts;
import dev.muster.checkpoint.snapshot.spi.SnapshotStore;
import dev.muster.core.MusterException;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.text.internal.Excerpts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Reads and compares what a store holds, and refuses an object that does not match its id. */
public final class Snapshots implements Texts {
  private static final int TEXT_LIMIT = 8 * 1024 * 1024;

  private final SnapshotStore store;
  private final AtomicLong faults = new AtomicLong();

  public Snapshots(SnapshotStore store) {
    this.store = store;
  }

  /** How often an object was found missing or damaged. Any other may then be missing too. */
  public long faults() {
    return faults.get();
  }

  /** Throws a {@link MusterException} if it is missing or damaged. */
  public byte[] bytes(ObjectId id) {
    try {
      byte[] bytes = store.get(id).orElseThrow(() -> damaged(id, "is missing"));
      if (!Hashes.of(bytes).equals(id)) {
        throw damaged(id, "does not match its hash");
      }
      return bytes;
    } catch (MusterException e) {
      faults.incrementAndGet();
      throw e;
    }
  }

  private static MusterException damaged(ObjectId id, String how) {
    return new MusterException(
        "the snapshot store is damaged: object " + id.toString().substring(0, 12) + " " + how);
  }

  public boolean has(ObjectId id) {
    return store.has(id);
  }

  /** Whether an object is gone for good, and not merely unreadable for now. */
  public boolean isLost(ObjectId id) {
    try {
      bytes(id);
      return false;
    } catch (MusterException e) {
      if (store.has(id)) {
        throw e;
      }
      return true;
    }
  }

  /** Throws, naming the path, unless both sides of every change can be read. */
  public void verify(List<PathChange> changes) {
    for (PathChange change : changes) {
      try {
        objects(change).forEach(this::bytes);
      } catch (MusterException e) {
        throw new MusterException(
            Excerpts.line(change.path(), 200) + " cannot be restored: " + e.getMessage(), e);
      }
    }
  }

  public static Stream<ObjectId> objects(PathChange change) {
    return Stream.of(change.before().id(), change.after().id())
        .filter(id -> !id.equals(ObjectId.NONE));
  }

  /** A tree's entries; none for {@link ObjectId#NONE}. */
  public SortedMap<String, PathContent> tree(ObjectId id) {
    return id.equals(ObjectId.NONE) ? new TreeMap<>() : Listings.readTree(bytes(id));
  }

  public List<PathChange> changes(ObjectId id) {
    return Listings.readChanges(bytes(id));
  }

  public ObjectId keep(List<PathChange> changes) {
    return keep(Listings.changes(changes));
  }

  @Override
  public ObjectId keep(String raw) {
    return keep(raw.getBytes(ISO_8859_1));
  }

  public ObjectId keep(byte[] bytes) {
    ObjectId id = Hashes.of(bytes);
    if (!store.has(id)) {
      store.put(Map.of(id, bytes));
    }
    return id;
  }

  @Override
  public Optional<String> read(ObjectId id) {
    return Optional.of(bytes(id))
        .filter(bytes -> bytes.length <= TEXT_LIMIT)
        .map(bytes -> new String(bytes, ISO_8859_1))
        .filter(raw -> raw.indexOf('\0') < 0);
  }

  @Override
  public String readable(String raw) {
    return new String(raw.getBytes(ISO_8859_1), UTF_8);
  }

  /** What differs between two snapshots, each folder before what is in it. */
  public List<PathChange> diff(ObjectId from, ObjectId to) {
    return diff(from, to, change -> false);
  }

  /** Whether a rewind from one snapshot to another would have anything to write. */
  public boolean differ(ObjectId from, ObjectId to) {
    return diff(from, to, PathChange::isCovered).stream().anyMatch(PathChange::isCovered);
  }

  private List<PathChange> diff(ObjectId from, ObjectId to, Predicate<PathChange> enough) {
    List<PathChange> changes = new ArrayList<>();
    diff(
        "",
        new PathContent(PathContent.Kind.FOLDER, 0, from),
        new PathContent(PathContent.Kind.FOLDER, 0, to),
        change -> changes.add(change) && !enough.test(change));
    return changes;
  }

  /** Gives whether to go on, as the receiver does. */
  private boolean diff(
      String path, PathContent before, PathContent after, Predicate<PathChange> receiver) {
    if (before.equals(after)) {
      return true;
    }
    if (!shallow(before).equals(shallow(after))
        && !receiver.test(new PathChange(path, shallow(before), shallow(after)))) {
      return false;
    }
    Map<String, PathContent> old = before.isFolder() ? tree(before.id()) : Map.of();
    Map<String, PathContent> fresh = after.isFolder() ? tree(after.id()) : Map.of();
    SortedSet<String> names = new TreeSet<>(old.keySet());
    names.addAll(fresh.keySet());
    for (String name : names) {
      if (!diff(
          FileNames.child(path, name),
          old.getOrDefault(name, unlistedChild(before)),
          fresh.getOrDefault(name, unlistedChild(after)),
          receiver)) {
        return false;
      }
    }
    return true;
  }

  /**
   * An entry as a change has it: a folder is only its mode, and what was not captured only the part
   * of its id that changes with its content.
   */
  public static PathContent shallow(PathContent entry) {
    if (!entry.isCovered()) {
      return new PathContent(entry.kind(), 0, new ObjectId(entry.id().a(), 0, 0, 0));
    }
    return entry.isFolder() ? PathContent.folder(entry.mode()) : entry;
  }

  /** What is known of a name that an entry does not list: nothing, if it was not captured. */
  public static PathContent unlistedChild(PathContent entry) {
    return entry.isCovered() ? PathContent.ABSENT : entry;
  }

  /** The names in one of a snapshot's folders; none if it has no such folder. */
  public Set<String> names(ObjectId snapshot, String folder) {
    SortedMap<String, PathContent> entries = tree(snapshot);
    for (String name : folder.isEmpty() ? new String[0] : folder.split("/", -1)) {
      PathContent entry = entries.getOrDefault(name, PathContent.ABSENT);
      entries = tree(entry.isFolder() ? entry.id() : ObjectId.NONE);
    }
    return entries.keySet();
  }

  /** Adds the objects that a snapshot needs, as far as its trees can still be read. */
  public void collectObjects(ObjectId tree, Set<ObjectId> found, Set<ObjectId> treesRead) {
    found.add(tree);
    if (treesRead.add(tree) && store.has(tree)) {
      for (PathContent entry : tree(tree).values()) {
        if (entry.isFolder()) {
          collectObjects(entry.id(), found, treesRead);
        } else {
          found.add(entry.id());
        }
      }
    }
  }
}
