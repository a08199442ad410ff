package dev.muster.acp;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.json.internal.Json;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A Model Context Protocol server for an agent to connect to. Immutable. */
public final class McpServer {
  private final String name;
  private final List<String> command;
  private final @Nullable URI url;
  private final Map<String, String> values;

  private McpServer(
      String name, List<String> command, @Nullable URI url, Map<String, String> values) {
    if (name.isBlank()) {
      throw new IllegalArgumentException("the MCP server's name is empty; give it one");
    }
    this.name = name;
    this.command = command;
    this.url = url;
    this.values = new TreeMap<>(Map.copyOf(values));
  }

  /**
   * A server that the agent starts, with these variables. Every agent supports this kind. The
   * program is found as the agent's own is.
   */
  public static McpServer stdio(String name, List<String> command, Map<String, String> variables) {
    return new McpServer(
        name, CommandWords.command(command, "the MCP server's command"), null, variables);
  }

  /**
   * A server that the agent reaches over HTTP, with these headers. A session fails to open if the
   * agent does not support this kind.
   */
  public static McpServer http(String name, URI url, Map<String, String> headers) {
    if (!"http".equalsIgnoreCase(url.getScheme()) && !"https".equalsIgnoreCase(url.getScheme())) {
      throw new IllegalArgumentException(
          "the address of the MCP server " + name + " must begin with http:// or https://");
    }
    return new McpServer(name, List.of(), url, headers);
  }

  /** The name that the agent knows it by. */
  String name() {
    return name;
  }

  /** Its variables or headers. */
  Map<String, String> values() {
    return values;
  }

  boolean isHttp() {
    return url != null;
  }

  void check(AgentLauncher launcher) {
    if (url == null) {
      program(launcher);
    }
  }

  /** The server as the protocol describes it, which wants an absolute program. Blocks. */
  ObjectNode describe(AgentLauncher launcher) {
    ObjectNode server = Json.object().put("name", name);
    if (url == null) {
      ArrayNode arguments = server.put("command", program(launcher).toString()).putArray("args");
      command.stream().skip(1).forEach(arguments::add);
    } else {
      server.put("type", "http").put("url", url.toString());
    }
    ArrayNode pairs = server.putArray(url == null ? "env" : "headers");
    values.forEach((key, value) -> pairs.addObject().put("name", key).put("value", value));
    return server;
  }

  private Path program(AgentLauncher launcher) {
    return launcher.find(command.get(0), "the MCP server " + name + "'s program");
  }

  /** Gives the name only, since the rest may hold secrets. */
  @Override
  public String toString() {
    return "McpServer[" + name + "]";
  }
}
