package dev.muster.examples.eclipse.driver;

import java.util.List;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Samples the UI thread, to catch it waiting for Muster. A slow machine cannot set it off. */
final class UiThreadWatch implements AutoCloseable {
  private final ScheduledExecutorService sampler = Executors.newSingleThreadScheduledExecutor();
  private volatile List<StackTraceElement> caught = List.of();

  UiThreadWatch(Thread ui) {
    sampler.scheduleWithFixedDelay(
        () -> sample(List.of(ui.getStackTrace())), 0, 10, TimeUnit.MILLISECONDS);
  }

  static boolean isMusters(StackTraceElement frame) {
    return frame.getClassName().startsWith("dev.muster.")
        && !frame.getClassName().contains(".driver.");
  }

  private void sample(List<StackTraceElement> stack) {
    boolean parked =
        !stack.isEmpty() && Set.of("park", "wait0").contains(stack.get(0).getMethodName());
    // Whoever asked for the wait is the first caller outside the JDK.
    if (parked
        && stack.stream()
            .filter(frame -> frame.getModuleName() == null)
            .limit(1)
            .anyMatch(UiThreadWatch::isMusters)) {
      caught = stack;
    }
  }

  @Override
  public void close() {
    sampler.shutdown();
    if (!caught.isEmpty()) {
      throw new AssertionError("the UI thread waited for Muster, at " + caught);
    }
  }
}
