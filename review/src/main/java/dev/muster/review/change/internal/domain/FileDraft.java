package dev.muster.review.change.internal.domain;

import java.util.ArrayList;
import java.util.List;

/** What the parser has read of one file. */
final class FileDraft {
  final List<String> notes = new ArrayList<>();
  final List<DiffHunk> hunks = new ArrayList<>();
  String path = "";
  FileDiff.Kind kind = FileDiff.Kind.MODIFIED;
  boolean opaque;
  int added;
  int removed;
  int size;

  /** Takes in a later entry for the same path, as when a file became a link. */
  FileDraft then(FileDraft later) {
    notes.addAll(later.notes);
    hunks.addAll(later.hunks);
    if (kind == FileDiff.Kind.DELETED) {
      kind = FileDiff.Kind.MODIFIED;
    } else if (later.kind == FileDiff.Kind.DELETED) {
      kind = later.kind;
    }
    opaque |= later.opaque;
    added += later.added;
    removed += later.removed;
    size += later.size;
    return this;
  }

  FileDiff finish() {
    return new FileDiff(path, kind, opaque, notes, hunks, added, removed, size);
  }
}
