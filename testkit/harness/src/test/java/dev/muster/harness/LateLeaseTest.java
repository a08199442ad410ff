package dev.muster.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.journal.spi.Journal;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.team.domain.Teams;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A schedule starts a run only while the journal is at rest, so none meets this. */
class LateLeaseTest {
  @Test
  void aRunsLeaseThatComesAfterItsTimeLimitIsGivenBack() {
    SimulatedEnvironment environment = new SimulatedEnvironment(Journal.inMemory(), false);
    try (Muster muster =
        Muster.builder()
            .project(new SimulatedProject(Path.of("/simulated"), effect -> {}))
            .agent(environment.agent.on(environment.host()))
            .scheduler(environment.host())
            .executor(environment.host())
            .sharedJournal(environment.journal())
            .build()) {
      environment.disk.prepare(
          new SimulatedDisk.Fault("slow", Duration.ofSeconds(70), false, false), 0);
      environment.journal().append(List.of());

      assertThatThrownBy(
              () -> muster.start(Teams.implementAndChallenge(), "go", RunOptions.builder().build()))
          .hasMessageContaining("the journal took longer than 1m");
      environment.time.advance(Duration.ofSeconds(10));

      assertThat(environment.journal().isStalled()).isFalse();
      assertThat(environment.journal().leases()).isEmpty();
    }
  }
}
