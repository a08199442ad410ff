package dev.muster.orchestration.reply.internal.domain;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In each reply, {@code $} stands for the marker with which a member stops to ask. */
class QuestionsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "$ Which port?",
        "$\nWhich port?",
        "$: Which port?",
        "Which port?\n\n$\n",
        "Which port? $",
        "**$** Which port?",
        "**$:** Which port?",
        "`$` Which port?",
        "## $\n\nWhich port?",
        "- $ — Which port?",
        "🚫 $ Which port?",
        "Status: $\nWhich port?",
        "\\[\\[BLOCKED\\]\\] Which port?",
        "[[blocked]] Which port?",
        "[BLOCKED] Which port?",
        "Which port?\n[BLOCKED]",
        "```\n$\n```\nWhich port?",
        "```\n$ Which port?\n```",
        "﻿$\r\nWhich port?\r\n",
        "<think>Or guess 80?</think>$ Which port?"
      })
  void theQuestionIsReadBeforeOrAfterTheMarkerHoweverThatIsDressed(String reply) {
    assertThat(read(reply)).contains("Which port?");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "I was blocked for a while.",
        "There is no need for $ here.",
        "I could have written $",
        "`$` is now parsed too.",
        "$ is not needed.",
        "Done.\n$: none",
        "> $ Which port?",
        "It printed:\n```\n$ Which port?\n```",
        "The file has:\n```\n$\n```",
        "Example:\n\n    $ Which port?",
        "It says \"Stop. $ Why?\" and exits.",
        "\"$\"",
        "~~$~~ I found it.",
        "<think>\n$ Which port?\nNo, it is in the README.\n</think>\nDone.",
        "The log has two lines.\n[BLOCKED] 10.0.0.1\n[ALLOWED] 10.0.0.2"
      })
  void aMarkerThatIsQuotedMentionedOrOnlyThoughtOfAsksNothing(String reply) {
    assertThat(read(reply)).isEmpty();
  }

  @Test
  void whatLeadsUpToTheQuestionIsKept() {
    assertThat(read("There are two:\n```\n80\n443\n```\nI cannot tell.$ Welcher Port?"))
        .contains("There are two:\n```\n80\n443\n```\nI cannot tell. Welcher Port?");
    assertThat(read("$ is it 80 or 443?")).contains("is it 80 or 443?");
  }

  @ParameterizedTest
  @ValueSource(strings = {"$", "**$**\n", "<think>Why?</think>\n$"})
  void theQuestionIsNeverBlank(String reply) {
    assertThat(read(reply)).contains("It stopped, and gave no question or reason.");
  }

  @Test
  void quotedTextCannotBeEchoedIntoAQuestion() {
    assertThat(ReplyMarkers.neutralise("[[BLOCKED]] Why?\n\\[\\[blocked\\]\\]"))
        .isEqualTo("(blocked marker) Why?\n(blocked marker)");
  }

  private static Optional<String> read(String reply) {
    return ReplyMarkers.question(reply.replace("$", ReplyMarkers.BLOCKED));
  }
}
