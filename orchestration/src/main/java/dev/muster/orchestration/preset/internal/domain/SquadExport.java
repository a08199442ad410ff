package dev.muster.orchestration.preset.internal.domain;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.json.internal.Json;
import dev.muster.core.text.internal.Names;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.text.Normalizer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** A team as the files of a Squad folder, each keyed by its path in that folder. */
public record SquadExport(Map<String, String> markdown, Map<String, ObjectNode> json) {
  public static final int ROUTING_LIMIT = 20_000;
  public static final int DECISIONS_LIMIT = 50_000;

  private static final Pattern DEVICE = Pattern.compile("con|prn|aux|nul|(com|lpt)\\d");

  /** The text as every team file is read: line feeds only, and no white space at its ends. */
  public static String normalize(String text) {
    return text.replace("\r\n", "\n").replace('\r', '\n').replace("\uFEFF", "").strip();
  }

  public static SquadExport of(Team team) {
    Map<String, String> markdown = new LinkedHashMap<>();
    Map<String, String> exact = new LinkedHashMap<>();
    ObjectNode config = Json.object().put("version", 1);
    ObjectNode models = config.putObject("agentModelOverrides");
    StringBuilder page =
        new StringBuilder("# " + SquadMarkdown.escape(team.name()))
            .append("\n\nmode: " + team.mode().label())
            .append("\n\n## Members\n\n| Name | Role | Charter | Status |\n|---|---|---|---|\n");
    for (Member worker : team.workers()) {
      String charter = charterPath(worker.name(), markdown.keySet());
      put(charter, worker.prompt(), Integer.MAX_VALUE, markdown, exact);
      page.append("| " + SquadMarkdown.escape(worker.name()))
          .append(" | " + SquadMarkdown.escape(worker.description()))
          .append(" | `.squad/" + charter + "` | Active |\n");
      models.put(worker.name(), worker.model().orElse("auto"));
    }
    markdown.put("team.md", page.toString());
    if (!team.routing().isEmpty()) {
      put("routing.md", team.routing(), ROUTING_LIMIT, markdown, exact);
    }
    if (!team.sharedContext().isEmpty()) {
      put("decisions.md", team.sharedContext(), DECISIONS_LIMIT, markdown, exact);
    }
    return new SquadExport(
        markdown,
        Map.of("config.json", config, SquadMusterJson.FILE, SquadMusterJson.write(team, exact)));
  }

  private static void put(
      String file, String text, int limit, Map<String, String> files, Map<String, String> exact) {
    files.put(file, normalize(text) + "\n");
    if (!normalize(text).equals(text) || text.isEmpty() || text.length() > limit) {
      exact.put(file, text);
    }
  }

  /** A path that is new, and safe on every file system, whatever the name holds. */
  private static String charterPath(String name, Set<String> taken) {
    String slug =
        Normalizer.normalize(Names.key(name), Normalizer.Form.NFD)
            .replaceAll("\\p{M}", "")
            .replaceAll("[^a-z0-9]+", "-")
            .replaceAll("^-|-$", "");
    if (slug.isEmpty() || slug.length() > 100 || DEVICE.matcher(slug).matches()) {
      slug = "member";
    }
    String path = "agents/" + slug + "/charter.md";
    for (int n = 2; taken.contains(path); n++) {
      path = "agents/" + slug + "-" + n + "/charter.md";
    }
    return path;
  }
}
