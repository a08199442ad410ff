package dev.muster.orchestration.preset.internal.domain;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.json.internal.Json;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.text.internal.Names;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * A Squad folder's {@code muster.json}: what a team has and Squad's files cannot say. It never
 * overrules them, so an edit to the roster or a charter always counts.
 */
public final class SquadMusterJson {
  public static final String FILE = "muster.json";
  private static final int VERSION = 1;
  private static final List<String> KNOWN =
      List.of(
          "version",
          "worktrees",
          "maxIterations",
          "passScore",
          "approver",
          "workersOnCall",
          "orchestrator",
          "evaluator",
          "workers",
          "withoutTools",
          "permissions",
          "exact");

  private final ConfigObject json;
  private final Set<String> workers;
  private final Set<String> withoutTools;
  private final Map<String, PermissionPolicy> permissions = new HashMap<>();
  private final Map<String, String> exact;

  private SquadMusterJson(ConfigObject json) {
    this.json = json;
    workers = names(json, "workers");
    withoutTools = names(json, "withoutTools");
    json.textMap("permissions")
        .forEach((name, label) -> permissions.put(Names.key(name), StoredTeam.parsePolicy(label)));
    exact = json.textMap("exact");
  }

  public static SquadMusterJson none() {
    return new SquadMusterJson(ConfigObject.empty());
  }

  public static SquadMusterJson of(ConfigObject json) {
    json.requireVersion(VERSION);
    return new SquadMusterJson(json);
  }

  private static Set<String> names(ConfigObject json, String key) {
    return json.list(key).orElse(List.of()).stream()
        .map(name -> Names.key(name.asText()))
        .collect(Collectors.toUnmodifiableSet());
  }

  static ObjectNode write(Team team, Map<String, String> exact) {
    ObjectNode json = Json.object().put("version", VERSION);
    StoredTeam.writeRules(team, json);
    ArrayNode workers = json.putArray("workers");
    ArrayNode withoutTools = json.putArray("withoutTools");
    for (Member worker : team.workers()) {
      workers.add(worker.name());
      if (!worker.tools()) {
        withoutTools.add(worker.name());
      }
      worker
          .permissions()
          .ifPresent(
              limit -> json.withObjectProperty("permissions").put(worker.name(), limit.label()));
    }
    exact.forEach((file, text) -> json.withObjectProperty("exact").put(file, text));
    return json;
  }

  /** Whether this is a worker even if Squad keeps its name or role for something else. */
  public boolean listsAsWorker(String name) {
    return workers.contains(Names.key(name));
  }

  public Member restrict(Member worker) {
    String key = Names.key(worker.name());
    return withoutTools.contains(key)
        ? worker.withoutTools()
        : Optional.ofNullable(permissions.get(key)).map(worker::withPermissions).orElse(worker);
  }

  /** The text that was written to a file, white space and all, if the file still says that. */
  public Optional<String> exact(String file, String text) {
    return Optional.ofNullable(exact.get(file))
        .filter(was -> SquadExport.normalize(was).equals(text));
  }

  public void apply(Team.Builder team, Consumer<String> problems) {
    json.reportUnknown(KNOWN, problems);
    StoredTeam.readRules(json, team, problems);
  }
}
