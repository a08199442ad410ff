package dev.muster.orchestration;

import dev.muster.core.MusterException;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.run.domain.RunMachine;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.run.spi.RunEffects;
import dev.muster.orchestration.run.spi.RunFormat;
import dev.muster.orchestration.team.domain.Team;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * What a workflow engine needs to drive runs in Muster's place, over several machines. The engine
 * feeds the {@link RunMachine}, has each task carried out in a {@link Slot}, and copies the events
 * to the journal in {@link RunFormat}. All machines share that journal.
 *
 * <p>Thread-safe. It may gain methods, so only Muster implements it.
 */
public interface WorkflowBridge {
  /**
   * Refuses a project or a remote that no run could work with, such as one that is read-only.
   * Blocks for up to 15 seconds.
   *
   * @throws MusterException with git's own words
   */
  void check();

  /**
   * Checks a run, gives it an id, and notes in the journal that it is the engine's and starts from
   * the project's present commit. That commit is pushed to the remote. Blocks.
   *
   * @param options its agents, session limits and the code of its gates are not used: a slot has
   *     its own
   * @return the run's first event, which is the engine's to store
   * @throws IllegalArgumentException as {@link Muster#start} does, and for a run in place
   */
  RunEvent.RunStarted prepare(Team team, String goal, RunOptions options);

  /**
   * Whether a prepared run has yet to end, or has ended so that it can be resumed. Blocks.
   *
   * @throws MusterException as {@link #follow} does
   */
  boolean isUnfinished(String run);

  /**
   * A prepared run that has begun, as the journal shows it. Blocks until it has read what is there.
   * Before its result is given, its branch is fetched from the remote. Closing Muster lets the run
   * go on, and cancels the result.
   *
   * @param options only its permission handler is used
   * @throws MusterException if the run is unknown, or was not prepared by a host like this
   */
  Run follow(String run, RunOptions options, Link link);

  /**
   * A slot on this machine for a prepared run's tasks. It does nothing until its first task.
   *
   * @param epoch higher than that of every earlier slot of the run. Once this one has answered a
   *     task, those can push nothing more.
   * @param options gives the run its agents and the host's gates; or throws, to refuse it. Unless
   *     it sets a permission handler, requests wait for {@link Slot#permit}.
   * @param inputs gets what the machine must be told besides answers; it must not block
   */
  Slot slot(
      String run,
      long epoch,
      BiConsumer<RunSpec, RunOptions.Builder> options,
      Consumer<RunInput> inputs);

  /**
   * Muster's own effects, for a run that may move. Any thread may call it. The first task must be
   * an {@code OpenWorkspace} or a {@code TakeOver}, and a later one of those starts afresh.
   *
   * <p>A commit is on the remote before an answer names it. A task fails only with a {@link
   * JournalException}, after which the machine must be restarted; any other trouble is an answer.
   */
  interface Slot extends RunEffects {
    /** Passes on {@link Link#permit}. Does nothing if the request is no longer open. */
    void permit(String request, boolean allowed);
  }

  /** The way from a follower to the engine. Its methods must not block. */
  interface Link {
    /** Gives the machine an input, after those given before. Only a cancel may overtake. */
    CompletionStage<Receipt> tell(RunInput input);

    /** Takes the answer to a permission request to the run's slot. */
    void permit(String request, boolean allowed);

    /** Completes, with the reason, if the engine drops the run before it has ended. */
    CompletionStage<String> dropped();
  }

  /**
   * What came of a request or a pause.
   *
   * @param position how many events the run had once the machine had taken it
   */
  record Receipt(Optional<String> refusal, long position) {}
}
