package dev.muster.harness;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.team.domain.Teams;
import dev.muster.orchestration.workspace.domain.Inspection;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.spi.CleanWorkspace;
import dev.muster.orchestration.workspace.spi.Project;
import dev.muster.orchestration.workspace.spi.Workspace;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * What every {@link Project} and its {@link Workspace} must do. Extend it in a JUnit 5 test; or
 * {@link IsolatingProjectContract}, if the project can isolate members.
 */
@SuppressWarnings("exports") // Only those who extend a contract need JUnit.
public abstract class ProjectContract {
  private static final int DIFF_LIMIT = 10_000;

  private final RunSpec spec = RunSpec.builder(Teams.implementAndChallenge(), "a goal").build();

  protected ProjectContract() {}

  /** A project that has had no run. It is asked for once in a test. */
  protected abstract Project project();

  /** Sets the content of one file, always the same one, as a member working at this site would. */
  protected abstract void write(Site site, String content);

  @Test
  final void aWorkspaceThatNobodyTouchedIsUnchanged() {
    Workspace workspace = open(project());
    assertTrue(Path.of(workspace.site().folder()).isAbsolute(), "the folder is not absolute");
    assertEquals(workspace.site().start().state(), workspace.save("nothing", true).state());
    assertEquals("", workspace.diff(DIFF_LIMIT));
  }

  @Test
  final void statesAreEqualForEqualContentAndOnlyThen() {
    Workspace workspace = open(project());
    String first = saved(workspace, "first").state();
    assertNotEquals(workspace.site().start().state(), first);
    assertNotEquals(first, saved(workspace, "second").state());
    assertEquals(first, saved(workspace, "first").state());
  }

  @Test
  final void theDiffReachesTheLastSaveAndNoFurther() {
    Workspace workspace = open(project());
    saved(workspace, "kept");
    write(workspace.site(), "pending");
    String diff = workspace.diff(DIFF_LIMIT);
    assertTrue(diff.contains("kept"), diff);
    assertFalse(diff.contains("pending"), diff);
  }

  @Test
  final void reopeningKeepsTheSiteAndTheWorkThatWasNotSaved() {
    Project project = project();
    Workspace before = open(project);
    Snapshot latest = saved(before, "kept");
    write(before.site(), "pending");
    Workspace after = project.reopen("run-1", spec, before.site(), latest);
    assertEquals(before.site(), after.site());
    assertNotEquals(latest.state(), after.save("after a crash", true).state());
    assertTrue(after.diff(DIFF_LIMIT).contains("pending"), "the unsaved work is gone");
  }

  @Test
  final void aRunCanBeOpenedAgainOnceItIsDiscarded() {
    Project project = project();
    String start = open(project).site().start().state();
    project.discard("run-1", spec);
    assertEquals(start, open(project).site().start().state());
  }

  @Test
  final void aWorkspaceThatCanCheckOutASaveDoesSoElsewhere() {
    RunSpec gated =
        RunSpec.builder(spec.team(), spec.goal())
            .gate(new RunSpec.Check("tests", false, Duration.ofMinutes(1)))
            .build();
    Project project = project();
    project.check(gated);
    Workspace workspace = project.open("run-1", gated);
    Inspection untouched = workspace.inspect(gated, workspace.site().start(), Map.of());
    assertEquals(List.of(), untouched.files());
    assertEquals(List.of(), untouched.checkEdits());
    Snapshot save = saved(workspace, "kept");
    if (workspace.inspect(gated, save, Map.of()).canCheckOut()) {
      CleanWorkspace clean = workspace.cleanWorkspace(gated).orElseThrow();
      clean.checkOut(save);
      assertNotEquals(Path.of(workspace.site().folder()), clean.folder());
      clean.remove();
      assertEquals(save.state(), workspace.save("nothing", true).state());
    }
  }

  private Workspace open(Project project) {
    project.check(spec);
    return project.open("run-1", spec);
  }

  private Snapshot saved(Workspace workspace, String content) {
    write(workspace.site(), content);
    return workspace.save("a change", true);
  }
}
