package dev.muster.checkpoint.internal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.checkpoint.apply.internal.ApplyDraft;
import dev.muster.checkpoint.apply.internal.UserCommit;
import dev.muster.checkpoint.capture.internal.Capture;
import dev.muster.checkpoint.capture.internal.ContentReader;
import dev.muster.checkpoint.capture.internal.FolderNames;
import dev.muster.checkpoint.capture.internal.ProgressMonitor;
import dev.muster.checkpoint.rewind.domain.Edit;
import dev.muster.checkpoint.rewind.domain.RewindMachine;
import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.checkpoint.rewind.domain.RewindResult;
import dev.muster.checkpoint.rewind.domain.RewindScope;
import dev.muster.checkpoint.rewind.internal.CapturedFolder;
import dev.muster.checkpoint.rewind.internal.RewindDriver;
import dev.muster.checkpoint.snapshot.domain.PathChange;
import dev.muster.checkpoint.snapshot.domain.PathContent;
import dev.muster.checkpoint.snapshot.internal.FileStat;
import dev.muster.checkpoint.snapshot.internal.Snapshots;
import dev.muster.checkpoint.timeline.internal.CheckpointRecorder;
import dev.muster.checkpoint.timeline.internal.FolderLocks;
import dev.muster.checkpoint.timeline.internal.LockedFolder;
import dev.muster.checkpoint.timeline.internal.RunningTurns;
import dev.muster.checkpoint.timeline.internal.TimelineEntry;
import dev.muster.checkpoint.timeline.internal.Timelines;
import dev.muster.core.MusterException;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.internal.Failures;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.text.internal.RelativePaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Makes a folder's files what a draft says, as a rewind: to the machine, the way from the draft to
 * the present is an edit to take back, and the commit is the conversation to move. Its methods may
 * block.
 *
 * @param fileBytes a larger file is not captured, and so could not be taken back
 */
public record FolderApplier(
    Executor executor,
    Snapshots snapshots,
    Timelines timelines,
    FolderLocks locks,
    RunningTurns turns,
    CheckpointRecorder recorder,
    RewindDriver driver,
    int fileBytes) {
  private static final int TRIES = 3;

  public CompletableFuture<Applying> apply(
      Path root,
      Function<List<String>, ApplyDraft> drafter,
      Predicate<Applying> agreed,
      ProgressMonitor monitor) {
    return recorder.withLockAfterEndedTurns(
        FolderNames.of(root),
        monitor,
        folder -> {
          Applying first = plan(folder, drafter);
          if (!agreed.test(first) || !first.conflicts().isEmpty()) {
            return completedFuture(first);
          }
          if (driver.editor().editor().isEmpty()) {
            return write(folder, first);
          }
          // A plan saves no buffer, so what the user has typed is merged in only now.
          return recorder
              .afterEditorSaves(folder, () -> plan(folder, drafter))
              .thenComposeAsync(
                  saved ->
                      saved.conflicts().isEmpty() ? write(folder, saved) : completedFuture(saved),
                  executor);
        });
  }

  /** The files must be the same before and after the draft is made, or it could lose a save. */
  private Applying plan(LockedFolder folder, Function<List<String>, ApplyDraft> drafter) {
    if (turns.anyOverlaps(folder.name())) {
      throw new ApplyDraft.Refused(
          "a turn is running in " + folder.name() + "; stop it, or wait for it to end");
    }
    for (int tries = 0; tries < TRIES; tries++) {
      folder.capturer().scanNext();
      Capture before = recorder.capture(folder);
      ApplyDraft draft = drafter.apply(timelines.of(folder.name()).notesOfApplies());
      Capture now = reread(folder, draft);
      if (draft.paths().stream()
          .allMatch(path -> !before.at(path).isCovered() || before.at(path).equals(now.at(path)))) {
        return plan(folder, draft, now);
      }
    }
    throw new ApplyDraft.Refused("its files keep changing; stop whatever is writing them");
  }

  /** An ignored folder is looked into for a name that is free, and no ignored file is ever read. */
  private static Capture reread(LockedFolder folder, ApplyDraft draft) {
    Set<String> free = new HashSet<>(draft.added());
    free.removeIf(path -> !Files.notExists(FileNames.resolve(folder.root(), path), NOFOLLOW_LINKS));
    return folder.capturer().reread(draft.paths(), free, folder.monitor());
  }

  private Applying plan(LockedFolder folder, ApplyDraft draft, Capture now) {
    Map<String, PathContent> wanted = new TreeMap<>();
    SortedSet<String> conflicts = new TreeSet<>(draft.conflicts());
    List<String> notices = new ArrayList<>(draft.notices());
    for (String path : draft.paths()) {
      PathContent there = now.at(path);
      PathContent content =
          draft.removed().contains(path) ? PathContent.ABSENT : read(draft.files(), path);
      if (!there.isCovered()) {
        conflicts.add(path);
        notices.add(
            Excerpts.line(path, 200)
                + " is in the way, and no checkpoint could bring it back: it is "
                + describe(there.kind()));
      } else if (draft.added().contains(path) && !there.isAbsent() && !there.isFolder()) {
        if (!there.id().equals(content.id())) {
          conflicts.add(path);
        }
      } else {
        wanted.put(path, content);
        for (String above : RelativePaths.above(path)) {
          if (content.isAbsent() && now.at(above).isFolder()) {
            // As with git, a folder goes with its last file. The machine keeps one that has more.
            wanted.putIfAbsent(above, PathContent.ABSENT);
          } else if (!content.isAbsent() && now.at(above).isAbsent()) {
            wanted.computeIfAbsent(above, folderName -> read(draft.files(), above));
          }
        }
      }
    }
    RewindPlan plan = plan(folder, wanted, now, draft.commit());
    conflicts.addAll(plan.conflicts());
    conflicts.addAll(plan.unrestored());
    return new Applying(draft, plan, List.copyOf(conflicts), notices, Optional.empty());
  }

  private static String describe(PathContent.Kind kind) {
    return switch (kind) {
      case IGNORED, SECRET -> "an ignored file, or a copy of one";
      case TOO_LARGE -> "too large";
      case UNREADABLE -> "unreadable";
      case GIT, CHECKOUT -> "part of another checkout";
      default -> "no ordinary file";
    };
  }

  private RewindPlan plan(
      LockedFolder folder,
      Map<String, PathContent> wanted,
      Capture now,
      Optional<UserCommit> commit) {
    List<Edit> edits = new ArrayList<>();
    wanted.forEach(
        (path, content) ->
            edits.add(new Edit(new PathChange(path, content, now.at(path)), Edit.Origin.ANYONE)));
    return RewindMachine.plan(
        new RewindPlan.Target("", folder.name(), RewindScope.CODE, Optional.empty(), false),
        edits,
        commit.map(RewindDriver::moveOf),
        List.of(),
        new CapturedFolder(now),
        snapshots);
  }

  private PathContent read(Path files, String path) {
    Path file = FileNames.resolve(files, path);
    try {
      FileStat stat = FileStat.of(file);
      if (stat.kind() == PathContent.Kind.FOLDER) {
        return PathContent.folder(stat.mode());
      }
      if (stat.size() > fileBytes) {
        throw new ApplyDraft.Refused(
            Excerpts.line(path, 200)
                + " is too large for a checkpoint to take back; choose the other files, or raise"
                + " maxFileBytes");
      }
      byte[] content = ContentReader.content(file, stat, (int) stat.size());
      return new PathContent(stat.kind(), stat.mode(), snapshots.keep(content));
    } catch (IOException e) {
      throw new MusterException(Failures.describe(e), e);
    }
  }

  private CompletableFuture<Applying> write(LockedFolder folder, Applying planned) {
    ApplyDraft draft = planned.draft();
    Capture before = folder.capturer().reread(List.of(), Set.of(), folder.monitor());
    AtomicBoolean ranHooks = new AtomicBoolean();
    Supplier<String> message =
        () -> {
          ranHooks.set(true);
          return draft.beforeCommit().get();
        };
    return driver
        .apply(
            folder,
            planned.plan(),
            id -> saved(folder, id, before),
            new TimelineEntry.RewindBegan.Apply(draft.note(), draft.commit()),
            message)
        .thenComposeAsync(
            result ->
                ranHooks.get() && result.outcome() == RewindResult.Outcome.FAILED
                    ? undoHooks(folder.uncancelled(), planned, before, result)
                    : completedFuture(planned.ended(result)),
            executor);
  }

  /**
   * A formatter rewrites a file and then refuses the commit, and the machine leaves a changed file
   * to whoever changed it. That may have been the user, so it is saved before it is put back.
   */
  private CompletableFuture<Applying> undoHooks(
      LockedFolder folder, Applying planned, Capture before, RewindResult failed) {
    List<String> paths = planned.draft().paths();
    folder.capturer().scanNext();
    recorder.capture(folder);
    Capture now = folder.capturer().reread(paths, Set.copyOf(paths), folder.monitor());
    Map<String, PathContent> wanted = new TreeMap<>();
    paths.stream()
        .flatMap(path -> Stream.concat(Stream.of(path), RelativePaths.above(path).stream()))
        .filter(path -> !before.at(path).equals(now.at(path)))
        .forEach(path -> wanted.put(path, before.at(path)));
    // Those are left, since the user may well have gone on working meanwhile.
    List<String> others =
        snapshots.diff(before.id(), now.id()).stream()
            .filter(change -> change.before().isCovered() && !change.before().isAbsent())
            .map(PathChange::path)
            .filter(path -> !wanted.containsKey(path))
            .toList();
    Applying told =
        others.isEmpty()
            ? planned
            : planned.ended(
                failed,
                "you or your hooks changed "
                    + Excerpts.some(others)
                    + " meanwhile; checkpoint "
                    + failed.saved().orElseThrow()
                    + " has what was there before");
    return driver
        .apply(
            folder,
            plan(folder, wanted, now, Optional.empty()),
            id -> saved(folder, id, now),
            new TimelineEntry.RewindBegan.Apply("", Optional.empty()),
            () -> "")
        .thenApply(
            undone -> {
              String changed = "files were changed while your hooks ran, and ";
              if (undone.outcome() != RewindResult.Outcome.APPLIED) {
                return told.ended(failed, changed + "could not be put back: " + undone.reason());
              }
              return undone
                  .saved()
                  .map(id -> told.ended(failed, changed + "are kept in checkpoint " + id))
                  .orElseGet(() -> told.ended(failed));
            });
  }

  /** An apply goes back to no checkpoint, so what it saves is of no session. */
  private TimelineEntry.Taken saved(LockedFolder folder, String id, Capture now) {
    TimelineEntry.Taken none =
        new TimelineEntry.Taken(
            "",
            folder.name(),
            Instant.EPOCH,
            "",
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            List.of(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty());
    return recorder.beforeRewind(folder, id, none, Optional.empty(), () -> now);
  }
}
