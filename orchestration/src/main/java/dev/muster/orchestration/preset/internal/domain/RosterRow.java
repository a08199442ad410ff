package dev.muster.orchestration.preset.internal.domain;

import dev.muster.core.text.internal.Names;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One row of a Squad's roster.
 *
 * @param charter the path that the row gives, or empty
 * @param retired whether the row says that the member has left
 * @param person whether the row says that it is a human
 */
public record RosterRow(
    String name,
    String role,
    String charter,
    Optional<String> model,
    boolean retired,
    boolean person) {
  private static final Set<String> SUPPORT =
      Set.of("scribe", "ralph", "rai", "factchecker", "squad", "coordinator", "copilot");
  private static final Set<String> SUPPORT_ROLES =
      Set.of("coordinator", "squadcoordinator", "scribe", "sessionlogger", "workmonitor");
  private static final Pattern RETIRED =
      Pattern.compile("\\b(retired|alumn\\w{1,2}|inactive|removed|archived|disabled|former)\\b");
  private static final Pattern HUMAN = Pattern.compile("\\b(human|person)\\b");
  private static final Pattern HUMAN_ROLE =
      Pattern.compile("^human( member)?($| ?[(,:/–—]| -)|[(,/–—-] ?human\\)?$");
  private static final Pattern LINK =
      Pattern.compile("\\[[^\\[\\]]{0,500}+]\\(([^()]{0,1000}+)\\)");
  private static final Pattern QUOTED = Pattern.compile("`([^`]++)`");
  private static final Pattern AFTER_PATH = Pattern.compile("(?i)(?<=\\.md)[#\\s>*].*");

  /** The row that a folder under {@code agents/} stands for, where there is no table. */
  public static RosterRow ofFolder(String folder, boolean retired) {
    return new RosterRow(folder, "", "", Optional.empty(), retired, false);
  }

  /** The cells are as written and keyed by their column. */
  static RosterRow ofCells(Map<String, String> cells) {
    String written = cells.getOrDefault("name", "");
    String name = SquadMarkdown.label(written);
    String role = SquadMarkdown.label(cells.getOrDefault("role", ""));
    String status =
        Names.key(cells.getOrDefault("status", "") + " " + cells.getOrDefault("type", ""));
    String cell = cells.getOrDefault("charter", "");
    String charter = path(cell.isEmpty() ? linkTarget(written).orElse("") : cell);
    return new RosterRow(
        name,
        role,
        charter,
        TeamNames.model(SquadMarkdown.label(cells.getOrDefault("model", ""))),
        written.contains("~~")
            || RETIRED.matcher(status).find()
            || Names.key(written).endsWith("(retired)")
            || Names.key(charter).contains("_alumni/"),
        HUMAN.matcher(status).find()
            || status.contains("👤")
            || TeamNames.letters(cell).equals("human")
            || HUMAN_ROLE.matcher(Names.key(role)).find()
            || Names.key(name).endsWith("(human)"));
  }

  /** As it is typed: to Markdown, a path's spaces end a link and its backslashes are escapes. */
  private static Optional<String> linkTarget(String cell) {
    return LINK.matcher(cell).results().findFirst().map(link -> link.group(1).strip());
  }

  private static String path(String cell) {
    Matcher quoted = QUOTED.matcher(cell);
    String path = linkTarget(cell).orElseGet(() -> quoted.find() ? quoted.group(1) : cell);
    path = AFTER_PATH.matcher(path).replaceFirst("").replaceFirst("^[<*]++", "");
    path = path.replace("\\_", "_").replace('\\', '/').replace("%20", " ").strip();
    boolean isPath = path.contains("/") || Names.key(path).endsWith(".md");
    return isPath && !TeamNames.letters(path).equals("na") ? path : "";
  }

  /** Whether it is a person, or one of the agents that keep a Squad itself going. */
  public boolean isSupport() {
    int aside = name.indexOf('(');
    return person
        || name.startsWith("@")
        || SUPPORT.contains(TeamNames.letters(aside > 0 ? name.substring(0, aside) : name))
        || SUPPORT_ROLES.contains(TeamNames.letters(role));
  }
}
