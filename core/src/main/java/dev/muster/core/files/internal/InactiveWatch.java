package dev.muster.core.files.internal;

import dev.muster.core.files.spi.FileEvents;

/** A watch that hears nothing, and says so. */
public final class InactiveWatch implements FileEvents.Watch {
  @Override
  public boolean flush() {
    return false;
  }

  @Override
  public void close() {}
}
