package dev.muster.examples.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URI;
import java.net.URLConnection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A {@code serve} command in this process, and a client of its one project. */
final class ServedApi {
  final URI page;
  final JsonNode project;
  private final BackgroundCommand command;
  private String root = "/api/v1/projects";

  ServedApi(CompletableFuture<Void> stop, List<String> words) throws IOException {
    command = new BackgroundCommand(stop, words);
    page = URI.create(command.firstLine());
    project = get("").at("/projects/0");
    root += "/" + project.path("id").asText();
  }

  JsonNode get(String path) throws IOException {
    return new ObjectMapper().readTree(open(path).getInputStream());
  }

  /** Starts a run, and gives its path. */
  String start(String team) throws IOException {
    return "/runs/" + post("/runs", Map.of("team", team, "goal", "Answer")).path("id").asText();
  }

  JsonNode post(String path, Map<String, ?> body) throws IOException {
    URLConnection call = open(path);
    call.setRequestProperty("Content-Type", "application/json");
    call.setDoOutput(true);
    ObjectMapper json = new ObjectMapper();
    json.writeValue(call.getOutputStream(), body);
    return json.readTree(call.getInputStream());
  }

  Iterator<String> follow(String path) throws IOException {
    return new BufferedReader(new InputStreamReader(open(path).getInputStream(), UTF_8))
        .lines()
        .iterator();
  }

  int exit() {
    return command.end().exit();
  }

  private URLConnection open(String path) throws IOException {
    URLConnection call = page.resolve(root + path).toURL().openConnection();
    call.setRequestProperty("Authorization", page.getFragment().replace("token=", "Bearer "));
    return call;
  }
}
