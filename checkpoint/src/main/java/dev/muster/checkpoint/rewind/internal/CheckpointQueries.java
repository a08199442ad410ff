package dev.muster.checkpoint.rewind.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.checkpoint.Checkpoint;
import dev.muster.checkpoint.capture.internal.FolderNames;
import dev.muster.checkpoint.capture.internal.ProgressMonitor;
import dev.muster.checkpoint.snapshot.domain.PathChange;
import dev.muster.checkpoint.snapshot.domain.PathDiff;
import dev.muster.checkpoint.snapshot.internal.Snapshots;
import dev.muster.checkpoint.text.internal.DiffWriter;
import dev.muster.checkpoint.timeline.internal.CheckpointRecorder;
import dev.muster.checkpoint.timeline.internal.CheckpointValue;
import dev.muster.checkpoint.timeline.internal.LockedFolder;
import dev.muster.checkpoint.timeline.internal.RenamedFolders;
import dev.muster.checkpoint.timeline.internal.RunningTurns;
import dev.muster.checkpoint.timeline.internal.SessionConversations;
import dev.muster.checkpoint.timeline.internal.Timeline;
import dev.muster.checkpoint.timeline.internal.TimelineEntry.Taken;
import dev.muster.checkpoint.timeline.internal.Timelines;
import dev.muster.core.UnknownIdException;
import dev.muster.core.internal.Futures;
import dev.muster.core.session.Conversations;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Lists and compares checkpoints, and says what of each can be rewound. Its methods may block. */
public record CheckpointQueries(
    Executor executor,
    Snapshots snapshots,
    Timelines timelines,
    RenamedFolders renamed,
    RunningTurns turns,
    SessionConversations conversations,
    CheckpointRecorder recorder) {

  public CompletableFuture<List<Checkpoint>> list(Path folder, ProgressMonitor monitor) {
    renamed.follow(folder, monitor);
    String name = FolderNames.ofPossiblyGone(folder);
    return list(taken -> taken.folder().equals(name), monitor);
  }

  /** Fails if neither the store nor the journal knows the session. */
  public CompletableFuture<List<Checkpoint>> listInSession(
      String session, ProgressMonitor monitor) {
    renamed.follow(monitor);
    return list(taken -> taken.session().equals(Optional.of(session)), monitor)
        .thenCompose(found -> found.isEmpty() ? noneIfKnown(session) : completedFuture(found));
  }

  private CompletableFuture<List<Checkpoint>> noneIfKnown(String session) {
    return conversations
        .outline(Optional.of(session))
        .thenApply(
            outline -> {
              if (outline.filter(read -> read.folder().isEmpty()).isPresent()) {
                throw SessionConversations.unknownSession(session);
              }
              return List.of();
            });
  }

  /** The checkpoints that pass a test, but for those whose turn was taken back with its code. */
  private CompletableFuture<List<Checkpoint>> list(
      Predicate<Taken> wanted, ProgressMonitor monitor) {
    Function<Timeline, List<Taken>> chosen =
        timeline -> timeline.listable().stream().filter(wanted).toList();
    CompletableFuture<List<Checkpoint>> all = completedFuture(List.of());
    for (Timeline timeline : timelines.all()) {
      List<Taken> found = chosen.apply(timeline);
      if (!found.isEmpty()) {
        String name = found.get(0).folder();
        all =
            all.thenCombine(
                recorder.withLockToRead(
                    name,
                    monitor,
                    folder -> describe(folder, chosen.apply(timelines.of(name)), false)),
                (some, more) -> Stream.concat(some.stream(), more.stream()).toList());
      }
    }
    return all;
  }

  public CompletableFuture<Checkpoint> find(String id, ProgressMonitor monitor) {
    Taken taken = renamed.find(id, monitor);
    return recorder
        .withLockToRead(taken.folder(), monitor, folder -> describe(folder, List.of(taken), true))
        .thenApply(one -> one.get(0));
  }

  private CompletableFuture<List<Checkpoint>> describe(
      LockedFolder folder, List<Taken> checkpoints, boolean evenTakenBack) {
    Map<Optional<String>, CompletableFuture<Optional<Conversations.Outline>>> outlines =
        new HashMap<>();
    for (Taken taken : checkpoints) {
      // An unreadable journal rules out only the conversation's rewind, and a plan says so.
      outlines.computeIfAbsent(
          taken.session(),
          session -> conversations.outline(session).exceptionally(unread -> Optional.empty()));
    }
    return Futures.all(outlines.values())
        .thenApplyAsync(
            read -> {
              boolean idle = !turns.anyOverlaps(folder.name());
              Timeline timeline = timelines.of(folder.name());
              EditHistory history = new EditHistory(folder, timeline, recorder, snapshots);
              List<Checkpoint> described = new ArrayList<>();
              for (Taken taken : checkpoints) {
                Optional<Conversations.Outline> outline =
                    requireNonNull(outlines.get(taken.session())).join();
                String mark = taken.mark().orElse(taken.id());
                if (evenTakenBack
                    || outline.filter(known -> known.isTakenBack(mark)).isEmpty()
                    || (taken.slot().isEmpty() && !timeline.checkpoints().contains(taken))
                    || (idle && timeline.isCodeInPlace(taken) && history.canCode(taken))) {
                  boolean canMove =
                      idle && ConversationMark.destination(taken, outline).refusal().isEmpty();
                  described.add(
                      new CheckpointValue(taken, idle && history.canCode(taken), canMove));
                }
              }
              return List.copyOf(described);
            },
            executor);
  }

  public List<PathDiff> diff(String from, String to) {
    return written(snapshots.diff(timelines.find(from).tree(), timelines.find(to).tree()));
  }

  public CompletableFuture<List<PathDiff>> diffOfTurn(String turn, ProgressMonitor monitor) {
    return changesOfTurn(turn, monitor).thenApplyAsync(this::written, executor);
  }

  /** What a turn itself changed; so far, if it is running. */
  public CompletableFuture<List<PathChange>> changesOfTurn(String turn, ProgressMonitor monitor) {
    Taken taken = renamed.find(turn, monitor);
    if (taken.slot().isEmpty()) {
      throw new UnknownIdException("the checkpoint '" + turn + "' is not that of a turn");
    }
    return recorder.withLockToRead(
        taken.folder(),
        monitor,
        folder ->
            completedFuture(
                new EditHistory(folder, timelines.of(folder.name()), recorder, snapshots)
                    .changesOfTurn(taken)));
  }

  private List<PathDiff> written(List<PathChange> changes) {
    DiffWriter writer = new DiffWriter(snapshots);
    return DiffWriter.withoutImpliedFolders(changes).stream().map(writer::write).toList();
  }
}
