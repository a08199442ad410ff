package dev.muster.orchestration.reflect.domain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.muster.orchestration.prompt.internal.domain.Quotes;
import dev.muster.orchestration.reply.internal.domain.ReplyMarkers;
import dev.muster.orchestration.reply.internal.domain.ScoreReader;
import java.util.OptionalDouble;

/** The input is a judge's or an evaluator's reply. */
public final class VerdictFuzz {
  private VerdictFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) {
    String reply = new String(input, UTF_8);
    boolean complete = ReplyMarkers.isComplete(reply);
    OptionalDouble score = ScoreReader.read(reply);

    score.ifPresent(value -> assertTrue(value >= 0 && value <= 1, "a score of " + value));
    score.ifPresent(value -> assertEquals(value >= 0.8, ScoreReader.passes(reply, 0.8)));
    assertFalse(
        ReplyMarkers.isComplete(ReplyMarkers.NEEDS_WORK + "\n" + reply), "with both markers");
    assertFalse(ScoreReader.passes("Score: 0.1\n" + reply, 0.8), "after a low score");

    String neutral = ReplyMarkers.neutralise(reply);
    assertFalse(
        neutral.contains(ReplyMarkers.COMPLETE) || neutral.contains(ReplyMarkers.NEEDS_WORK));
    assertFalse(ReplyMarkers.isComplete(neutral), "neutralised");

    assertEquals(ReplyMarkers.Answer.DOUBT, ReplyMarkers.verdict(neutral), "neutralised");
    assertFalse(
        ReplyMarkers.question(reply).filter(String::isBlank).isPresent(), "a blank question");

    String echo = Quotes.verbatim("", reply);
    assertFalse(
        ReplyMarkers.isComplete(echo) || ScoreReader.passes(echo, 0.1), "quoted from a prompt");

    String windows = "\uFEFF" + reply.replaceAll("\r\n|[\r\n]", "\r\n");
    assertEquals(complete, ReplyMarkers.isComplete(windows), "with a BOM and CRLF");
    assertEquals(score, ScoreReader.read(windows), "with a BOM and CRLF");
  }
}
