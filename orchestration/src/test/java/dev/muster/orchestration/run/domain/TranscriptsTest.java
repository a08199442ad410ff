package dev.muster.orchestration.run.domain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.orchestration.Recorded;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TranscriptsTest {
  @ParameterizedTest
  @ValueSource(strings = {"completed", "cancelled", "setup-fails"})
  void theMachineAnswersAsRecorded(String name) {
    String file = "transcripts/" + name + ".txt";
    MachineDriver machine = new MachineDriver();
    machine.play(Recorded.read(file));
    Recorded.assertMatches(file, machine.transcript.toString());
    assertThat(machine.state.result()).isPresent();
  }
}
