package dev.muster.checkpoint.timeline.internal;

import dev.muster.checkpoint.git.internal.Head;
import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.workspace.internal.Capture;
import dev.muster.checkpoint.workspace.internal.Job;
import dev.muster.checkpoint.workspace.internal.Workspace;
import dev.muster.core.git.internal.Secrets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A folder that one call has to itself, in every process. Its methods block. */
public final class Lane {
  private static final int MOST_UNCOVERED = 100;

  public final Parts parts;
  public final String folder;
  public final Workspace workspace;
  public final Job job;
  final long sweeps;
  private Secrets handed = Secrets.NONE;

  Lane(Parts parts, String folder, Workspace workspace, Job job) {
    this.parts = parts;
    this.folder = folder;
    this.workspace = workspace;
    this.job = job;
    this.sweeps = parts.catalog.refresh();
  }

  public Path root() {
    return Parts.path(folder);
  }

  public Timeline timeline() {
    return parts.catalog.timeline(folder);
  }

  public Capture capture() {
    return watching(() -> workspace.capture(timeline().latestSnapshot(), sweeps, job));
  }

  /** Takes an original's word for what the files hold, if this is the folder's first capture. */
  Capture captureCopy(Capture original) {
    return timeline().latestSnapshot().isPresent()
        ? capture()
        : watching(() -> workspace.captureCopy(original, sweeps, job));
  }

  /** A capture that fails may leave objects that nothing needs. */
  private Capture watching(Supplier<Capture> capture) {
    timeline().secrets().ifPresent(workspace.secrets()::read);
    handed = parts.handedSecrets.getOrDefault(folder, Secrets.NONE);
    if (!handed.equals(Secrets.NONE)) {
      workspace.secrets().add(handed);
    }
    long stored = workspace.stored();
    try {
      return capture.get();
    } catch (RuntimeException e) {
      if (workspace.stored() > stored) {
        parts.leftovers.set(true);
      }
      throw e;
    }
  }

  /**
   * Has the editor save its buffers, and then does some blocking work. It does not block itself.
   */
  public <T> CompletableFuture<T> afterSaving(Callable<T> work) {
    return parts
        .callEditor("save its files", editor -> editor.save(root()))
        .thenCompose(saved -> parts.blocking(work));
  }

  public Note.Taken describe(
      String id,
      Capture capture,
      Optional<String> session,
      Optional<Integer> slot,
      Optional<String> mark) {
    Map<String, Head> heads = new TreeMap<>();
    workspace.repositories().forEach((path, repository) -> heads.put(path, repository.head()));
    return new Note.Taken(
        id,
        folder,
        parts.engine.scheduler().now(),
        capture.id().toString(),
        session,
        slot,
        mark,
        Optional.ofNullable(heads.get("")).flatMap(Head::commit),
        capture.troubles().stream().limit(MOST_UNCOVERED).toList(),
        Optional.of(workspace.secrets().store().toString()),
        Optional.of(heads),
        Parts.inode(root()));
  }

  /** A checkpoint that has the folder as it was last captured, for when it cannot be now. */
  public Note.Taken describe(String id, Note.Taken like, Optional<String> mark) {
    return new Note.Taken(
        id,
        folder,
        parts.engine.scheduler().now(),
        timeline().latestSnapshot().orElseThrow().toString(),
        like.session(),
        Optional.empty(),
        mark,
        like.head(),
        List.of(),
        timeline().secrets().map(ObjectId::toString),
        like.heads(),
        like.inode());
  }

  /** Stores a note about what this call has captured, unless the call was cancelled meanwhile. */
  public void note(Note note) {
    job.check();
    parts.catalog.append(note, OptionalLong.of(sweeps));
    if (note instanceof Note.Taken) {
      parts.handedSecrets.remove(folder, handed);
    }
  }

  public void noteEnd(String rewind, boolean applied) {
    parts.catalog.append(new Note.RewindEnded(rewind, folder, applied), OptionalLong.empty());
  }
}
