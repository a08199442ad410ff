package dev.muster.http;

import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Writes the answer to one request. */
record ResponseWriter(Request request, Response response, Callback callback, Transport transport) {
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'";

  void answer(CompletableFuture<Reply> reply) {
    reply
        .thenAccept(this::send)
        .exceptionally(
            failure -> {
              fail(Problem.of(failure));
              return null;
            });
  }

  private void send(Reply reply) {
    if (reply instanceof Reply.Later later) {
      answer(later.reply());
    } else if (reply instanceof Reply.Events events) {
      open(events);
    } else if (reply instanceof Reply.File file) {
      write(response, 200, file.type(), file.bytes(), callback);
    } else if (reply instanceof Reply.Document document) {
      write(
          response,
          document.status(),
          "application/json",
          WireJson.bytes(document.body()),
          callback);
    } else {
      begin(response, ((Reply.Empty) reply).status());
      callback.succeeded();
    }
  }

  void fail(Problem problem) {
    refuse(response, problem, callback);
  }

  static void refuse(Response response, Problem problem, Callback callback) {
    problem.headers().forEach(response.getHeaders()::put);
    write(
        response,
        problem.status(),
        "application/problem+json",
        WireJson.bytes(problem.document()),
        callback);
  }

  private void open(Reply.Events events) {
    EventStream.Source source = events.source();
    if (!transport.streams().tryAcquire()) {
      source.close();
      throw Problem.busy("the server has as many event streams open as it may");
    }
    begin(response, 200).put("Content-Type", "text/event-stream").put("Connection", "close");
    new EventStream(this, source, transport.streams()::release).start(events.limit());
  }

  private static void write(
      Response response, int status, String type, byte[] bytes, Callback callback) {
    begin(response, status).put("Content-Type", type).put("Content-Length", bytes.length);
    response.write(true, ByteBuffer.wrap(bytes), callback);
  }

  private static HttpFields.Mutable begin(Response response, int status) {
    response.setStatus(status);
    return response
        .getHeaders()
        .put("Content-Security-Policy", POLICY)
        .put("X-Content-Type-Options", "nosniff")
        .put("Referrer-Policy", "no-referrer")
        .put("Cross-Origin-Resource-Policy", "same-origin")
        .put("Cross-Origin-Opener-Policy", "same-origin")
        .put("Cache-Control", "no-store");
  }
}
