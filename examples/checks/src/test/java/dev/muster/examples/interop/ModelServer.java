package dev.muster.examples.interop;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** A scripted model on 127.0.0.1 for real agents to talk to. No real model is involved. */
final class ModelServer implements AutoCloseable {
  private final Function<ModelRequest, ModelReply> script;
  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<ModelRequest> requests = new CopyOnWriteArrayList<>();
  private final List<RuntimeException> faults = new CopyOnWriteArrayList<>();
  private final AtomicInteger calls = new AtomicInteger();

  /** Starts the server. The script may be called from several threads at once. */
  ModelServer(Function<ModelRequest, ModelReply> script) throws IOException {
    this.script = script;
    InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
    server = HttpServer.create(new InetSocketAddress(loopback, 0), 0);
    server.createContext("/v1/chat/", exchange -> serve(exchange, new ChatCompletionsFormat()));
    server.createContext("/v1beta/models/", exchange -> serve(exchange, new GeminiFormat()));
    server.createContext("/v1/responses", exchange -> serve(exchange, new ResponsesFormat()));
    server.createContext("/v1/messages", exchange -> serve(exchange, new AnthropicFormat()));
    server.setExecutor(threads);
    server.start();
  }

  String address() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** Every request that the script was given, in order. */
  List<ModelRequest> requests() {
    return List.copyOf(requests);
  }

  private void serve(HttpExchange exchange, ModelFormat format) throws IOException {
    JsonNode body = new ObjectMapper().readTree(exchange.getRequestBody());
    ModelReply reply =
        format
            .read(exchange.getRequestURI().getPath(), body)
            .map(this::reply)
            .orElse(new ModelReply.Text("Untitled"));
    String id = "call_" + calls.incrementAndGet();
    if (reply instanceof ModelReply.Failure failure) {
      refuse(exchange, failure);
    } else if (format instanceof AnthropicFormat && !body.path("stream").asBoolean()) {
      // Claude Code tries a model that it does not list, before it takes it.
      if (body.path("model").asText().startsWith("claude-")) {
        answer(exchange, 200, AnthropicFormat.message(id));
      } else {
        refuse(exchange, new ModelReply.Failure(404, "no such model"));
      }
    } else if (reply instanceof ModelReply.Unfinished start) {
      stream(exchange, format.text(start.text(), id, false));
      if (start.cut()) {
        exchange.close();
      }
    } else {
      stream(
          exchange,
          reply instanceof ModelReply.Call call
              ? format.call(call, id)
              : format.text(((ModelReply.Text) reply).text(), id, true));
      exchange.close();
    }
  }

  private static void stream(HttpExchange exchange, List<JsonNode> events) throws IOException {
    exchange.getResponseHeaders().set("Content-Type", "text/event-stream");
    exchange.sendResponseHeaders(200, 0);
    for (JsonNode event : events) {
      String name = event.has("type") ? "event: " + event.path("type").asText() + "\n" : "";
      String data = event.isTextual() ? event.asText() : event.toString();
      exchange.getResponseBody().write((name + "data: " + data + "\n\n").getBytes(UTF_8));
    }
    exchange.getResponseBody().flush();
  }

  private static void refuse(HttpExchange exchange, ModelReply.Failure failure) throws IOException {
    JsonNode error = ModelFormat.object().put("message", failure.message());
    answer(exchange, failure.status(), ModelFormat.object().set("error", error));
  }

  private static void answer(HttpExchange exchange, int status, JsonNode body) throws IOException {
    try (exchange) {
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(status, 0);
      exchange.getResponseBody().write(body.toString().getBytes(UTF_8));
    }
  }

  /** A fault is kept for {@link #close}, since an agent would retry an error for minutes. */
  private ModelReply reply(ModelRequest request) {
    requests.add(request);
    try {
      return script.apply(request);
    } catch (RuntimeException e) {
      faults.add(e);
      return new ModelReply.Text("The script failed: " + e);
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
    if (!faults.isEmpty()) {
      throw new AssertionError("the model's script threw", faults.get(0));
    }
  }
}
