package dev.muster.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.json.internal.Json;
import dev.muster.core.session.SessionReport;
import dev.muster.core.session.domain.HistoryPage;
import dev.muster.orchestration.RunLog;
import dev.muster.orchestration.RunReport;
import java.util.List;
import java.util.Optional;

/** What the journal has of a run, whoever drives it: events, sessions and diagnostics. */
final class RunLogRoutes {
  private RunLogRoutes() {}

  static List<ApiRoute> of(RunFeeds feeds) {
    String run = RunRoutes.RUN;
    return List.of(
        ApiRoute.get(run + "/events", call -> call.events(() -> follow(call, feeds)), "millis"),
        ApiRoute.get(run + "/sessions", RunLogRoutes::sessions),
        ApiRoute.get(run + "/sessions/{session}/history", RunLogRoutes::history, "before", "limit"),
        ApiRoute.get(run + "/diagnostics", RunLogRoutes::diagnostics, "member", "text"));
  }

  private static EventStream.Source follow(ApiRequest call, RunFeeds feeds) {
    return feeds.follow(
        call.project().served().id(), call.run(), call.lastEventId().orElse(RunLog.START));
  }

  private static Reply sessions(ApiRequest call) {
    RunReport report = call.muster().report(call.run().started().run(), false);
    return Reply.ok(
        WireJson.object("sessions", WireJson.array(report.sessions(), RunLogRoutes::session))
            .set("problems", Json.tree(report.problems())));
  }

  private static JsonNode session(SessionReport session) {
    return Json.object()
        .put("id", session.session())
        .put("member", session.name())
        .put("state", session.state())
        .put("folder", session.folder())
        .put("model", session.model().orElse(null))
        .put("createdAt", session.createdAt().toString())
        .put("messageCount", session.messageCount())
        .set("usage", Json.tree(session.usage()));
  }

  private static Reply history(ApiRequest call) {
    long before = call.number("before", 1, Long.MAX_VALUE, Long.MAX_VALUE);
    long limit = call.number("limit", 1, HistoryPage.MAX_MESSAGES, HistoryPage.MAX_MESSAGES);
    RunLog run = call.run();
    String session = call.segment("session");
    if (run.sessions().join().values().stream().noneMatch(ids -> ids.contains(session))) {
      throw Problem.unknown("session", session);
    }
    return Reply.ok(WireJson.labelled(run.history(session, before, (int) limit).join()));
  }

  private static Reply diagnostics(ApiRequest call) {
    boolean withText = call.flag("text");
    RunLog run = call.run();
    Optional<String> member = call.parameter("member").map(name -> RunRoutes.member(run, name));
    String id = run.started().run();
    RunReport report =
        member.isPresent()
            ? call.muster().report(id, member.get(), withText)
            : call.muster().report(id, withText);
    return Reply.ok(
        WireJson.object("report", WireJson.parse(report.toJson())).put("goal", report.toGoal()));
  }
}
