package dev.muster.orchestration.run.internal;

import static java.util.stream.Collectors.joining;

import dev.muster.core.MusterException;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.text.internal.Names;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Checks the names and teams that a caller gives against a run's team. */
public final class Rosters {
  private Rosters() {}

  /** Throws {@link IllegalArgumentException}, with the valid names, if there is no such member. */
  public static Member member(Team team, String name) {
    return team.member(name)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "unknown member '"
                        + Excerpts.line(name, 100)
                        + "'; the team '"
                        + team.name()
                        + "' has: "
                        + names(team.members())));
  }

  /**
   * Throws a {@link MusterException} with the difference, unless the same names have the same
   * roles.
   */
  public static void requireSame(Team began, Team given) {
    List<String> differences = new ArrayList<>();
    compare("orchestrator", began, given, team -> team.orchestrator().name(), differences);
    compare("workers", began, given, team -> names(team.workers()), differences);
    compare("approver", began, given, team -> team.approver().orElse(""), differences);
    compare(
        "evaluator",
        began,
        given,
        team -> team.evaluator().map(Member::name).orElse(""),
        differences);
    if (!differences.isEmpty()) {
      throw new MusterException(
          "the run began with a different roster: " + String.join("; ", differences));
    }
  }

  private static void compare(
      String role, Team began, Team given, Function<Team, String> who, List<String> differences) {
    if (!Names.key(who.apply(began)).equals(Names.key(who.apply(given)))) {
      differences.add(role + " [" + who.apply(began) + "] then, [" + who.apply(given) + "] now");
    }
  }

  private static String names(List<Member> members) {
    return members.stream().map(Member::name).collect(joining(", "));
  }
}
