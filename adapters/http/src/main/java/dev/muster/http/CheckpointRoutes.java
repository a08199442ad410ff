package dev.muster.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.checkpoint.Checkpoint;
import dev.muster.checkpoint.Checkpoints;
import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.checkpoint.rewind.domain.RewindResult;
import dev.muster.checkpoint.rewind.domain.RewindScope;
import dev.muster.checkpoint.snapshot.domain.PathDiff;
import dev.muster.core.json.internal.Json;
import dev.muster.orchestration.RunLog;
import dev.muster.orchestration.run.domain.RunEvent;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;

/** Checkpoints, plans and rewinds. A rewind is always of a plan that the client has been shown. */
final class CheckpointRoutes {
  private static final String PROJECT = ProjectRoutes.PROJECT;

  private CheckpointRoutes() {}

  static List<ApiRoute> all() {
    return List.of(
        ApiRoute.get(RunRoutes.RUN + "/checkpoints", CheckpointRoutes::ofRun),
        ApiRoute.get(PROJECT + "/checkpoints", CheckpointRoutes::list, "session"),
        ApiRoute.post(PROJECT + "/checkpoints", CheckpointRoutes::take, "session"),
        ApiRoute.get(PROJECT + "/checkpoints/{checkpoint}/diff/{other}", CheckpointRoutes::diff),
        ApiRoute.post(
            PROJECT + "/rewind-plans", CheckpointRoutes::plan, "checkpoint", "scope", "file"),
        ApiRoute.post(PROJECT + "/redo-plans", CheckpointRoutes::planRedo, "run"),
        ApiRoute.post(PROJECT + "/rewinds", CheckpointRoutes::rewind, "plan", "force"));
  }

  /** Its members' own, and what rewinds in its folders have saved. */
  private static Reply ofRun(ApiRequest call) {
    RunLog run = call.run();
    Map<String, List<String>> sessions = run.sessions().join();
    Map<String, Checkpoint> found = new LinkedHashMap<>();
    sessions.values().stream()
        .flatMap(List::stream)
        .flatMap(session -> ask(call, all -> all.listInSession(session)).stream())
        .forEach(checkpoint -> found.put(checkpoint.id(), checkpoint));
    // A run in place shares its folder with the user, and with other runs.
    boolean ownFolders = !run.started().spec().inPlace();
    Set<String> saved = new HashSet<>();
    for (Path folder : folders(run)) {
      for (Checkpoint checkpoint : ask(call, all -> all.listSaved(folder))) {
        if (ownFolders || member(sessions, checkpoint).isPresent()) {
          found.put(checkpoint.id(), checkpoint);
          saved.add(checkpoint.id());
        }
      }
    }
    return listed(
        found.values().stream().sorted(Comparator.comparing(Checkpoint::at)).toList(),
        one ->
            json(one)
                .put("member", member(sessions, one).orElse(null))
                .put("saved", saved.contains(one.id())));
  }

  private static Optional<String> member(
      Map<String, List<String>> sessions, Checkpoint checkpoint) {
    return sessions.entrySet().stream()
        .filter(member -> checkpoint.session().filter(member.getValue()::contains).isPresent())
        .map(Map.Entry::getKey)
        .findAny();
  }

  /** A member's session has an id that begins with its run's, and a dot. */
  private static Optional<String> member(ApiRequest call, RewindPlan plan) {
    if (plan.refusal().isPresent()) {
      return Optional.empty();
    }
    Checkpoint checkpoint = ask(call, all -> all.find(plan.target().checkpoint()));
    return checkpoint
        .session()
        .flatMap(session -> call.muster().log(session.replaceFirst("\\..*", "")))
        .flatMap(run -> member(run.sessions().join(), checkpoint));
  }

  private static Reply list(ApiRequest call) {
    Optional<String> session = call.parameter("session");
    Path folder = call.project().served().folder();
    return listed(
        ask(call, all -> session.map(all::listInSession).orElseGet(() -> all.list(folder))),
        CheckpointRoutes::json);
  }

  private static Reply take(ApiRequest call) {
    Optional<String> session = call.body().text("session");
    Path folder = call.project().served().folder();
    Checkpoint taken =
        ask(call, all -> session.map(all::takeInSession).orElseGet(() -> all.take(folder)));
    return Reply.created(json(taken));
  }

  private static Reply diff(ApiRequest call) {
    List<PathDiff> files =
        ask(call, all -> all.diff(call.segment("checkpoint"), call.segment("other")));
    return Reply.ok(WireJson.object("files", WireJson.array(files, CheckpointRoutes::json)));
  }

  private static Reply plan(ApiRequest call) {
    String id = call.body().requiredText("checkpoint");
    Optional<RewindScope> scope = call.body().text("scope").map(CheckpointRoutes::scope);
    Optional<Path> file = call.body().text("file").map(Path::of);
    if (file.filter(Path.of("")::equals).isPresent()) {
      throw Problem.bad("the field 'file' is empty; name a file, or leave it out");
    }
    if (file.isPresent() && scope.filter(RewindScope::hasConversation).isPresent()) {
      throw Problem.bad("'file' restores code alone; leave 'scope' out");
    }
    RewindPlan plan =
        ask(
            call,
            all ->
                file.map(one -> all.planFile(id, one))
                    .or(() -> scope.map(given -> all.plan(id, given)))
                    .orElseGet(() -> all.plan(id)));
    return Reply.created(show(call, plan));
  }

  private static Reply planRedo(ApiRequest call) {
    List<Path> folders =
        call.body()
            .text("run")
            .map(run -> folders(call.run(run)))
            .orElse(List.of(call.project().served().folder()));
    if (folders.isEmpty()) {
      throw Problem.conflict("run " + call.body().requiredText("run") + " has no workspace");
    }
    Path[] more = folders.stream().skip(1).toArray(Path[]::new);
    RewindPlan plan = ask(call, all -> all.planRedo(folders.get(0), more));
    return Reply.created(show(call, plan));
  }

  private static List<Path> folders(RunLog run) {
    for (RunEvent event : run.events().join()) {
      if (event instanceof RunEvent.WorkspaceReady ready) {
        return Stream.concat(Stream.of(ready.site()), ready.members().values().stream())
            .map(site -> Path.of(site.folder()))
            .toList();
      }
    }
    return List.of();
  }

  private static Reply rewind(ApiRequest call) {
    String id = call.body().requiredText("plan");
    boolean force = call.body().flag("force").orElse(false);
    RewindPlan plan = call.project().rewindPlans().find(id);
    RewindResult result = ask(call, all -> force ? all.force(plan) : all.apply(plan));
    return Reply.ok(
        Json.object()
            .put("outcome", WireJson.label(result.outcome()))
            .put("reason", result.reason())
            .put("saved", result.saved().orElse(null))
            .set("plan", show(call, result.plan())));
  }

  private static <T> T ask(ApiRequest call, Function<Checkpoints, CompletableFuture<T>> question) {
    return question.apply(call.muster().checkpoints()).join();
  }

  private static RewindScope scope(String word) {
    return Stream.of(RewindScope.values())
        .filter(known -> WireJson.label(known).equals(word))
        .findFirst()
        .orElseThrow(
            () ->
                Problem.bad(
                    "unknown scope " + Problem.quote(word) + "; use code, conversation or both"));
  }

  private static Reply listed(List<Checkpoint> checkpoints, Function<Checkpoint, JsonNode> form) {
    return Reply.ok(WireJson.object("checkpoints", WireJson.array(checkpoints, form)));
  }

  private static JsonNode show(ApiRequest call, RewindPlan plan) {
    RewindPlan.Target target = plan.target();
    ObjectNode json =
        Json.object()
            .put("id", call.project().rewindPlans().keep(plan))
            .put("checkpoint", target.checkpoint())
            .put("folder", target.folder())
            .put("member", member(call, plan).orElse(null))
            .put("scope", WireJson.label(target.scope()))
            .put("file", target.file().orElse(null))
            .put("redo", target.redo())
            .put("refusal", plan.refusal().orElse(null))
            .put("shortfall", plan.shortfall().orElse(null))
            .put("movesConversation", plan.move().isPresent());
    Set<String> conflicts = Set.copyOf(plan.conflicts());
    json.set(
        "changes",
        WireJson.array(
            plan.changes(),
            change ->
                json(change.diff())
                    .put("action", WireJson.label(change.action()))
                    .put("conflict", conflicts.contains(change.path()))));
    json.set("conflicts", Json.tree(plan.conflicts()));
    json.set("uncovered", WireJson.labelled(plan.uncovered()));
    json.set("unrestored", Json.tree(plan.unrestored()));
    json.set("unreported", Json.tree(plan.unreported()));
    return json.set("notices", Json.tree(plan.notices()));
  }

  private static ObjectNode json(PathDiff diff) {
    return Json.object().put("path", diff.path()).put("diff", diff.text());
  }

  private static ObjectNode json(Checkpoint checkpoint) {
    return Json.object()
        .put("id", checkpoint.id())
        .put("at", checkpoint.at().toString())
        .put("folder", checkpoint.folder().toString())
        .put("session", checkpoint.session().orElse(null))
        .putNull("member")
        .put("saved", false)
        .put("turn", checkpoint.isTurn())
        .put("canCode", checkpoint.canCode())
        .put("canConversation", checkpoint.canConversation())
        .set("uncovered", WireJson.labelled(checkpoint.uncovered()));
  }
}
