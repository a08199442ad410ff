package dev.muster.checkpoint.rewind.domain;

import dev.muster.checkpoint.snapshot.domain.PathChange;

/** A change that is to be taken back, and what made it. */
public record Edit(PathChange change, Origin origin) {
  /** What made a change. More origins may be added. */
  public enum Origin {
    /** A turn, whose agent reported it. */
    WORK,
    /** A rewind or a redo, which saved what it overwrote. */
    REWIND,
    /** It may be someone else's, or another branch's. Taking it back is a conflict. */
    UNKNOWN,
    /** A turn, as far as can be told: the agent did not report it, and nobody else has a claim. */
    UNREPORTED,
    /** Anything at all, where every change is to go. */
    ANYONE,
    /** A rewind that a redo in the same history took back, or that redo. */
    UNDONE,
    /** It made part of another checkout, which is left as it is. */
    CHECKOUT
  }
}
