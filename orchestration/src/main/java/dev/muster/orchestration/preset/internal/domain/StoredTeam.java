package dev.muster.orchestration.preset.internal.domain;

import static java.util.stream.Collectors.joining;

import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A team as JSON values: maps, lists, text, numbers and booleans. The format is spelled out here,
 * apart from the journal's, because people edit it and it must outlast changes to the records.
 */
public final class StoredTeam {
  private static final List<String> TEAM =
      List.of(
          "name",
          "mode",
          "worktrees",
          "maxIterations",
          "passScore",
          "approver",
          "workersOnCall",
          "orchestrator",
          "evaluator",
          "workers",
          "routing",
          "sharedContext");
  private static final List<String> MEMBER =
      List.of("name", "description", "model", "tools", "permissions", "prompt");

  private StoredTeam() {}

  public static Map<String, Object> write(Team team) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("name", team.name());
    json.put("mode", team.mode().label());
    json.putAll(rules(team));
    json.put("workers", team.workers().stream().map(StoredTeam::member).toList());
    json.put("routing", team.routing());
    json.put("sharedContext", team.sharedContext());
    return json;
  }

  /** The part of a team that Squad's files have no place for. */
  static Map<String, Object> rules(Team team) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("worktrees", team.worktrees().label());
    json.put("maxIterations", BigDecimal.valueOf(team.maxIterations()));
    json.put("passScore", BigDecimal.valueOf(team.passScore()));
    team.approver().ifPresent(name -> json.put("approver", name));
    if (team.workersOnCall()) {
      json.put("workersOnCall", true);
    }
    json.put("orchestrator", member(team.orchestrator()));
    team.evaluator().ifPresent(evaluator -> json.put("evaluator", member(evaluator)));
    return json;
  }

  private static Map<String, Object> member(Member member) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("name", member.name());
    json.put("description", member.description());
    member.model().ifPresent(model -> json.put("model", model));
    json.put("tools", member.tools());
    member.permissions().ifPresent(limit -> json.put("permissions", limit.label()));
    json.put("prompt", member.prompt());
    return json;
  }

  /**
   * Reads a team, and tells {@code unknown} of each field that means nothing here.
   *
   * @throws IllegalArgumentException with the reason, if it is no team
   */
  public static Team read(Fields json, Consumer<String> unknown) {
    json.others(TEAM).forEach(unknown);
    Team.Builder team = Team.builder(name(json, "a team"));
    json.text("mode").map(Team.Mode::parse).ifPresent(team::mode);
    readRules(json, team, unknown);
    for (Object worker : json.list("workers").orElse(List.of())) {
      team.worker(member(Fields.of("each worker", worker), unknown));
    }
    json.text("routing").ifPresent(team::routing);
    json.text("sharedContext").ifPresent(team::sharedContext);
    return team.build();
  }

  static void readRules(Fields json, Team.Builder team, Consumer<String> unknown) {
    json.text("worktrees").map(Team.Worktrees::parse).ifPresent(team::worktrees);
    json.whole("maxIterations").ifPresent(team::maxIterations);
    json.number("passScore").map(BigDecimal::doubleValue).ifPresent(team::passScore);
    json.text("approver").ifPresent(team::approver);
    json.flag("workersOnCall").ifPresent(team::workersOnCall);
    json.object("orchestrator").map(one -> member(one, unknown)).ifPresent(team::orchestrator);
    json.object("evaluator").map(one -> member(one, unknown)).ifPresent(team::evaluator);
  }

  private static Member member(Fields json, Consumer<String> unknown) {
    json.others(MEMBER).forEach(unknown);
    Member plain =
        Member.of(name(json, "a member"), json.text("prompt").orElse(""))
            .withDescription(json.text("description").orElse(""));
    Member member = json.text("model").map(plain::withModel).orElse(plain);
    Member limited =
        json.text("permissions").map(StoredTeam::limit).map(member::withPermissions).orElse(member);
    return json.flag("tools").orElse(true) ? limited : member.withoutTools();
  }

  /** The policy with this label, of those that a member can be held to. */
  static PermissionPolicy limit(String label) {
    List<PermissionPolicy> limits =
        Stream.of(PermissionPolicy.values())
            .filter(policy -> policy != PermissionPolicy.ASK)
            .toList();
    return limits.stream()
        .filter(policy -> TeamNames.letters(policy.label()).equals(TeamNames.letters(label)))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "unknown permissions '"
                        + Excerpts.line(label, 60)
                        + "'; choose from "
                        + limits.stream().map(PermissionPolicy::label).collect(joining(", "))));
  }

  private static String name(Fields json, String whose) {
    return json.text("name")
        .orElseThrow(() -> new IllegalArgumentException(whose + " has no 'name'"));
  }

  /** Whether an entry can be read as a team. */
  public static boolean isTeam(@Nullable Object entry) {
    try {
      read(Fields.of("a team", entry), key -> {});
      return true;
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  /** The name of an entry, however wrong the rest of it is. */
  public static Optional<String> nameOf(@Nullable Object entry) {
    try {
      return Fields.of("a team", entry).text("name");
    } catch (IllegalArgumentException nameless) {
      return Optional.empty();
    }
  }
}
