package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.MusterException;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.spi.IsolatingProject;
import dev.muster.orchestration.workspace.spi.MergingWorkspace;
import dev.muster.orchestration.workspace.spi.Project;
import dev.muster.orchestration.workspace.spi.Workspace;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A host's project that does only what the ports require is asked for nothing more. */
class WorkspaceAbilitiesTest extends VirtualRuns {
  private static final Team ISOLATED =
      ScriptedTeam.team(Team.Mode.REFLECT, "a", "b")
          .worktrees(Team.Worktrees.FULLY_ISOLATED)
          .build();

  private class BasicProject implements Project {
    @Override
    public void check(RunSpec spec) {}

    @Override
    public String checkoutId() {
      return project.checkoutId();
    }

    @Override
    public Workspace open(String run, RunSpec spec) {
      return new BasicWorkspace(project.open(run, spec));
    }

    @Override
    public Workspace reopen(String run, RunSpec spec, Site site, Snapshot latest) {
      return new BasicWorkspace(project.reopen(run, spec, site, latest));
    }
  }

  private record BasicWorkspace(Workspace real) implements Workspace {
    @Override
    public Site site() {
      return real.site();
    }

    @Override
    public Snapshot save(String message, boolean byMember) {
      return real.save(message, byMember);
    }

    @Override
    public String diff(int limit) {
      return real.diff(limit);
    }
  }

  WorkspaceAbilitiesTest() {
    builder.project(new BasicProject());
  }

  @Test
  void isolatedMembersAreRefusedBeforeARunIsStored() {
    assertThatThrownBy(() -> start(ISOLATED, GOAL))
        .isInstanceOf(MusterException.class)
        .hasMessageContaining("cannot give members workspaces of their own");
    assertThat(muster().runs()).isEmpty();
  }

  @Test
  void aProjectThatIsolatesAndCannotMergeFailsBeforeAnyTurn() {
    class WithoutMerging extends BasicProject implements IsolatingProject {
      @Override
      public MergingWorkspace isolate(String run, RunSpec spec, String member, Site from) {
        throw new AssertionError("no work of " + member + " could ever land");
      }
    }
    builder.project(new WithoutMerging());

    RunResult result = run(ISOLATED);

    assertEnded(result, RunOutcome.FAILED, 0);
    assertThat(result.reason()).contains("its workspaces cannot merge");
    assertThat(scripted.order()).isEmpty();
  }

  @Test
  void aLiveRunIsNotRewoundAndGoesOn() {
    scripted.plays("implementer", project.edit("v1").pause(Duration.ofSeconds(10)));
    Run run = start(TEAM, GOAL);
    time.runUntilIdle();

    assertThatThrownBy(() -> time.await(run.rewind(1, "")))
        .hasMessageContainingAll("cannot be rewound", "cannot go back to an earlier save");

    assertEnded(finish(run), RunOutcome.COMPLETED, 1);
    assertThat(events(RunEvent.RewindRequested.class)).isEmpty();
    assertThat(scripted.prompts("implementer")).hasSize(1);
  }

  @Test
  void anEndedRunIsNotRewoundAndKeepsItsResult() {
    RunResult result = run();
    RunLog log = muster().log(result.run()).orElseThrow();
    List<RunEvent> stored = time.await(log.events());

    assertThatThrownBy(() -> muster().rewind(result.run(), 1, "", options.build()))
        .isInstanceOf(MusterException.class)
        .hasMessageContainingAll("cannot be rewound", "cannot go back to an earlier save");

    assertThat(time.await(log.events())).isEqualTo(stored);
  }
}
