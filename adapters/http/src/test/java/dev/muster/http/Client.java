package dev.muster.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Calls a server on loopback, and holds every answer to the description. */
final class Client {
  static final OpenApiDescription DESCRIPTION = new OpenApiDescription();
  private static final ObjectMapper MAPPER = new ObjectMapper();
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** The operations that have succeeded. */
  final Set<String> succeeded = ConcurrentHashMap.newKeySet();

  private final Supplier<MusterServer> server;

  Client(Supplier<MusterServer> server) {
    this.server = server;
  }

  record Answer(int status, JsonNode json) {
    JsonNode is(int wanted) {
      assertThat(status).as("%s", json).isEqualTo(wanted);
      return json;
    }

    void refused(int wanted, String cause) {
      assertThat(is(wanted).path("detail").asText()).contains(cause);
      assertThat(json.path("status").intValue()).isEqualTo(wanted);
    }
  }

  JsonNode get(String path) {
    return call("GET", path, "").is(200);
  }

  /** The body is written with apostrophes for quotes. */
  Answer post(String path, String body) {
    return call("POST", path, body.replace('\'', '"'));
  }

  Answer call(String method, String path, String body) {
    HttpRequest request =
        HttpRequest.newBuilder(
                URI.create("http://127.0.0.1:" + server.get().port() + "/api/v1" + path))
            .header("Authorization", "Bearer " + server.get().token())
            .header("Content-Type", "application/json")
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .build();
    HttpResponse<String> response =
        HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
    JsonNode json = parse(response.body());
    String type = response.headers().firstValue("Content-Type").orElse("");
    if (response.statusCode() >= 400) {
      assertThat(type).isEqualTo("application/problem+json");
      DESCRIPTION.check(DESCRIPTION.component("Problem"), json);
    } else {
      JsonNode operation = DESCRIPTION.operation(method, path);
      JsonNode described = operation.requiredAt("/responses/" + response.statusCode());
      if (described.has("content") || !response.body().isEmpty()) {
        DESCRIPTION.check(described.path("content").path(type).path("schema"), json);
      }
      succeeded.add(operation.path("operationId").asText());
    }
    return new Answer(response.statusCode(), json);
  }

  EventStreamReader events(String path) {
    return events(path, "");
  }

  EventStreamReader events(String path, String lastEventId) {
    JsonNode operation = DESCRIPTION.operation("GET", path);
    RawConnection wire = open(path, lastEventId);
    assertThat(wire.head()).startsWith("HTTP/1.1 200").contains("Content-Type: text/event-stream");
    succeeded.add(operation.path("operationId").asText());
    return new EventStreamReader(
        wire, operation.requiredAt("/responses/200/content/text~1event-stream/x-events"));
  }

  /** A request whose answer has not been read. */
  RawConnection open(String path, String lastEventId) {
    return new RawConnection(server.get().port())
        .send(
            "GET /api/v1" + path + " HTTP/1.1",
            "Host: localhost",
            "Authorization: Bearer " + server.get().token(),
            "Last-Event-ID: " + lastEventId);
  }

  static JsonNode parse(String text) {
    try {
      return MAPPER.readTree(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
