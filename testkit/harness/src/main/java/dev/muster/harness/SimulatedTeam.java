package dev.muster.harness;

import dev.muster.core.agent.spi.Agent;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.workspace.spi.Project;
import java.util.Optional;

/**
 * The team that a {@link RunSimulation} runs: what it works on, what it says, and its own rules.
 */
interface SimulatedTeam {
  Team team();

  Project project();

  SimulatedExam exam();

  /** Whether its members may have turns at the same time. */
  boolean isParallel();

  /** Gives Muster its agent, and whatever else this team needs. */
  Muster.Builder configure(Muster.Builder muster, Agent agent);

  /** A turn that the agent could finish now. */
  Optional<AgentAttempt> running(int choice);

  /** How often the user intervenes, among the other kinds of action. */
  int interventionWeight();

  void intervene(Run run, int choice);

  /**
   * What a member says, having made any edit.
   *
   * @param mayEdit false once the turn has ended for the engine, when it is too late to be saved
   */
  String answer(StoredEvent request, boolean mayEdit, int choice);

  /** Follows the stream of the latest run. */
  void stored(StoredEvent event);

  /** Whether all that this member could have changed has been saved. */
  boolean isSaved(String member);

  /** Why the run may not end as completed, if so, whatever its {@link #exam} says. */
  Optional<String> whyIncomplete();
}
