package dev.muster.harness;

import dev.muster.core.journal.spi.Journal;
import dev.muster.core.session.Session;
import dev.muster.core.session.Sessions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** All that surrounds the engine in one trial, and the actions that every scenario shares. */
final class SimulatedEnvironment {
  private static final List<Integer> WAITS_IN_MILLIS =
      List.of(20, 60, 150, 150, 1_100, 2_500, 6_000, 9_990, 19_990, 25_000, 45_000, 65_000);

  // No sum of these is within the watchdog's tolerance of zero without being zero.
  private static final List<Integer> JUMPS_IN_MINUTES = List.of(1, -1, 60, -60);
  private static final List<Integer> SLEEPS_IN_SECONDS = List.of(90, 1830);

  final SimulatedTime time = new SimulatedTime();
  final TrialLog log = new TrialLog(time);
  final SimulatedDisk disk;
  final AllTurnChecks turns = new AllTurnChecks(time, log);
  final SimulatedAgent agent;
  final SimulatedUser user = new SimulatedUser(time, turns);
  private SimulatedHost host = new SimulatedHost(time);
  private HostJournal journal;
  private int ids;
  private int minutesSetBack;

  SimulatedEnvironment(Journal store, boolean agentOutlivesHost) {
    disk = new SimulatedDisk(store, log);
    disk.observe(turns::stored);
    agent = new SimulatedAgent(time, log, turns, agentOutlivesHost);
    journal = new HostJournal(this, host, store);
  }

  SimulatedHost host() {
    return host;
  }

  HostJournal journal() {
    return journal;
  }

  String newId() {
    return "id" + ++ids;
  }

  /** A new entry point on the current host. */
  Sessions sessions() {
    return Sessions.builder()
        .scheduler(host)
        .executor(host)
        .sharedJournal(journal)
        .ids(this::newId)
        .build();
  }

  /** Empty while it is opening, and if that failed. */
  static Optional<Session> opened(CompletableFuture<Session> opening) {
    return opening.isCompletedExceptionally()
        ? Optional.empty()
        : Optional.ofNullable(opening.getNow(null));
  }

  boolean isAtRest() {
    return time.isIdle() && !journal.isStalled();
  }

  Optional<Runnable> prepare(Action action) {
    return switch (action.kind()) {
      case WAIT -> Optional.of(() -> time.advance(Duration.ofMillis(action.pick(WAITS_IN_MILLIS))));
      case ANSWER -> user.prepareAnswer(action);
      case SPOIL_APPEND ->
          when(
              !disk.hasFaultPrepared(),
              () -> disk.prepare(action.pick(SimulatedDisk.FAULTS), action.choice() % 3));
      // At rest, so that the time on a stored event can still be told in true time.
      case JUMP_CLOCK -> when(isAtRest(), () -> jumpClock(action.pick(JUMPS_IN_MINUTES)));
      case SLEEP -> when(isAtRest(), () -> sleep(action.pick(SLEEPS_IN_SECONDS)));
      default -> agent.prepare(action);
    };
  }

  static Optional<Runnable> when(boolean applies, Runnable task) {
    return applies ? Optional.of(task) : Optional.empty();
  }

  private void jumpClock(int minutes) {
    log.fault("the clock jumps");
    time.jumpClock(Duration.ofMinutes(minutes));
    minutesSetBack += Math.max(0, -minutes);
    turns.clockJumped();
  }

  private void sleep(int seconds) {
    log.fault("the computer sleeps");
    time.suspend(Duration.ofSeconds(seconds));
    turns.woke();
    time.advance(Duration.ZERO);
  }

  /** Kills the host. The next one starts at once or an hour later. */
  void crash(Action action) {
    log.fault("the host crashes");
    host.die();
    time.advance(action.pick(List.of(Duration.ZERO, Duration.ofHours(1))));
    replaceHost();
  }

  /** Closes the entry point, checks what it left, and gets the next host ready. */
  void shutDown(Runnable close) {
    close.run();
    time.advance(Duration.ZERO);
    while (journal.isStalled()) {
      time.advance(Duration.ofSeconds(1));
    }
    log.require(
        host.pendingTimers() == 0 && agent.openSessions(host) == 0 && journal.leases().isEmpty(),
        Invariant.NOTHING_LEFT,
        () ->
            "the host left "
                + host.pendingTimers()
                + " timers, "
                + agent.openSessions(host)
                + " agent sessions and the leases "
                + journal.leases());
    replaceHost();
  }

  private void replaceHost() {
    host.die();
    journal.close();
    turns.hostEnded();
    agent.hostEnded();
    user.hostEnded();
    host = new SimulatedHost(time);
    journal = new HostJournal(this, host, disk.journal);
  }

  void heal() {
    disk.heal();
    agent.heal();
  }

  /**
   * Lets time pass, five seconds at a time, until the goal is reached or an hour has gone. A usage
   * limit lifts at a time of day, so a clock that was set back adds as much.
   */
  boolean runUntil(BooleanSupplier goal, Runnable beforeEachWait) {
    int rounds = (60 + minutesSetBack) * 12;
    for (int round = 0; round < rounds && log.violation().isEmpty(); round++) {
      time.advance(Duration.ZERO);
      if (isAtRest()) {
        turns.checkAtRest();
        if (goal.getAsBoolean()) {
          return true;
        }
      }
      beforeEachWait.run();
      time.advance(Duration.ofSeconds(5));
    }
    return false;
  }
}
