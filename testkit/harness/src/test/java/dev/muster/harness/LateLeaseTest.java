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
    World world = new World(Journal.inMemory(), false);
    try (Muster muster =
        Muster.builder()
            .project(new SimulatedProject(Path.of("/simulated"), effect -> {}))
            .agent(world.agent.on(world.host()))
            .scheduler(world.host())
            .executor(world.host())
            .sharedJournal(world.journal())
            .build()) {
      world.disk.prepare(new SimulatedDisk.Fault("slow", Duration.ofSeconds(70), false, false), 0);
      world.journal().append(List.of());

      assertThatThrownBy(
              () -> muster.start(Teams.implementAndChallenge(), "go", RunOptions.builder().build()))
          .hasMessageContaining("the journal took longer than 1m");
      world.time.advance(Duration.ofSeconds(10));

      assertThat(world.journal().isStalled()).isFalse();
      assertThat(world.journal().leases()).isEmpty();
    }
  }
}
