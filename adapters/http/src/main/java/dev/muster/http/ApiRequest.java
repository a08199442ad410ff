package dev.muster.http;

import static java.util.Objects.requireNonNull;

import dev.muster.orchestration.Muster;
import dev.muster.orchestration.RunLog;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/** A request that has passed the guard, and says nothing that its route does not know. */
record ApiRequest(
    Router.Match match, Map<String, String> query, RequestBody body, Optional<String> lastEventId) {
  static ApiRequest of(Router.Match match, Request request, byte[] body) {
    ApiRoute route = match.route();
    return new ApiRequest(
        match,
        query(request.getHttpURI().getQuery(), route.query()),
        RequestBody.read(request.getHeaders().get("Content-Type"), body, route.fields()),
        Optional.ofNullable(request.getHeaders().get("Last-Event-ID")));
  }

  private static Map<String, String> query(@Nullable String raw, List<String> known) {
    Map<String, String> query = new HashMap<>();
    for (String pair : raw == null ? new String[0] : raw.split("&", -1)) {
      if (pair.isEmpty()) {
        continue;
      }
      String[] sides = pair.split("=", 2);
      String name = Router.decode(sides[0]);
      RequestBody.requireKnown("query parameter", name, known);
      if (query.put(name, sides.length == 1 ? "" : Router.decode(sides[1])) != null) {
        throw Problem.bad("the query parameter '" + name + "' is given twice");
      }
    }
    return query;
  }

  OpenProject project() {
    return match.project().orElseThrow();
  }

  Muster muster() {
    return project().served().muster();
  }

  String segment(String name) {
    return requireNonNull(match.segments().get(name));
  }

  /** The run that the path names. Blocks. */
  RunLog run() {
    return run(segment("run"));
  }

  RunLog run(String id) {
    return muster().log(id).orElseThrow(() -> Problem.unknown("run", id));
  }

  Optional<String> parameter(String name) {
    return Optional.ofNullable(query.get(name));
  }

  long number(String name, long least, long most, long otherwise) {
    String text = query.get(name);
    if (text == null) {
      return otherwise;
    }
    long number = text.matches("[0-9]{1,18}") ? Long.parseLong(text) : -1;
    if (number < least || number > most) {
      throw Problem.bad(
          "'"
              + name
              + "' is "
              + Problem.quote(text)
              + "; it must be a whole number from "
              + least
              + (most == Long.MAX_VALUE ? "" : " to " + most));
    }
    return number;
  }

  /** A stream of the source's events, for as long as the client asked. */
  Reply events(Supplier<EventStream.Source> source) {
    Optional<Duration> limit =
        parameter("millis").map(given -> Duration.ofMillis(number("millis", 1, 10_000, 0)));
    return new Reply.Events(source.get(), limit);
  }

  boolean flag(String name) {
    String text = query.getOrDefault(name, "false");
    if (!text.equals("true") && !text.equals("false")) {
      throw Problem.bad("'" + name + "' is " + Problem.quote(text) + "; it must be true or false");
    }
    return text.equals("true");
  }
}
