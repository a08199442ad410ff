package dev.muster.review.panel.internal.domain;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.text.internal.Names;
import dev.muster.review.finding.internal.domain.ReviewPromptFiles;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A reviewer's standing instructions: the part of its prompt that users can replace.
 *
 * @param base empty for the built-in one
 * @param filesFromBase the changed files that the reviewers' folder has as they were before
 */
public record ReviewerInstructions(
    Optional<InstructionTemplate> base,
    String scope,
    String guidelines,
    List<String> filesFromBase) {
  public static final ReviewerInstructions DEFAULTS =
      new ReviewerInstructions(Optional.empty(), "", "", List.of());

  private static final Set<String> SPECIALISMS =
      Set.of("correctness", "security", "performance", "tests", "design");

  /**
   * The base, then the reviewer's own part, then the scope and guidelines unless those placed them.
   *
   * @param own empty for the built-in one of its specialism, if its name is one
   */
  public String text(String reviewer, Optional<InstructionTemplate> own) {
    Map<String, String> values =
        Map.of("reviewer", reviewer, "scope", scope.strip(), "guidelines", guidelines.strip());
    String templates =
        base.map(template -> template.fill(values)).orElseGet(() -> builtIn("base", values));
    if (own.isPresent()) {
      templates += "\n\n" + own.get().fill(values);
    } else if (SPECIALISMS.contains(Names.key(reviewer))) {
      templates += "\n\n" + builtIn(Names.key(reviewer), values);
    }
    Map<String, String> whole = new HashMap<>(values);
    Stream.concat(base.stream(), own.stream())
        .forEach(template -> whole.replaceAll((name, value) -> template.uses(name) ? "" : value));
    whole.put("templates", templates);
    whole.put("filesFromBase", filesFromBase.isEmpty() ? "" : Excerpts.some(filesFromBase));
    return builtIn("whole", whole);
  }

  private static String builtIn(String name, Map<String, String> values) {
    return ReviewPromptFiles.fill("instructions/" + name, values);
  }
}
