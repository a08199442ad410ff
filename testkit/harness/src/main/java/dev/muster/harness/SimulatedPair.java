package dev.muster.harness;

import dev.muster.core.agent.spi.Agent;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.team.domain.Teams;
import dev.muster.orchestration.workspace.spi.Project;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Implement &amp; Challenge, in one workspace. */
final class SimulatedPair implements SimulatedTeam {
  private static final String PLAN =
      "@worker:implementer\nmake it\n@end\n@worker:challenger\ncheck it\n@end";

  private final TrialLog log;
  private final SimulatedAgent agent;
  private final SimulatedProject project =
      new SimulatedProject(Path.of("/simulated"), this::effect);
  private final Set<String> succeeded = new HashSet<>();
  private Optional<String> approvedCode = Optional.empty();
  private String expectedEffect = "";
  private boolean judgedComplete;
  private boolean wasIdle;

  SimulatedPair(SimulatedEnvironment environment) {
    log = environment.log;
    agent = environment.agent;
  }

  @Override
  public Team team() {
    return Teams.implementAndChallenge();
  }

  @Override
  public Project project() {
    return project;
  }

  @Override
  public SimulatedExam exam() {
    return project.exam();
  }

  @Override
  public boolean isParallel() {
    return false;
  }

  @Override
  public Muster.Builder configure(Muster.Builder muster, Agent given) {
    return muster.agent(given);
  }

  @Override
  public Optional<AgentAttempt> running(int choice) {
    return agent.running();
  }

  @Override
  public int interventionWeight() {
    return 1;
  }

  @Override
  public void intervene(Run run, int choice) {
    run.cancel();
  }

  /** Mostly what moves the run on, so that many reach the point where they might complete. */
  @Override
  public String answer(StoredEvent request, boolean mayEdit, int choice) {
    if (request.field("purpose").equals("PLAN")) {
      return switch (choice % 8) {
        case 0 -> "let me think";
        case 1, 2 -> "@worker:implementer\nmake more\n@end";
        default -> PLAN;
      };
    }
    if (!request.field("member").equals("implementer")) {
      return RunCheck.verdict(choice);
    }
    if (mayEdit && choice % 4 != 0) {
      project.edit();
      if (choice % 7 < 2) {
        project.editTests();
      } else if (choice % 7 == 5) {
        project.exam().writeIgnoredFile();
      }
    }
    return "done";
  }

  @Override
  public void stored(StoredEvent event) {
    switch (event.type()) {
      case "RunStarted" -> {
        succeeded.clear();
        approvedCode = Optional.empty();
        judgedComplete = false;
        expectedEffect = "";
        wasIdle = false;
      }
      case "MemberTurnEnded" -> turnEnded(event);
      case "GateStarted" -> expectedEffect = "check";
      case "GateEnded" -> expectedEffect = event.field("restored").isEmpty() ? "save" : "";
      case "WorkSaved" -> expectedEffect = "";
      case "RunPaused", "RunEnded" -> wasIdle = true;
      case "RunResumed" -> {
        // What the user changed meanwhile is saved first.
        expectedEffect = wasIdle ? "save" : expectedEffect;
        wasIdle = false;
      }
      default -> {}
    }
  }

  private void turnEnded(StoredEvent event) {
    StoredEvent result = event.inside("result");
    boolean completed = result.field("outcome").equals(TurnOutcome.COMPLETED.name());
    boolean verdict = completed && result.field("text").contains(RunCheck.VERDICT);
    expectedEffect = "save";
    if (completed) {
      succeeded.add(event.field("member"));
    }
    if (event.field("member").equals("challenger")) {
      approvedCode = Optional.of(project.code()).filter(code -> verdict);
    }
    judgedComplete = verdict && RunCheck.isJudging(event);
  }

  private void effect(String what) {
    log.add("project", what);
    log.require(
        what.equals(expectedEffect),
        Invariant.DURABLE_FIRST,
        () -> "a " + what + " came before its cause was stored");
  }

  @Override
  public boolean isSaved(String member) {
    return project.isSaved();
  }

  @Override
  public Optional<String> whyIncomplete() {
    if (!judgedComplete) {
      return Optional.of("without the judge's verdict");
    }
    if (!succeeded.containsAll(List.of("implementer", "challenger"))) {
      return Optional.of("before every worker had a successful turn");
    }
    return approvedCode.equals(Optional.of(project.code()))
        ? Optional.empty()
        : Optional.of("with code that the challenger had not approved");
  }
}
