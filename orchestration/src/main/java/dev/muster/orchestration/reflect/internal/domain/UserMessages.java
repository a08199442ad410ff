package dev.muster.orchestration.reflect.internal.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunEvent.IterationStarted;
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
 * @param earlier how many were sent before the latest follow-up, and so count towards no limit
 */
public record UserMessages(
    List<RunEvent.MessageSent> sent,
    Map<String, Integer> offered,
    Map<String, Integer> read,
    Map<String, Integer> tried,
    int earlier) {
  static final UserMessages NONE = new UserMessages(List.of(), Map.of(), Map.of(), Map.of(), 0);

  /** The most characters of messages that a prompt may hold. */
  private static final int LIMIT = 20_000;

  /** Is given a turn's first request only, and its end only if it counts. */
  UserMessages apply(RunEvent event, List<String> stopping) {
    if (event instanceof RunEvent.MessageSent e) {
      return new UserMessages(Immutable.plus(sent, e), offered, read, tried, earlier);
    }
    if (event instanceof RunEvent.MemberTurnRequested e) {
      return new UserMessages(
          sent, Immutable.with(offered, e.member(), sent.size()), read, tried, earlier);
    }
    if (event instanceof RunEvent.MemberTurnEnded e) {
      String member = e.turn().member();
      int given = offered.getOrDefault(member, 0);
      // To give a stopped member the same message again would undo the stop.
      boolean settled = e.turn().outcome() == TurnOutcome.COMPLETED || stopping.contains(member);
      return new UserMessages(
          sent,
          offered,
          settled ? Immutable.with(read, member, given) : read,
          e.turn().purpose() == MemberTurn.Purpose.MESSAGE
              ? Immutable.with(tried, member, given)
              : tried,
          earlier);
    }
    return event instanceof IterationStarted
        ? new UserMessages(sent, offered, read, Map.of(), earlier)
        : this;
  }

  /** The latest message is the follow-up's own. */
  UserMessages forFollowUp() {
    return new UserMessages(sent, offered, read, tried, Math.max(0, sent.size() - 1));
  }

  /** Those for the team, but for the first so many. Those before a follow-up may be cut short. */
  List<String> forTeam(long had) {
    List<String> all = texts(0, Optional.empty()).stream().skip(had).toList();
    int old = Math.max(0, all.size() - texts(earlier, Optional.empty()).size());
    String before = Excerpts.tail(String.join("\n\n", all.subList(0, old)), LIMIT);
    return Stream.concat(Stream.of(before).limit(old), all.stream().skip(old)).toList();
  }

  /** Those for this member alone that it has not had. */
  List<String> unreadBy(String member) {
    return texts(read.getOrDefault(member, 0), Optional.of(member));
  }

  /** Whether there is one, for this member or for the team, that it has not had. */
  public boolean hasUnread(String member) {
    return hasUnreadForTeam(member) || !unreadBy(member).isEmpty();
  }

  private boolean hasUnreadForTeam(String member) {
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
  public List<String> readers(Team team) {
    List<Member> readForTeam =
        switch (team.mode()) {
          case BROADCAST -> team.workers();
          case SEQUENTIAL -> Immutable.last(team.workers(), 1);
          case ORCHESTRATOR -> List.of(team.orchestrator());
          case REFLECT -> List.of(team.evaluator().orElse(team.orchestrator()));
        };
    return team.members().stream()
        .filter(
            member ->
                !unreadBy(member.name()).isEmpty()
                    || (readForTeam.contains(member) && hasUnreadForTeam(member.name())))
        .map(Member::name)
        .toList();
  }

  /** Those of them that may have a turn for it: one that fails is not repeated in its iteration. */
  public List<String> readersDue(Team team) {
    return Immutable.without(readers(team), member -> tried.getOrDefault(member, 0) == sent.size());
  }

  /** Why some prompt that would hold this message has no room for it, if so. */
  public Optional<String> refusal(RunEvent.MessageSent message, Team team) {
    UserMessages after = apply(message, List.of());
    return team.members().stream().allMatch(member -> after.sizeFor(member.name()) <= LIMIT)
        ? Optional.empty()
        : Optional.of(
            "a prompt holds at most "
                + LIMIT
                + " characters of messages; put the details in a file that the message names");
  }

  private long sizeFor(String member) {
    return Stream.concat(texts(earlier, Optional.empty()).stream(), unreadBy(member).stream())
        .mapToLong(text -> text.length() + 10L)
        .sum();
  }
}
