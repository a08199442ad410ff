package dev.muster.orchestration.run.domain;

import static java.util.Comparator.comparing;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.run.domain.RunEvent.UsageWaitStarted;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Decides how long a run waits for a usage limit to reset, or that it ends and can be resumed.
 *
 * <p>A wait begins once nothing is under way and all is saved, and is for the last to reset of the
 * limits that were met. Its timer takes the place of the time budget's, so it costs no time.
 */
final class UsageWaits {
  private static final Duration FIRST_AFTER_RESET = Duration.ofSeconds(5);
  private static final Duration FIRST_WITHOUT_RESET = Duration.ofMinutes(1);
  private static final Duration LONGEST_INTERVAL = Duration.ofMinutes(15);
  private static final int MOST_RESETS = 10;

  private UsageWaits() {}

  /** Begins, goes on with or ends the wait. True if the run now waits for its timer. */
  static boolean await(RunTransition run) {
    Optional<UsageWaitStarted> wait = run.facts().limits().current();
    if (wait.isEmpty()) {
      begin(run);
      return false;
    }
    Duration left = Duration.between(run.now(), wait.get().until());
    boolean tooLong = left.compareTo(bound(run)) > 0;
    if (tooLong || left.compareTo(Duration.ZERO) <= 0) {
      end(run, tooLong);
      return false;
    }
    run.setTimer(left, Optional.of(wait.get().until()));
    return true;
  }

  static void end(RunTransition run, boolean early) {
    if (run.facts().limits().current().isPresent()) {
      run.record(new RunEvent.UsageWaitEnded(early));
      Budgets.startClock(run);
    }
  }

  private static void begin(RunTransition run) {
    Optional<String> exhausted = Budgets.exhausted(run.facts());
    if (exhausted.isPresent()) {
      run.stop(RunOutcome.BUDGET_EXHAUSTED, exhausted.get());
      return;
    }
    UsageLimits limits = run.facts().limits();
    List<String> who = limits.met().stream().map(UsageLimits.Met::by).distinct().toList();
    UsageLimits.Met last =
        Collections.max(limits.met(), comparing(met -> met.limit().resetsAt().orElse(Instant.MIN)));
    Optional<Instant> resetsAt = last.limit().resetsAt();
    String said = Excerpts.line(last.reason(), 500);
    Instant latest = run.now().plus(bound(run)).minus(limits.waited());
    Optional<String> refusal = refusal(run, resetsAt, latest);
    if (refusal.isPresent()) {
      run.end(
          RunOutcome.USAGE_LIMITED,
          String.join(", ", who)
              + " met a usage limit "
              + resetsAt
                  .map(at -> "that lasts until " + at.truncatedTo(ChronoUnit.SECONDS))
                  .orElse("with no known reset time")
              + " ("
              + said
              + "), and "
              + refusal.get()
              + "; resume the run once the limit has reset");
      return;
    }
    Instant until = Collections.min(List.of(nextTry(run.now(), resetsAt, limits), latest));
    run.record(new UsageWaitStarted(who, said, resetsAt, run.now(), until));
  }

  private static Optional<String> refusal(
      RunTransition run, Optional<Instant> resetsAt, Instant latest) {
    if (bound(run).isZero()) {
      return Optional.of("the run was told not to wait");
    }
    if (!latest.isAfter(run.now()) || resetsAt.filter(latest::isBefore).isPresent()) {
      return Optional.of("the run waits for at most " + Excerpts.duration(bound(run)));
    }
    return resets(run.facts().limits()) >= MOST_RESETS
        ? Optional.of("it has come back after " + MOST_RESETS + " resets in a row")
        : Optional.empty();
  }

  private static long resets(UsageLimits limits) {
    return limits.waits().stream().filter(wait -> wait.resetsAt().isPresent()).count();
  }

  /** The first reset time is believed. Later tries are further and further apart. */
  private static Instant nextTry(Instant now, Optional<Instant> resetsAt, UsageLimits limits) {
    if (resetsAt.isEmpty()) {
      return now.plus(doubled(FIRST_WITHOUT_RESET, limits.waits().size()));
    }
    return resets(limits) == 0 && resetsAt.get().isAfter(now)
        ? resetsAt.get()
        : Collections.max(
            List.of(resetsAt.get(), now.plus(doubled(FIRST_AFTER_RESET, resets(limits)))));
  }

  private static Duration doubled(Duration first, long times) {
    return Collections.min(
        List.of(first.multipliedBy(1L << Math.min(times, 10)), LONGEST_INTERVAL));
  }

  private static Duration bound(RunTransition run) {
    return run.state().pending().maxUsageWait().orElse(run.facts().spec().maxUsageWait());
  }
}
