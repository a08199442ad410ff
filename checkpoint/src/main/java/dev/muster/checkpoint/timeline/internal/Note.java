package dev.muster.checkpoint.timeline.internal;

import dev.muster.checkpoint.git.internal.Head;
import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.checkpoint.snapshot.domain.Uncovered;
import dev.muster.core.machine.internal.Added;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the store's notes say. A record's name and its components' names are the stored format. An
 * object's id is written in hexadecimal.
 */
public sealed interface Note {
  /** Every earlier note was dropped, with the objects that only they needed. Those kept follow. */
  record Swept() implements Note {}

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
      @Added Optional<Map<String, Head>> heads,
      @Added Optional<Long> inode)
      implements Note {
    /**
     * What was checked out in a folder of the snapshot, if it had a repository and that is known.
     */
    public Optional<Head> headAt(String path) {
      return heads.isPresent()
          ? Optional.ofNullable(heads.get().get(path))
          : head.filter(commit -> path.isEmpty()).map(commit -> new Head(Optional.empty(), head));
    }

    Taken in(String moved) {
      return new Taken(
          id, moved, at, snapshot, session, slot, mark, head, uncovered, secrets, heads, inode);
    }
  }

  /** How the folder stood when a turn had ended. */
  record TurnEnded(String id, String folder, String snapshot, @Added Optional<TurnReport> report)
      implements Note {}

  /**
   * A rewind is about to write.
   *
   * @param saved how things stood before; its id is the rewind's
   * @param steps the id of its change list
   * @param overwrote the conflicts that it was forced past, if any
   */
  record RewindBegan(
      Taken saved,
      RewindPlan.Target target,
      String steps,
      Optional<RewindPlan.Move> move,
      @Added Optional<List<String>> overwrote)
      implements Note {}

  /** A rewind was finished, or else undone. */
  record RewindEnded(String id, String folder, boolean applied) implements Note {}
}
