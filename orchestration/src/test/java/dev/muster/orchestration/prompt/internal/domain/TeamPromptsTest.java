package dev.muster.orchestration.prompt.internal.domain;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.muster.orchestration.Recorded;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TeamPromptsTest {
  /** Stored runs hold templates that use these. Add to the list, and never take from it. */
  @Test
  void theTemplatesAndTheirValuesAreThoseRecorded() {
    Recorded.assertMatches(
        "prompt-values.txt",
        TeamPrompts.builtIn().entrySet().stream()
            .map(
                file ->
                    file.getKey()
                        + ": "
                        + String.join(" ", TeamPrompts.valueNames(file.getValue())))
            .map(line -> line.strip() + "\n")
            .collect(joining()));
  }

  @Test
  void aHostCanStartFromAnyBuiltInTemplate() {
    assertThat(TeamPrompts.builtIn()).isNotEmpty().allSatisfy(TeamPrompts::check);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          planning | Plan.                                   | 'planning' is unknown; the names are answered,
          fix-goal | Fix.                                    | 'fix-goal' is unknown
          goal     | " "                                     | the prompt 'goal'
          goal     | {{gaol}}                                | has no value 'gaol'; use amendments, followUp, goal
          goal     | {{#goal}}{{^goal}}{{x}}{{/goal}}{{/goal}} | has no value 'x'
          goal     | {{goal.length}}                         | has no value 'goal.length'
          goal     | {{.}}                                   | has no value '.'
          goal     | {{> judge}}                             | has no value '> judge'
          goal     | {{=<% %>=}}<%x%>                        | has no value '=<% %>='
          stop     | {{goal}}                                | has no value 'goal', nor any other
          goal     | {{#goal}}Open.                          | is not a valid Mustache template
          goal     | {{#goal}}{{/amendments}}                | is not a valid Mustache template
          """)
  void aTemplateThatCouldFailInARunIsRefused(String name, String template, String message) {
    assertRefused(name, template, message);
  }

  @Test
  void aTemplateIsBoundedInSizeAndInSections() {
    TeamPrompts.check("goal", "x".repeat(20_000));
    assertRefused("goal", "x".repeat(20_001), "is too large");
    TeamPrompts.check("goal", "{{#goal}}".repeat(200) + "{{/goal}}".repeat(200));
    assertRefused("goal", "{{#goal}}".repeat(201) + "{{/goal}}".repeat(201), "200 sections");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n"})
  void anEmptyValueOnItsOwnLineLeavesNoGap(String end) {
    String template = "A\n\n{{amendments}}\n\n{{goal}}\n\nB".replace("\n", end);
    assertThat(fill(template, "x")).isEqualTo("A\n\nx\n\nB".replace("\n", end));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"{{goal}}", "{{ goal }}", "{{{goal}}}", "{{&goal}}", "{{! {{x }}{{goal}}"})
  void aValueIsPutInAsItIs(String template) {
    String text = "<a> & {{amendments}} $1\n\n\n\\";
    assertThat(fill(template, text)).isEqualTo(text);
  }

  private static String fill(String template, String goal) {
    TeamPrompts.check("goal", template);
    return new TeamPrompts(Map.of("goal", template))
        .template("goal")
        .with("goal", goal)
        .with("amendments", "")
        .fill();
  }

  private static void assertRefused(String name, String template, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> TeamPrompts.check(name, template))
        .withMessageContaining(message);
  }
}
