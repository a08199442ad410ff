package dev.muster.review;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.MusterException;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.review.finding.domain.ReviewerResult;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class PromptsTest extends PanelFixture {
  private static final String NOT_UTF_8 = "cannot be read: it is not UTF-8 text; save it as UTF-8";

  @TempDir Path prompts;

  private static String instructions(ScriptedAgent agent) {
    return agent.opened().get(0).instructions();
  }

  @Test
  void theBuiltInPromptsHoldTheSpecialismTheScopeAndTheGuidelines() throws IOException {
    ScriptedAgent agent = reviewer("Security", CLEAN);
    options
        .scope("Speed up {{reviewer}} $1")
        .guidelines("No tabs.")
        .guidelinesFile(Files.writeString(prompts.resolve("rules"), "No globals."));

    review(SampleDiffs.APP);

    assertThat(instructions(agent))
        .containsSubsequence(
            "You are Security,",
            "Your specialism is security",
            "Speed up {{reviewer}} $1",
            "No tabs.",
            "No globals.");
    assertThat(prompt(agent, 0))
        .containsSubsequence(
            "src/app.py (modified, +2 -1)", "15 +    count += 1", ReviewerResult.answerFormat());
  }

  @Test
  void aFolderReplacesThemButNotTheFormat() throws IOException {
    Files.writeString(
        prompts.resolve("_base.md"), "\uFEFFBe {{ reviewer }}.\r\nGoal: {{scope}} \\{{x}}\r\n");
    Files.writeString(prompts.resolve("ANN.md"), "Mind the locks.", StandardCharsets.UTF_16);
    ScriptedAgent ann = reviewer("ann", CLEAN);
    ScriptedAgent ben =
        reviewer("ben", ScriptedAgent.of(CLEAN), builder -> builder.prompt("Mind the API."));
    options.prompts(prompts).scope("speed");

    review(SampleDiffs.APP);

    assertThat(instructions(ann)).isEqualTo("Be ann.\nGoal: speed {{x}}\n\nMind the locks.");
    assertThat(instructions(ben)).isEqualTo("Be ben.\nGoal: speed {{x}}\n\nMind the API.");
    assertThat(prompt(ann, 0)).contains(ReviewerResult.answerFormat());
  }

  @Test
  void bracesAroundAPlaceAreTextAndItsNameHasAnyLetterCase() {
    ScriptedAgent agent =
        reviewer(
            "ann",
            ScriptedAgent.of(CLEAN),
            builder -> builder.prompt("{ {{Reviewer}}} {\\{{scope}} \\{{{SCOPE}} $1 \\n <&>"));
    options.scope("speed");
    review(SampleDiffs.APP);

    assertThat(instructions(agent))
        .containsSubsequence("\n{ ann} {{{scope}} {{{SCOPE}} $1 \\n <&>\n", "meant to do\n\nspeed");
  }

  static Stream<Arguments> broken() {
    return Stream.of(
        Arguments.of("Fine.\nMind {{scpoe}}", "is broken at line 2: '{{scpoe}}' is unknown"),
        Arguments.of("Mind {{scope", "is broken at line 1: '{{' is not closed"),
        Arguments.of("{{#scope}}x{{/scope}}", "is broken at line 1: '{{#scope}}' is unknown"),
        Arguments.of("{{brace}}", "is broken at line 1: '{{brace}}' is unknown"),
        Arguments.of(" \n", "is empty"),
        Arguments.of("caf\u00e9 au lait", NOT_UTF_8),
        Arguments.of("a\0b", NOT_UTF_8),
        Arguments.of("x".repeat(300_000), "is larger than the limit of 256 KB"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("broken")
  void aBrokenTemplateIsAnErrorThatNamesTheFile(String text, String cause) throws IOException {
    Path file = Files.writeString(prompts.resolve("ann.md"), text, ISO_8859_1);
    ScriptedAgent agent = reviewer("ann", CLEAN);
    options.prompts(prompts);

    assertThatThrownBy(() -> review(SampleDiffs.APP))
        .isInstanceOf(MusterException.class)
        .hasMessageContaining(file + " " + cause);
    assertThat(agent.opened()).isEmpty();
  }

  @Test
  void aFolderWithNoPromptIsNoSilentDefault() {
    reviewer("ann", CLEAN);
    options.prompts(prompts);
    assertThatThrownBy(() -> review(SampleDiffs.APP)).hasMessageContaining("has neither _base.md");
    options.prompts(prompts.resolve("none"));
    assertThatThrownBy(() -> review(SampleDiffs.APP)).hasMessageContaining("none does not exist");
  }
}
