package dev.muster.examples.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** This version's half of the benchmark. Building the release is left to the benchmark itself. */
class TurnsBenchmarkTest {
  /** What the release sends for the same script, as the benchmark measures it. */
  private static final int RELEASE_CHARACTERS = 93_833;

  @Test
  void aScriptedRunThatIsApprovedInIterationFiveStaysWithinItsTargets(@TempDir Path scratch)
      throws Exception {
    TurnsHost.Sent sent = TurnsHost.play(scratch);

    assertThat(sent.turns()).isEqualTo(12);
    assertThat((double) sent.characters()).isLessThanOrEqualTo(0.6 * RELEASE_CHARACTERS);
  }

  @Test
  void aFolderWithoutTheReleaseIsRefused(@TempDir Path scratch) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new TurnsBenchmark().on(scratch))
        .withMessageContaining("name a full clone");
  }
}
