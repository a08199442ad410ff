package dev.muster.fakes;

import dev.muster.core.files.spi.FileEvents;

class SystemFileEventsTest extends FileEventsContract {
  @Override
  protected FileEvents fileEvents() {
    return FileEvents.system();
  }

  @Override
  protected boolean hears() {
    return System.getProperty("os.name").equals("Linux");
  }
}
