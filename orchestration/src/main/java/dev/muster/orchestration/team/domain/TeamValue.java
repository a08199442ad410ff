package dev.muster.orchestration.team.domain;

import dev.muster.core.machine.internal.Added;
import dev.muster.core.machine.internal.Preconditions;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.text.internal.Names;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

record TeamValue(
    String name,
    Member orchestrator,
    List<Member> workers,
    Optional<String> approver,
    Optional<Member> evaluator,
    double passScore,
    int maxIterations,
    String routing,
    String sharedContext,
    Mode mode,
    Worktrees worktrees,
    @Added Optional<Boolean> onCall)
    implements Team {
  private static final int MOST_WORKERS = 50;

  TeamValue {
    name = Preconditions.name("the team's name", name);
    workers = List.copyOf(workers);
    onCall = onCall.filter(Boolean::booleanValue);
    Preconditions.atLeast(1, "the iteration limit", maxIterations);
    if (workers.isEmpty() || workers.size() > MOST_WORKERS) {
      throw new IllegalArgumentException(
          "the team '"
              + name
              + "' has "
              + workers.size()
              + " workers; give it 1 to "
              + MOST_WORKERS);
    }
    if (!(passScore > 0 && passScore <= 1)) {
      throw new IllegalArgumentException(
          "the pass score is " + passScore + "; it must be above 0 and at most 1");
    }
    requireDistinct(
        Stream.concat(Stream.concat(Stream.of(orchestrator), workers.stream()), evaluator.stream())
            .toList());
    if (approver.isPresent()) {
      approver = Optional.of(worker(workers, approver.get()));
    }
  }

  @Override
  public boolean workersOnCall() {
    return onCall.isPresent();
  }

  private static void requireDistinct(List<Member> members) {
    Set<String> seen = new HashSet<>();
    for (Member member : members) {
      if (!seen.add(Names.key(member.name()))) {
        throw new IllegalArgumentException(
            "two members are named '" + member.name() + "'; rename one");
      }
    }
  }

  private static String worker(List<Member> workers, String name) {
    List<String> names = workers.stream().map(Member::name).toList();
    return names.stream()
        .filter(worker -> Names.key(worker).equals(Names.key(name)))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "the approver '"
                        + Excerpts.line(name, 100)
                        + "' is not a worker; choose from "
                        + String.join(", ", names)));
  }
}
