package dev.muster.checkpoint.rewind.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.checkpoint.CheckpointEvent;
import dev.muster.checkpoint.apply.internal.UserCommit;
import dev.muster.checkpoint.capture.internal.ProgressMonitor;
import dev.muster.checkpoint.rewind.domain.RewindEffect;
import dev.muster.checkpoint.rewind.domain.RewindEvent;
import dev.muster.checkpoint.rewind.domain.RewindInput;
import dev.muster.checkpoint.rewind.domain.RewindMachine;
import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.checkpoint.rewind.domain.RewindResult;
import dev.muster.checkpoint.rewind.domain.RewindScope;
import dev.muster.checkpoint.rewind.domain.RewindState;
import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.domain.PathChange;
import dev.muster.checkpoint.snapshot.internal.Snapshots;
import dev.muster.checkpoint.timeline.internal.LockedFolder;
import dev.muster.checkpoint.timeline.internal.SessionConversations;
import dev.muster.checkpoint.timeline.internal.TimelineEntry;
import dev.muster.checkpoint.timeline.internal.TimelineEntry.RewindBegan;
import dev.muster.checkpoint.timeline.internal.Timelines;
import dev.muster.core.MusterException;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.internal.Failures;
import dev.muster.core.internal.Futures;
import dev.muster.core.machine.domain.Step;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Drives the {@link RewindMachine} in a locked folder: appends its events to the timeline, and then
 * carries out its effects, each as a task of its own on the executor for blocking work.
 */
public record RewindDriver(
    Engine engine,
    Snapshots snapshots,
    Timelines timelines,
    SessionConversations conversations,
    EditorCalls editor) {

  /**
   * Carries out a plan that was made just now.
   *
   * @param save gives how things stand, as a checkpoint with the rewind's id
   */
  CompletableFuture<RewindResult> apply(
      LockedFolder folder,
      RewindPlan plan,
      RewindInput goAhead,
      Function<String, TimelineEntry.Taken> save) {
    return begin(folder, plan, save, Optional.empty(), () -> "").start(goAhead);
  }

  /**
   * The same, for an apply that has been agreed to.
   *
   * @param message is asked for just before the commit, if there is one
   */
  public CompletableFuture<RewindResult> apply(
      LockedFolder folder,
      RewindPlan plan,
      Function<String, TimelineEntry.Taken> save,
      RewindBegan.Apply apply,
      Supplier<String> message) {
    return begin(folder, plan, save, Optional.of(apply), message)
        .start(new RewindInput.GoAhead(plan, false));
  }

  private Execution begin(
      LockedFolder folder,
      RewindPlan plan,
      Function<String, TimelineEntry.Taken> save,
      Optional<RewindBegan.Apply> apply,
      Supplier<String> message) {
    String id = engine.newId();
    RewindPlan.Target to = plan.target();
    Function<RewindEvent.Started, TimelineEntry> beginning =
        started -> {
          snapshots.verify(started.steps());
          RewindBegan.Scope scope = RewindBegan.Scope.valueOf(to.scope().name());
          return new RewindBegan(
              save.apply(id),
              new RewindBegan.Target(to.checkpoint(), to.folder(), scope, to.file(), to.redo()),
              snapshots.keep(started.steps()).toString(),
              started
                  .move()
                  .filter(ofConversation -> apply.isEmpty())
                  .map(m -> new RewindBegan.Move(m.session(), m.from(), m.to())),
              Optional.of(plan.conflicts()).filter(forced -> !forced.isEmpty()),
              apply);
        };
    return new Execution(folder, id, RewindState.planned(id, plan), beginning, apply, message);
  }

  /** To the machine a commit is a move: the last act, which decides for all the others. */
  public static RewindPlan.Move moveOf(UserCommit commit) {
    return new RewindPlan.Move("", commit.parent(), commit.tree());
  }

  /** What a stored rewind was asked for. */
  static RewindPlan.Target targetOf(RewindBegan rewind) {
    RewindBegan.Target to = rewind.target();
    return new RewindPlan.Target(
        to.checkpoint(), to.folder(), RewindScope.valueOf(to.scope().name()), to.file(), to.redo());
  }

  /** Finishes or undoes the rewind that a crash cut short in this folder, if there is one. */
  public CompletableFuture<?> recover(LockedFolder folder) {
    RewindBegan found = timelines.of(folder.name()).unfinished().orElse(null);
    if (found == null) {
      return CompletableFuture.allOf();
    }
    String id = found.id();
    ProgressMonitor monitor = folder.monitor();
    if (snapshots.isLost(ObjectId.parse(found.steps()))) {
      // It can never be recovered, and must not keep the folder from having checkpoints.
      timelines.append(new TimelineEntry.RewindEnded(id, folder.name(), false));
      monitor.publish(
          new CheckpointEvent.Damaged(
              "the snapshot store has lost the steps of a rewind that was cut short, so "
                  + folder.name()
                  + " may be half rewound; how it stood before is checkpoint "
                  + id));
      return CompletableFuture.allOf();
    }
    RewindEvent.Started started =
        new RewindEvent.Started(
            snapshots.changes(ObjectId.parse(found.steps())),
            found
                .move()
                .map(m -> new RewindPlan.Move(m.session(), m.from(), m.to()))
                .or(
                    () ->
                        found
                            .apply()
                            .flatMap(RewindBegan.Apply::commit)
                            .map(RewindDriver::moveOf)));
    RewindState state = RewindState.found(id, targetOf(found), started);
    return new Execution(folder, id, state, again -> found, found.apply(), () -> "")
        .start(new RewindInput.Restart())
        .thenAccept(
            result -> {
              if (timelines.of(folder.name()).unfinished().isPresent()) {
                throw new MusterException(
                    "a rewind in "
                        + folder.name()
                        + " could be neither finished nor undone: "
                        + (result.outcome() == RewindResult.Outcome.UNFINISHED
                            ? result.reason()
                            : "the snapshot store cannot be written"));
              }
              boolean applied = result.outcome() == RewindResult.Outcome.APPLIED;
              monitor.publish(new CheckpointEvent.Recovered(folder.root(), applied));
            });
  }

  /** One rewind, from its first input to its result. */
  private final class Execution {
    private final LockedFolder folder;
    private final String id;
    private final FileRestorer restorer;
    private final Function<RewindEvent.Started, TimelineEntry> beginning;
    private final CompletableFuture<RewindResult> result = new CompletableFuture<>();
    private final boolean recovering;
    private final Optional<RewindBegan.Apply> apply;
    private final Supplier<String> message;
    private RewindState state;
    private List<PathChange> steps = List.of();
    private long written;

    /** The function stores what the entry of the beginning needs, and gives that entry. */
    Execution(
        LockedFolder folder,
        String id,
        RewindState state,
        Function<RewindEvent.Started, TimelineEntry> beginning,
        Optional<RewindBegan.Apply> apply,
        Supplier<String> message) {
      this.apply = apply;
      this.message = message;
      this.folder = folder;
      this.id = id;
      this.state = state;
      this.recovering = state.phase() == RewindState.Phase.FOUND;
      this.beginning = beginning;
      this.restorer = new FileRestorer(folder.root(), snapshots, id);
    }

    CompletableFuture<RewindResult> start(RewindInput first) {
      submit(first);
      return result
          .whenComplete(
              (ended, failure) -> {
                restorer.close();
                restorer.keptAside().stream()
                    .map(CheckpointEvent.KeptAside::new)
                    .forEach(folder.monitor()::publish);
              })
          .thenCompose(
              ended -> editor.refresh(folder.name(), restorer.touched()).thenApply(done -> ended));
    }

    private void submit(RewindInput input) {
      engine
          .blocking(() -> advance(input))
          .whenComplete(
              (done, failure) -> {
                if (failure != null) {
                  result.completeExceptionally(failure);
                }
              });
    }

    private boolean advance(RewindInput input) {
      Step<RewindState, RewindEvent, RewindEffect> step = RewindMachine.next(state, input);
      try {
        step.events().forEach(this::store);
      } catch (RuntimeException e) {
        if (state.phase() == RewindState.Phase.PLANNED) {
          // Nothing has been touched, so this is a broken store and no outcome of a rewind.
          throw e;
        }
        step = RewindMachine.next(state, new RewindInput.StoreFailed(Failures.describe(e)));
      }
      state = step.state();
      RewindEffect effect = step.effects().get(0);
      if (effect instanceof RewindEffect.Deliver e) {
        return result.complete(e.result());
      }
      Futures.<RewindInput>guard(() -> perform(effect))
          .exceptionally(
              failure ->
                  new RewindInput.Failed(
                      Failures.unwrap(failure) instanceof CancellationException
                          ? "it was cancelled"
                          : Failures.describe(failure)))
          .thenAccept(this::submit);
      return true;
    }

    private void store(RewindEvent event) {
      if (event instanceof RewindEvent.Started e) {
        steps = e.steps();
        timelines.append(beginning.apply(e), folder);
      } else {
        timelines.append(
            new TimelineEntry.RewindEnded(
                id, folder.name(), ((RewindEvent.Ended) event).applied()));
      }
    }

    private CompletableFuture<RewindInput> perform(RewindEffect effect) {
      UserCommit commit = apply.flatMap(RewindBegan.Apply::commit).orElse(null);
      if (commit != null && effect instanceof RewindEffect.MoveConversation) {
        commit.make(folder.root(), id, message.get(), folder.monitor()::checkCancelled);
        return completedFuture(new RewindInput.Done());
      }
      if (commit != null && effect instanceof RewindEffect.AskIfMoved) {
        return answer(commit.finishIfMade(folder.root(), id), "no commit was made");
      }
      if (effect instanceof RewindEffect.MoveConversation e) {
        return conversations
            .require()
            .rewind(e.move().session(), id, e.move().from(), e.move().to())
            .thenApply(
                refusal ->
                    refusal
                        .<RewindInput>map(RewindInput.NotDone::new)
                        .orElse(new RewindInput.Done()));
      }
      if (effect instanceof RewindEffect.AskIfMoved e) {
        return conversations
            .require()
            .outline(e.move().session())
            .thenApply(
                outline ->
                    outline.hasRewind(id)
                        ? new RewindInput.Done()
                        : new RewindInput.NotDone("the conversation did not move"));
      }
      if (effect instanceof RewindEffect.AskIfWritten e) {
        return answer(restorer.hasWritten(e.steps()), "not every file was written");
      }
      if (effect instanceof RewindEffect.Write e) {
        folder.monitor().checkCancelled();
        restorer.write(e.step());
        folder
            .monitor()
            .progress(
                folder.root(),
                CheckpointEvent.Stage.WRITING,
                ++written,
                OptionalLong.of(steps.size()));
      } else if (effect instanceof RewindEffect.Unwrite e) {
        if (isLost(e.step().before().id())) {
          folder
              .monitor()
              .publish(
                  new CheckpointEvent.Damaged(
                      "the snapshot store has lost what "
                          + e.step().path()
                          + " held before a rewind that is being undone"));
        } else {
          restorer.unwrite(e.step());
        }
      } else {
        restorer.sync();
        if (apply.isPresent()
            && state.phase() == RewindState.Phase.SYNCING
            && !restorer.hasWritten(steps)) {
          throw new MusterException("a file was changed again just after it was written");
        }
      }
      return completedFuture(new RewindInput.Done());
    }

    private CompletableFuture<RewindInput> answer(boolean yes, String whyNot) {
      return completedFuture(yes ? new RewindInput.Done() : new RewindInput.NotDone(whyNot));
    }

    /** Only after a crash: a rewind that is under way has just read all that it needs. */
    private boolean isLost(ObjectId object) {
      return recovering && !object.equals(ObjectId.NONE) && snapshots.isLost(object);
    }
  }
}
