package dev.muster.http;

import dev.muster.core.json.internal.Json;
import dev.muster.orchestration.RunLog;
import dev.muster.orchestration.reflect.domain.FixGoal;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.review.finding.domain.Finding;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A run's reviews, and dismissing and fixing their findings. */
final class ReviewRoutes {
  private record Chosen(RunReview review, Finding finding) {}

  private ReviewRoutes() {}

  static List<ApiRoute> all() {
    return List.of(
        ApiRoute.get(RunRoutes.RUN + "/reviews", ReviewRoutes::list),
        ApiRoute.post(
            RunRoutes.RUN + "/dismissals", ReviewRoutes::dismiss, "findings", "dismissed"),
        ApiRoute.post(RunRoutes.RUN + "/fix-goal", ReviewRoutes::fixGoal, "findings"));
  }

  private static Reply list(ApiRequest call) {
    List<Finding.Known> dismissed = call.project().served().dismissed();
    return Reply.ok(
        WireJson.object("reviews", WireJson.array(reviews(call), one -> one.json(dismissed))));
  }

  private static Reply dismiss(ApiRequest call) {
    boolean dismissed = call.body().flag("dismissed").orElse(true);
    call.project().served().dismissals().set(findings(chosen(call)), dismissed);
    call.project().feed().listRuns();
    return Reply.done();
  }

  private static Reply fixGoal(ApiRequest call) {
    List<Chosen> chosen = chosen(call);
    Optional<String> start =
        chosen
            .get(0)
            .review()
            .commit()
            .or(() -> call.run().state().join().result().flatMap(RunResult::branch));
    return Reply.ok(
        Json.object().put("goal", FixGoal.of(findings(chosen))).put("start", start.orElse(null)));
  }

  /** Each as the latest review that has it gives it. */
  private static List<Chosen> chosen(ApiRequest call) {
    List<String> wanted =
        call.body().texts("findings").orElseThrow(RequestBody.missing("findings"));
    Map<String, Chosen> known = new HashMap<>();
    for (RunReview review : reviews(call)) {
      review
          .report()
          .findings()
          .forEach(one -> known.put(one.fingerprint(), new Chosen(review, one)));
    }
    return wanted.stream()
        .distinct()
        .map(
            id ->
                Optional.ofNullable(known.get(id))
                    .orElseThrow(() -> Problem.unknown("finding", id)))
        .toList();
  }

  private static List<Finding> findings(List<Chosen> chosen) {
    return chosen.stream().map(Chosen::finding).toList();
  }

  private static List<RunReview> reviews(ApiRequest call) {
    RunLog log = call.run();
    return RunReview.all(log, log.events().join());
  }
}
