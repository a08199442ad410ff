package dev.muster.checkpoint.timeline.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.checkpoint.Checkpoint;
import dev.muster.checkpoint.secret.internal.SecretRules;
import dev.muster.checkpoint.workspace.internal.Capture;
import dev.muster.checkpoint.workspace.internal.Job;
import dev.muster.core.MusterException;
import dev.muster.core.UnknownIdException;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.files.internal.PortableFiles;
import dev.muster.core.git.internal.Secrets;
import dev.muster.core.internal.Failures;
import dev.muster.core.internal.Futures;
import dev.muster.core.session.Conversations;
import dev.muster.core.session.spi.TurnHook;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.TurnResult;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes checkpoints, on request and as a turn hook, and cleans the store when that is due. */
public final class Taker implements TurnHook, SecretRules {
  private static final Logger LOG = LoggerFactory.getLogger(Taker.class);

  /** Looking means going through every note, so it is not done after every checkpoint. */
  private static final int LOOK_EVERY = 20;

  private final Parts parts;
  private final Calls calls;
  private final Lanes lanes;
  private final Turns turns;
  private final Retention retention;
  private final Renames renames;
  private final AtomicLong taken = new AtomicLong();

  public Taker(
      Parts parts, Calls calls, Lanes lanes, Turns turns, Retention retention, Renames renames) {
    this.renames = renames;
    this.parts = parts;
    this.calls = calls;
    this.lanes = lanes;
    this.turns = turns;
    this.retention = retention;
  }

  @Override
  public void add(Path folder, Secrets secrets) {
    parts.handedSecrets.merge(FileNames.text(PortableFiles.real(folder)), secrets, Secrets::plus);
  }

  public CompletableFuture<Checkpoint> inFolder(Path folder, Job job) {
    renames.follow(folder, job);
    return runThenClean(
        Parts.folder(folder),
        job,
        lane -> take(lane, lane::capture, Optional.empty(), Optional.empty()));
  }

  public CompletableFuture<Checkpoint> inCopy(Path folder, Path original, Job job) {
    String copy = Parts.folder(folder);
    return lanes
        .run(Parts.folder(original), job, lane -> completedFuture(lane.capture()))
        .thenCompose(
            like ->
                runThenClean(
                    copy,
                    job,
                    lane ->
                        take(
                            lane,
                            () -> lane.captureCopy(like),
                            Optional.empty(),
                            Optional.empty())));
  }

  public CompletableFuture<Checkpoint> inSession(String session, Job job) {
    Optional<String> id = Optional.of(session);
    return parts
        .outline(id)
        .thenComposeAsync(
            outline ->
                runThenClean(
                    Parts.folder(
                        outline
                            .flatMap(Conversations.Outline::folder)
                            .orElseThrow(() -> unknown(session))),
                    job,
                    // Again, now that no turn can begin.
                    lane ->
                        parts
                            .outline(id)
                            .thenCompose(
                                still ->
                                    take(lane, lane::capture, id, still.map(Taker::idleMark)))),
            parts.engine.executor());
  }

  public static MusterException unknown(String session) {
    return new UnknownIdException("there is no session '" + Excerpts.line(session, 120) + "'");
  }

  private static String idleMark(Conversations.Outline outline) {
    if (outline.isBusy()) {
      throw new MusterException(
          "the session is in the middle of a turn, which has its own checkpoint");
    }
    return outline.mark();
  }

  /** Cleaning may rewrite the whole store, so the folder is not kept from others meanwhile. */
  private CompletableFuture<Checkpoint> runThenClean(
      String folder, Job job, Function<Lane, CompletableFuture<Checkpoint>> take) {
    return lanes
        .run(folder, job, take)
        .thenCompose(
            checkpoint -> parts.blocking(() -> cleanIfDue(job)).thenApply(cleaned -> checkpoint));
  }

  private CompletableFuture<Checkpoint> take(
      Lane lane, Supplier<Capture> capture, Optional<String> session, Optional<String> mark) {
    return lane.afterSaving(
        () -> {
          Note.Taken note =
              lane.describe(parts.engine.newId(), capture.get(), session, Optional.empty(), mark);
          lane.note(note);

          return new Listed(note, false, mark.isPresent());
        });
  }

  @Override
  public CompletionStage<Prompt> before(Context turn, Prompt prompt) {
    return calls.start(
        job ->
            explained(
                    "no checkpoint was taken",
                    () -> {
                      renames.follow(turn.folder(), job);
                      return turns.begin(turn, job);
                    })
                .thenApply(note -> prompt));
  }

  @Override
  public CompletionStage<Void> reattached(Context turn) {
    return calls.start(
        job -> {
          turns.reattach(turn);
          return CompletableFuture.allOf();
        });
  }

  @Override
  public CompletionStage<Void> after(Context turn, TurnResult result) {
    return abandoned(turn);
  }

  @Override
  public CompletionStage<Void> abandoned(Context turn) {
    return calls.start(
        job ->
            explained("the turn's changes were not recorded", () -> turns.end(turn, job))
                .thenRun(() -> calls.tryStart(later -> completedFuture(cleanIfDue(later)))));
  }

  private static <T> CompletableFuture<T> explained(
      String what, Supplier<CompletableFuture<T>> call) {
    return Futures.guard(call)
        .exceptionallyCompose(
            failure ->
                failedFuture(
                    new MusterException(what + ": " + Failures.describe(failure), failure)));
  }

  private boolean cleanIfDue(Job job) {
    try {
      boolean look = taken.getAndIncrement() % LOOK_EVERY == 0;
      boolean due =
          parts.leftovers.getAndSet(false)
              || (look && (parts.store.hasLeftovers() || retention.isDue()));
      return due && retention.clean(job) > 0;
    } catch (MusterException | CancellationException e) {
      LOG.debug("The snapshot store was not cleaned", e);
      return false;
    }
  }
}
