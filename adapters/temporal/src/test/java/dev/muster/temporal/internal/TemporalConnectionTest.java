package dev.muster.temporal.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Status;
import java.nio.channels.ClosedChannelException;
import org.junit.jupiter.api.Test;

class TemporalConnectionTest {
  @Test
  void aConnectionThatClosesUnderACallIsAServerThatIsAway() {
    Status closed = Status.UNKNOWN.withCause(new ClosedChannelException());

    assertThat(TemporalConnection.codeOf(closed.asRuntimeException()))
        .isEqualTo(Status.Code.UNAVAILABLE);
    assertThat(TemporalConnection.codeOf(Status.UNKNOWN.asRuntimeException()))
        .isEqualTo(Status.Code.UNKNOWN);
  }
}
