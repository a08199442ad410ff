package dev.muster.http;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;

/** The latest plans of one kind that a project's clients have been shown. Thread-safe. */
final class ShownPlans<P> {
  private static final int KEPT = 16;

  private final Map<String, P> byId = new LinkedHashMap<>();

  /** Gives the plan's new id. */
  synchronized String keep(P plan) {
    String id = UUID.randomUUID().toString();
    byId.put(id, plan);
    if (byId.size() > KEPT) {
      byId.remove(byId.keySet().iterator().next());
    }
    return id;
  }

  synchronized P find(String id) {
    P plan = byId.get(id);
    if (plan == null) {
      throw new Problem(404, "there is no plan " + Problem.quote(id) + "; make it again");
    }
    return plan;
  }
}
