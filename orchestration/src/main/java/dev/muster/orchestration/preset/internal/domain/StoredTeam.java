package dev.muster.orchestration.preset.internal.domain;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.json.internal.Json;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A team as JSON. The format is spelled out here, apart from the journal's, because people edit it
 * and it must outlast changes to the records.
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

  public static ObjectNode write(Team team) {
    ObjectNode json = Json.object().put("name", team.name()).put("mode", team.mode().label());
    writeRules(team, json);
    json.putArray("workers").addAll(team.workers().stream().map(StoredTeam::member).toList());
    return json.put("routing", team.routing()).put("sharedContext", team.sharedContext());
  }

  /** The part of a team that Squad's files have no place for. */
  static void writeRules(Team team, ObjectNode json) {
    json.put("worktrees", team.worktrees().label());
    json.put("maxIterations", team.maxIterations());
    json.put("passScore", BigDecimal.valueOf(team.passScore()));
    team.approver().ifPresent(name -> json.put("approver", name));
    if (team.workersOnCall()) {
      json.put("workersOnCall", true);
    }
    json.set("orchestrator", member(team.orchestrator()));
    team.evaluator().ifPresent(evaluator -> json.set("evaluator", member(evaluator)));
  }

  private static ObjectNode member(Member member) {
    ObjectNode json =
        Json.object().put("name", member.name()).put("description", member.description());
    member.model().ifPresent(model -> json.put("model", model));
    json.put("tools", member.tools());
    member.permissions().ifPresent(limit -> json.put("permissions", limit.label()));
    return json.put("prompt", member.prompt());
  }

  /**
   * Reads a team, and tells {@code problems} of each field that means nothing here.
   *
   * @throws IllegalArgumentException with the reason, if it is no team
   */
  public static Team read(ConfigObject json, Consumer<String> problems) {
    json.reportUnknown(TEAM, problems);
    Team.Builder team = Team.builder(name(json, "a team"));
    json.text("mode").map(Team.Mode::parse).ifPresent(team::mode);
    readRules(json, team, problems);
    for (JsonNode worker : json.list("workers").orElse(List.of())) {
      team.worker(member(ConfigObject.of("each worker", worker), problems));
    }
    json.text("routing").ifPresent(team::routing);
    json.text("sharedContext").ifPresent(team::sharedContext);
    return team.build();
  }

  static void readRules(ConfigObject json, Team.Builder team, Consumer<String> problems) {
    json.text("worktrees").map(Team.Worktrees::parse).ifPresent(team::worktrees);
    json.whole("maxIterations").ifPresent(team::maxIterations);
    json.number("passScore").map(BigDecimal::doubleValue).ifPresent(team::passScore);
    json.text("approver").ifPresent(team::approver);
    json.flag("workersOnCall").ifPresent(team::workersOnCall);
    json.object("orchestrator").map(one -> member(one, problems)).ifPresent(team::orchestrator);
    json.object("evaluator").map(one -> member(one, problems)).ifPresent(team::evaluator);
  }

  private static Member member(ConfigObject json, Consumer<String> problems) {
    json.reportUnknown(MEMBER, problems);
    Member plain =
        Member.of(name(json, "a member"), json.text("prompt").orElse(""))
            .withDescription(json.text("description").orElse(""));
    Member member = json.text("model").map(plain::withModel).orElse(plain);
    Member limited =
        json.text("permissions")
            .map(StoredTeam::parsePolicy)
            .map(member::withPermissions)
            .orElse(member);
    return json.flag("tools").orElse(true) ? limited : member.withoutTools();
  }

  /** The policy with this label, of those that a member can be held to. */
  static PermissionPolicy parsePolicy(String label) {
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

  private static String name(ConfigObject json, String whose) {
    return json.text("name")
        .orElseThrow(() -> new IllegalArgumentException(whose + " has no 'name'"));
  }

  /** Whether an entry can be read as a team. */
  public static boolean isTeam(JsonNode entry) {
    try {
      read(ConfigObject.of("a team", entry), problem -> {});
      return true;
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  /** The name of an entry, however wrong the rest of it is. */
  public static Optional<String> nameOf(JsonNode entry) {
    try {
      return ConfigObject.of("a team", entry).text("name");
    } catch (IllegalArgumentException nameless) {
      return Optional.empty();
    }
  }
}
