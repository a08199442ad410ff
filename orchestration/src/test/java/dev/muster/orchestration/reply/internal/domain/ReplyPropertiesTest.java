package dev.muster.orchestration.reply.internal.domain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.muster.orchestration.reflect.domain.Plan;
import dev.muster.orchestration.reflect.internal.domain.TurnReader;
import java.time.Duration;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplyPropertiesTest {
  private static final List<String> ROSTER = List.of("dev", "qa team");
  private static final int FLOOD = Boolean.getBoolean("muster.sweep") ? 100_000 : 10_000;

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
            "<think>",
            "</think>",
            "@",
            "### ",
            "Fine",
            ReplyMarkers.BLOCKED,
            ReplyMarkers.COMPLETE,
            ReplyMarkers.NEEDS_WORK)
        .list()
        .ofMaxSize(30)
        .map(pieces -> String.join("", pieces));
  }

  @Property(tries = 3000, seed = "1")
  void everyReplyGivesTasksOrProblemsAndAScoreInRange(@ForAll("replies") String reply) {
    Plan plan = TurnReader.plan(reply, ROSTER);
    assertThat(plan.assignments().size() + plan.problems().size()).isPositive();
    assertThat(plan.assignments())
        .noneMatch(given -> given.task().isBlank())
        .extracting(Plan.Assignment::worker)
        .isSubsetOf(ROSTER)
        .doesNotHaveDuplicates();
    assertThat(ScoreReader.read(reply).orElse(0)).isBetween(0.0, 1.0);
    assertThat(WordOverlap.jaccard(reply, reply)).isEqualTo(1);
    assertThat(!ReplyMarkers.isComplete(reply) || reply.contains(ReplyMarkers.COMPLETE)).isTrue();
    assertThat(
            ReplyMarkers.verdict(reply) != ReplyMarkers.Answer.YES
                || reply.contains("GROUP_REFLECT_COMPLETE"))
        .isTrue();
    assertThat(ReplyMarkers.question(reply).orElse("none")).isNotBlank();
  }

  @Property(tries = 3000, seed = "2")
  void neutralisedTextIsNeverAVerdict(
      @ForAll("replies") String before, @ForAll("replies") String after) {
    String neutral = ReplyMarkers.neutralise(before + ReplyMarkers.COMPLETE + after);
    assertThat(neutral).doesNotContain(ReplyMarkers.COMPLETE, ReplyMarkers.NEEDS_WORK);
    assertThat(ReplyMarkers.isComplete(neutral)).isFalse();
    assertThat(ReplyMarkers.verdict(neutral)).isEqualTo(ReplyMarkers.Answer.DOUBT);
    assertThat(ReplyMarkers.question(neutral)).isEmpty();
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
        "<think>",
        "</think> ",
        ".@worker:dev",
        "@dev\n",
        "# dev\n",
        "a " + ReplyMarkers.BLOCKED,
        ReplyMarkers.COMPLETE + "\n\"\n"
      })
  void hugeRepliesAreReadQuickly(String piece) {
    String flood = piece.repeat(FLOOD / piece.length());
    assertTimeoutPreemptively(
        Duration.ofSeconds(20),
        () -> {
          for (String start :
              List.of(
                  "", "@worker:dev", "@worker:dev\n" + "~~~x\n".repeat(FLOOD / 50), "SCORE: ")) {
            String reply = start + flood + "x. " + ReplyMarkers.COMPLETE;
            assertThat(TurnReader.plan(reply, ROSTER).problems()).hasSizeLessThan(22);
            assertThat(ScoreReader.passes(reply, 0.9)).isFalse();
            assertThat(ReplyMarkers.neutralise(reply)).endsWith("(completion marker)");
            assertThat(WordOverlap.jaccard(reply, "")).isZero();
            assertThat(ReplyMarkers.verdict(reply)).isEqualTo(ReplyMarkers.Answer.DOUBT);
            assertThat(ReplyMarkers.question(reply + " or " + ReplyMarkers.BLOCKED)).isEmpty();
            assertThat(ReplyMarkers.isComplete(reply) && start.contains("~~~"))
                .as("a verdict inside a code block")
                .isFalse();
          }
        });
  }
}
