package dev.muster.orchestration.preset.internal.domain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.muster.orchestration.team.domain.Member;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The rarer ways to write an agent's header. */
class FrontMatterTest {
  private final List<String> problems = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<!-- generated -->\n---\nname: a\n---\nBody",
        "```markdown\n---\nname: a\n---\nBody\n```",
        "````chatagent\n---\nname: a\n---\nBody"
      })
  void aCommentOrAFenceRoundTheFileIsNoPartOfIt(String text) {
    assertThat(FrontMatter.parse(text).settings().text("name")).isEqualTo("a");
    assertThat(FrontMatter.parse(text).body()).isEqualTo("Body");
  }

  @Test
  void aCommentAboveNoHeaderIsBody() {
    assertThat(FrontMatter.parse("<!-- note -->\nBody").body()).isEqualTo("<!-- note -->\nBody");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      value = {
        "\"a\"  # note;      a",
        "\"a\" # or \"b\";   a",
        "\"a\" and b;        \"a\" and b",
        "'it''s';            it's",
        "\"\\u00e9\\t\\\\\"; `é\t\\`",
        "`a\n  b\n\n  c`;    `a b\nc`",
        "`|\n  a\n   b`;     `a\n b`"
      })
  void aDescriptionIsUnquotedOnlyIfTheQuotesAreRoundAllOfIt(String written, String read) {
    assertThat(agent("description: " + written).description()).isEqualTo(read);
  }

  @Test
  void keysInsideAnExampleAreProseUntilItCloses() {
    String example = "Use it. <example>\ntask: one\nresult: two\n</example>";
    assertThat(agent("description: " + example + "\ncolor: red").description())
        .isEqualTo(example.replace('\n', ' '));
  }

  @ParameterizedTest
  @CsvSource({"'>\n  big', big", "'\n  - big\n  - small', big", "big # note, big", "~,", "null,"})
  void aModelIsOneWordHoweverItIsWritten(String written, String model) {
    assertThat(agent("model: " + written).model().orElse(null)).isEqualTo(model);
  }

  @Test
  void textWithoutQuotesLoadsUnderAnyKeyThatRestrictsNothing() {
    Member member =
        agent("name: Fix: all\nhint: [a] [b]\ndescription: *Fast* fixes: #1\nmodel:big");
    assertThat(member)
        .isEqualTo(
            Member.of("Fix: all", "Body").withDescription("*Fast* fixes: #1").withModel("big"));
    assertThat(agent("description: Fixes #12").description()).isEqualTo("Fixes #12");
    assertThat(agent("name: 007\nmodel: 4.10").model()).contains("4.10");
  }

  @Test
  void emojiLoadWhereverTheParsersBufferEnds() {
    for (String start : List.of("a", "ab")) {
      String text = start + "😀".repeat(2000);
      assertThat(agent("description: " + text).description()).isEqualTo(text);
    }
  }

  @Test
  void ofTwoNamesTheFirstCounts() {
    assertThat(agent("name: a\nname: b").name()).isEqualTo("a");
    assertThat(problems).containsExactly("'name' is given twice; the first counts");
  }

  static List<Arguments> pastALimit() {
    StringBuilder aliases = new StringBuilder("a0: &a0 [x, x]");
    for (int i = 1; i < 40; i++) {
      aliases.append("\na" + i + ": &a" + i + " [*a" + (i - 1) + ", *a" + (i - 1) + "]");
    }
    return List.of(
        Arguments.of(aliases.toString(), "limit of 10000 values"),
        Arguments.of("tools: &a [*a]", "no anchor above the alias *a"),
        Arguments.of("tools: " + "[".repeat(40_000) + "]".repeat(40_000), "limit of 32"),
        Arguments.of("other: " + "[".repeat(40_000) + "]".repeat(40_000), "limit of 32"),
        Arguments.of("description: " + "a".repeat(100_000), "limit of 100000 characters"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("pastALimit")
  void aHeaderPastALimitIsRefused(String header, String why) {
    assertThatIllegalArgumentException().isThrownBy(() -> agent(header)).withMessageContaining(why);
  }

  private Member agent(String header) {
    return AgentFileFormat.COPILOT
        .markdown("a.md", "a", "---\n" + header + "\n---\nBody", problems::add)
        .orElseThrow();
  }
}
