package dev.muster.examples.command;

import dev.muster.orchestration.RunOptions;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how long a run waits for an agent's usage limit to reset. */
final class WaitOptions {
  @Option(
      names = "--max-wait",
      order = 19,
      paramLabel = "D",
      description = "The longest wait for a usage limit to reset. Default: 24h, or the run's own.")
  @Nullable Duration max;

  @Option(
      names = "--no-wait",
      order = 19,
      description = "At a usage limit, stop and leave the run to be resumed.")
  boolean none;

  boolean isGiven() {
    return max != null || none;
  }

  RunOptions.Builder apply(RunOptions.Builder options) {
    if (max != null && none) {
      throw new IllegalArgumentException(
          "--max-wait and --no-wait contradict each other; keep one");
    }
    return max != null ? options.maxUsageWait(max) : none ? options.noUsageWait() : options;
  }
}
