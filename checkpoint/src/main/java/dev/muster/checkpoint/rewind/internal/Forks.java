package dev.muster.checkpoint.rewind.internal;

import dev.muster.checkpoint.CheckpointEvent;
import dev.muster.checkpoint.rewind.domain.RewindMachine;
import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.domain.PathChange;
import dev.muster.checkpoint.snapshot.internal.Disks;
import dev.muster.checkpoint.timeline.internal.Note;
import dev.muster.checkpoint.timeline.internal.Parts;
import dev.muster.checkpoint.workspace.internal.Job;
import dev.muster.checkpoint.workspace.internal.Restorer;
import dev.muster.core.MusterException;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.text.internal.RelativePaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Makes copies of a checkpoint, in another folder or another session. Its methods may block. */
public final class Forks {
  private final Parts parts;

  public Forks(Parts parts) {
    this.parts = parts;
  }

  public CompletableFuture<Session> fork(Note.Taken checkpoint, SessionOptions options, Job job) {
    return parts
        .outline(checkpoint.session())
        .thenComposeAsync(
            outline -> {
              Reach.Mark mark = Reach.mark(checkpoint, outline);
              if (mark.refusal().isPresent()) {
                throw new MusterException("cannot fork a session: " + mark.refusal().get());
              }
              boolean inPlace = Parts.formerFolder(options.folder()).equals(checkpoint.folder());
              Runnable undo = inPlace ? () -> {} : export(checkpoint, options.folder(), job);
              return parts
                  .conversations
                  .orElseThrow()
                  .fork(checkpoint.session().orElseThrow(), mark.to(), options)
                  .whenComplete(
                      (session, failure) -> {
                        if (failure != null) {
                          undo.run();
                        }
                      });
            },
            parts.engine.executor());
  }

  /** Writes all or nothing, and gives the way to remove it again. */
  public Runnable export(Note.Taken checkpoint, Path folder, Job job) {
    List<PathChange> steps =
        RewindMachine.steps(
            parts.snapshots.diff(ObjectId.NONE, ObjectId.parse(checkpoint.snapshot())).stream()
                .filter(change -> change.after().isCovered())
                .filter(change -> !RelativePaths.isInVersionControl(change.path()))
                .toList());
    Path root = empty(folder);
    Restorer restorer = new Restorer(root, parts.snapshots, checkpoint.id());
    Deque<PathChange> taken = new ArrayDeque<>();
    Runnable undo =
        () -> {
          try (restorer) {
            taken.forEach(restorer::unwrite);
          }
        };
    try {
      for (PathChange step : steps) {
        job.check();
        taken.push(step);
        restorer.write(step);
        job.progress(
            root, CheckpointEvent.Stage.WRITING, taken.size(), OptionalLong.of(steps.size()));
      }
      restorer.sync();
    } catch (RuntimeException e) {
      undo.run();
      throw e;
    }
    return undo;
  }

  private static Path empty(Path folder) {
    try {
      Files.createDirectories(folder);
      try (Stream<Path> entries = Files.list(folder)) {
        if (entries.findAny().isPresent()) {
          throw new MusterException(
              folder + " is not empty; a checkpoint is copied only to a new or empty folder");
        }
      }
      return folder.toRealPath();
    } catch (IOException e) {
      throw new MusterException("the checkpoint cannot be copied: " + Disks.why(e), e);
    }
  }
}
