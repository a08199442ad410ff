package dev.muster.orchestration.run.domain;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.gate.domain.Evidence;
import dev.muster.orchestration.workspace.domain.CheckEdit;
import dev.muster.orchestration.workspace.domain.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** How a blocked run takes its user's answer. */
final class UserAnswers {
  /** The most of a question that is repeated beside its answer. */
  private static final int QUESTION_LIMIT = 1500;

  private UserAnswers() {}

  static boolean isAwaited(RunFacts facts) {
    return facts.ended().filter(end -> end.outcome() == RunOutcome.BLOCKED).isPresent();
  }

  /** Whether the run goes on from this. */
  static boolean settles(RunFacts facts, RunInput.UserAnswer answer) {
    return isAwaited(facts) && (!answer.text().isBlank() || answer.allowsTestChanges());
  }

  static Optional<String> refusal(RunFacts facts, RunInput.UserAnswer answer) {
    if (answer.text().isBlank()) {
      return Optional.empty();
    }
    return isAwaited(facts)
        ? facts.cycle().refusal(message(facts, answer))
        : Optional.of("it is not blocked, so it has no question to answer");
  }

  /** What is recorded of an answer that {@link #settles} the run. */
  static List<RunEvent> events(RunFacts facts, RunInput.UserAnswer answer) {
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
