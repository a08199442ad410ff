package dev.muster.acp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.json.internal.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The rules that opencode's user has put in its variables. The last rule that matches wins and ours
 * come last, so ours must say again all that these deny.
 */
final class OpencodeRules {
  static final String PERMISSION = "OPENCODE_PERMISSION";
  static final String CONFIG = "OPENCODE_CONFIG_CONTENT";
  private static final String ALL = "*";

  private final List<Rule> general;
  private final JsonNode agents;

  private OpencodeRules(List<Rule> general, JsonNode agents) {
    this.general = general;
    this.agents = agents;
  }

  static OpencodeRules of(AgentSetup setup) {
    ObjectNode config = variable(setup, CONFIG);
    ObjectNode general = overlay(permissions(config), variable(setup, PERMISSION));
    return new OpencodeRules(rules(general), config.path("agent"));
  }

  /** Our decisions by tool, each an {@code ask} or a {@code deny}, as rules for every agent. */
  ObjectNode forAll(ObjectNode ours) {
    return keepingDenials(general, ours);
  }

  /** The same, for one of its agents, which are its modes. */
  ObjectNode forAgent(String name, ObjectNode ours) {
    List<Rule> own = rules(permissions(agents.path(name)));
    return keepingDenials(Stream.concat(general.stream(), own.stream()).toList(), ours);
  }

  private static ObjectNode keepingDenials(List<Rule> usersRules, ObjectNode ours) {
    ObjectNode result = Json.object();
    for (Map.Entry<String, JsonNode> our : ours.properties()) {
      List<String> tools = new ArrayList<>(List.of(our.getKey()));
      if (our.getKey().equals(ALL)) {
        usersRules.stream().map(Rule::tool).filter(tool -> !tool.equals(ALL)).forEach(tools::add);
      }
      for (String tool : tools) {
        result.remove(tool);
        result.set(
            tool,
            our.getValue().asText().equals("deny")
                ? our.getValue()
                : askUnlessDenied(usersRules, tool));
      }
    }
    return result;
  }

  /** Asks about each use of a tool that the user has not denied. */
  private static JsonNode askUnlessDenied(List<Rule> usersRules, String tool) {
    ObjectNode patterns = Json.object().put(ALL, "ask");
    for (Rule rule : usersRules) {
      if (rule.covers(tool)) {
        if (rule.pattern().equals(ALL)) {
          patterns.removeAll();
        }
        patterns.remove(rule.pattern());
        patterns.put(rule.pattern(), rule.denies() ? "deny" : "ask");
      }
    }
    boolean uniform = Json.elements(patterns).distinct().count() == 1;
    return uniform ? patterns.path(ALL) : patterns;
  }

  private static ObjectNode variable(AgentSetup setup, String name) {
    return ProtocolJson.settings(setup.variable(name).orElse("{}"), "the variable " + name);
  }

  /** A configuration's {@code permission}, over the older switches of its {@code tools}. */
  private static ObjectNode permissions(JsonNode config) {
    ObjectNode all = Json.object();
    for (Map.Entry<String, JsonNode> tool : config.path("tools").properties()) {
      all.put(
          tool.getKey().matches("write|patch") ? "edit" : tool.getKey(),
          tool.getValue().asBoolean() ? "allow" : "deny");
    }
    JsonNode given = config.path("permission");
    return overlay(all, given.isTextual() ? Json.object().set(ALL, given) : given);
  }

  /** Merges as opencode does: a key that is given again keeps its place. */
  private static ObjectNode overlay(ObjectNode into, JsonNode fields) {
    for (Map.Entry<String, JsonNode> field : fields.properties()) {
      into.set(
          field.getKey(),
          into.get(field.getKey()) instanceof ObjectNode inner && field.getValue().isObject()
              ? overlay(inner, field.getValue())
              : field.getValue());
    }
    return into;
  }

  private static List<Rule> rules(ObjectNode permissions) {
    List<Rule> rules = new ArrayList<>();
    for (Map.Entry<String, JsonNode> tool : permissions.properties()) {
      JsonNode value = tool.getValue();
      JsonNode patterns = value.isObject() ? value : Json.object().set(ALL, value);
      for (Map.Entry<String, JsonNode> one : patterns.properties()) {
        boolean denies = !one.getValue().asText().matches("allow|ask");
        rules.add(new Rule(tool.getKey(), one.getKey(), denies));
      }
    }
    return rules;
  }

  /** The tool's name may hold {@code *} and {@code ?}. */
  private record Rule(String tool, String pattern, boolean denies) {
    boolean covers(String name) {
      return name.matches(Pattern.quote(tool).replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q"));
    }
  }
}
