package dev.muster.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.json.internal.Json;
import dev.muster.orchestration.preset.Preset;
import dev.muster.orchestration.preset.Presets;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.util.List;

/** The teams that a project can use. */
final class TeamRoutes {
  private static final String TEAMS = ProjectRoutes.PROJECT + "/teams";

  private TeamRoutes() {}

  static List<ApiRoute> all() {
    return List.of(
        ApiRoute.get(TEAMS, TeamRoutes::list),
        ApiRoute.delete(TEAMS + "/{source}/{team}", TeamRoutes::delete));
  }

  private static Reply list(ApiRequest call) {
    Presets.Listing listing = call.project().served().presets().list();
    return Reply.ok(
        WireJson.object("teams", WireJson.array(listing.presets(), TeamRoutes::team))
            .set("problems", WireJson.array(listing.problems(), TeamRoutes::problem)));
  }

  private static Reply delete(ApiRequest call) {
    Preset.Source source = Preset.Source.parse(call.segment("source"));
    String name = call.segment("team");
    if (!call.project().served().presets().delete(source, name)) {
      throw Problem.unknown(source.label() + " team", name);
    }
    return Reply.done();
  }

  private static JsonNode team(Preset preset) {
    Team team = preset.team();
    return Json.object()
        .put("name", team.name())
        .put("source", preset.source().label())
        .put("path", preset.path().orElse(null))
        .put("deletable", preset.deletable())
        .put("mode", team.mode().label())
        .put("worktrees", team.worktrees().label())
        .put("maxIterations", team.maxIterations())
        .set("members", WireJson.array(team.members(), member -> member(team, member)));
  }

  static ObjectNode member(Team team, Member member) {
    String other = member.equals(team.orchestrator()) ? "orchestrator" : "evaluator";
    return Json.object()
        .put("name", member.name())
        .put("role", team.workers().contains(member) ? "worker" : other)
        .put("description", member.description())
        .put("model", member.model().orElse(null));
  }

  private static JsonNode problem(Presets.Problem problem) {
    return Json.object()
        .put("path", problem.path())
        .put("message", problem.message())
        .set("team", Json.tree(problem.team()));
  }
}
