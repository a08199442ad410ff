package dev.muster.orchestration.preset.internal.domain;

import dev.muster.core.text.internal.Names;
import java.util.Optional;
import java.util.regex.Pattern;

/** What a Squad member's {@code charter.md} says about it, besides being its prompt. */
public record Charter(String role, Optional<String> model) {
  private static final Pattern REMARK = Pattern.compile("(?i)[,;(]| (?:[-–—]|for|or|when|if) ");
  private static final Pattern MODEL_ID =
      Pattern.compile("(?i)[a-z][a-z0-9./]{1,40}-[\\w./:-]{1,60}");

  public static Charter parse(String text) {
    String role = "";
    Optional<String> preferred = Optional.empty();
    for (SquadMarkdown.Section section : SquadMarkdown.sections(text)) {
      boolean aboutModel = section.level() > 1 && Names.key(section.title()).contains("model");
      for (String line : section.lines()) {
        if (role.isEmpty()) {
          role = SquadMarkdown.setting(line, "role").orElse("");
        }
        if (preferred.isEmpty()) {
          preferred = preferred(line, aboutModel);
        }
      }
    }
    return new Charter(role, preferred.flatMap(TeamNames::model));
  }

  /** Charters prefer other things too, so elsewhere the value must look like a model's id. */
  private static Optional<String> preferred(String line, boolean aboutModel) {
    return SquadMarkdown.setting(line, "preferred")
        .map(Charter::withoutRemark)
        .filter(value -> aboutModel || MODEL_ID.matcher(value).matches())
        .or(() -> SquadMarkdown.setting(line, "preferredmodel").map(Charter::withoutRemark));
  }

  private static String withoutRemark(String value) {
    return REMARK.split(value, 2)[0].strip();
  }
}
