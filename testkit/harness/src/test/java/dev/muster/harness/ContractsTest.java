package dev.muster.harness;

import dev.muster.core.agent.spi.Agent;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.Sessions;
import dev.muster.core.time.spi.Scheduler;
import dev.muster.fakes.VirtualScheduler;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.spi.Project;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;

/** Holds our own implementations to the contracts. */
class ContractsTest {
  @Nested
  class VirtualTime extends SchedulerContract {
    @Override
    protected Scheduler scheduler() {
      return new VirtualScheduler();
    }
  }

  @Nested
  class TheEnginesOwnThread extends SchedulerContract {
    private final Sessions sessions = Sessions.builder().build();

    /** An agent's context is the one place where the API shows this scheduler. */
    @Override
    protected Scheduler scheduler() {
      CompletableFuture<Scheduler> seen = new CompletableFuture<>();
      Agent agent =
          context -> {
            seen.complete(context.scheduler());
            return Agent.of(prompt -> "hello").open(context);
          };
      sessions
          .open(SessionOptions.builder("a", agent, Path.of("")).build())
          .join()
          .send("hi")
          .join();
      return seen.join();
    }

    @AfterEach
    void close() {
      sessions.close();
    }
  }

  @Nested
  class TheSimulatedProject extends ProjectContract {
    private final SimulatedProject project = new SimulatedProject(Path.of(""), effect -> {});

    @Override
    protected Project project() {
      return project;
    }

    @Override
    protected void write(Site site, String content) {
      project.write(content);
    }
  }

  @Nested
  class ACommand extends GateContract {
    @Override
    protected Gate passing() {
      return Gate.command("exit 0");
    }

    @Override
    protected Gate failing(String finding) {
      return Gate.command("echo " + finding + " && exit 1");
    }

    @Override
    protected Gate endless(Duration timeLimit) {
      return Gate.command("sleep 600", timeLimit);
    }
  }
}
