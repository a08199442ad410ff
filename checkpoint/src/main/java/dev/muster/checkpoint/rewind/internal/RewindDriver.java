package dev.muster.checkpoint.rewind.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.checkpoint.CheckpointEvent;
import dev.muster.checkpoint.rewind.domain.RewindEffect;
import dev.muster.checkpoint.rewind.domain.RewindEvent;
import dev.muster.checkpoint.rewind.domain.RewindInput;
import dev.muster.checkpoint.rewind.domain.RewindMachine;
import dev.muster.checkpoint.rewind.domain.RewindResult;
import dev.muster.checkpoint.rewind.domain.RewindState;
import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.timeline.internal.Lane;
import dev.muster.checkpoint.timeline.internal.Note;
import dev.muster.checkpoint.timeline.internal.Parts;
import dev.muster.checkpoint.workspace.internal.Restorer;
import dev.muster.core.MusterException;
import dev.muster.core.internal.Failures;
import dev.muster.core.internal.Futures;
import dev.muster.core.machine.domain.Step;
import dev.muster.core.session.Conversations;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries out one rewind's effects, each as a task of its own on the executor for blocking work.
 */
final class RewindDriver {
  private static final Logger LOG = LoggerFactory.getLogger(RewindDriver.class);

  private final Lane lane;
  private final Parts parts;
  private final String id;
  private final Restorer restorer;
  private final Function<RewindEvent.Started, Note> beginning;
  private final CompletableFuture<RewindResult> result = new CompletableFuture<>();
  private final boolean recovering;
  private RewindState state;
  private long steps;
  private long written;

  /** The function stores what the note of the beginning needs, and gives that note. */
  RewindDriver(
      Lane lane, String id, RewindState state, Function<RewindEvent.Started, Note> beginning) {
    this.lane = lane;
    this.parts = lane.parts;
    this.id = id;
    this.state = state;
    this.recovering = state.phase() == RewindState.Phase.FOUND;
    this.beginning = beginning;
    this.restorer = new Restorer(lane.root(), parts.snapshots, id);
  }

  CompletableFuture<RewindResult> drive(RewindInput first) {
    take(first);
    return result
        .whenComplete(
            (ended, failure) -> {
              restorer.close();
              restorer.kept().forEach(file -> lane.job.tell(new CheckpointEvent.KeptAside(file)));
            })
        .thenCompose(ended -> refreshEditor().thenApply(refreshed -> ended));
  }

  private CompletableFuture<Void> refreshEditor() {
    List<Path> touched = restorer.touched();

    return touched.isEmpty()
        ? CompletableFuture.allOf()
        : parts
            .callEditor("refresh its files", editor -> editor.refresh(touched))
            .exceptionallyCompose(
                failure -> {
                  LOG.warn("After a rewind in {}", lane.folder, failure);
                  return CompletableFuture.allOf();
                });
  }

  private void take(RewindInput input) {
    parts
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
        .thenAccept(this::take);
    return true;
  }

  private void store(RewindEvent event) {
    if (event instanceof RewindEvent.Started e) {
      steps = e.steps().size();
      lane.note(beginning.apply(e));
    } else {
      lane.noteEnd(id, ((RewindEvent.Ended) event).applied());
    }
  }

  private CompletableFuture<RewindInput> perform(RewindEffect effect) {
    if (effect instanceof RewindEffect.MoveConversation e) {
      return conversations()
          .rewind(e.move().session(), id, e.move().from(), e.move().to())
          .thenApply(
              refusal ->
                  refusal
                      .<RewindInput>map(RewindInput.NotDone::new)
                      .orElse(new RewindInput.Done()));
    }
    if (effect instanceof RewindEffect.AskIfMoved e) {
      return conversations()
          .outline(e.move().session())
          .thenApply(
              outline ->
                  outline.hasRewind(id)
                      ? new RewindInput.Done()
                      : new RewindInput.NotDone("the conversation did not move"));
    }
    if (effect instanceof RewindEffect.AskIfWritten e) {
      return completedFuture(
          restorer.hasWritten(e.steps())
              ? new RewindInput.Done()
              : new RewindInput.NotDone("not every file was written"));
    }
    if (effect instanceof RewindEffect.Write e) {
      lane.job.check();
      restorer.write(e.step());
      lane.job.progress(
          lane.root(), CheckpointEvent.Stage.WRITING, ++written, OptionalLong.of(steps));
    } else if (effect instanceof RewindEffect.Unwrite e) {
      if (isLost(e.step().before().id())) {
        lane.job.tell(
            new CheckpointEvent.Damaged(
                "the snapshot store has lost what "
                    + e.step().path()
                    + " held before a rewind that is being undone"));
      } else {
        restorer.unwrite(e.step());
      }
    } else {
      restorer.sync();
    }
    return completedFuture(new RewindInput.Done());
  }

  /** Only after a crash: a rewind that is under way has just read all that it needs. */
  private boolean isLost(ObjectId object) {
    return recovering && !object.equals(ObjectId.NONE) && parts.snapshots.isLost(object);
  }

  private Conversations conversations() {
    return parts.conversations.orElseThrow(
        () ->
            new MusterException(
                "it needs the sessions' conversations, which these checkpoints were not given"));
  }
}
