package dev.muster.examples.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PermissionPromptTest {
  private final StringWriter err = new StringWriter();

  @Test
  void eachLineAnswersOneQuestionAndOnlyYesAllows() {
    PermissionPrompt prompt = prompt(input("y\n\n YES \nyes but\n"), false);

    List<CompletableFuture<Boolean>> answers =
        IntStream.range(0, 6).mapToObj(n -> ask(prompt, "call " + n)).toList();

    assertThat(answers)
        .extracting(CompletableFuture::join)
        .containsExactly(true, false, true, false, false, false);
  }

  @Test
  void aKeyPressedBeforeTheQuestionDoesNotAnswerIt() {
    assertThat(ask(prompt(input("y\n"), true), "call").join()).isFalse();
  }

  @Test
  void aWithdrawnQuestionMakesWayForTheNext() throws IOException {
    Pipe pipe = Pipe.open();
    try (Pipe.SourceChannel source = pipe.source();
        Pipe.SinkChannel sink = pipe.sink()) {
      PermissionPrompt prompt = prompt(Channels.newInputStream(source), false);
      CompletableFuture<Boolean> first = ask(prompt, "first");
      CompletableFuture<Boolean> second = ask(prompt, "second");
      assertThat(err.toString()).doesNotContain("second");

      first.cancel(false);
      sink.write(ByteBuffer.wrap("y\n".getBytes(UTF_8)));

      assertThat(second.join()).isTrue();
      assertThat(err.toString()).containsSubsequence("first", "too late", "second", "yes");
    }
  }

  @Test
  void theQuestionHidesNothingWithoutSayingSo() {
    ToolCall call = ToolCall.of("1", ToolKind.EXECUTE, "rm -r a\rls").withInput("x".repeat(2005));

    prompt(input(""), false).ask("implementer", call).toCompletableFuture().join();

    assertThat(err.toString()).contains("rm -r a\\u000dls", "(5 more characters)");
  }

  private PermissionPrompt prompt(InputStream in, boolean keyboard) {
    PrintWriter writer = new PrintWriter(err);
    return new PermissionPrompt(
        new Terminal(in, writer, writer, keyboard, false, new CompletableFuture<>()),
        new ProgressDisplay(writer, false, () -> Duration.ZERO));
  }

  private static CompletableFuture<Boolean> ask(PermissionPrompt prompt, String title) {
    return prompt
        .ask("implementer", ToolCall.of(title, ToolKind.EXECUTE, title))
        .toCompletableFuture();
  }

  private static InputStream input(String text) {
    return new ByteArrayInputStream(text.getBytes(UTF_8));
  }
}
