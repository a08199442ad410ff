package dev.muster.core.files.internal;

import dev.muster.core.files.spi.FileEvents;

/** A watch that reports no events, and whose flush therefore asks for a scan. */
public final class InactiveWatch implements FileEvents.Watch {
  @Override
  public boolean flush() {
    return false;
  }

  @Override
  public void close() {}
}
