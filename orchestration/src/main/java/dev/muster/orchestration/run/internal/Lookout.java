package dev.muster.orchestration.run.internal;

import dev.muster.orchestration.run.domain.RunEffect;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.workspace.domain.Site;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Watches the worktrees of workers that work at the same time. */
public interface Lookout {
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
