package dev.muster.examples.interop;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a real agent asked of the scripted model.
 *
 * @param model the model's name
 * @param conversation the text of every message but the agent's system prompt, oldest first
 * @param prompt the text of the newest message from the user
 * @param afterTool whether the newest message is a tool's result
 * @param body the whole request
 */
record ModelRequest(
    String model, String conversation, String prompt, boolean afterTool, JsonNode body) {
  private static final Pattern FOLDER =
      Pattern.compile("(?i)working (?:in the )?directory: (/[^\\\\\"]+)");

  boolean offers(String tool) {
    return body.path("tools").findValuesAsText("name").contains(tool);
  }

  /** The path of a file in the folder where the agent tells the model that it works. */
  String absolute(String file) {
    Matcher folder = FOLDER.matcher(body.toString());
    if (!folder.find()) {
      throw new IllegalStateException("the request names no working directory");
    }
    return Path.of(folder.group(1), file).toString();
  }

  @Override
  public String toString() {
    return prompt;
  }
}
