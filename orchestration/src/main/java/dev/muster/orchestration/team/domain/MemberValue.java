package dev.muster.orchestration.team.domain;

import static java.util.Objects.requireNonNull;

import dev.muster.core.machine.internal.Added;
import dev.muster.core.machine.internal.Preconditions;
import dev.muster.core.permission.domain.PermissionPolicy;
import java.util.Optional;

record MemberValue(
    String name,
    String prompt,
    String description,
    Optional<String> model,
    boolean tools,
    @Added Optional<PermissionPolicy> permissions)
    implements Member {
  static final String REVIEWS = "Report your findings as a code review.";

  MemberValue {
    name = Preconditions.name("a member's name", name);
    requireNonNull(prompt, "prompt");
    requireNonNull(description, "description");
    if (permissions.equals(Optional.of(PermissionPolicy.ASK))) {
      throw new IllegalArgumentException(
          "only a run can have the ask policy, and '" + name + "' is a member");
    }
  }
}
