package dev.muster.orchestration.preset.internal.domain;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The YAML header of an agent's file, and the text after it. */
public record FrontMatter(boolean present, AgentSettings settings, String body) {
  private static final int LONGEST = 100_000;
  private static final Pattern FENCE = Pattern.compile("(`{3,9})(?i:chatagent|markdown|md|yaml)");
  private static final Pattern RULE = Pattern.compile("-{3,}+\\h*+");

  /**
   * A text with no header is all body.
   *
   * @throws IllegalArgumentException with the reason, if the header cannot be read
   */
  public static FrontMatter parse(String text) {
    List<String> lines = unwrapped(text).lines().toList();
    if (lines.isEmpty() || !RULE.matcher(lines.get(0)).matches()) {
      return new FrontMatter(false, AgentSettings.NONE, String.join("\n", lines));
    }
    for (int end = 1; end < lines.size(); end++) {
      if (RULE.matcher(lines.get(end)).matches()) {
        return new FrontMatter(
            end > 1,
            settings(String.join("\n", lines.subList(1, end))),
            String.join("\n", lines.subList(end + 1, lines.size())).strip());
      }
    }
    throw new IllegalArgumentException("its front matter never ends; close it with a line of ---");
  }

  /** Without a generator's comment above the header, or the fence that a chat put round it all. */
  private static String unwrapped(String text) {
    String rest = text.strip();
    int comment = rest.startsWith("<!--") ? rest.indexOf("-->") : -1;
    if (comment > 0 && rest.substring(comment + 3).strip().startsWith("---")) {
      return rest.substring(comment + 3).strip();
    }
    Matcher fence = FENCE.matcher(rest);
    if (!fence.lookingAt()) {
      return rest;
    }
    String inside = rest.substring(fence.end());
    int end = inside.length() - (inside.endsWith(fence.group(1)) ? fence.group(1).length() : 0);
    return inside.substring(0, end).strip();
  }

  private static AgentSettings settings(String header) {
    if (header.length() > LONGEST) {
      throw new IllegalArgumentException(
          "its front matter is longer than the limit of " + LONGEST + " characters");
    }
    try {
      // The first line stands for the rule, so that an error's line is the file's.
      return YamlSettings.read("\n" + FrontMatterQuoter.quote(header));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "it is left out, since its front matter " + e.getMessage(), e);
    }
  }
}
