package dev.muster.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.json.internal.Json;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.orchestration.RunLog;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.review.ReportFormat;
import dev.muster.review.finding.domain.ReviewReport;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A run's stored events as the API writes them. */
final class EventJson {
  /** These are of use only to the host that drives the session or the run. */
  private static final Set<String> HOSTS_OWN =
      Set.of("budget", "turnBudget", "agentSession", "process", "mayPass");

  private EventJson() {}

  static JsonNode of(RunLog.Entry entry) {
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
    return (RunEvent.class.isAssignableFrom(event) ? "run." : "session.") + WireJson.label(event);
  }

  private static JsonNode data(Object event) {
    if (event instanceof RunEvent.RunStarted e) {
      RunSpec spec = e.spec();
      return Json.object()
          .put("run", e.run())
          .put("team", spec.team().name())
          .put("goal", spec.goal())
          .put("maxIterations", RunJson.limit(spec.maxIterations()))
          .set("members", Json.tree(spec.team().members().stream().map(Member::name).toList()));
    }
    if (event instanceof RunEvent.MemberTurnEnded e) {
      // Its text has been streamed already.
      return RunJson.turn(e.turn()).without(List.of("text", "denials"));
    }
    if (event instanceof RunEvent.FindingsMerged e) {
      return review(e.iteration(), e.report());
    }
    ObjectNode data = (ObjectNode) WireJson.labelled(event);
    data.remove(HOSTS_OWN);
    // The stored form leaves out an added component while it is empty, where the API has a null.
    if (event instanceof RunEvent.WorkSaved e) {
      data.put("byUser", e.byUser().orElse(null));
    } else if (event instanceof RunEvent.ChangeFound
        && data.get("patch") instanceof ObjectNode patch) {
      patch.putIfAbsent("messages", data.nullNode());
    } else if (event instanceof RunEvent.SetupEnded e) {
      data.set("result", check(e.result()));
    } else if (event instanceof RunEvent.GateEnded e) {
      data.set("result", check(e.result()));
      data.set("cause", WireJson.cause(e.cause()));
      data.set("clean", Json.tree(e.clean()));
    } else if (event instanceof RunEvent.GateStarted e) {
      data.set("clean", Json.tree(e.clean()));
    } else if (event instanceof RunEvent.EvidenceGathered e) {
      data.set("evidence", RunJson.evidence(e.evidence()));
    } else if (event instanceof RunEvent.RunEnded e) {
      data.put("question", e.question().orElse(null));
    } else if (event instanceof RunEvent.FollowUpRequested e) {
      data.put("maxIterations", RunJson.limit(e.maxIterations()));
    } else if (event instanceof RunEvent.TimeSpent e) {
      data.put("total", e.total().toMillis());
    } else if (event instanceof SessionEvent.PromptQueued e) {
      data.put("prompt", e.prompt().text());
    } else if (event instanceof SessionEvent.TurnStarted e) {
      data.put("prompt", e.prompt().text());
    } else if (event instanceof SessionEvent.PromptAmended e) {
      data.put("prompt", e.prompt().text());
    } else if (event instanceof SessionEvent.RetryScheduled e) {
      data.put("delay", e.delay().toMillis());
    } else if (event instanceof SessionEvent.TurnEnded e) {
      data.set("cause", WireJson.cause(e.cause()));
    }
    return data;
  }

  private static JsonNode check(CheckResult result) {
    return Json.object()
        .put("passed", result.passed())
        .put("summary", result.summary())
        .put("output", result.output())
        .put("trouble", result.trouble().map(WireJson::label).orElse(null));
  }

  static ObjectNode review(int iteration, ReviewReport report) {
    return Json.object()
        .put("iteration", iteration)
        .set("report", WireJson.parse(ReportFormat.JSON.write(report)));
  }
}
