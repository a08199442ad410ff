package dev.muster.orchestration.reply.internal.domain;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommitMessagesTest {
  private static final String GOAL = "Make the parser accept tabs.";

  @Test
  void aReportLosesItsNarrationMarkdownAndMarkers() {
    String report =
        """
        <think>Hm, a regex?</think>
        I'll start by reading the parser.Let me run the tests. Perfect! All 12 tests pass.

        ## Summary ✅

        I've taught `split_line` to treat a **tab** as [white space](https://example.com). It used to
        fail on them, which broke every file that an editor had indented in that way.

        ```python
        print("noise")
        ```

        | File | Change |
        |---|---|

        * Changed `src/*.py` and `__init__.py`
        * Added a test

        [[GROUP_REFLECT_COMPLETE]]
        """;

    assertThat(CommitMessages.of(report, GOAL))
        .isEqualTo(
            """
            Taught split_line to treat a tab as white space

            It used to fail on them, which broke every file that an editor had
            indented in that way.

            - Changed src/*.py and __init__.py
            - Added a test
            """);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Done.                                      | Make the parser accept tabs
          ''                                         | Make the parser accept tabs
          [[NEEDS_ITERATION]]                        | Make the parser accept tabs
          Which tab width? [[BLOCKED]]               | Make the parser accept tabs
          Done: fixed the lexer, e.g. for tabs.      | Fixed the lexer, e.g. for tabs
          '## Accept tabs in the parser'             | Accept tabs in the parser
          1. parse_line takes tabs                   | parse_line takes tabs
          Completed the table of escapes.            | Completed the table of escapes
          パーサーがタブを受け付けるように修正しました。 | パーサーがタブを受け付けるように修正しました
          """)
  void theSubjectIsTheFirstSentenceThatTellsOfWorkOrElseTheGoal(String report, String subject) {
    assertThat(CommitMessages.of(report, GOAL).lines().findFirst()).contains(subject);
  }

  @Test
  void aLongSentenceIsCutBetweenWordsAndIsWholeInTheBody() {
    String key = "k3y".repeat(12);

    assertThat(
            CommitMessages.of(
                "Changed the client so that it always sends " + key + " first.", GOAL))
        .isEqualTo(
            "Changed the client so that it always sends...\n\nChanged the client so that it always sends\n"
                + key
                + " first.\n");
  }

  @Provide
  Arbitrary<String> texts() {
    return Arbitraries.of(
            "fixed ",
            "the lexer",
            ". ",
            "\n",
            "\n\n",
            "# ",
            "#1 ",
            "- ",
            "**",
            "`",
            "```",
            "\0",
            "\r",
            "\ud83d",
            "😀",
            "[[BLOCKED]]",
            "I ",
            "Done",
            ":",
            "x".repeat(3000),
            "ab ".repeat(900),
            "*a ".repeat(900),
            "[".repeat(900))
        .list()
        .ofMaxSize(25)
        .map(parts -> String.join("", parts));
  }

  @Property(tries = 300, seed = "20")
  void anyTextGivesAMessageThatGitTakesAsItIs(
      @ForAll("texts") String report, @ForAll("texts") String goal) {
    String message = CommitMessages.of(report, goal);

    assertThat(message)
        .matches("[^\\s#][^\n]{0,71}\n(\n(?s).+\n)?")
        .hasSizeLessThan(2500)
        .doesNotContain("\0", "\r", "[[BLOCKED]]");
  }
}
