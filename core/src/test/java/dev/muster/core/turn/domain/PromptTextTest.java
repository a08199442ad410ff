package dev.muster.core.turn.domain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.turn.domain.Message.Role;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What an agent that takes only text is given. */
class PromptTextTest {
  @Test
  void filesAndImagesAreNamedInTheirPlace() {
    Prompt prompt = Prompt.of("See").withFile("a.txt").withImage("image/png", new byte[1]);
    assertThat(prompt.withText("Go").text())
        .isEqualTo("See\n\n[file: a.txt]\n\n[image: image/png]\n\nGo");
  }

  @Test
  void withNoHistoryThereAreOnlyTheInstructions() {
    assertThat(Preamble.of(" ", List.of())).isEmpty();
    assertThat(Preamble.of(" Be brief. ", List.of())).isEqualTo("Be brief.\n\n");
  }

  @Test
  void historyNamesEachSpeakerAndACutTurnAndLeavesOutReasoning() {
    List<Message> history =
        List.of(
            Message.of("1", Role.SUMMARY, "before"),
            Message.of("2", Role.USER, "ask"),
            Message.of("2", Role.REASONING, "hm"),
            Message.of("2", Role.AGENT, "half").withOutcome(TurnOutcome.STALLED));

    assertThat(Preamble.of("", history))
        .contains(
            ":\n\n[summary]\nbefore\n\n[user]\nask\n\n[you; the turn ended here, stalled]\nhalf\n\n");
    assertThat(Preamble.of("", history.subList(1, 2))).containsOnlyOnce("ask");
  }

  @Test
  void onlyASlashAndANameAtTheStartAreACommand() {
    assertThat(Prompt.of(" /mcp:review main").withFile("a.txt").command()).contains("mcp:review");
    assertThat(Stream.of("/usr/bin is full", "// a comment", "/", "see /review").map(Prompt::of))
        .allMatch(prompt -> prompt.command().isEmpty());
  }
}
