package dev.muster.examples.eclipse.driver;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;

/**
 * A scripted agent for the {@link ShopProject}, as a program of its own. It has no model: it knows
 * each prompt of the check by a phrase, and plays a chat's agent, a reviewer and a team's members.
 */
public final class ShopAgent {
  private static final Path SIGNED_IN = Path.of(System.getenv("HOME"), "signed-in");
  private static final String DONE = "\n[[GROUP_REFLECT_COMPLETE]]";

  private final AcpPeer client = new AcpPeer();
  private Path folder = Path.of("");
  private String model = "small";
  private String firstInTeam = "";
  private int calls;

  private ShopAgent() {}

  public static void main(String[] arguments) throws IOException {
    ShopAgent agent = new ShopAgent();
    while (true) {
      agent.serve(agent.client.read());
    }
  }

  private void serve(JsonNode request) throws IOException {
    JsonNode params = request.path("params");
    switch (request.path("method").asText()) {
      case "initialize" ->
          client.answer(
              request,
              Map.of(
                  "protocolVersion",
                  1,
                  "authMethods",
                  List.of(Map.of("id", "scripted", "name", "Sign In"))));
      case "authenticate" -> {
        Files.writeString(SIGNED_IN, "");
        client.answer(request, Map.of());
      }
      case "session/new" -> {
        if (!Files.exists(SIGNED_IN)) {
          client.requireSignIn(request);
          return;
        }
        folder = Path.of(params.path("cwd").asText());
        client.opened(request, settings());
        client.update(
            "available_commands_update",
            Map.of(
                "availableCommands",
                List.of(Map.of("name", "whoami", "description", "Names the model"))));
      }
      case "session/set_config_option" -> {
        model = params.path("value").asText();
        client.answer(request, Map.of("configOptions", settings()));
      }
      case "session/prompt" -> {
        String stopReason = "end_turn";
        try {
          play(String.join("\n", params.path("prompt").findValuesAsText("text")));
        } catch (CancellationException e) {
          stopReason = "cancelled";
        }
        client.answer(request, Map.of("stopReason", stopReason));
      }
      default -> {}
    }
  }

  private List<?> settings() {
    List<?> models =
        List.of(
            Map.of("value", "small", "name", "Scripted small"),
            Map.of("value", "large", "name", "Scripted large"));
    return List.of(
        Map.of(
            "id",
            "model",
            "name",
            "Model",
            "category",
            "model",
            "type",
            "select",
            "currentValue",
            model,
            "options",
            models));
  }

  private void play(String prompt) throws IOException {
    if (prompt.startsWith("/whoami")) {
      client.say("I am the scripted " + model + " model.");
    } else if (prompt.contains(ShopProject.ENDLESS)) {
      client.waitForCancel();
    } else if (prompt.contains("NO_FINDINGS")) {
      review();
    } else if (!firstInTeam.isEmpty() || prompt.contains(ShopProject.GOAL)) {
      firstInTeam = firstInTeam.isEmpty() ? prompt : firstInTeam;
      workInTeam(prompt);
    } else {
      chat(prompt);
    }
  }

  /**
   * A new process is given the history before the prompt, so the last phrase is the one to play.
   */
  private void chat(String prompt) throws IOException {
    String phrase =
        Stream.of(
                "quantity", "percentOff is not checked", "Delete", "Round", "Profile", "changelog")
            .max(Comparator.comparingInt(prompt::lastIndexOf))
            .orElseThrow();
    switch (phrase) {
      case "quantity" -> countQuantity(prompt);
      case "percentOff is not checked" -> edit(ShopProject.RETURN, ShopProject.CHECKED_RETURN);
      case "Delete" -> client.say(run("rm README.md") ? "Deleted." : "I have left it alone.");
      case "Round" -> askHowToRound();
      case "Profile" -> {
        plan("completed", "in_progress");
        client.say("I will time `total` on a cart of a million items.");
        client.waitForCancel();
      }
      default -> client.say("Noted: " + prompt.substring(prompt.lastIndexOf('\n') + 1));
    }
  }

  private void countQuantity(String prompt) throws IOException {
    client.update("session_info_update", Map.of("title", "Cart totals"));
    client.update("usage_update", Map.of("used", 24_000, "size", 200_000));
    if (!cart().contains(ShopProject.TYPED) || !prompt.contains(ShopProject.SUM)) {
      client.say("I was not given the editor's text.");
      return;
    }
    client.say("`total` adds each price **once**, ");
    client.say("however many were bought.");
    if (edit(ShopProject.SUM, ShopProject.FIXED_SUM) && run("make test")) {
      client.say("Each price now counts once for every unit.");
    }
  }

  private void askHowToRound() throws IOException {
    Map<String, ?> way =
        Map.of("type", "string", "title", "Direction", "enum", List.of("up", "down"));
    Map<String, ?> form =
        Map.of("type", "object", "properties", Map.of("way", way), "required", List.of("way"));
    JsonNode answer =
        client.ask(
            "elicitation/create",
            Map.of("mode", "form", "message", "Which way?", "requestedSchema", form));
    client.say("I will round " + answer.at("/content/way").asText() + ".");
  }

  private void plan(String first, String second) throws IOException {
    client.update(
        "plan",
        Map.of(
            "entries",
            List.of(
                Map.of("content", "Build a large cart", "priority", "high", "status", first),
                Map.of("content", "Time the total", "priority", "high", "status", second))));
  }

  private void review() throws IOException {
    List<String> lines = cart().lines().map(String::strip).toList();
    String place = "|" + ShopProject.CART + ":";
    client.say(
        "LOW"
            + place
            + (lines.indexOf(ShopProject.FIXED_SUM) + 1)
            + "|The sum can overflow an int|Use a long|correctness\n");
    if (!cart().contains(ShopProject.CHECKED_RETURN)) {
      client.say(
          "HIGH"
              + place
              + (lines.indexOf(ShopProject.RETURN) + 1)
              + "|percentOff is not checked, so a total can be negative|Clamp it|correctness\n");
    }
  }

  private void workInTeam(String prompt) throws IOException {
    if (firstInTeam.contains("You are the implementer")) {
      Files.writeString(folder.resolve(ShopProject.NOTES), "Prices are in cents.\n");
      client.say("I wrote the notes.");
    } else if (firstInTeam.contains("You are the challenger")
        || prompt.contains("is the goal met?")) {
      client.say("It holds." + DONE);
    } else {
      client.say(
          "@worker:implementer\n"
              + ShopProject.GOAL
              + "\n@end\n@worker:challenger\nCheck it.\n@end");
    }
  }

  /** Announces the call bare and then fills it in, as opencode does. */
  private boolean edit(String from, String to) throws IOException {
    String id = "call-" + ++calls;
    Path file = folder.resolve(ShopProject.CART);
    String after = cart().replace(from, to);
    client.update("tool_call", Map.of("toolCallId", id, "title", "edit", "kind", "edit"));
    Map<String, ?> diff =
        Map.of("type", "diff", "path", file.toString(), "oldText", cart(), "newText", after);
    boolean allowed =
        allowed(
            Map.of(
                "toolCallId",
                id,
                "title",
                "Edit Cart.java",
                "kind",
                "edit",
                "locations",
                List.of(Map.of("path", file.toString())),
                "content",
                List.of(diff)));
    if (allowed) {
      Files.writeString(file, after);
    }
    client.update(
        "tool_call_update", Map.of("toolCallId", id, "status", allowed ? "completed" : "failed"));
    return allowed;
  }

  /** Only reports a command, and runs none. */
  private boolean run(String command) throws IOException {
    String id = "call-" + ++calls;
    Map<String, ?> call =
        Map.of(
            "toolCallId",
            id,
            "title",
            command,
            "kind",
            "execute",
            "rawInput",
            Map.of("command", command));
    client.update("tool_call", call);
    boolean allowed = allowed(call);
    List<?> output =
        List.of(
            Map.of(
                "type",
                "content",
                "content",
                Map.of("type", "text", "text", "12 tests passed (scripted)")));
    client.update(
        "tool_call_update",
        allowed
            ? Map.of("toolCallId", id, "status", "completed", "content", output)
            : Map.of("toolCallId", id, "status", "failed"));
    return allowed;
  }

  private boolean allowed(Map<String, ?> call) throws IOException {
    client.update("tool_call_update", call);
    List<?> options =
        List.of(
            Map.of("optionId", "yes", "name", "Yes", "kind", "allow_once"),
            Map.of("optionId", "no", "name", "No", "kind", "reject_once"));
    JsonNode answer =
        client.ask("session/request_permission", Map.of("toolCall", call, "options", options));
    return answer.at("/outcome/optionId").asText().equals("yes");
  }

  private String cart() throws IOException {
    return Files.readString(folder.resolve(ShopProject.CART));
  }
}
