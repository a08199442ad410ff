package dev.muster.examples.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunEvent;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class RunProgressTest {
  private final StringWriter shown = new StringWriter();
  private final RunProgress progress =
      new RunProgress(
          new ProgressDisplay(new PrintWriter(shown, true), false, () -> Duration.ZERO));

  @Test
  void membersThatWorkAtOnceKeepTheirOwnToolCalls() {
    for (String member : List.of("a", "b")) {
      progress.show(new RunEvent.MemberTurnRequested(member, 1, MemberTurn.Purpose.WORK, member));
    }
    for (String member : List.of("a", "b")) {
      progress.show(
          new RunEvent.MemberActivity(
              member,
              new SessionEvent.ToolStarted(member, ToolCall.of("1", ToolKind.EXECUTE, "make"))));
    }
    progress.show(new RunEvent.MemberActivity("b", new SessionEvent.ToolEnded("b", "1", true, "")));

    assertThat(shown.toString()).contains("a > make", "b > make");
    assertThat(progress.status()).endsWith("> make");
  }
}
