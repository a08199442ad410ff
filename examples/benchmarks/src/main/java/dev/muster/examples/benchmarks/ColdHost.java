package dev.muster.examples.benchmarks;

import dev.muster.core.agent.spi.Agent;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.nio.file.Path;

/** Runs a team of one scripted worker, and prints when that is asked and how the run ends. */
public final class ColdHost {
  private ColdHost() {}

  public static void main(String[] arguments) {
    Path folder = Path.of(arguments[0]);
    Agent scripted =
        Agent.of(
            prompt -> {
              System.out.println("asked");
              return "Done.";
            });
    Team team = Team.builder("One").mode(Team.Mode.BROADCAST).worker(Member.of("one", "")).build();
    try (Muster muster =
        Muster.builder()
            .project(folder.resolve("project"))
            .state(folder.resolve("state"))
            .agent(scripted)
            .build()) {
      System.out.println(muster.start(team, "Answer").await().outcome().label());
    }
  }
}
