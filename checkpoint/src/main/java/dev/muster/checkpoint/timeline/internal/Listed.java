package dev.muster.checkpoint.timeline.internal;

import dev.muster.checkpoint.Checkpoint;
import dev.muster.checkpoint.snapshot.domain.Uncovered;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A checkpoint as a host sees it. */
public record Listed(Note.Taken note, boolean canCode, boolean canConversation)
    implements Checkpoint {
  @Override
  public String id() {
    return note.id();
  }

  @Override
  public Path folder() {
    return Parts.path(note.folder());
  }

  @Override
  public Instant at() {
    return note.at();
  }

  @Override
  public Optional<String> session() {
    return note.session();
  }

  @Override
  public boolean isTurn() {
    return note.slot().isPresent();
  }

  @Override
  public List<Uncovered> uncovered() {
    return note.uncovered();
  }
}
