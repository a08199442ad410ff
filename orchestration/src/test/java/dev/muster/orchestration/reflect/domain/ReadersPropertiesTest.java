package dev.muster.orchestration.reflect.domain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import java.time.Duration;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadersPropertiesTest {
  private static final List<String> ROSTER = List.of("dev", "qa team");

  @Provide
  Arbitrary<String> replies() {
    return Arbitraries.of(
            "@worker:",
            "dev",
            "qa",
            "team",
            "@end",
            "\n",
            "\n",
            "\r",
            " ",
            "    ",
            "```",
            "~~~",
            "`",
            "**",
            "\"",
            "“",
            ">",
            "- ",
            ":",
            ". ",
            "[",
            "]",
            "[[",
            "]]",
            "{",
            "}",
            ",",
            "\\",
            "\\u12",
            "[{\"worker\":",
            "\"task\":",
            "SCORE: ",
            "9",
            "/",
            "0",
            "%",
            "\ud83d",
            "\u2028",
            "\u200b",
            "\0",
            "测",
            "GROUP_REFLECT_",
            "COMPLETE",
            Verdicts.COMPLETE,
            Verdicts.NEEDS_WORK)
        .list()
        .ofMaxSize(30)
        .map(pieces -> String.join("", pieces));
  }

  @Property(tries = 3000, seed = "1")
  void everyReplyGivesTasksOrProblemsAndAScoreInRange(@ForAll("replies") String reply) {
    Plan plan = Plan.read(reply, ROSTER);
    assertThat(plan.assignments().size() + plan.problems().size()).isPositive();
    assertThat(plan.assignments())
        .noneMatch(given -> given.task().isBlank())
        .extracting(Plan.Assignment::worker)
        .isSubsetOf(ROSTER)
        .doesNotHaveDuplicates();
    assertThat(Scores.read(reply).orElse(0)).isBetween(0.0, 1.0);
    assertThat(Similarity.jaccard(reply, reply)).isEqualTo(1);
    assertThat(!Verdicts.isComplete(reply) || reply.contains(Verdicts.COMPLETE)).isTrue();
  }

  @Property(tries = 3000, seed = "2")
  void neutralisedTextIsNeverAVerdict(
      @ForAll("replies") String before, @ForAll("replies") String after) {
    String neutral = Verdicts.neutralise(before + Verdicts.COMPLETE + after);
    assertThat(neutral).doesNotContain(Verdicts.COMPLETE, Verdicts.NEEDS_WORK);
    assertThat(Verdicts.isComplete(neutral)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        " ",
        "\n",
        "`",
        "*",
        "[",
        "[{\"a\":",
        "\"",
        "> ",
        "9",
        "a",
        "测",
        "ก",
        "```\n",
        "~~~x\n",
        "@worker:dev\n```\n",
        "@worker:x y z\n",
        "```\n@worker:dev\n",
        ". score: ",
        "\u200b",
        Verdicts.COMPLETE + "\n\"\n"
      })
  void hugeRepliesAreReadQuickly(String piece) {
    String flood = piece.repeat(100_000 / piece.length());
    assertTimeoutPreemptively(
        Duration.ofSeconds(20),
        () -> {
          for (String start :
              List.of("", "@worker:dev", "@worker:dev\n" + "~~~x\n".repeat(2000), "SCORE: ")) {
            String reply = start + flood + "x. " + Verdicts.COMPLETE;
            assertThat(Plan.read(reply, ROSTER).problems()).hasSizeLessThan(22);
            assertThat(Scores.passes(reply, 0.9)).isFalse();
            assertThat(Verdicts.neutralise(reply)).endsWith("(completion marker)");
            assertThat(Similarity.jaccard(reply, "")).isZero();
            assertThat(Verdicts.isComplete(reply) && start.contains("~~~"))
                .as("a verdict inside a code block")
                .isFalse();
          }
        });
  }
}
