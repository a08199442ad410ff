package dev.muster.core.process.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class OutputCaptureTest {
  @Test
  void keepsTheStartOrTheEndAndSaysThatItCut() throws InterruptedException {
    String text = "start" + "-".repeat(100_000) + "end";

    assertThat(
            List.of(
                done(OutputCapture.head(of(text), 5, "t")),
                done(OutputCapture.tail(of(text), 3, "t"))))
        .extracting(OutputCapture::text, OutputCapture::isCut)
        .containsExactly(tuple("start", true), tuple("end", true));
  }

  @Test
  void outputOfExactlyTheLimitIsWholeAndReadAsUtf8() throws InterruptedException {
    OutputCapture capture = done(OutputCapture.tail(of("日本"), 6, "t"));

    assertThat(capture.text()).isEqualTo("日本");
    assertThat(capture.isCut()).isFalse();
  }

  private static InputStream of(String text) {
    return new ByteArrayInputStream(text.getBytes(UTF_8));
  }

  private static OutputCapture done(OutputCapture capture) throws InterruptedException {
    assertThat(capture.join(Duration.ofMinutes(1))).isTrue();
    return capture;
  }
}
