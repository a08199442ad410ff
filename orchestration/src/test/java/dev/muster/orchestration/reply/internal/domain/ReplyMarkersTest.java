package dev.muster.orchestration.reply.internal.domain;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In each reply, {@code $} stands for the completion marker. */
class ReplyMarkersTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "$",
        "\uFEFF$",
        "All done.\r\n\r\n$\r\n",
        "  $  ",
        "Done.\n\u00a0$\u00a0",
        "Done.\n\u200b$\u200b",
        "**$**",
        "`$`",
        "_$_",
        "**`$`**",
        "$.",
        "$\n\nThanks, all.",
        "All tests pass. $",
        "Well done! **$**",
        "It prints \"ok.\" $",
        "テストは通りました。$",
        "```\nmake test\n```\n$",
        "The 5\" disk is fine.\n\n$",
        "> [[NEEDS_ITERATION]]\n\nThat is fixed now.\n\n$"
      })
  void isAVerdict(String reply) {
    assertThat(ReplyMarkers.isComplete(reply.replace("$", ReplyMarkers.COMPLETE))).isTrue();
    assertThat(
            ReplyMarkers.isComplete(
                ReplyMarkers.neutralise(reply.replace("$", ReplyMarkers.COMPLETE))))
        .isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "Complete.",
        "I cannot give $ yet.",
        "I cannot yet say $",
        "When it passes I will write: $",
        "Not yet... $",
        "A marker, e.g. $",
        "$ is premature.",
        "Done. $\nBut the tests fail.",
        "\"$\"",
        "'$'",
        "~~$~~",
        "> $",
        "It said \"Done. $",
        "It wrote \"\n$\n\" and stopped.",
        "```\n$\n```",
        "~~~text\n$\n~~~",
        "```\n$",
        "````\n```\n$\n```\n````",
        "Example:\n\n    $",
        "- ```\n  $\n  ```",
        "$\n[[NEEDS_ITERATION]]",
        "[[NEEDS_ITERATION]]\n\n$",
        "Done. $ [[NEEDS_ITERATION]]",
        "[[group_reflect_complete]]",
        "GROUP_REFLECT_COMPLETE"
      })
  void isNoVerdict(String reply) {
    assertThat(ReplyMarkers.isComplete(reply.replace("$", ReplyMarkers.COMPLETE))).isFalse();
  }
}
