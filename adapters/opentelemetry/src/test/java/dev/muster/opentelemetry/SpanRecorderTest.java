package dev.muster.opentelemetry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.journal.spi.Journal;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.turn.domain.Budget;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.Usage;
import dev.muster.orchestration.MusterEvent;
import io.opentelemetry.context.Context;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Sequences of events that are hard to cause on demand. */
class SpanRecorderTest {
  private static final Instant AT = Instant.parse("2030-01-01T00:00:00Z");

  private final Recording recording = new Recording();
  private final SpanFactory factory =
      new SpanFactory(
          recording.sdk.getTracer("dev.muster"),
          new Instruments(recording.sdk.getMeter("dev.muster")),
          false);
  private final StoredTraces traces = new StoredTraces(Journal.inMemory());
  private final SpanRecorder recorder = new SpanRecorder(factory, traces);

  private void tell(String member, SessionEvent... events) {
    for (SessionEvent event : events) {
      recorder.accept(
          new MusterEvent.FromSession(
              AT,
              member,
              member,
              Optional.of("run"),
              Optional.empty(),
              Optional.of("model of " + member),
              event));
    }
  }

  private static SessionEvent started(String turn) {
    return new SessionEvent.TurnStarted(turn, Prompt.of("Go"), Budget.none());
  }

  private static SessionEvent ended(String turn, TurnOutcome outcome) {
    return new SessionEvent.TurnEnded(turn, outcome, "");
  }

  @Test
  void namesPastTheLimitShareOneSeriesAndKeepTheirSpans() {
    for (int i = 0; i < 300; i++) {
      tell("m" + i, started("t"), ended("t", TurnOutcome.COMPLETED));
    }

    assertThat(recording.points("muster.outcomes")).hasSize(101);
    assertThat(recording.sum("muster.outcomes", "_OTHER")).isEqualTo(200);
    assertThat(recording.named("invoke_agent m299")).hasSize(1);
  }

  @Test
  void toolCallsThatNeverEndAreBounded() {
    tell("ann", started("t"));
    for (int i = 0; i < 1_500; i++) {
      tell("ann", new SessionEvent.ToolStarted("t", ToolCall.of("c" + i, ToolKind.READ, "read")));
    }
    assertThat(recording.open).hasValue(1_001);

    tell("ann", ended("t", TurnOutcome.LOOPING));

    assertThat(recording.open).hasValue(0);
    assertThat(recording.sum("muster.stalls", "looping")).isEqualTo(1);
  }

  @Test
  void lostEventsEndWhatIsOpenAndTheTurnIsCountedOnce() {
    tell("ann", started("t"), new SessionEvent.UsageReported("t", Usage.of(1, 0)));

    recorder.accept(new MusterEvent.Missed(AT.minusSeconds(5), 3));
    tell("ann", new SessionEvent.TextStreamed("t", "more"), ended("t", TurnOutcome.COMPLETED));

    assertThat(recording.paths())
        .containsExactly("invoke_agent ann = unknown", "invoke_agent ann = completed");
    assertThat(recording.spans())
        .allMatch(span -> span.getEndEpochNanos() == span.getStartEpochNanos());
    assertThat(recording.sum("muster.outcomes")).isEqualTo(1);
    assertThat(recording.sum(Recording.INPUT_TOKENS)).isEqualTo(1);
  }

  @Test
  void lateUsageCountsAndAWithdrawnPromptDoesNot() {
    tell("ann", started("a"), ended("a", TurnOutcome.COMPLETED), started("b"));
    tell(
        "ann",
        new SessionEvent.UsageReported("a", Usage.of(7, 0)),
        ended("c", TurnOutcome.ABORTED));

    assertThat(recording.open).hasValue(1);
    assertThat(recording.sum(Recording.INPUT_TOKENS)).isEqualTo(7);
    assertThat(recording.sum("muster.outcomes")).isEqualTo(1);
  }

  @Test
  void aTurnOfARunThatIsDrivenElsewhereJoinsItsStoredTrace() {
    traces.store("run", recording.inSpan("elsewhere", Context::current), AT);

    tell("ann", started("t"));
    recorder.accept(new MusterEvent.Released(AT, "ann"));

    assertThat(recording.paths()).containsExactly("elsewhere > invoke_agent ann = interrupted");
  }
}
