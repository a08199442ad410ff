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
    exchange.getResponseHeaders().set("Content-Type", "text/event-stream");
    exchange.sendResponseHeaders(200, 0);
    for (String data : format.write(reply, "call_" + calls.incrementAndGet())) {
      exchange.getResponseBody().write(("data: " + data + "\n\n").getBytes(UTF_8));
    }
    exchange.getResponseBody().flush();
    if (!(reply instanceof ModelReply.Hang)) {
      exchange.close();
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
