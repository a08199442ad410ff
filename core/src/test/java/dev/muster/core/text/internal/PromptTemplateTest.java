package dev.muster.core.text.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PromptTemplateTest {
  @Test
  void valuesStayTextAndEmptyPartsAreLeftOut() {
    PromptTemplate template =
        PromptTemplate.parse(
            """
            Goal: {{goal}}
            {{#diff}}
            The diff: {{diff}}
            {{/diff}}
            {{#workers}}
            - {{name}}
            {{/workers}}
            """);

    assertThat(
            template.fill(
                Map.of("goal", "<{{diff}}>", "diff", "", "workers", List.of(Map.of("name", "a")))))
        .isEqualTo("Goal: <{{diff}}>\n- a");
  }

  @Test
  void aBrokenTemplateAndAnUnknownValueAreNamed() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> PromptTemplate.parse("\n{{#diff}} open"))
        .withMessageContaining("diff");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> PromptTemplate.parse("{{gaol}}").fill(Map.of("goal", "x")))
        .withMessageContaining("gaol");
  }

  @Test
  void aTemplateCannotCallAValuesMethods() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> PromptTemplate.parse("{{goal.class}}").fill(Map.of("goal", "x")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"{{}}", "{{ }}", "{{>other}}", "{{<other}}{{/other}}", "{{/goal}}", "{{#}}"})
  void aHostsMistakeIsAlwaysAnIllegalArgument(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> PromptTemplate.parse(text).fill(Map.of("goal", "x")));
  }
}
