package dev.muster.core;

/** A listener's registration. */
public interface Subscription extends AutoCloseable {
  /** Stops delivery; a call to the listener that has begun still finishes. Safe to repeat. */
  @Override
  void close();
}
