package dev.muster.harness;

import java.util.Random;

/** The part of the engine that a schedule drives. More scenarios may be added. */
public enum Scenario {
  /** One session through {@code Sessions}, with a queue, a hook and at times a summariser. */
  SESSION,
  /** One session with {@code Checkpoints}, which rewind its turns, in a real temporary folder. */
  REWIND,
  /** Runs of a team of three through {@code Muster}, on a project in memory. */
  RUN,
  /** Runs in every mode and with every worktree strategy, among messages, stops and rewinds. */
  TEAM,
  /** Reviews by a panel of three through {@code ReviewPanel}, of a diff in memory. */
  REVIEW,
  /** Three worktrees in memory through {@code Radar}, one of them with a live session. */
  RADAR;

  Simulation simulation(SimulatedEnvironment environment, Random setUp) {
    return switch (this) {
      case SESSION -> new SessionSimulation(environment, setUp);
      case REWIND -> new RewindSimulation(environment, setUp);
      case RUN -> new RunSimulation(environment, setUp, new SimulatedPair(environment));
      case TEAM -> new RunSimulation(environment, setUp, new SimulatedTrio(environment, setUp));
      case REVIEW -> new ReviewSimulation(environment, setUp);
      case RADAR -> new RadarSimulation(environment);
    };
  }
}
