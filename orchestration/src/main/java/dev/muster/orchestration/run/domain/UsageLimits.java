package dev.muster.orchestration.run.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.turn.domain.FailureCause.UsageLimit;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.orchestration.run.domain.RunEvent.UsageWaitStarted;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The usage limits that hold a run up.
 *
 * @param met those that have not been waited for
 * @param all every wait that the run has begun
 * @param inARow how many of the latest have passed without the run getting further
 */
record UsageLimits(
    List<Met> met, Optional<UsageWaitStarted> current, List<UsageWaitStarted> all, int inARow) {
  static final UsageLimits NONE = new UsageLimits(List.of(), Optional.empty(), List.of(), 0);

  /** A limit, the member or gate that met it, and what that said. */
  record Met(String by, String reason, UsageLimit limit) {}

  boolean blocksRun() {
    return !met.isEmpty() || current.isPresent();
  }

  /** The waits since the run last got further. */
  List<UsageWaitStarted> waits() {
    return Immutable.last(all, inARow);
  }

  Duration waited() {
    return waits().stream()
        .map(wait -> Duration.between(wait.since(), wait.until()))
        .reduce(Duration.ZERO, Duration::plus);
  }

  UsageLimits apply(RunEvent event) {
    if (event instanceof RunEvent.MemberTurnEnded e
        && e.turn().outcome() != TurnOutcome.INTERRUPTED) {
      return after(e.turn().member(), e.turn().result().reason(), e.turn().usageLimit());
    }
    if (event instanceof RunEvent.GateEnded e) {
      return after(e.gate(), e.result().summary(), e.usageLimit());
    }
    if (event instanceof UsageWaitStarted e) {
      return new UsageLimits(List.of(), Optional.of(e), Immutable.plus(all, e), inARow + 1);
    }
    if (event instanceof RunEvent.UsageWaitEnded e) {
      // One that was cut short is not held against the bound.
      return new UsageLimits(met, Optional.empty(), all, e.early() ? 0 : inARow);
    }
    return event instanceof RunEvent.RunEnded || event instanceof RunEvent.RunRewound
        ? new UsageLimits(List.of(), Optional.empty(), all, 0)
        : this;
  }

  private UsageLimits after(String by, String reason, Optional<UsageLimit> limit) {
    return limit
        .map(
            one ->
                new UsageLimits(
                    Immutable.plus(met, new Met(by, reason, one)), current, all, inARow))
        .orElseGet(() -> new UsageLimits(met, current, all, 0));
  }
}
