package dev.muster.http;

import com.fasterxml.jackson.databind.JsonNode;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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

  private static Reply ofRun(ApiRequest call) {
    Map<Checkpoint, String> members = new LinkedHashMap<>();
    call.run()
        .sessions()
        .join()
        .forEach(
            (member, sessions) ->
                sessions.stream()
                    .flatMap(session -> ask(call, all -> all.listInSession(session)).stream())
                    .forEach(checkpoint -> members.put(checkpoint, member)));
    return listed(
        members.keySet().stream().sorted(Comparator.comparing(Checkpoint::at)).toList(), members);
  }

  private static Reply list(ApiRequest call) {
    Optional<String> session = call.parameter("session");
    Path folder = call.project().served().folder();
    return listed(
        ask(call, all -> session.map(all::listInSession).orElseGet(() -> all.list(folder))),
        Map.of());
  }

  private static Reply take(ApiRequest call) {
    Optional<String> session = call.body().text("session");
    Path folder = call.project().served().folder();
    Checkpoint taken =
        ask(call, all -> session.map(all::takeInSession).orElseGet(() -> all.take(folder)));
    return Reply.created(json(taken, null));
  }

  private static Reply diff(ApiRequest call) {
    List<PathDiff> files =
        ask(call, all -> all.diff(call.segment("checkpoint"), call.segment("other")));
    return Reply.ok(WireJson.object("files", WireJson.array(files, ShownRewindPlans::diff)));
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
    return Reply.created(call.project().plans().show(plan));
  }

  private static Reply planRedo(ApiRequest call) {
    List<Path> folders =
        call.body()
            .text("run")
            .map(run -> folders(call.run(run)))
            .orElse(List.of(call.project().served().folder()));
    Path[] more = folders.stream().skip(1).toArray(Path[]::new);
    RewindPlan plan = ask(call, all -> all.planRedo(folders.get(0), more));
    return Reply.created(call.project().plans().show(plan));
  }

  private static List<Path> folders(RunLog run) {
    for (RunEvent event : run.events().join()) {
      if (event instanceof RunEvent.WorkspaceReady ready) {
        return Stream.concat(Stream.of(ready.site()), ready.members().values().stream())
            .map(site -> Path.of(site.folder()))
            .toList();
      }
    }
    throw Problem.conflict("run " + run.started().run() + " has no workspace");
  }

  private static Reply rewind(ApiRequest call) {
    String id = call.body().requiredText("plan");
    boolean force = call.body().flag("force").orElse(false);
    ShownRewindPlans plans = call.project().plans();
    RewindPlan plan = plans.find(id);
    RewindResult result = ask(call, all -> force ? all.force(plan) : all.apply(plan));
    return Reply.ok(
        Json.object()
            .put("outcome", WireJson.label(result.outcome()))
            .put("reason", result.reason())
            .put("saved", result.saved().orElse(null))
            .set("plan", plans.show(result.plan())));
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

  private static Reply listed(List<Checkpoint> checkpoints, Map<Checkpoint, String> members) {
    return Reply.ok(
        WireJson.object(
            "checkpoints", WireJson.array(checkpoints, one -> json(one, members.get(one)))));
  }

  private static JsonNode json(Checkpoint checkpoint, @Nullable String member) {
    return Json.object()
        .put("id", checkpoint.id())
        .put("at", checkpoint.at().toString())
        .put("folder", checkpoint.folder().toString())
        .put("session", checkpoint.session().orElse(null))
        .put("member", member)
        .put("turn", checkpoint.isTurn())
        .put("canCode", checkpoint.canCode())
        .put("canConversation", checkpoint.canConversation())
        .set("uncovered", WireJson.labelled(checkpoint.uncovered()));
  }
}
