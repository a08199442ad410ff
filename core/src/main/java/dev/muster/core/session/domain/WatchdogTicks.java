package dev.muster.core.session.domain;

import dev.muster.core.session.domain.SessionActivity.Origin;
import dev.muster.core.session.domain.SessionInput.Alarm;
import dev.muster.core.session.domain.SessionState.Phase;
import dev.muster.core.session.domain.Watchdog.Tier;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.TurnOutcome;
import java.time.Duration;
import java.util.Optional;

/** Keeps a {@link Watchdog} on the running turn, and ends the turn when it says so. */
record WatchdogTicks(SessionLimits limits, boolean teamMember, TurnEndings endings) {

  Tier tier(TurnState turn, Origin origin) {
    if (turn.awaitsAnswer()) {
      return Tier.AWAITING_PERMISSION;
    }
    if (origin == Origin.REATTACHED) {
      return Tier.RESTARTED;
    }
    if (turn.tools().anyRunning()) {
      return Tier.TOOL;
    }
    return teamMember || origin == Origin.REATTACHED_WITH_EVENTS ? Tier.PATIENT : Tier.IDLE;
  }

  /**
   * One watchdog lasts through all of a turn's attempts, so that retries add nothing to its time.
   */
  void start(SessionTransition t) {
    if (t.activity().watchdog().isPresent()) {
      t.progressed();
    } else {
      watch(t, Watchdog.start(limits, timeBudget(t).orElse(limits.turnTime()), t.now()));
    }
  }

  /** The turn's time budget, if that is what bounds it. */
  private Optional<Duration> timeBudget(SessionTransition t) {
    return t.turn()
        .spending()
        .budget()
        .time()
        .filter(time -> time.compareTo(limits.turnTime()) <= 0);
  }

  private static void watch(SessionTransition t, Watchdog watchdog) {
    t.update(t.activity().with(watchdog));
    t.setTimer(watchdog.delay(), Alarm.WATCHDOG, Long.toString(watchdog.ticks()));
  }

  void tick(SessionTransition t, String key) {
    Watchdog before = t.activity().watchdog().orElse(null);
    if (before == null || !key.equals(Long.toString(before.ticks()))) {
      return;
    }
    Tier tier = tier(t.turn(), t.activity().origin());
    // Between attempts it is we who keep the agent waiting, so only the turn's time runs.
    boolean ourWait = t.phase() != Phase.RUNNING && t.activity().origin() == Origin.PROMPTED;
    Watchdog watchdog =
        (ourWait ? before.progressed(t.now()) : before).ticked(limits, tier, t.now());
    switch (watchdog.status()) {
      case WATCHING -> watch(t, watchdog);
      case STALLED -> endings.cutShort(t, TurnOutcome.STALLED, silence(tier, t.turn().tools()));
      case OVERTIME ->
          timeBudget(t)
              .ifPresentOrElse(
                  budget -> endings.exhausted(t, Excerpts.duration(budget)),
                  () ->
                      endings.cutShort(
                          t,
                          TurnOutcome.TRUNCATED,
                          "the turn reached its time limit of "
                              + Excerpts.duration(limits.turnTime())));
    }
  }

  private String silence(Tier tier, TurnToolCalls tools) {
    String when =
        tier == Tier.TOOL
            ? " with a tool running: " + tools.running()
            : tier == Tier.RESTARTED ? " after a restart" : "";
    return "the agent was silent for "
        + Excerpts.duration(limits.silence(tier).orElseThrow())
        + when;
  }
}
