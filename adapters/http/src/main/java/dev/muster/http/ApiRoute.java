package dev.muster.http;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * One operation, and all that a request may say to it.
 *
 * @param path under {@code /api/v1}, with {@code {name}} for a segment that varies
 * @param blocks whether the action needs a thread that may wait
 */
record ApiRoute(
    String method,
    String path,
    List<String> query,
    List<String> fields,
    boolean blocks,
    Function<ApiRequest, Reply> action) {
  static ApiRoute get(String path, Function<ApiRequest, Reply> action, String... query) {
    return new ApiRoute("GET", path, List.of(query), List.of(), true, action);
  }

  static ApiRoute post(String path, Function<ApiRequest, Reply> action, String... fields) {
    return new ApiRoute("POST", path, List.of(), List.of(fields), true, action);
  }

  static ApiRoute delete(String path, Function<ApiRequest, Reply> action) {
    return new ApiRoute("DELETE", path, List.of(), List.of(), true, action);
  }

  /** For an action that never blocks, and so is not held up by those that do. */
  ApiRoute nonBlocking() {
    return new ApiRoute(method, path, query, fields, false, action);
  }

  /** The segments that vary, by name; empty if the path is another. */
  Optional<Map<String, String>> bind(List<String> segments) {
    String[] wanted = path.substring(1).split("/", -1);
    if (wanted.length != segments.size()) {
      return Optional.empty();
    }
    Map<String, String> bound = new HashMap<>();
    for (int i = 0; i < wanted.length; i++) {
      if (wanted[i].startsWith("{")) {
        bound.put(wanted[i].substring(1, wanted[i].length() - 1), segments.get(i));
      } else if (!wanted[i].equals(segments.get(i))) {
        return Optional.empty();
      }
    }
    return Optional.of(bound);
  }
}
