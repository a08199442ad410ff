package dev.muster.core.text.internal;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Immutable text that grows in constant time, so that a machine can hold a streaming answer. */
public final class Rope {
  public static final Rope EMPTY = new Rope(null, "", 0);

  private final @Nullable Rope before;
  private final String piece;
  private final int length;

  private Rope(@Nullable Rope before, String piece, int length) {
    this.before = before;
    this.piece = piece;
    this.length = length;
  }

  /** Also how a saved fold is read. */
  public static Rope valueOf(String text) {
    return EMPTY.plus(text);
  }

  public Rope plus(String more) {
    return more.isEmpty() ? this : new Rope(this, more, length + more.length());
  }

  public int length() {
    return length;
  }

  @Override
  public String toString() {
    Deque<String> pieces = new ArrayDeque<>();
    for (Rope rope = this; rope != null; rope = rope.before) {
      pieces.addFirst(rope.piece);
    }
    return String.join("", pieces);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Rope rope
        && length == rope.length
        && toString().equals(rope.toString());
  }

  @Override
  public int hashCode() {
    return toString().hashCode();
  }

  /** The piece that was added last. */
  public String lastPiece() {
    return piece;
  }
}
