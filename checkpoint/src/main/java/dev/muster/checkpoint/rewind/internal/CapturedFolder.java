package dev.muster.checkpoint.rewind.internal;

import dev.muster.checkpoint.capture.internal.Capture;
import dev.muster.checkpoint.rewind.domain.Present;
import dev.muster.checkpoint.snapshot.domain.PathContent;
import dev.muster.checkpoint.snapshot.domain.Uncovered;
import java.util.List;

/** A capture, as the machine takes it. */
public record CapturedFolder(Capture capture) implements Present {
  @Override
  public PathContent at(String path) {
    return capture.at(path);
  }

  @Override
  public List<String> under(String folder) {
    return capture.under(folder);
  }

  @Override
  public List<Uncovered> uncovered() {
    return capture.uncovered();
  }
}
