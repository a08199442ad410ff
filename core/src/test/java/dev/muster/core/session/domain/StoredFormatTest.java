package dev.muster.core.session.domain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.engine.internal.EventCodec;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The sample is what released versions wrote: add lines to it, and never change one. */
class StoredFormatTest {
  private final EventCodec<SessionEvent> codec = new EventCodec<>(SessionEvent.class);

  private static List<Journal.Event> sample() throws IOException {
    try (InputStream in = StoredFormatTest.class.getResourceAsStream("session-v1.txt")) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .map(line -> line.split(" ", 2))
          .map(parts -> new Journal.Event(parts[0], 1, Instant.EPOCH, parts[1]))
          .toList();
    }
  }

  @Test
  void theSampleOpensWholeAndIsWrittenBackTheSame() throws IOException {
    SessionState state = SessionState.initial();
    for (Journal.Event stored : sample()) {
      SessionEvent event = codec.decode("sample", new Journal.Entry(1, stored));
      assertThat(codec.encode(event, Instant.EPOCH)).isEqualTo(stored);
      state = state.apply(event);
    }
    TurnResult result = state.lastResult().orElseThrow();
    assertThat(
            List.of(
                result.outcome(),
                result.text(),
                result.budgetExhausted(),
                result.denials().size(),
                state.isClosed()))
        .containsExactly(TurnOutcome.TRUNCATED, "Grüße 😀", true, 1, true);
    assertThat(codec.read(codec.write(state), SessionState.class)).contains(state);
  }

  @Test
  void theSampleHasEveryStoredKind() throws IOException {
    assertThat(sample().stream().map(Journal.Event::type).distinct())
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(SessionEvent.class.getPermittedSubclasses())
                .filter(kind -> kind != SessionEvent.Missed.class)
                .map(Class::getSimpleName)
                .toList());
  }
}
