package dev.muster.orchestration.team.domain;

import dev.muster.core.machine.internal.Checks;
import java.util.Optional;

/** One role in a team. Immutable, and equal by value. */
public sealed interface Member permits MemberValue {
  /**
   * A member with tools, no description and the agent's own choice of model.
   *
   * @param name one line of at most 100 characters; letter case does not tell names apart
   * @param prompt its standing instructions
   */
  static Member of(String name, String prompt) {
    return new MemberValue(name, prompt, "", Optional.empty(), true);
  }

  String name();

  String prompt();

  /** A line that tells the orchestrator what this member is for. */
  String description();

  Optional<String> model();

  /** Whether it may use tools. An orchestrator that may not is told to dispatch only. */
  boolean tools();

  /** Whether its answers are read as findings, and merged with the other reviewers'. */
  default boolean isReviewer() {
    return prompt().contains(MemberValue.REVIEWS);
  }

  /**
   * The same member as a reviewer. This adds the sentence "Report your findings as a code review."
   * to its prompt, which does the same in any team file.
   */
  default Member asReviewer() {
    return isReviewer()
        ? this
        : new MemberValue(
            name(),
            (prompt() + "\n\n" + MemberValue.REVIEWS).strip(),
            description(),
            model(),
            tools());
  }

  default Member withDescription(String description) {
    return new MemberValue(name(), prompt(), description, model(), tools());
  }

  default Member withModel(String model) {
    return new MemberValue(
        name(), prompt(), description(), Optional.of(Checks.notBlank("the model", model)), tools());
  }

  default Member withoutTools() {
    return new MemberValue(name(), prompt(), description(), model(), false);
  }
}
