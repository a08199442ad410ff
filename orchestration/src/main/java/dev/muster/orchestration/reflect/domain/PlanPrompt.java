package dev.muster.orchestration.reflect.domain;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.util.List;
import java.util.stream.Stream;

/** Asks the orchestrator for assignments. Each prompt stands alone, for an agent that forgets. */
final class PlanPrompt {
  private static final int JUDGEMENT_LIMIT = 8000;

  private static final String FORMAT =
      """
      Write one block for each worker who should work now:

      @worker:NAME
      The task, on as many lines as it needs.
      @end

      Begin each block on a line of its own, with a worker's exact name. Workers are shown the goal \
      and their own task, and nothing else that you write. \
      """;
  private static final String PLAN_ONLY =
      "Only blocks are acted on, so give at least one. You will be asked for a verdict later, not now.";
  private static final String OR_ANSWER =
      "They work once, and you will then be asked to sum up. If the goal needs no worker, write no block: your reply is then the team's answer.";

  private PlanPrompt() {}

  static PromptText first(Cycle cycle) {
    PromptText prompt =
        new PromptText().say("Plan " + PromptText.position(cycle) + ": decide who does what next.");
    return request(prompt, cycle);
  }

  private static PromptText request(PromptText prompt, Cycle cycle) {
    situation(prompt, cycle);
    cycle.subject().outline(prompt);
    cycle.previous().ifPresent(previous -> lastTime(prompt, cycle, previous));
    return prompt
        .latestChecks(cycle)
        .heading("Your reply")
        .say(FORMAT + (cycle.mayAnswerAlone() ? OR_ANSWER : PLAN_ONLY));
  }

  static PromptText reminder(Cycle cycle) {
    List<Plan> plans = cycle.round().plans();
    PromptText prompt =
        new PromptText()
            .say("Your plan gave no worker a task, so nothing has been done. What was wrong:")
            .list(plans.get(plans.size() - 1).problems())
            .say(PromptText.validNames(cycle.team()))
            .say(
                "Plan "
                    + PromptText.position(cycle)
                    + " again, in the format below."
                    + (plans.size() > 1 ? " This is the last reminder." : ""));
    return request(prompt, cycle);
  }

  private static void situation(PromptText prompt, Cycle cycle) {
    Team team = cycle.team();
    prompt
        .goal(cycle)
        .heading("Your workers")
        .list(team.workers().stream().map(PlanPrompt::introduce).toList())
        .say(arrangement(cycle) + (cycle.isReflecting() ? " " + condition(team) : ""))
        .rules(team, team.orchestrator());
  }

  private static String arrangement(Cycle cycle) {
    if (!cycle.spec().isParallel()) {
      return "They share one working copy and go one at a time, in this order, each told what the earlier ones said.";
    }
    if (cycle.team().onlyReviews()) {
      return "They work at the same time, on the same change.";
    }
    return "They work at the same time, each in a copy of its own, and their work is then merged. So give them tasks that do not depend on each other, and that change different files where you can."
        + cycle
            .team()
            .approver()
            .map(approver -> " Only " + approver + " waits, and is shown the merged work.")
            .orElse("");
  }

  private static String condition(Team team) {
    return (team.workersOnCall()
            ? "They are specialists on call: assign only those that the goal needs. The run cannot complete until each that you assign has had a successful turn"
            : "The run cannot complete until each has had a successful turn")
        + team.approver()
            .map(approver -> " and " + approver + " has approved the code as it finally stands")
            .orElse("")
        + ".";
  }

  private static String introduce(Member worker) {
    return worker.name()
        + (worker.description().isBlank() ? "" : ": " + Excerpts.line(worker.description(), 300));
  }

  private static void lastTime(PromptText prompt, Cycle cycle, Round previous) {
    RunEvent.IterationEnded end = previous.end().orElseThrow();
    prompt.heading("What came of iteration " + previous.number());
    // An orchestrator that judged has read the reports; one that did not has seen nothing.
    if (cycle.team().evaluator().isPresent() || previous.judged().isEmpty()) {
      prompt.reports(cycle, previous);
    }
    previous
        .judgement()
        .filter(turn -> previous.judged().isPresent())
        .ifPresent(
            turn ->
                prompt
                    .say("The judgement of " + turn.member() + ":")
                    .quote(Excerpts.ends(turn.text(), JUDGEMENT_LIMIT)));
    if (previous.judged().filter(RunEvent.Judged::complete).isPresent()) {
      prompt.say("That verdict of complete was overridden, because:").list(end.reasons());
    } else {
      List<String> open =
          Stream.concat(end.reasons().stream(), cycle.objections().stream()).toList();
      if (!open.isEmpty()) {
        prompt.say("Still in the way:").list(open);
      }
    }
    previous.review().ifPresent(report -> Findings.add(prompt, report));
    prompt.unread(cycle.team(), previous.plan());
    if (cycle.stalls().streak() > 0) {
      prompt.say(
          "Warning: that iteration stalled. Its judgement said nothing new and the code reached no new state. "
              + "If this one stalls too, the run ends. Try a different approach, or a smaller and more concrete task.");
    }
  }
}
