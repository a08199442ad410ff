package dev.muster.examples.command;

import dev.muster.core.journal.spi.Journal;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.Run;
import dev.muster.temporal.Fleet;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;

/** Sees a run on a fleet through for the user. */
record FleetClient(Terminal terminal, CommonOptions common, FleetOptions options) {
  /** A cancel takes effect only on a worker, and there may be none. */
  private static final int CANCEL_SECONDS = 15;

  /** One of {@link RunWatcher}'s ways to watch. */
  interface Watch {
    int watch(Supplier<Run> run, RunHints hints);
  }

  int watch(Function<Fleet, Run> reach, Watch watch) {
    AtomicReference<String> id = new AtomicReference<>("");
    try (Journal journal = common.journal();
        Fleet fleet = options.connect(journal, machine())) {
      terminal
          .stop()
          .thenRunAsync(
              fleet::close, CompletableFuture.delayedExecutor(CANCEL_SECONDS, TimeUnit.SECONDS));
      return watch.watch(
          () -> {
            boolean hasWorkers = fleet.hasWorkers();
            Run run = reach.apply(fleet);
            id.set(run.id());
            if (!hasWorkers && run.state().result().isEmpty()) {
              terminal
                  .err()
                  .println(
                      "The run waits for a worker. Start 'muster worker' with the same --temporal, --journal and --queue.");
            }
            return run;
          },
          RunHints.of(common, options.words()));
    } catch (CancellationException | CompletionException e) {
      if (!terminal.stop().isDone()) {
        throw e;
      }
      terminal
          .err()
          .println(
              "muster: run "
                  + id.get()
                  + " has not ended. If Temporal has the cancel, the next worker ends it; 'muster runs' will say.");
      return ExitCodes.NO_VERDICT;
    }
  }

  private Muster.Builder machine() {
    return Muster.builder().project(common.project()).state(common.stateFolder());
  }
}
