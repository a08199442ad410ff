package dev.muster.examples.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.jdbc.JdbcJournal;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.run.domain.RunSummary;
import dev.muster.orchestration.team.domain.Teams;
import java.nio.file.Path;
import java.util.List;

/**
 * The process that the {@code kills} benchmark kills. It starts the run of the folder that it is
 * given, or resumes it, and writes a blank line just before that and an {@link Ack} for each event.
 * It exits with 0 if the run completes.
 */
public final class KilledHost {
  private KilledHost() {}

  public static void main(String[] arguments) {
    KilledRun trial = new KilledRun(Path.of(arguments[0]));
    RunResult result;
    try (Muster muster =
        Muster.builder()
            .project(trial.project())
            .state(trial.state())
            .agent(StepTeam.agent(trial.agentLog()))
            .journal(
                new AckingJournal(JdbcJournal.sqlite(trial.journal()), ack -> tell(ack.line())))
            .build()) {
      List<RunSummary> runs = muster.runs();
      tell("");
      Run run =
          runs.isEmpty() ? start(muster) : muster.resume(runs.get(0).run(), RunOptions.defaults());
      result = run.await();
    }
    if (result.outcome() != RunOutcome.COMPLETED) {
      throw new WrongAnswer(
          "the run ended as " + result.outcome().label() + ": " + result.reason());
    }
  }

  private static Run start(Muster muster) {
    return muster.start(
        Teams.implementAndChallenge(),
        "Take the steps",
        RunOptions.builder().gate(Gate.command("test -f " + StepTeam.file(1))).build());
  }

  private static void tell(String line) {
    System.out.writeBytes((line + "\n").getBytes(UTF_8));
    System.out.flush();
  }
}
