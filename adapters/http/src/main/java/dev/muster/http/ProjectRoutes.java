package dev.muster.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.json.internal.Json;
import java.util.List;
import java.util.stream.Stream;

/** Projects, their collisions and their permission requests. */
final class ProjectRoutes {
  static final String PROJECT = "/projects/{project}";

  private ProjectRoutes() {}

  /** None of them blocks, so a user can see and answer requests while the journal is away. */
  static List<ApiRoute> of(List<OpenProject> projects) {
    return Stream.of(
            ApiRoute.get(
                "/projects",
                call ->
                    Reply.ok(
                        WireJson.object(
                            "projects", WireJson.array(projects, ProjectRoutes::json)))),
            ApiRoute.get(PROJECT, call -> Reply.ok(json(call.project()))),
            ApiRoute.get(
                PROJECT + "/collisions",
                call ->
                    new Reply.Later(
                        call.project()
                            .radar()
                            .scan()
                            .thenApply(JsonDocuments::collisionTree)
                            .thenApply(Reply::ok))),
            ApiRoute.get(
                PROJECT + "/events", call -> call.events(call.project().feed()::follow), "millis"),
            ApiRoute.get(
                PROJECT + "/permissions",
                call -> Reply.ok(call.project().served().permissions().json())),
            ApiRoute.post(PROJECT + "/permissions/{permission}", ProjectRoutes::answer, "allow"))
        .map(ApiRoute::nonBlocking)
        .toList();
  }

  private static JsonNode json(OpenProject open) {
    ServedProject project = open.served();
    return Json.object()
        .put("id", project.id())
        .put("name", project.name())
        .put("folder", project.folder().toString())
        .put("canStart", project.runOptions().isPresent());
  }

  private static Reply answer(ApiRequest call) {
    boolean allow = call.body().flag("allow").orElseThrow(RequestBody.missing("allow"));
    call.project().served().permissions().answer(call.segment("permission"), allow);
    return Reply.done();
  }
}
