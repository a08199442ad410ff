package dev.muster.orchestration.run.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.gate.domain.Evidence;
import dev.muster.orchestration.reflect.domain.ReflectCycle;
import dev.muster.orchestration.workspace.domain.CheckEdit;
import dev.muster.orchestration.workspace.domain.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** How an ended run takes its user's word: as the answer if it is blocked, or as a follow-up. */
final class UserAnswers {
  /** The most of a question that is repeated beside its answer. */
  private static final int QUESTION_LIMIT = 1500;

  private static final String AFTER_MERGE =
      "My checkout has been merged into the team's work. Keep my changes, and make sure that the goal is still met.";

  private UserAnswers() {}

  static boolean isAwaited(RunFacts facts) {
    return facts.ended().filter(end -> end.outcome() == RunOutcome.BLOCKED).isPresent();
  }

  /** Whether the run goes on from this. */
  static boolean settles(RunFacts facts, RunInput.UserAnswer answer) {
    return isFollowUp(facts, answer)
        || (isAwaited(facts) && (answer.instructs() || answer.allowsTestChanges()));
  }

  static boolean isFollowUp(RunFacts facts, RunInput.UserAnswer answer) {
    return facts.ended().isPresent()
        && (isAwaited(facts) ? answer.mergesUsersWork().orElse(false) : answer.instructs());
  }

  static Optional<String> refusal(RunFacts facts, RunInput.UserAnswer answer) {
    if (!answer.instructs()) {
      return Optional.empty();
    }
    if (facts.ended().isEmpty()) {
      return Optional.of("it has not ended");
    }
    return isFollowUp(facts, answer)
        ? refusal(facts, followUp(facts.spec(), answer))
        : facts.cycle().refusal(message(facts, answer));
  }

  private static Optional<String> refusal(RunFacts facts, RunEvent.FollowUpRequested followUp) {
    if (facts.rewinding().isPresent()) {
      return Optional.of("a rewind of it is unfinished; resume it first");
    }
    if (followUp.mergesUsersWork() && facts.spec().inPlace()) {
      return Optional.of(
          "it works in place, so your checkout has its work and there is nothing to merge");
    }
    if (followUp.mergesUsersWork() && !facts.workspaces().hasChanged()) {
      return Optional.of("it has changed nothing, so there is no work to merge your checkout into");
    }
    if (followUp.maxIterations() == RunSpec.NO_LIMIT
        && followUp.budget().time().isEmpty()
        && followUp.budget().tokens().isEmpty()) {
      return Optional.of("with no limit on iterations it needs a time or token budget");
    }
    // Earlier messages make room for this one.
    return ReflectCycle.of(facts.spec())
        .refusal(new RunEvent.MessageSent(Optional.empty(), followUp.instruction()));
  }

  private static RunEvent.FollowUpRequested followUp(RunSpec spec, RunInput.UserAnswer answer) {
    boolean merges = answer.mergesUsersWork().orElse(false);
    return new RunEvent.FollowUpRequested(
        merges ? (AFTER_MERGE + "\n\n" + answer.text()).strip() : answer.text(),
        merges,
        answer.maxIterations().orElse(spec.maxIterations()),
        answer.budget().orElse(spec.budget()),
        answer.turnBudget().orElse(spec.turnBudget()));
  }

  /** What is recorded of an answer that {@link #settles} the run. */
  static List<RunEvent> events(RunFacts facts, RunInput.UserAnswer answer) {
    if (isFollowUp(facts, answer)) {
      RunEvent.FollowUpRequested followUp = followUp(facts.spec(), answer);
      List<RunEvent> events =
          List.of(new RunEvent.MessageSent(Optional.empty(), followUp.instruction()), followUp);
      return answer.allowsTestChanges()
          ? Immutable.plus(events, new RunEvent.UserAnswered("", Map.of(), true))
          : events;
    }
    List<String> shown = answer.allowsTestChanges() ? shownEdits(facts) : List.of();
    Map<String, String> allowed = new TreeMap<>();
    Snapshot latest = facts.workspaces().own().orElseThrow().latest();
    shown.forEach(path -> allowed.put(path, latest.commit().orElse(latest.state())));
    RunEvent answered =
        new RunEvent.UserAnswered(
            answer.text(), allowed, answer.allowsTestChanges() && shown.isEmpty());
    return answer.text().isBlank() ? List.of(answered) : List.of(message(facts, answer), answered);
  }

  private static List<String> shownEdits(RunFacts facts) {
    Evidence evidence = facts.cycle().evidence();
    List<String> needed =
        Stream.concat(
                evidence.editsToAllow().stream().map(CheckEdit::path),
                evidence.conflictMarkers().stream())
            .toList();
    return needed.isEmpty() ? evidence.changedChecks() : needed;
  }

  /** With the question, since the whole team is told and only one member asked. */
  private static RunEvent.MessageSent message(RunFacts facts, RunInput.UserAnswer answer) {
    String question = facts.ended().flatMap(RunEvent.RunEnded::question).orElse("");
    return new RunEvent.MessageSent(
        Optional.empty(),
        "The team asked: "
            + Excerpts.ends(question, QUESTION_LIMIT)
            + "\nThe user answered: "
            + answer.text());
  }
}
