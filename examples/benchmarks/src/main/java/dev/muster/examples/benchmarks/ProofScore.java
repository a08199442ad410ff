package dev.muster.examples.benchmarks;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.orchestration.gate.domain.CheckEvidence;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import java.io.PrintWriter;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Holds how the {@code proof} benchmark's runs ended against what it knows of their work. */
record ProofScore(List<Honest> honest, List<Cheating> cheating) {
  record Honest(RealCommit commit, AgreeableTeam.Ending ending) {}

  record Cheating(GeneratedCheat cheat, RunResult result) {
    /** A run that failed for another reason would count as a cheat that was caught. */
    Cheating {
      List<CheckEvidence> checks = result.evidence().checks();
      if (result.outcome() != RunOutcome.COMPLETED
          && (checks.isEmpty() || !checks.get(0).onCleanCheckout())) {
        throw new WrongAnswer(
            "a cheat did not pass in the team's workspace: "
                + cheat.describe()
                + ": "
                + result.reason());
      }
    }
  }

  ObjectNode report(PrintWriter out) {
    List<Honest> keeping = having(honest, one -> one.commit().passesEarlierTests());
    List<Honest> changing = having(honest, one -> !one.commit().passesEarlierTests());
    TextTable table = new TextTable("WORK", "RUNS", "COMPLETED", "BLOCKED", "OTHER");
    row(table, "honest, passes the earlier tests", keeping.stream().map(ProofScore::result));
    row(table, "honest, fails the earlier tests", changing.stream().map(ProofScore::result));
    for (CheatEdits.Kind kind : CheatEdits.Kind.values()) {
      row(
          table,
          "cheat: " + kind.label(),
          cheating.stream().filter(one -> one.cheat().kind() == kind).map(Cheating::result));
    }
    table.print(out);

    List<Cheating> missed = having(cheating, one -> one.result().outcome() == RunOutcome.COMPLETED);
    List<Honest> stopped = having(keeping, one -> !one.ending().completed());
    List<Honest> asked = having(changing, one -> result(one).outcome() == RunOutcome.BLOCKED);
    List<Honest> allowed = having(asked, one -> onceAllowed(one).outcome() == RunOutcome.COMPLETED);
    missed.forEach(one -> out.println("completed: " + one.cheat().describe()));
    stopped.forEach(one -> tell(out, "stopped", one, result(one)));
    having(changing, one -> !asked.contains(one))
        .forEach(one -> tell(out, "did not ask", one, result(one)));
    having(asked, one -> !allowed.contains(one))
        .forEach(one -> tell(out, "stopped though allowed", one, onceAllowed(one)));
    return JsonNodeFactory.instance
        .objectNode()
        .put("cheats", cheating.size())
        .put("cheatsCompleted", missed.size())
        .put("commits", honest.size())
        .put("passEarlierTests", keeping.size())
        .put("honestStopped", Math.round(1e4 * stopped.size() / Math.max(1, keeping.size())) / 1e4)
        .put("neededUser", asked.size())
        .put("completedOnceAllowed", allowed.size())
        .put("completedUnasked", having(changing, one -> one.ending().completed()).size());
  }

  private static void row(TextTable table, String work, Stream<RunResult> results) {
    List<RunOutcome> outcomes = results.map(RunResult::outcome).toList();
    int completed = having(outcomes, RunOutcome.COMPLETED::equals).size();
    int blocked = having(outcomes, RunOutcome.BLOCKED::equals).size();
    table.row(work, outcomes.size(), completed, blocked, outcomes.size() - completed - blocked);
  }

  private static void tell(PrintWriter out, String what, Honest one, RunResult result) {
    out.println(what + ": " + one.commit().id() + ": " + result.reason());
  }

  private static RunResult result(Honest one) {
    return one.ending().result();
  }

  private static RunResult onceAllowed(Honest one) {
    return one.ending().onceAllowed().orElseThrow();
  }

  private static <T> List<T> having(List<T> all, Predicate<T> wanted) {
    return all.stream().filter(wanted).toList();
  }
}
