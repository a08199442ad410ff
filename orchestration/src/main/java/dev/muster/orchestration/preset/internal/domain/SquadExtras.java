package dev.muster.orchestration.preset.internal.domain;

import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.text.internal.Names;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.LinkedHashMap;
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
public final class SquadExtras {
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

  private final Fields json;
  private final Set<String> workers;
  private final Set<String> withoutTools;
  private final Map<String, PermissionPolicy> permissions = new HashMap<>();
  private final Map<String, String> exact = new HashMap<>();

  private SquadExtras(Fields json) {
    this.json = json;
    workers = names(json, "workers");
    withoutTools = names(json, "withoutTools");
    Fields limits = json.object("permissions").orElse(Fields.none());
    for (String name : limits.keys()) {
      limits
          .text(name)
          .ifPresent(label -> permissions.put(Names.key(name), StoredTeam.limit(label)));
    }
    Fields texts = json.object("exact").orElse(Fields.none());
    texts.keys().forEach(file -> texts.text(file).ifPresent(text -> exact.put(file, text)));
  }

  public static SquadExtras none() {
    return new SquadExtras(Fields.none());
  }

  public static SquadExtras of(Fields json) {
    json.requireVersion(VERSION);
    return new SquadExtras(json);
  }

  private static Set<String> names(Fields json, String key) {
    return json.list(key).orElse(List.of()).stream()
        .map(name -> Names.key(String.valueOf(name)))
        .collect(Collectors.toUnmodifiableSet());
  }

  static Map<String, Object> write(Team team, Map<String, String> exact) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("version", BigDecimal.valueOf(VERSION));
    json.putAll(StoredTeam.rules(team));
    json.put("workers", team.workers().stream().map(Member::name).toList());
    json.put(
        "withoutTools",
        team.workers().stream().filter(worker -> !worker.tools()).map(Member::name).toList());
    Map<String, String> limits = new LinkedHashMap<>();
    team.workers()
        .forEach(
            worker ->
                worker.permissions().ifPresent(limit -> limits.put(worker.name(), limit.label())));
    if (!limits.isEmpty()) {
      json.put("permissions", limits);
    }
    if (!exact.isEmpty()) {
      json.put("exact", exact);
    }
    return json;
  }

  /** Whether this is a worker even if Squad keeps its name or role for something else. */
  public boolean vouchesFor(String name) {
    return workers.contains(Names.key(name));
  }

  public Member limit(Member worker) {
    String key = Names.key(worker.name());
    return withoutTools.contains(key)
        ? worker.withoutTools()
        : Optional.ofNullable(permissions.get(key)).map(worker::withPermissions).orElse(worker);
  }

  /** The text that was written to a file, white space and all, if the file still says that. */
  public Optional<String> exact(String file, String text) {
    return Optional.ofNullable(exact.get(file)).filter(was -> SquadTexts.tidy(was).equals(text));
  }

  public void apply(Team.Builder team, Consumer<String> unknown) {
    json.others(KNOWN).forEach(unknown);
    StoredTeam.readRules(json, team, unknown);
  }
}
