package dev.muster.orchestration.reflect.domain;

import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.review.finding.domain.ReviewerResult;
import java.util.List;
import java.util.Optional;

/** Gives a worker its task; and the approver the diff, with the way to approve. */
final class WorkPrompt {
  static final int DIFF_LIMIT = 60_000;

  private static final int TASK_LIMIT = 40_000;

  private static final String APPROVAL =
      """
      You are the team's approver. If the code as it stands meets the goal and you found no \
      defect, end your reply with this line, by itself and not in a code block:

      {yes}

      Otherwise say what must change, do not write that line anywhere, and end with:

      {no}\
      """
          .replace("{yes}", Verdicts.COMPLETE)
          .replace("{no}", Verdicts.NEEDS_WORK);

  private static final String REPORT =
      "When you have finished, report what you did and found, and what is left. The work is judged by that report, not by your tool calls.";

  private WorkPrompt() {}

  /**
   * The prompt for a task.
   *
   * @param part the review panel's prompt for a part of the change, with the answer's format
   */
  static PromptText of(Cycle cycle, String worker, Optional<String> diff, Optional<String> part) {
    PromptText prompt =
        new PromptText().say("You are " + worker + opening(cycle)).workersGoal(cycle);
    if (cycle.hasPlanner()) {
      prompt
          .heading("Your task")
          .say(Verdicts.neutralise(Excerpts.ends(cycle.task(worker).orElseThrow(), TASK_LIMIT)));
    }
    MergePrompts.conflict(rules(prompt, cycle, worker), cycle, worker);
    approversFindings(prompt, cycle, worker);
    if (cycle.team().mode() == Team.Mode.SEQUENTIAL) {
      previousAnswer(prompt, cycle.round().turns(MemberTurn.Purpose.WORK));
    } else if (!cycle.round().turns(MemberTurn.Purpose.WORK).isEmpty()
        && (!cycle.spec().isParallel() || diff.isPresent())) {
      prompt.heading("What the workers before you said").reports(cycle, cycle.round());
    }
    prompt.latestChecks(cycle);
    if (part.isPresent()) {
      diff.ifPresent(changes -> approval(prompt, changes));
      return prompt.heading("The change under review").say(part.get());
    }
    boolean reviews = cycle.team().member(worker).orElseThrow().isReviewer();
    diff.ifPresentOrElse(
        changes -> approval(prompt, changes),
        () -> prompt.heading("Your reply").say(reviews ? "" : REPORT));
    return prompt.say(reviews ? ReviewerResult.answerFormat() : "");
  }

  /** For a member that has a message to read, and no task. */
  static PromptText message(Cycle cycle, String member) {
    PromptText prompt =
        new PromptText()
            .say(
                "You are "
                    + member
                    + ". The user has written since your last turn. Act on what is new, and reply to it.")
            .workersGoal(cycle);
    return MergePrompts.conflict(rules(prompt, cycle, member), cycle, member);
  }

  private static String opening(Cycle cycle) {
    return switch (cycle.team().mode()) {
      case BROADCAST ->
          ". Every worker in the team is given this goal. Meet it as your role allows.";
      case SEQUENTIAL ->
          ". The team works on this goal one after another, each from the answer before. Do your part.";
      case ORCHESTRATOR -> ". Do your task, which is one part of the team's goal.";
      case REFLECT ->
          ", in "
              + PromptText.position(cycle)
              + ". Do your task, which is one part of the team's goal.";
    };
  }

  private static PromptText rules(PromptText prompt, Cycle cycle, String member) {
    return prompt
        .say(
            "Work only in the current folder. "
                + (cycle.team().onlyReviews()
                    ? "It is a copy that the reviewers share, and whatever changes there is taken back."
                    : cycle.spec().inPlace()
                        ? "It is the user's own checkout: leave their uncommitted changes alone, and do not commit, stash, reset or switch branches."
                        : "Your changes are committed for you when your turn ends; do not switch branches, stash or push.")
                + (cycle.spec().owner(member).isPresent() && !cycle.team().onlyReviews()
                    ? " The folder is yours alone, and your work is merged with the others' afterwards."
                    : ""))
        .say(permissions(cycle.spec().permissions(cycle.team().member(member).orElseThrow())));
  }

  /** The latest answer that is whole, and who failed to add to it. */
  private static void previousAnswer(PromptText prompt, List<MemberTurn> earlier) {
    int end = earlier.size();
    while (end > 0 && earlier.get(end - 1).outcome() != TurnOutcome.COMPLETED) {
      end--;
    }
    if (end > 0) {
      prompt
          .heading("The answer of " + earlier.get(end - 1).member() + ", before you")
          .quote(Excerpts.ends(earlier.get(end - 1).text(), TASK_LIMIT));
    }
    prompt.list(earlier.stream().skip(end).map(Standing::describe).toList());
  }

  /** A worker that is told to run tests would otherwise spend its turn on denials. */
  private static String permissions(PermissionPolicy policy) {
    if (policy == PermissionPolicy.EDITS) {
      return "You may read and edit files. A request to run a command will be denied, so say what you would have run.";
    }
    if (policy == PermissionPolicy.NO_EDITS) {
      return "You may read files and run commands. Change no file: a request to edit one will be denied.";
    }
    return policy == PermissionPolicy.READ_ONLY
        ? "You may only read files. A request to edit one or to run a command will be denied."
        : "";
  }

  /** The orchestrator's summary of a review loses the details that a fix needs. */
  private static void approversFindings(PromptText prompt, Cycle cycle, String worker) {
    cycle.previous().stream()
        .flatMap(previous -> previous.turns(MemberTurn.Purpose.WORK).stream())
        .filter(
            turn ->
                cycle.team().approver().equals(Optional.of(turn.member()))
                    && !turn.member().equals(worker))
        .filter(turn -> !Standing.approves(turn) && !turn.text().isBlank())
        .forEach(
            turn ->
                prompt
                    .heading("What " + turn.member() + " said in iteration " + turn.iteration())
                    .quote(Excerpts.ends(turn.text(), 12_000)));
  }

  private static void approval(PromptText prompt, String diff) {
    prompt.heading("The diff since the run began");
    if (diff.isBlank()) {
      prompt.say("It is empty: no file differs.");
    } else {
      prompt.verbatim("diff", Excerpts.ends(diff, DIFF_LIMIT + 1000));
    }
    prompt.heading("Your reply").say(APPROVAL);
  }
}
