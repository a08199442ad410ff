package dev.muster.orchestration.reflect.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The user's messages, and how far each member has read. One to the team amends the goal, and is in
 * every later prompt. One to a member is in that member's next.
 *
 * @param offered how many had been sent when each member's turn in flight was asked for
 * @param read the same, for its latest turn that completed or that the user stopped
 * @param tried the same, for its latest turn in this iteration that was only for messages
 */
record Mail(
    List<RunEvent.MessageSent> sent,
    Map<String, Integer> offered,
    Map<String, Integer> read,
    Map<String, Integer> tried) {
  static final Mail NONE = new Mail(List.of(), Map.of(), Map.of(), Map.of());

  /** The most characters of messages that a prompt may hold. */
  static final int LIMIT = 20_000;

  /** Is given a turn's first request only, and its end only if it counts. */
  Mail apply(RunEvent event, Flights flights) {
    if (event instanceof RunEvent.MessageSent e) {
      return new Mail(Immutable.plus(sent, e), offered, read, tried);
    }
    if (event instanceof RunEvent.MemberTurnRequested e) {
      return new Mail(sent, Immutable.with(offered, e.member(), sent.size()), read, tried);
    }
    if (event instanceof RunEvent.MemberTurnEnded e) {
      String member = e.turn().member();
      int given = offered.getOrDefault(member, 0);
      // To give a stopped member the same message again would undo the stop.
      boolean settled =
          e.turn().outcome() == TurnOutcome.COMPLETED || flights.stopping().contains(member);
      return new Mail(
          sent,
          offered,
          settled ? Immutable.with(read, member, given) : read,
          e.turn().purpose() == MemberTurn.Purpose.MESSAGE
              ? Immutable.with(tried, member, given)
              : tried);
    }
    return this;
  }

  Mail inNewIteration() {
    return new Mail(sent, offered, read, Map.of());
  }

  List<String> forTeam() {
    return texts(0, Optional.empty());
  }

  /** Those for this member alone that it has not had. */
  List<String> waitingFor(String member) {
    return texts(read.getOrDefault(member, 0), Optional.of(member));
  }

  boolean hasNewsOfTeam(String member) {
    return !texts(read.getOrDefault(member, 0), Optional.empty()).isEmpty();
  }

  private List<String> texts(int from, Optional<String> addressee) {
    return sent.stream()
        .skip(from)
        .filter(message -> message.member().equals(addressee))
        .map(RunEvent.MessageSent::text)
        .toList();
  }

  /** The members, in roster order, that must still have a turn for every message to be read. */
  List<String> owed(Team team) {
    List<Member> readers =
        switch (team.mode()) {
          case BROADCAST -> team.workers();
          case SEQUENTIAL -> Immutable.last(team.workers(), 1);
          case ORCHESTRATOR -> List.of(team.orchestrator());
          case REFLECT -> List.of(team.evaluator().orElse(team.orchestrator()));
        };
    return team.members().stream()
        .filter(
            member ->
                !waitingFor(member.name()).isEmpty()
                    || (readers.contains(member) && hasNewsOfTeam(member.name())))
        .map(Member::name)
        .toList();
  }

  /** Those of them that may have a turn for it: one that fails is not repeated in its iteration. */
  List<String> due(Team team) {
    return Immutable.without(owed(team), member -> tried.getOrDefault(member, 0) == sent.size());
  }

  /** What stands against completing, a sentence for each member. */
  List<String> objections(Team team) {
    return owed(team).stream()
        .map(member -> "the user has sent a message that " + member + " had not read")
        .toList();
  }

  /** Whether every prompt that would hold this message has room for it. */
  boolean hasRoomFor(RunEvent.MessageSent message, Team team) {
    Mail after = apply(message, Flights.NONE);
    return team.members().stream()
        .allMatch(
            member ->
                Stream.concat(after.forTeam().stream(), after.waitingFor(member.name()).stream())
                        .mapToLong(text -> text.length() + 10L)
                        .sum()
                    <= LIMIT);
  }
}
