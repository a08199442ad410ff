package dev.muster.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.stream.Stream;

/** Finds a request's route. */
record Router(List<ApiRoute> routes, List<OpenProject> projects) {
  private static final String PREFIX = "/api/v1/";

  /** A route, with the segments that vary and the project if they name one. */
  record Match(ApiRoute route, Map<String, String> segments, Optional<OpenProject> project) {}

  static Router of(List<OpenProject> projects, Executor executor) {
    return new Router(
        Stream.of(
                List.of(
                    ApiRoute.get("/openapi.json", call -> PageFiles.description()).nonBlocking(),
                    MarkdownTree.route()),
                ProjectRoutes.of(projects),
                TeamRoutes.all(),
                RunRoutes.all(),
                RunLogRoutes.of(new RunFeeds(executor)),
                ReviewRoutes.all(),
                ChangeRoutes.all(),
                CheckpointRoutes.all())
            .flatMap(List::stream)
            .toList(),
        projects);
  }

  Match match(String method, String path) {
    List<String> segments =
        path.startsWith(PREFIX)
            ? Stream.of(path.substring(PREFIX.length()).split("/", -1))
                .map(segment -> decode(segment.replace("+", "%2B")))
                .toList()
            : List.of();
    List<String> allowed = new ArrayList<>();
    for (ApiRoute route : routes) {
      Optional<Map<String, String>> bound = route.bind(segments);
      if (bound.isPresent() && route.method().equals(method)) {
        return new Match(
            route, bound.get(), Optional.ofNullable(bound.get().get("project")).map(this::project));
      }
      bound.ifPresent(other -> allowed.add(route.method()));
    }
    if (allowed.isEmpty()) {
      throw Problem.unknown("route", path);
    }
    String methods = String.join(", ", allowed);
    throw new Problem(
        405,
        "this route takes " + methods + ", not " + Problem.quote(method),
        Map.of("Allow", methods));
  }

  private OpenProject project(String id) {
    return projects.stream()
        .filter(project -> project.served().id().equals(id))
        .findFirst()
        .orElseThrow(() -> Problem.unknown("project", id));
  }

  /** One segment of a path, or one name or value of a query. */
  static String decode(String encoded) {
    String text;
    try {
      text = URLDecoder.decode(encoded, UTF_8);
    } catch (IllegalArgumentException e) {
      throw Problem.bad(Problem.quote(encoded) + " in the address is badly escaped");
    }
    if (text.chars().anyMatch(Character::isISOControl)) {
      throw Problem.bad(Problem.quote(encoded) + " in the address holds a control character");
    }
    return text;
  }
}
