package dev.muster.harness;

import dev.muster.core.journal.spi.Journal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** Applies the actions of one trial, and checks the invariants after each. */
final class TrialRunner {
  private static final int CHOICES = 720;
  private static final int LONGEST_RACE = 12;

  private final Scenario scenario;
  private final long seed;
  private final Random random;
  private final SimulatedEnvironment environment;
  private final Simulation simulation;
  private final List<Action.Kind> weightedKinds = new ArrayList<>();
  private final List<Action> applied = new ArrayList<>();

  TrialRunner(Scenario scenario, long seed, Journal journal) {
    this.scenario = scenario;
    this.seed = seed;
    // Random's sequence is the same on every JDK, but starts alike for seeds that are close.
    long mixed = seed * 0x9E3779B97F4A7C15L;
    this.random = new Random(mixed ^ (mixed >>> 32));
    this.environment = new SimulatedEnvironment(journal, random.nextBoolean());
    this.simulation = scenario.simulation(environment, random);
    for (Action.Kind kind : Action.Kind.values()) {
      // Each schedule goes without some of the rare kinds, so that the others reach further.
      int weight = simulation.weight(kind);
      boolean leftOut = weight <= 3 && kind != Action.Kind.CRASH && random.nextInt(3) == 0;
      weightedKinds.addAll(Collections.nCopies(leftOut ? 0 : weight, kind));
    }
    guarded(simulation::open);
  }

  boolean hasNoViolation() {
    return environment.log.violation().isEmpty();
  }

  boolean hadFault() {
    return environment.log.hasFault();
  }

  int steps() {
    return applied.size();
  }

  Action draw() {
    return new Action(
        weightedKinds.get(random.nextInt(weightedKinds.size())),
        random.nextInt(CHOICES),
        random.nextInt(3) == 0 ? random.nextInt(LONGEST_RACE) : Action.SETTLE);
  }

  void apply(Action action) {
    guarded(
        () -> {
          Optional<Runnable> task = prepare(action);
          if (task.isPresent()) {
            applied.add(action);
            environment.log.add("step", action);
            task.get().run();
            environment.time.runTasks(action.tasks());
            if (environment.isAtRest()) {
              environment.turns.checkAtRest();
              simulation.checkAtRest();
            }
          }
        });
  }

  private Optional<Runnable> prepare(Action action) {
    return switch (action.kind()) {
      case RESTART -> Optional.of(this::restart);
      case CRASH -> Optional.of(() -> crash(action));
      default -> simulation.prepare(action).or(() -> environment.prepare(action));
    };
  }

  private void restart() {
    simulation.shutDown();
    simulation.open();
  }

  private void crash(Action action) {
    environment.crash(action);
    simulation.crashed();
    simulation.open();
  }

  Trial finish() {
    guarded(
        () -> {
          environment.log.add("end", "the faults stop");
          environment.heal();
          simulation.finish();
          environment.turns.checkAllEnded();
        });
    simulation.close();
    return new Trial(new Schedule(scenario, seed, applied), environment.log);
  }

  private void guarded(Runnable work) {
    try {
      if (hasNoViolation()) {
        work.run();
      }
    } catch (RuntimeException | AssertionError e) {
      StackTraceElement[] trace = e.getStackTrace();
      environment.log.violated(
          Invariant.NO_ERROR, e + (trace.length == 0 ? "" : " at " + trace[0]));
    }
  }
}
