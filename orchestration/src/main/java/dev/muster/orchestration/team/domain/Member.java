package dev.muster.orchestration.team.domain;

import dev.muster.core.machine.internal.Preconditions;
import dev.muster.core.permission.domain.PermissionPolicy;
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
    return new MemberValue(name, prompt, "", Optional.empty(), true, Optional.empty());
  }

  String name();

  String prompt();

  /** A line that tells the orchestrator what this member is for. */
  String description();

  Optional<String> model();

  /** Whether it may use tools. An orchestrator that may not is told to dispatch only. */
  boolean tools();

  /** The most that its tools may do, in any run; empty if only the run's policy limits them. */
  Optional<PermissionPolicy> permissions();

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
            tools(),
            permissions());
  }

  default Member withDescription(String description) {
    return new MemberValue(name(), prompt(), description, model(), tools(), permissions());
  }

  default Member withModel(String model) {
    return new MemberValue(
        name(),
        prompt(),
        description(),
        Optional.of(Preconditions.notBlank("the model", model)),
        tools(),
        permissions());
  }

  default Member withoutTools() {
    return new MemberValue(name(), prompt(), description(), model(), false, Optional.empty());
  }

  /** The same member with its agent's own choice of model. */
  default Member withoutModel() {
    return new MemberValue(
        name(), prompt(), description(), Optional.empty(), tools(), permissions());
  }

  /**
   * The same member, allowed no more than this policy allows, whatever a run's own is.
   *
   * @throws IllegalArgumentException for {@code ASK}, which is no limit
   */
  default Member withPermissions(PermissionPolicy limit) {
    return limit == PermissionPolicy.NO_TOOLS
        ? withoutTools()
        : new MemberValue(name(), prompt(), description(), model(), true, Optional.of(limit));
  }
}
