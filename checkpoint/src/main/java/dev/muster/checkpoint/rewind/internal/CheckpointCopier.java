package dev.muster.checkpoint.rewind.internal;

import dev.muster.checkpoint.CheckpointEvent;
import dev.muster.checkpoint.capture.internal.FolderNames;
import dev.muster.checkpoint.capture.internal.ProgressMonitor;
import dev.muster.checkpoint.rewind.domain.RewindMachine;
import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.domain.PathChange;
import dev.muster.checkpoint.snapshot.internal.Snapshots;
import dev.muster.checkpoint.timeline.internal.SessionConversations;
import dev.muster.checkpoint.timeline.internal.TimelineEntry;
import dev.muster.core.MusterException;
import dev.muster.core.internal.Failures;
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
import java.util.concurrent.Executor;
import java.util.stream.Stream;

/** Makes copies of a checkpoint, in another folder or another session. Its methods may block. */
public record CheckpointCopier(
    Executor executor, Snapshots snapshots, SessionConversations conversations) {

  public CompletableFuture<Session> fork(
      TimelineEntry.Taken checkpoint, SessionOptions options, ProgressMonitor monitor) {
    return conversations
        .outline(checkpoint.session())
        .thenComposeAsync(
            outline -> {
              ConversationMark mark = ConversationMark.at(checkpoint, outline);
              if (mark.refusal().isPresent()) {
                throw new MusterException("cannot fork a session: " + mark.refusal().get());
              }
              boolean inPlace =
                  FolderNames.ofPossiblyGone(options.folder()).equals(checkpoint.folder());
              Runnable undo = inPlace ? () -> {} : export(checkpoint, options.folder(), monitor);
              return conversations
                  .require()
                  .fork(checkpoint.session().orElseThrow(), mark.to(), options)
                  .whenComplete(
                      (session, failure) -> {
                        if (failure != null) {
                          undo.run();
                        }
                      });
            },
            executor);
  }

  /** Writes all or nothing, and gives the way to remove it again. */
  public Runnable export(TimelineEntry.Taken checkpoint, Path folder, ProgressMonitor monitor) {
    List<PathChange> steps =
        RewindMachine.steps(
            snapshots.diff(ObjectId.NONE, checkpoint.tree()).stream()
                .filter(change -> change.after().isCovered())
                .filter(change -> !RelativePaths.isInVersionControl(change.path()))
                .toList());
    Path root = createEmpty(folder);
    FileRestorer restorer = new FileRestorer(root, snapshots, checkpoint.id());
    Deque<PathChange> written = new ArrayDeque<>();
    Runnable undo =
        () -> {
          try (restorer) {
            written.forEach(restorer::unwrite);
          }
        };
    try {
      for (PathChange step : steps) {
        monitor.checkCancelled();
        written.push(step);
        restorer.write(step);
        monitor.progress(
            root, CheckpointEvent.Stage.WRITING, written.size(), OptionalLong.of(steps.size()));
      }
      restorer.sync();
    } catch (RuntimeException e) {
      undo.run();
      throw e;
    }
    return undo;
  }

  private static Path createEmpty(Path folder) {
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
      throw new MusterException("the checkpoint cannot be copied: " + Failures.describe(e), e);
    }
  }
}
