package dev.muster.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.orchestration.RunLog;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.review.ReportFormat;
import java.util.Optional;
import java.util.Set;

/** A run's stored events as the API writes them. */
record EventJson(Json json) {
  /** These are of use only to the host that drives the session. */
  private static final Set<String> HOSTS_OWN = Set.of("budget", "agentSession", "process");

  JsonNode of(RunLog.Entry entry) {
    Optional<RunEvent.MemberActivity> activity =
        entry.event() instanceof RunEvent.MemberActivity e ? Optional.of(e) : Optional.empty();
    Object event = activity.isPresent() ? activity.get().event() : entry.event();
    return Json.object()
        .put("type", type(event.getClass()))
        .put("at", entry.at().toString())
        .put("member", activity.map(RunEvent.MemberActivity::member).orElse(null))
        .put("session", entry.session().orElse(null))
        .put("position", entry.position())
        .set("data", data(event));
  }

  /** Such as {@code run.member_turn_requested} and {@code session.text_streamed}. */
  static String type(Class<?> event) {
    return (RunEvent.class.isAssignableFrom(event) ? "run." : "session.") + ValueJson.kind(event);
  }

  private JsonNode data(Object event) {
    if (event instanceof RunEvent.RunStarted e) {
      RunSpec spec = e.spec();
      return Json.object()
          .put("run", e.run())
          .put("team", spec.team().name())
          .put("goal", spec.goal())
          .put("maxIterations", RunJson.limit(spec))
          .set("members", Json.strings(spec.team().members().stream().map(Member::name).toList()));
    }
    if (event instanceof RunEvent.MemberTurnEnded e) {
      // Its text has been streamed already.
      TurnResult result = e.turn().result();
      return Json.object()
          .put("member", e.turn().member())
          .put("iteration", e.turn().iteration())
          .put("purpose", Json.label(e.turn().purpose()))
          .put("turn", result.turn())
          .put("session", e.turn().session().orElse(null))
          .put("outcome", Json.label(result.outcome()))
          .put("reason", result.reason())
          .<ObjectNode>setAll(
              ValueJson.fields("cause", result.cause(), "notices", result.notices()))
          .setAll(ValueJson.fields("takenBack", result.takenBack(), "usage", result.usage()));
    }
    if (event instanceof RunEvent.RunEnded e) {
      return ValueJson.components(e, Set.of("mayPass"));
    }
    if (event instanceof RunEvent.FindingsMerged e) {
      return review(e);
    }
    return ValueJson.components(event, HOSTS_OWN);
  }

  ObjectNode review(RunEvent.FindingsMerged review) {
    return Json.object()
        .put("iteration", review.iteration())
        .set("report", json.readOwn(ReportFormat.JSON.write(review.report())));
  }
}
