package dev.muster.orchestration.team.internal.domain;

import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.util.List;
import java.util.stream.Stream;

/** The members that a team's mode gives turns. The others need no agent, and take no message. */
public final class Speakers {
  private Speakers() {}

  /** In roster order. */
  public static List<Member> of(Team team) {
    return switch (team.mode()) {
      case BROADCAST, SEQUENTIAL -> team.workers();
      case ORCHESTRATOR ->
          Stream.concat(Stream.of(team.orchestrator()), team.workers().stream()).toList();
      case REFLECT -> team.members();
    };
  }
}
