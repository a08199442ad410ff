package dev.muster.http;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** What a route answers. */
sealed interface Reply {
  static Reply ok(JsonNode body) {
    return new Document(200, body);
  }

  static Reply created(JsonNode body) {
    return new Document(201, body);
  }

  static Reply accepted() {
    return new Empty(202);
  }

  static Reply done() {
    return new Empty(204);
  }

  record Document(int status, JsonNode body) implements Reply {}

  record Empty(int status) implements Reply {}

  @SuppressWarnings("ArrayRecordComponent") // It is only passed on.
  record File(String type, byte[] bytes) implements Reply {}

  record Later(CompletableFuture<Reply> reply) implements Reply {}

  /** A stream, which stays open unless it has a limit. */
  record Events(EventStream.Source source, Optional<Duration> limit) implements Reply {}
}
