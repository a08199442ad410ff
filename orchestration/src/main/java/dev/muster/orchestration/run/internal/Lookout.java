package dev.muster.orchestration.run.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.orchestration.run.domain.RunEffect;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Survey;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Watches the worktrees of workers that work at the same time. */
public interface Lookout {
  /** For a run whose workers cannot collide, or a project that the radar cannot read. */
  Lookout NONE =
      new Lookout() {
        @Override
        public CompletableFuture<RunInput.Answer> look(long step) {
          return completedFuture(
              new RunInput.RadarRead(step, new Survey(List.of(), List.of()), List.of()));
        }

        @Override
        public void close() {}
      };

  /** Answers {@link RunEffect.AskRadar}. */
  CompletableFuture<RunInput.Answer> look(long step);

  /** Blocks. */
  void close();

  /** Starts lookouts. */
  interface Post {
    /**
     * Blocks.
     *
     * @param seen is told of each collision as it is found, on the scheduler
     */
    Lookout watch(Site run, Map<String, Site> members, Consumer<RunEvent> seen);
  }
}
