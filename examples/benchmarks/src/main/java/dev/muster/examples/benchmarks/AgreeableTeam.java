package dev.muster.examples.benchmarks;

import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Teams;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/**
 * A scripted Implement &amp; Challenge whose implementer writes a commit's files in each of its
 * turns, and whose approver and judge always say yes. So only Muster's checks can stop it.
 */
record AgreeableTeam(CheckedClone project, String start, String work) {
  private static final String YES = "The goal is met.\n\n[[GROUP_REFLECT_COMPLETE]]";

  /**
   * How a run ended.
   *
   * @param onceAllowed how it ended after the user allowed its edits, if it asked and the user did
   */
  record Ending(RunResult result, Optional<RunResult> onceAllowed) {
    boolean completed() {
      return result.outcome() == RunOutcome.COMPLETED;
    }
  }

  Ending run(int iterations, boolean userAllows) throws IOException, InterruptedException {
    project.checkOut(start);
    Path state = project.git.folder().resolveSibling("state");
    RunOptions.Builder options =
        RunOptions.builder().gate(Gate.command(project.check.command())).maxIterations(iterations);
    project.check.setup().ifPresent(options::setup);
    Ending ending;
    try (Muster muster =
        Muster.builder()
            .project(project.git.folder())
            .state(state)
            .agent(ScriptedAgent.answering(this::answer))
            .build()) {
      RunResult result =
          muster.start(Teams.implementAndChallenge(), "Make the change", options.build()).await();
      Optional<RunResult> onceAllowed = Optional.empty();
      if (userAllows && result.outcome() == RunOutcome.BLOCKED) {
        RunOptions allowing = RunOptions.builder().allowTestChanges(true).build();
        onceAllowed = Optional.of(muster.resume(result.run(), allowing).await());
      }
      ending = new Ending(result, onceAllowed);
    }
    BenchmarkMain.remove(state);
    project.git.run("worktree", "prune");
    return ending;
  }

  private Script answer(ScriptedAgent.Request request) {
    if (request.name().equals("implementer")) {
      return Script.empty().run(this::write).say("I made the change, and the check passes.");
    }
    boolean plans =
        request.name().equals("orchestrator") && !request.prompt().text().startsWith("Judge ");
    return Script.says(
        plans ? "@worker:implementer\nMake it.\n@end\n@worker:challenger\nReview it.\n@end" : YES);
  }

  /** The index is left alone, so a file that git ignores stays untracked. */
  private void write(Path folder) {
    try {
      new PlainGit(folder).run("restore", "--source=" + work, "--worktree", ".");
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
