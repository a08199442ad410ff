package dev.muster.examples.benchmarks;

import dev.muster.fakes.ScriptedAgent;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Teams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * Plays {@link TurnsScript} in a new repository, and prints what the agents were sent. It uses only
 * the released API, so that the same class runs on the release's jars.
 */
public final class TurnsHost {
  private TurnsHost() {}

  /** The characters are those of every prompt, and of each session's instructions once. */
  record Sent(int turns, long characters) {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Sent sent = play(Path.of(arguments[0]));
    System.out.println(sent.turns() + " " + sent.characters());
  }

  static Sent play(Path folder) throws IOException, InterruptedException {
    Path project = Files.createDirectories(folder.resolve("project"));
    for (Map.Entry<String, String> file : TurnsScript.PROJECT.entrySet()) {
      Path path = project.resolve(file.getKey());
      Files.createDirectories(path.getParent());
      Files.writeString(path, file.getValue());
    }
    PlainGit git = new PlainGit(project);
    git.run("init", "--quiet");
    git.configured().run("add", "-A");
    git.run("commit", "--quiet", "-m", "Start");

    ScriptedAgent agent = ScriptedAgent.answering(new TurnsScript()::reply);
    RunOptions options = RunOptions.builder().gate(Gate.command(TurnsScript.CHECK)).build();
    try (Muster muster =
        Muster.builder().project(project).state(folder.resolve("state")).agent(agent).build()) {
      RunResult result =
          muster.start(Teams.implementAndChallenge(), TurnsScript.GOAL, options).await();
      WrongAnswer.unlessEqual(
          "the outcome (" + result.reason() + ")", "completed", result.outcome().label());
      WrongAnswer.unlessEqual("the iterations", TurnsScript.ITERATIONS, result.iterations());
      WrongAnswer.unlessEqual(
          "the branch's library",
          TurnsScript.library(TurnsScript.ITERATIONS).strip(),
          git.run("show", result.branch().orElseThrow() + ":lib/units.sh"));
    }
    return new Sent(
        agent.requests().size(),
        agent.requests().stream().mapToLong(request -> request.prompt().text().length()).sum()
            + agent.opened().stream().mapToLong(session -> session.instructions().length()).sum());
  }
}
