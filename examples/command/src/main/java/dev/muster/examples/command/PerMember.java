package dev.muster.examples.command;

import static java.util.stream.Collectors.joining;

import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The values of a repeatable {@code [MEMBER=]VALUE} option. */
final class PerMember {
  /** No member has an empty name. */
  private static final String ALL = "";

  /** Before an equals sign, a space, slash or quote shows that a command line has begun. */
  private static final Pattern NAME = Pattern.compile("[^\\s/\\\\'\"]*");

  private final Map<String, String> values = new HashMap<>();

  private PerMember() {}

  /** Throws {@link IllegalArgumentException} for an unknown member, a repeat or an empty value. */
  static PerMember parse(String option, List<String> given, Team team) {
    PerMember parsed = new PerMember();
    for (String text : given) {
      int equals = text.indexOf('=');
      String member = equals < 0 ? ALL : member(option, text.substring(0, equals), team);
      String value = member.equals(ALL) ? text : text.substring(equals + 1);
      String whom = member.equals(ALL) ? "all members" : "the member '" + member + "'";
      if (value.isBlank()) {
        throw new IllegalArgumentException(option + " for " + whom + " is empty");
      }
      if (parsed.values.putIfAbsent(member, value) != null) {
        throw new IllegalArgumentException(option + " is given twice for " + whom + "; keep one");
      }
    }
    return parsed;
  }

  /** The member that a value is for; empty if it is for all. */
  static Optional<String> named(String text) {
    return Optional.of(text.substring(0, Math.max(0, text.indexOf('='))))
        .filter(prefix -> !prefix.isEmpty() && NAME.matcher(prefix).matches());
  }

  /** The values without those for members of other teams. */
  static List<String> known(List<String> given, Team team) {
    return given.stream()
        .filter(text -> named(text).map(name -> team.member(name).isPresent()).orElse(true))
        .toList();
  }

  /**
   * The same where all the teams are known, so that a member whom none has is left to be refused.
   */
  static List<String> known(List<String> given, Team team, List<Team> all) {
    return given.stream()
        .filter(text -> isFor(text, team) || all.stream().noneMatch(other -> isFor(text, other)))
        .toList();
  }

  private static boolean isFor(String text, Team team) {
    int equals = text.indexOf('=');
    return equals > 0 && team.member(text.substring(0, equals)).isPresent();
  }

  /** The member's own value, or else the one for all. */
  Optional<String> of(Member member) {
    return Optional.ofNullable(values.getOrDefault(member.name(), values.get(ALL)));
  }

  private static String member(String option, String prefix, Team team) {
    Optional<Member> member = team.member(prefix);
    if (member.isEmpty() && NAME.matcher(prefix).matches()) {
      throw new IllegalArgumentException(
          "unknown member '"
              + TerminalText.line(prefix, 60)
              + "' in "
              + option
              + "; the team '"
              + team.name()
              + "' has: "
              + team.members().stream().map(Member::name).collect(joining(", ")));
    }
    return member.map(Member::name).orElse(ALL);
  }
}
