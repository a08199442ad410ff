package dev.muster.examples.eclipse.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;

/** An agent's end of the Agent Client Protocol, on standard input and output. */
final class AcpPeer {
  private static final String SESSION = "scripted";

  private final ObjectMapper json = new ObjectMapper();
  private final BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
  private final PrintStream out = new PrintStream(System.out, true, UTF_8);
  private int requests;

  /** Exits once the client has closed its end. */
  JsonNode read() throws IOException {
    String line = in.readLine();
    if (line == null) {
      System.exit(0);
    }
    return json.readTree(line);
  }

  void answer(JsonNode request, Map<String, ?> result) throws IOException {
    write(Map.of("jsonrpc", "2.0", "id", request.path("id"), "result", result));
  }

  void requireSignIn(JsonNode request) throws IOException {
    Map<String, ?> error = Map.of("code", -32000, "message", "Authentication required");
    write(Map.of("jsonrpc", "2.0", "id", request.path("id"), "error", error));
  }

  void opened(JsonNode request, List<?> settings) throws IOException {
    answer(request, Map.of("sessionId", SESSION, "configOptions", settings));
  }

  void update(String kind, Map<String, ?> fields) throws IOException {
    Map<String, Object> update = new HashMap<>(fields);
    update.put("sessionUpdate", kind);
    Map<String, ?> params = Map.of("sessionId", SESSION, "update", update);
    write(Map.of("jsonrpc", "2.0", "method", "session/update", "params", params));
  }

  void say(String words) throws IOException {
    update("agent_message_chunk", Map.of("content", Map.of("type", "text", "text", words)));
  }

  /** Waits for the result. Throws {@link CancellationException} if the turn is cancelled first. */
  JsonNode ask(String method, Map<String, ?> fields) throws IOException {
    Map<String, Object> params = new HashMap<>(fields);
    params.put("sessionId", SESSION);
    write(Map.of("jsonrpc", "2.0", "id", ++requests, "method", method, "params", params));
    return await(message -> !message.has("method") && message.path("id").asInt() == requests)
        .path("result");
  }

  void waitForCancel() throws IOException {
    await(message -> false);
  }

  private JsonNode await(Predicate<JsonNode> wanted) throws IOException {
    while (true) {
      JsonNode message = read();
      if (message.path("method").asText().equals("session/cancel")) {
        throw new CancellationException();
      } else if (wanted.test(message)) {
        return message;
      }
    }
  }

  private void write(Map<String, ?> message) throws IOException {
    out.println(json.writeValueAsString(message));
  }
}
