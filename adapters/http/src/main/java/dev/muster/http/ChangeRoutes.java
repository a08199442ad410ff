package dev.muster.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.json.internal.Json;
import dev.muster.orchestration.RunLog;
import dev.muster.orchestration.apply.domain.ApplyOptions;
import dev.muster.orchestration.apply.domain.ApplyPlan;
import dev.muster.orchestration.apply.domain.ApplyResult;
import dev.muster.orchestration.apply.domain.ChangedPath;
import dev.muster.orchestration.apply.domain.DiffText;
import dev.muster.orchestration.apply.domain.WorkChange;
import java.util.List;
import java.util.Optional;

/** A run's change, and applying it. An apply is always of a plan that the client has been shown. */
final class ChangeRoutes {
  /** Each diff costs a call of git. A client asks for those past these bounds as it needs them. */
  private static final int MOST_DIFFS = 100;

  private static final int MOST_CHARACTERS = 1_000_000;

  private ChangeRoutes() {}

  static List<ApiRoute> all() {
    return List.of(
        ApiRoute.get(RunRoutes.RUN + "/change", ChangeRoutes::change, "iteration", "path"),
        ApiRoute.post(
            RunRoutes.RUN + "/apply-plans", ChangeRoutes::plan, "files", "commit", "iteration"),
        ApiRoute.post(ProjectRoutes.PROJECT + "/applies", ChangeRoutes::apply, "plan"));
  }

  private static Reply change(ApiRequest call) {
    int iteration = (int) call.number("iteration", 1, Integer.MAX_VALUE, 0);
    RunLog log = call.run();
    String run = log.started().run();
    WorkChange change =
        iteration == 0 ? call.muster().change(run) : call.muster().change(run, iteration);
    Optional<String> only = call.parameter("path");
    List<ChangedPath> files =
        change.files().stream().filter(file -> only.map(file.path()::equals).orElse(true)).toList();
    if (files.isEmpty() && only.isPresent()) {
      throw Problem.unknown("changed file", only.get());
    }
    ObjectNode json = json(run, change, files);
    int characters = 0;
    for (int i = 0; i < files.size(); i++) {
      String diff =
          i < MOST_DIFFS && characters < MOST_CHARACTERS
              ? text(change.patch(files.get(i).path()))
              : null;
      characters += diff == null ? 0 : diff.length();
      ((ObjectNode) json.path("files").get(i)).put("diff", diff);
    }
    return Reply.ok(json.put("iterations", log.state().join().iteration()));
  }

  private static String text(DiffText diff) {
    return diff.text() + (diff.cut() ? "\\ The rest is too long to show\n" : "");
  }

  static ObjectNode json(String run, WorkChange change, List<ChangedPath> files) {
    ObjectNode json =
        Json.object()
            .put("run", run)
            .put("iteration", change.iteration())
            .put("base", change.base().orElse(null))
            .put("answer", change.answer().orElse(null));
    json.set("files", WireJson.array(files, ChangeRoutes::file));
    json.set("evidence", RunJson.evidence(change.evidence()));
    return json.set("notices", Json.tree(change.notices()));
  }

  private static JsonNode file(ChangedPath file) {
    return Json.object()
        .put("path", file.path())
        .put("added", file.added())
        .put("removed", file.removed())
        .put("status", WireJson.label(file.kind()))
        .put("oldPath", file.renamedFrom().orElse(null))
        .put("binary", file.binary());
  }

  private static Reply plan(ApiRequest call) {
    ApplyOptions.Builder options = ApplyOptions.builder();
    call.body().texts("files").ifPresent(options::files);
    call.body().positive("iteration").ifPresent(options::iteration);
    boolean commit = call.body().flag("commit").orElse(false);
    String run = call.run().started().run();
    return Reply.created(
        show(call, call.muster().planApply(run, (commit ? options.commit() : options).build())));
  }

  private static Reply apply(ApiRequest call) {
    ApplyPlan plan = call.project().applyPlans().find(call.body().requiredText("plan"));
    ApplyResult result = call.muster().apply(plan);
    return Reply.ok(
        Json.object()
            .put("outcome", WireJson.label(result.outcome()))
            .put("reason", result.reason())
            .put("saved", result.saved().orElse(null))
            .put("commit", result.commit().orElse(null))
            .set("plan", show(call, result.plan())));
  }

  private static JsonNode show(ApiRequest call, ApplyPlan plan) {
    ObjectNode json =
        Json.object()
            .put("id", call.project().applyPlans().keep(plan))
            .put("run", plan.source())
            .put("folder", plan.folder())
            .put("commit", plan.options().commit())
            .put("message", plan.message().orElse(null))
            .put("refusal", plan.refusal().orElse(null));
    ArrayNode changes = json.putArray("changes");
    for (ApplyPlan.PlannedFile file : plan.changes()) {
      changes
          .addObject()
          .put("path", file.path())
          .put("action", WireJson.label(file.action()))
          .put("diff", file.diff());
    }
    json.set("conflicts", Json.tree(plan.conflicts()));
    return json.set("notices", Json.tree(plan.notices()));
  }
}
