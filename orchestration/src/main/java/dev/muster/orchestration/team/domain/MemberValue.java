package dev.muster.orchestration.team.domain;

import static java.util.Objects.requireNonNull;

import dev.muster.core.machine.internal.Checks;
import java.util.Optional;

record MemberValue(
    String name, String prompt, String description, Optional<String> model, boolean tools)
    implements Member {
  static final String REVIEWS = "Report your findings as a code review.";

  MemberValue {
    name = Checks.name("a member's name", name);
    requireNonNull(prompt, "prompt");
    requireNonNull(description, "description");
  }
}
