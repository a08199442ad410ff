package dev.muster.core.guard.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class CallLogTest {
  private final CallLog log = new CallLog(at(0));

  private static Instant at(int second) {
    return Instant.ofEpochSecond(1000 + second);
  }

  private TimedCall call(int reported, int ended) {
    log.record(
        new AgentEvent.ToolStarted(ToolCall.of("c", ToolKind.EXECUTE, "make")), at(reported));
    log.record(new AgentEvent.ToolEnded("c", true, ""), at(ended));
    return log.after(log.ended() - 1).get(0);
  }

  @Test
  void aCallThatIsReportedOnlyAtItsEndMayHaveRunSinceTheOneBefore() {
    TimedCall first = call(10, 20);
    TimedCall second = call(60, 60);

    assertThat(first.ranAt(at(5))).isFalse();
    assertThat(first.ranAt(at(15))).isTrue();
    assertThat(second.ranAt(at(15))).isFalse();
    assertThat(second.ranAt(at(25))).isTrue();
  }
}
