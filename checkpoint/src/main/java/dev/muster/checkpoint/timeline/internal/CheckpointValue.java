package dev.muster.checkpoint.timeline.internal;

import dev.muster.checkpoint.Checkpoint;
import dev.muster.checkpoint.capture.internal.FolderNames;
import dev.muster.checkpoint.snapshot.domain.Uncovered;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A checkpoint as a host sees it. */
public record CheckpointValue(TimelineEntry.Taken entry, boolean canCode, boolean canConversation)
    implements Checkpoint {
  @Override
  public String id() {
    return entry.id();
  }

  @Override
  public Path folder() {
    return FolderNames.toPath(entry.folder());
  }

  @Override
  public Instant at() {
    return entry.at();
  }

  @Override
  public Optional<String> session() {
    return entry.session();
  }

  @Override
  public boolean isTurn() {
    return entry.slot().isPresent();
  }

  @Override
  public List<Uncovered> uncovered() {
    return entry.uncovered();
  }
}
