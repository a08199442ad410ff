package dev.muster.checkpoint.timeline.internal;

import dev.muster.checkpoint.apply.internal.UserCommit;
import dev.muster.checkpoint.git.internal.CheckoutHead;
import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.domain.Uncovered;
import dev.muster.core.machine.internal.Added;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Something that happened to a folder, stored as one of the store's notes. A record's name and its
 * components' names are the stored format. An object's id is written in hexadecimal.
 */
public sealed interface TimelineEntry {
  /** That of the checkpoint which it is, or is about. Not for {@link Swept}, which has none. */
  default String id() {
    return checkpoint().orElseThrow().id();
  }

  /** Not for {@link Swept}, which is of every folder. */
  default String folder() {
    return checkpoint().orElseThrow().folder();
  }

  /** The checkpoint that it is, or that it saved. */
  default Optional<Taken> checkpoint() {
    return this instanceof RewindBegan e
        ? Optional.of(e.saved())
        : this instanceof Taken taken ? Optional.of(taken) : Optional.empty();
  }

  /** How the folder stood at this entry. */
  default Optional<ObjectId> snapshotId() {
    return (this instanceof TurnEnded e
            ? Optional.of(e.snapshot())
            : checkpoint().map(Taken::snapshot))
        .map(ObjectId::parse);
  }

  /** Every earlier entry was dropped, with the objects that only they needed. Those kept follow. */
  record Swept() implements TimelineEntry {}

  /**
   * A checkpoint.
   *
   * @param slot for a turn, which of the folder's turn locks it holds while it runs
   * @param mark where the conversation stood; a turn's is found from its id
   * @param head the commit that was checked out
   * @param secrets the id of the folder's rule for secrets
   * @param heads what was checked out in the folder, under the empty path, and in those under it
   * @param inode the folder's, by which it is known after a rename
   */
  record Taken(
      String id,
      String folder,
      Instant at,
      String snapshot,
      Optional<String> session,
      Optional<Integer> slot,
      Optional<String> mark,
      Optional<String> head,
      List<Uncovered> uncovered,
      @Added Optional<String> secrets,
      @Added Optional<Map<String, CheckoutHead>> heads,
      @Added Optional<Long> inode)
      implements TimelineEntry {
    /**
     * What was checked out in a folder of the snapshot, if it had a repository and that is known.
     */
    public Optional<CheckoutHead> headAt(String path) {
      return heads.isPresent()
          ? Optional.ofNullable(heads.get().get(path))
          : head.filter(commit -> path.isEmpty())
              .map(commit -> new CheckoutHead(Optional.empty(), head));
    }

    public ObjectId tree() {
      return ObjectId.parse(snapshot);
    }

    Taken movedTo(String newFolder) {
      return new Taken(
          id, newFolder, at, snapshot, session, slot, mark, head, uncovered, secrets, heads, inode);
    }
  }

  /** How the folder stood when a turn had ended. */
  record TurnEnded(String id, String folder, String snapshot, @Added Optional<TurnReport> report)
      implements TimelineEntry {}

  /**
   * A rewind or an apply is about to write.
   *
   * @param saved how things stood before; its id is the rewind's
   * @param steps the id of its change list
   * @param overwrote the conflicts that it was forced past, if any
   */
  record RewindBegan(
      Taken saved,
      RewindBegan.Target target,
      String steps,
      Optional<RewindBegan.Move> move,
      @Added Optional<List<String>> overwrote,
      @Added Optional<RewindBegan.Apply> apply)
      implements TimelineEntry {
    /** What an apply stores beside its steps. Its target names no checkpoint. */
    public record Apply(String note, Optional<UserCommit> commit) {}

    /** The stored form of a plan's target. */
    public record Target(
        String checkpoint, String folder, Scope scope, Optional<String> file, boolean redo) {}

    /** The stored form of a conversation's move. */
    public record Move(String session, String from, String to) {}

    /** The stored form of a rewind's scope. */
    public enum Scope {
      CODE,
      CONVERSATION,
      BOTH
    }
  }

  /** A rewind was finished, or else undone. */
  record RewindEnded(String id, String folder, boolean applied) implements TimelineEntry {}
}
