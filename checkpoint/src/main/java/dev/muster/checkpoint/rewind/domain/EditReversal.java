package dev.muster.checkpoint.rewind.domain;

import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.domain.PathChange;
import dev.muster.checkpoint.snapshot.domain.PathContent;
import dev.muster.checkpoint.snapshot.domain.Texts;
import dev.muster.checkpoint.text.internal.LineDiff;
import dev.muster.core.machine.internal.Immutable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Takes one path's changes back out of what is there now, keeping what others did in between. */
record EditReversal(Texts texts) {

  /**
   * What the path becomes; empty on a conflict.
   *
   * @param edits oldest first
   */
  Optional<PathContent> of(List<Edit> edits, PathContent now) {
    List<Edit> notUndone = Immutable.without(edits, edit -> edit.origin() == Edit.Origin.UNDONE);
    return reverse(joined(changes(edits)), now)
        .or(() -> reverse(joined(changes(notUndone)), now))
        .or(() -> reverse(joined(withoutLoops(edits)), now))
        .or(() -> reverse(joined(withoutLoops(notUndone)), now));
  }

  private static List<PathChange> changes(List<Edit> edits) {
    return edits.stream().map(Edit::change).toList();
  }

  /** Edits with nobody else's in between are one edit, and those that cancel out are none. */
  private static List<PathChange> joined(List<PathChange> edits) {
    List<PathChange> joined = new ArrayList<>();
    for (PathChange edit : edits) {
      PathChange next = edit;
      if (!joined.isEmpty() && joined.get(joined.size() - 1).after().equals(edit.before())) {
        next = new PathChange(edit.path(), joined.remove(joined.size() - 1).before(), edit.after());
      }
      if (!next.before().equals(next.after())) {
        joined.add(next);
      }
    }
    return joined;
  }

  /**
   * Where a rewind brought the path back to an earlier state, only the edits that led to that state
   * are still in it. A turn that does the same has overwritten what lay between, with nobody's
   * consent. A rewind to a new state may have brought back anything, so nothing before it is left
   * out.
   */
  private static List<PathChange> withoutLoops(List<Edit> edits) {
    Map<PathContent, List<PathChange>> ledTo = new HashMap<>();
    List<PathChange> all = changes(edits);
    List<PathChange> kept = List.of();
    for (int i = 0; i < edits.size(); i++) {
      PathChange change = all.get(i);
      Edit.Origin origin = edits.get(i).origin();
      ledTo.put(change.before(), kept);
      kept =
          origin == Edit.Origin.REWIND || origin == Edit.Origin.UNDONE
              ? ledTo.getOrDefault(change.after(), all.subList(0, i + 1))
              : Immutable.plus(kept, change);
      ledTo.put(change.after(), kept);
    }
    return kept;
  }

  private Optional<PathContent> reverse(List<PathChange> edits, PathContent now) {
    Optional<PathContent> state = Optional.of(now);
    for (int i = edits.size() - 1; i >= 0; i--) {
      PathChange edit = edits.get(i);
      state = state.flatMap(entry -> reverse(edit.before(), edit.after(), entry));
    }
    return state.filter(PathContent::isCovered);
  }

  private Optional<PathContent> reverse(PathContent before, PathContent after, PathContent now) {
    if (now.equals(after) || now.equals(before) || (now.isAbsent() && !after.isCovered())) {
      return Optional.of(before);
    }
    if (before.isFolder() && (now.isFolder() || (now.isAbsent() && after.isFolder()))) {
      return Optional.of(now);
    }
    if (after.isFolder() && now.isFolder()) {
      return Optional.of(before);
    }
    if (!Stream.of(before, after, now).allMatch(entry -> entry.kind() == PathContent.Kind.FILE)) {
      return Optional.empty();
    }
    int mode = now.mode() == after.mode() ? before.mode() : now.mode();
    return content(before.id(), after.id(), now.id())
        .map(id -> new PathContent(PathContent.Kind.FILE, mode, id));
  }

  private Optional<ObjectId> content(ObjectId before, ObjectId after, ObjectId now) {
    if (now.equals(after) || now.equals(before)) {
      return Optional.of(before);
    }
    if (before.equals(after)) {
      return Optional.of(now);
    }
    List<String> sides =
        Stream.of(after, before, now).flatMap(id -> texts.read(id).stream()).toList();
    return sides.size() < 3
        ? Optional.empty()
        : LineDiff.merge(sides.get(0), sides.get(1), sides.get(2)).map(texts::keep);
  }
}
