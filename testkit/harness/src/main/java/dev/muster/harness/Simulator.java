package dev.muster.harness;

import static java.util.Objects.requireNonNull;

import dev.muster.core.journal.spi.Journal;
import java.util.function.Supplier;

/**
 * Runs the real engine on the calling thread, in virtual time and among faults, and checks its
 * invariants as it goes. Immutable; trials share nothing, so several threads may run them.
 */
public final class Simulator {
  private static final int STEPS = 60;

  private final Supplier<? extends Journal> journals;

  private Simulator(Supplier<? extends Journal> journals) {
    this.journals = journals;
  }

  /** A simulator over journals in memory. */
  public static Simulator inMemory() {
    return over(Journal::inMemory);
  }

  /**
   * A simulator over a host's own kind of journal. It waits for each call, so the journal may have
   * threads of its own.
   *
   * @param journals gives an empty journal for each trial, which the simulator closes
   */
  public static Simulator over(Supplier<? extends Journal> journals) {
    return new Simulator(requireNonNull(journals, "journals"));
  }

  /**
   * Runs the schedules of consecutive seeds.
   *
   * @throws AssertionError at the first violation, with its seed and a shrunk transcript
   */
  public void check(Scenario scenario, long firstSeed, int count) {
    for (int i = 0; i < count; i++) {
      Trial trial = run(scenario, firstSeed + i);
      if (trial.violation().isPresent()) {
        throw new AssertionError(shrink(trial).toString());
      }
    }
  }

  /**
   * Draws actions from the seed until 60 have applied and a fault has taken effect, or an invariant
   * fails. Then it stops the faults, lets all work end and closes the host.
   */
  public Trial run(Scenario scenario, long seed) {
    try (Journal journal = journals.get()) {
      TrialRunner runner = new TrialRunner(scenario, seed, journal);
      while (runner.hasNoViolation() && (runner.steps() < STEPS || !runner.hadFault())) {
        runner.apply(runner.draw());
      }
      return runner.finish();
    }
  }

  /** Runs the given actions, and then winds down as {@link #run} does. */
  public Trial replay(Schedule schedule) {
    try (Journal journal = journals.get()) {
      TrialRunner runner = new TrialRunner(schedule.scenario(), schedule.seed(), journal);
      schedule.actions().forEach(runner::apply);
      return runner.finish();
    }
  }

  /**
   * A trial that breaks the same invariant, from which no one action can be taken away.
   *
   * @throws IllegalArgumentException if the trial has no violation
   */
  public Trial shrink(Trial failed) {
    return new Shrinker(this::replay, failed).shrink();
  }
}
