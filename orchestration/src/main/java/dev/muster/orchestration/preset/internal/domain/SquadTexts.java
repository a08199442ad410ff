package dev.muster.orchestration.preset.internal.domain;

import dev.muster.core.text.internal.Names;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** A team as the files of a Squad folder, each keyed by its path in that folder. */
public record SquadTexts(Map<String, String> markdown, Map<String, Object> json) {
  public static final int ROUTING_LIMIT = 20_000;
  public static final int DECISIONS_LIMIT = 50_000;

  private static final Pattern DEVICE = Pattern.compile("con|prn|aux|nul|(com|lpt)\\d");

  /** The text as every team file is read: line feeds only, and no white space at its ends. */
  public static String tidy(String text) {
    return text.replace("\r\n", "\n").replace('\r', '\n').replace("\uFEFF", "").strip();
  }

  public static SquadTexts of(Team team) {
    Map<String, String> markdown = new LinkedHashMap<>();
    Map<String, String> exact = new LinkedHashMap<>();
    Map<String, String> models = new LinkedHashMap<>();
    StringBuilder page =
        new StringBuilder("# " + Markdown.escape(team.name()))
            .append("\n\nmode: " + team.mode().label())
            .append("\n\n## Members\n\n| Name | Role | Charter | Status |\n|---|---|---|---|\n");
    for (Member worker : team.workers()) {
      String charter = charter(worker.name(), markdown.keySet());
      put(charter, worker.prompt(), Integer.MAX_VALUE, markdown, exact);
      page.append("| " + Markdown.escape(worker.name()))
          .append(" | " + Markdown.escape(worker.description()))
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
    Map<String, Object> config = new LinkedHashMap<>();
    config.put("version", BigDecimal.ONE);
    config.put("agentModelOverrides", models);
    return new SquadTexts(
        markdown, Map.of("config.json", config, SquadExtras.FILE, SquadExtras.write(team, exact)));
  }

  private static void put(
      String file, String text, int limit, Map<String, String> files, Map<String, String> exact) {
    files.put(file, tidy(text) + "\n");
    if (!tidy(text).equals(text) || text.isEmpty() || text.length() > limit) {
      exact.put(file, text);
    }
  }

  /** A path that is new, and safe on every file system, whatever the name holds. */
  private static String charter(String name, Set<String> taken) {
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
