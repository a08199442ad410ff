package dev.muster.examples.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ProgressDisplayTest {
  private final StringWriter err = new StringWriter();
  private Duration now = Duration.ZERO;

  @Test
  void withNoScreenTheStatusIsLoggedAfterHalfAMinuteOfSilence() {
    ProgressDisplay display = new ProgressDisplay(new PrintWriter(err), false, () -> now);
    for (int second = 0; second < 70; second++) {
      now = Duration.ofSeconds(second);
      display.status("working");
      if (second == 35) {
        display.log("news");
      }
    }

    assertThat(err.toString().lines())
        .containsExactly(
            "[0:30] still at it: working", "[0:35] news", "[1:05] still at it: working");
  }

  @Test
  void onAScreenTheStatusIsRedrawnWhenItChangesAndErasedBeforeAnythingElse() {
    ProgressDisplay display = new ProgressDisplay(new PrintWriter(err), true, () -> now);
    display.status("working");
    display.status("working");
    display.log("news");
    now = Duration.ofSeconds(3723);
    display.status("working");
    display.close();

    assertThat(
            err.toString().replace("\r\033[K", "<erase>").replaceAll("\033\\[\\?7[lh]", "").lines())
        .containsExactly(
            "<erase>[0:00] working<erase>[0:00] news", "<erase>[1:02:03] working<erase>");
  }

  @Test
  void nothingInterruptsAQuestion() {
    ProgressDisplay display = new ProgressDisplay(new PrintWriter(err), true, () -> now);
    display.ask("request", List.of(), "Allow? ");
    display.log("news");
    display.status("working");
    display.answered(Optional.of("yes"));

    assertThat(err.toString().lines())
        .containsExactly("[0:00] request", "Allow? yes", "[0:00] news");
  }
}
