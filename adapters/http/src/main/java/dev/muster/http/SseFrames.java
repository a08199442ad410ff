package dev.muster.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.json.internal.Json;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;

/**
 * Whole server-sent events, ready to write. Immutable, so that many clients can share them.
 *
 * @param ends whether the stream is closed after them
 */
record SseFrames(ByteBuffer bytes, boolean ends) {
  static SseFrames of(byte[] bytes) {
    return new SseFrames(ByteBuffer.wrap(bytes).asReadOnlyBuffer(), false);
  }

  /** What keeps a quiet connection alive. */
  static SseFrames comment() {
    return of(":\n\n".getBytes(UTF_8));
  }

  /**
   * One event.
   *
   * @param field a line such as {@code event: runs} or {@code id: 7}
   * @param data JSON on one line
   */
  static byte[] event(String field, byte[] data) {
    ByteArrayOutputStream out = new ByteArrayOutputStream(field.length() + data.length + 9);
    out.writeBytes((field + "\ndata: ").getBytes(UTF_8));
    out.writeBytes(data);
    out.writeBytes("\n\n".getBytes(UTF_8));
    return out.toByteArray();
  }

  static byte[] notice(String name, String reason) {
    return event("event: " + name, WireJson.bytes(Json.object().put("reason", reason)));
  }

  SseFrames thenEnd() {
    return new SseFrames(bytes, true);
  }
}
