package dev.muster.checkpoint.rewind.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.checkpoint.Checkpoint;
import dev.muster.checkpoint.CheckpointEvent;
import dev.muster.checkpoint.rewind.domain.RewindEffect;
import dev.muster.checkpoint.rewind.domain.RewindEvent;
import dev.muster.checkpoint.rewind.domain.RewindInput;
import dev.muster.checkpoint.rewind.domain.RewindMachine;
import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.checkpoint.rewind.domain.RewindResult;
import dev.muster.checkpoint.rewind.domain.RewindScope;
import dev.muster.checkpoint.rewind.domain.RewindState;
import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.timeline.internal.Lane;
import dev.muster.checkpoint.timeline.internal.Lanes;
import dev.muster.checkpoint.timeline.internal.Listed;
import dev.muster.checkpoint.timeline.internal.Note;
import dev.muster.checkpoint.timeline.internal.Parts;
import dev.muster.checkpoint.timeline.internal.Taker;
import dev.muster.checkpoint.timeline.internal.Timeline;
import dev.muster.checkpoint.timeline.internal.Turns;
import dev.muster.checkpoint.workspace.internal.Job;
import dev.muster.core.MusterException;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.internal.Futures;
import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.process.internal.Orphans;
import dev.muster.core.session.Conversations;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Plans, applies and settles rewinds, and lists what they can reach. Its methods may block. */
public final class Rewinds {
  private final Parts parts;
  private final Lanes lanes;
  private final Turns turns;

  public Rewinds(Parts parts, Lanes lanes, Turns turns) {
    this.parts = parts;
    this.lanes = lanes;
    this.turns = turns;
  }

  /** Finishes or undoes the rewind that a crash cut short in this folder, if there is one. */
  public static CompletableFuture<?> settle(Lane lane) {
    Note.RewindBegan found = lane.timeline().unfinished().orElse(null);
    if (found == null) {
      return CompletableFuture.allOf();
    }
    String id = found.saved().id();
    if (lane.parts.snapshots.isLost(ObjectId.parse(found.steps()))) {
      // It can never be settled, and must not keep the folder from having checkpoints.
      lane.noteEnd(id, false);
      lane.job.tell(
          new CheckpointEvent.Damaged(
              "the snapshot store has lost the steps of a rewind that was cut short, so "
                  + lane.folder
                  + " may be half rewound; how it stood before is checkpoint "
                  + id));
      return CompletableFuture.allOf();
    }
    RewindEvent.Started began =
        new RewindEvent.Started(
            lane.parts.snapshots.changes(ObjectId.parse(found.steps())), found.move());
    return new RewindDriver(lane, id, RewindState.found(id, found.target(), began), again -> found)
        .drive(new RewindInput.Restart())
        .thenAccept(
            result -> {
              if (lane.timeline().unfinished().isPresent()) {
                throw new MusterException(
                    "a rewind in "
                        + lane.folder
                        + " could be neither finished nor undone: "
                        + (result.outcome() == RewindResult.Outcome.UNFINISHED
                            ? result.reason()
                            : "the snapshot store cannot be written"));
              }
              lane.job.tell(
                  new CheckpointEvent.Recovered(
                      lane.root(), result.outcome() == RewindResult.Outcome.APPLIED));
            });
  }

  /** A file's path as a plan has it. Throws {@link IllegalArgumentException} if it is outside. */
  public static String inside(String folder, Path file) {
    Path root = Parts.path(folder);
    Path path = root.resolve(file).normalize();
    for (Path above = path.getParent();
        above != null && !path.startsWith(root);
        above = above.getParent()) {
      if (Parts.formerFolder(above).equals(folder)) {
        path = root.resolve(above.relativize(path));
      }
    }
    if (!path.startsWith(root) || path.equals(root)) {
      throw new IllegalArgumentException(
          file + " is not inside the checkpoint's workspace, " + folder);
    }
    return Parts.relative(root, path).orElseThrow();
  }

  public CompletableFuture<RewindPlan> plan(RewindPlan.Target target, Job job) {
    return planned(target, job, (lane, planning, plan) -> completedFuture(plan));
  }

  /** The plan to take back the latest rewind in or under these folders. */
  public CompletableFuture<RewindPlan> planRedo(List<Path> folders, Job job) {
    List<Path> tops = folders.stream().map(Parts::formerFolder).map(Parts::path).toList();
    return settleAll(job)
        .thenComposeAsync(
            settled ->
                parts.catalog.timelines().stream()
                    .flatMap(timeline -> Immutable.last(timeline.redoable(), 1).stream())
                    .filter(
                        rewind ->
                            tops.stream().anyMatch(Parts.path(rewind.saved().folder())::startsWith))
                    .max(Comparator.comparing(rewind -> rewind.saved().at()))
                    .map(
                        rewind ->
                            plan(
                                redo(
                                    rewind.saved().id(),
                                    rewind.saved().folder(),
                                    rewind.target().scope()),
                                job))
                    .orElse(
                        completedFuture(
                            RewindMachine.refuse(
                                redo("", FileNames.text(tops.get(0)), RewindScope.CODE),
                                "there is no rewind to redo"))),
            parts.engine.executor());
  }

  private static RewindPlan.Target redo(String saved, String folder, RewindScope scope) {
    return new RewindPlan.Target(saved, folder, scope, Optional.empty(), true);
  }

  /** Settles every folder's unfinished rewind. Never fails: the next use of a folder says why. */
  public CompletableFuture<Void> settleAll(Job job) {
    return Futures.allSettled(
        parts.catalog.timelines().stream()
            .flatMap(timeline -> timeline.unfinished().stream())
            .map(found -> lanes.run(found.saved().folder(), job, lane -> CompletableFuture.allOf()))
            .toList());
  }

  public CompletableFuture<RewindResult> apply(RewindPlan shown, boolean force, Job job) {
    RewindInput goAhead = new RewindInput.GoAhead(shown, force);
    if (shown.refusal().isPresent()) {
      RewindEffect answer =
          RewindMachine.next(RewindState.planned("", shown), goAhead).effects().get(0);
      return completedFuture(((RewindEffect.Deliver) answer).result());
    }
    if (shown.target().scope().hasCode()) {
      Orphans.endIn(Parts.path(shown.target().folder()));
    }
    return planned(
        shown.target(),
        job,
        (lane, planning, plan) -> {
          String id = parts.engine.newId();
          Function<RewindEvent.Started, Note> beginning =
              began -> {
                parts.snapshots.verify(began.steps());
                return new Note.RewindBegan(
                    planning.saved(id),
                    plan.target(),
                    parts.snapshots.keep(began.steps()).toString(),
                    began.move(),
                    Optional.of(plan.conflicts()).filter(forced -> !forced.isEmpty()));
              };
          return new RewindDriver(lane, id, RewindState.planned(id, plan), beginning)
              .drive(goAhead);
        });
  }

  private interface WithPlan<T> {
    CompletableFuture<T> apply(Lane lane, Planning planning, RewindPlan plan);
  }

  private <T> CompletableFuture<T> planned(RewindPlan.Target target, Job job, WithPlan<T> then) {
    return lanes.run(
        target.folder(),
        job,
        lane -> {
          Note.Taken checkpoint = parts.catalog.find(target.checkpoint());
          if (turns.anyIn(lane)) {
            Planning idle = new Planning(lane, target, checkpoint, Optional.empty());
            return then.apply(lane, idle, RewindMachine.refuse(target, Reach.BUSY));
          }
          return parts
              .outline(checkpoint.session())
              .exceptionallyCompose(
                  unread ->
                      target.scope().hasConversation()
                          ? failedFuture(unread)
                          : completedFuture(Optional.empty()))
              .thenApply(outline -> new Planning(lane, target, checkpoint, outline))
              .thenCompose(
                  planning ->
                      lane.afterSaving(planning::plan)
                          .thenCompose(plan -> then.apply(lane, planning, plan)));
        });
  }

  /** Fails if neither the store nor the journal knows the session. */
  public CompletableFuture<List<Checkpoint>> listInSession(String session, Job job) {
    Optional<String> id = Optional.of(session);
    return list(note -> note.session().equals(id), job)
        .thenCompose(
            listed ->
                !listed.isEmpty()
                    ? completedFuture(listed)
                    : parts
                        .outline(id)
                        .thenApply(
                            outline -> {
                              if (outline.filter(read -> read.folder().isEmpty()).isPresent()) {
                                throw Taker.unknown(session);
                              }
                              return listed;
                            }));
  }

  /** The checkpoints that pass a test, but for those whose turn was taken back with its code. */
  public CompletableFuture<List<Checkpoint>> list(Predicate<Note.Taken> wanted, Job job) {
    CompletableFuture<List<Checkpoint>> all = completedFuture(List.of());
    for (Timeline timeline : parts.catalog.timelines()) {
      Optional<String> folder =
          timeline.offered().stream().filter(wanted).map(Note.Taken::folder).findFirst();
      if (folder.isPresent()) {
        all =
            all.thenCombine(
                lanes.run(
                    folder.get(),
                    job,
                    lane ->
                        describe(
                            lane,
                            lane.timeline().offered().stream().filter(wanted).toList(),
                            false)),
                (some, more) -> Stream.concat(some.stream(), more.stream()).toList());
      }
    }
    return all;
  }

  public CompletableFuture<Checkpoint> describe(Note.Taken note, Job job) {
    return lanes
        .run(note.folder(), job, lane -> describe(lane, List.of(note), true))
        .thenApply(one -> one.get(0));
  }

  private CompletableFuture<List<Checkpoint>> describe(
      Lane lane, List<Note.Taken> notes, boolean evenTakenBack) {
    Map<Optional<String>, CompletableFuture<Optional<Conversations.Outline>>> outlines =
        new HashMap<>();
    // A journal that cannot be read stands in the way of the conversation alone, and a plan says
    // so.
    notes.forEach(
        note ->
            outlines.computeIfAbsent(
                note.session(),
                session -> parts.outline(session).exceptionally(unread -> Optional.empty())));
    return Futures.all(outlines.values())
        .thenApplyAsync(
            read -> {
              boolean free = !turns.anyIn(lane);
              Reach reach = new Reach(lane);
              Timeline timeline = lane.timeline();
              List<Checkpoint> listed = new ArrayList<>();
              for (Note.Taken note : notes) {
                Optional<Conversations.Outline> outline =
                    requireNonNull(outlines.get(note.session())).join();
                if (evenTakenBack
                    || outline
                        .filter(known -> known.isTakenBack(note.mark().orElse(note.id())))
                        .isEmpty()
                    || (note.slot().isEmpty() && !timeline.listed().contains(note))
                    || (free && timeline.codeStands(note) && reach.canCode(note))) {
                  listed.add(
                      new Listed(
                          note,
                          free && reach.canCode(note),
                          free && Reach.destination(note, outline).refusal().isEmpty()));
                }
              }
              return List.copyOf(listed);
            },
            parts.engine.executor());
  }
}
