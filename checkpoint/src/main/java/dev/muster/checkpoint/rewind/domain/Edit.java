package dev.muster.checkpoint.rewind.domain;

import dev.muster.checkpoint.snapshot.domain.PathChange;

/** A change that is to be taken back, and what made it. */
public record Edit(PathChange change, Origin origin) {
  /** What made a change. More origins may be added. */
  public enum Origin {
    /** A turn; or anything at all, where every change is to go. */
    WORK,
    /** A rewind or a redo, which saved what it overwrote. */
    REWIND,
    /** A turn or the user, and there is no telling which. Taking it back is a conflict. */
    UNKNOWN
  }
}
