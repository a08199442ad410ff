package dev.muster.harness;

import java.util.Optional;

/**
 * A scenario's own part: it opens an entry point on the environment's host, plays the user, and
 * checks what the user is told. The agent, the journal, the clock and the checks on turns are the
 * environment's.
 */
interface Simulation {
  /** How often a kind is drawn, beside the others. One of 3 or less is at times left out. */
  int weight(Action.Kind kind);

  /** Opens the entry point on the current host. */
  void open();

  /** What to do for an action, if it is this scenario's and applies now. Asking changes nothing. */
  Optional<Runnable> prepare(Action action);

  /** Closes the entry point in good order, through {@link SimulatedEnvironment#shutDown}. */
  void shutDown();

  /** The host has died, and the next has not been opened yet. */
  default void crashed() {}

  /** Called whenever the engine has no task due and waits for no append. */
  default void checkAtRest() {}

  /** Lets all work end, with no more faults, and closes the host. */
  void finish();

  /** Frees what it made outside the simulation, however the trial ended. */
  default void close() {}
}
