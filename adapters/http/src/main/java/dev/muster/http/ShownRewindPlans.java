package dev.muster.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.checkpoint.snapshot.domain.PathDiff;
import dev.muster.core.json.internal.Json;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;

/** The latest rewind plans that a project's clients have been shown. Thread-safe. */
final class ShownRewindPlans {
  private static final int KEPT = 16;

  private final Map<String, RewindPlan> byId = new LinkedHashMap<>();

  /** Keeps a plan under a new id, and gives it as the API writes it. */
  JsonNode show(RewindPlan plan) {
    RewindPlan.Target target = plan.target();
    ObjectNode json =
        Json.object()
            .put("id", keep(plan))
            .put("checkpoint", target.checkpoint())
            .put("folder", target.folder())
            .put("scope", WireJson.label(target.scope()))
            .put("file", target.file().orElse(null))
            .put("redo", target.redo())
            .put("refusal", plan.refusal().orElse(null))
            .put("shortfall", plan.shortfall().orElse(null))
            .put("movesConversation", plan.move().isPresent());
    json.set("changes", WireJson.array(plan.changes(), ShownRewindPlans::change));
    json.set("conflicts", Json.tree(plan.conflicts()));
    json.set("uncovered", WireJson.labelled(plan.uncovered()));
    json.set("unrestored", Json.tree(plan.unrestored()));
    json.set("unreported", Json.tree(plan.unreported()));
    return json.set("notices", Json.tree(plan.notices()));
  }

  synchronized RewindPlan find(String id) {
    RewindPlan plan = byId.get(id);
    if (plan == null) {
      throw new Problem(404, "there is no plan " + Problem.quote(id) + "; make it again");
    }
    return plan;
  }

  private synchronized String keep(RewindPlan plan) {
    String id = UUID.randomUUID().toString();
    byId.put(id, plan);
    if (byId.size() > KEPT) {
      byId.remove(byId.keySet().iterator().next());
    }
    return id;
  }

  private static JsonNode change(RewindPlan.PlannedChange change) {
    return diff(change.diff()).put("action", WireJson.label(change.action()));
  }

  static ObjectNode diff(PathDiff diff) {
    return Json.object().put("path", diff.path()).put("diff", diff.text());
  }
}
