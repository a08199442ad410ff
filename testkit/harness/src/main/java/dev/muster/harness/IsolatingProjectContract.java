package dev.muster.harness;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.workspace.domain.MergeAttempt;
import dev.muster.orchestration.workspace.domain.MergeConflict;
import dev.muster.orchestration.workspace.domain.MergeOffer;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.domain.WorktreeUpdate;
import dev.muster.orchestration.workspace.spi.IsolatingProject;
import dev.muster.orchestration.workspace.spi.MergingWorkspace;
import dev.muster.orchestration.workspace.spi.Project;
import dev.muster.orchestration.workspace.spi.RewindableWorkspace;
import dev.muster.orchestration.workspace.spi.Workspace;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/**
 * A {@link ProjectContract} for an {@link IsolatingProject} whose workspaces merge and can be
 * rewound. Extend it in a JUnit 5 test.
 */
@SuppressWarnings("exports") // Only those who extend a contract need JUnit.
public abstract class IsolatingProjectContract extends ProjectContract {
  private static final String RUN = "run-1";

  private final RunSpec spec =
      RunSpec.builder(
              Team.builder("pair")
                  .worktrees(Team.Worktrees.FULLY_ISOLATED)
                  .worker(Member.of("a", ""))
                  .worker(Member.of("b", ""))
                  .build(),
              "a goal")
          .build();

  private record Opened(
      Project project, MergingWorkspace own, MergingWorkspace a, MergingWorkspace b) {}

  protected IsolatingProjectContract() {}

  /** Sets the content of a file at this site, as a member would. The project begins without it. */
  protected abstract void write(Site site, String file, String content);

  /** The content of a file at this site; empty if there is no such file. */
  protected abstract Optional<String> read(Site site, String file);

  @Override
  protected final void write(Site site, String content) {
    write(site, "one", content);
  }

  @Test
  final void membersStartAlikeAndDoNotSeeEachOthersWork() {
    Opened at = open();

    saved(at.a(), "one", "of a");

    assertEquals(at.own().site().start().state(), at.a().site().start().state());
    assertEquals(at.own().site().start().state(), at.b().save("nothing", true).state());
    assertEquals(Optional.empty(), read(at.own().site(), "one"));
  }

  @Test
  final void workInDifferentFilesLandsInOrderAndReachesAMemberThatCatchesUp() {
    Opened at = open();

    List<MergeAttempt> attempts =
        at.own()
            .merge(
                List.of(
                    new MergeOffer("b", saved(at.b(), "two", "of b")),
                    new MergeOffer("a", saved(at.a(), "one", "of a"))));
    Snapshot landed = attempts.get(1).snapshot();
    WorktreeUpdate update = at.a().catchUp(landed);

    assertEquals(List.of("b", "a"), attempts.stream().map(MergeAttempt::member).toList());
    assertTrue(
        attempts.stream().allMatch(attempt -> attempt.conflicts().isEmpty()),
        "a merge was refused");
    assertEquals(landed.state(), at.own().save("nothing", true).state());
    assertEquals(Optional.empty(), update.conflict());
    assertEquals(landed.state(), update.snapshot().state());
    for (Workspace workspace : List.of(at.own(), at.a())) {
      assertEquals(Optional.of("of a"), read(workspace.site(), "one"));
      assertEquals(Optional.of("of b"), read(workspace.site(), "two"));
    }
  }

  @Test
  final void aMergeCanBeRepeatedAfterACrash() {
    Opened at = open();
    List<MergeOffer> offers =
        List.of(
            new MergeOffer("a", saved(at.a(), "one", "of a")),
            new MergeOffer("b", saved(at.b(), "two", "of b")));
    String first = at.own().merge(offers).get(1).snapshot().state();
    at.own().release();

    MergingWorkspace again =
        merging(at.project().reopen(RUN, spec, at.own().site(), at.own().site().start()));

    assertEquals(first, again.merge(offers).get(1).snapshot().state());
    assertEquals(first, again.save("nothing", true).state());
  }

  @Test
  final void aConflictChangesNothingAndLandsOnlyOnceItIsResolvedWithBothSides() {
    Opened at = open();

    List<MergeAttempt> attempts =
        at.own()
            .merge(
                List.of(
                    new MergeOffer("a", saved(at.a(), "one", "of a")),
                    new MergeOffer("b", saved(at.b(), "one", "of b"))));

    assertEquals(
        new MergeAttempt("b", attempts.get(0).snapshot(), List.of("one")), attempts.get(1));
    assertEquals(Optional.of("of a"), read(at.own().site(), "one"));
    MergeConflict conflict = at.b().catchUp(attempts.get(0).snapshot()).conflict().orElseThrow();
    assertEquals(List.of("one"), conflict.files());
    assertTrue(at.b().settle(conflict, true).conflict().isPresent(), "it was settled untouched");
    for (String side : List.of("of a", "of b")) {
      saved(at.b(), "one", side);
      assertTrue(
          at.b().settle(conflict, false).conflict().isPresent(),
          "only the side " + side + " was kept");
    }
    saved(at.b(), "one", "of both");
    WorktreeUpdate settled = at.b().settle(conflict, false);
    assertEquals(Optional.empty(), settled.conflict());
    assertEquals(
        List.of(),
        at.own().merge(List.of(new MergeOffer("b", settled.snapshot()))).get(0).conflicts());
    assertEquals(Optional.of("of both"), read(at.own().site(), "one"));
  }

  @Test
  final void restoringGoesBackToASaveAndIsSafeToRepeat() {
    Project project = project();
    RewindableWorkspace before = rewindable(project.open(RUN, spec));
    Snapshot first = saved(before, "one", "first");
    Snapshot second = saved(before, "one", "second");
    write(before.site(), "two", "never saved");

    before.restore(first, 1);
    assertEquals(Optional.of("first"), read(before.site(), "one"));
    assertEquals(Optional.empty(), read(before.site(), "two"));
    before.release();
    RewindableWorkspace after = rewindable(project.reopen(RUN, spec, before.site(), second));
    after.restore(first, 1);

    assertEquals(first.state(), after.save("nothing", true).state());
  }

  private Opened open() {
    IsolatingProject project =
        project().isolating().orElseThrow(() -> new AssertionError("it is no IsolatingProject"));
    project.check(spec);
    MergingWorkspace own = merging(project.open(RUN, spec));
    return new Opened(project, own, isolated(project, "a", own), isolated(project, "b", own));
  }

  private MergingWorkspace isolated(IsolatingProject project, String member, Workspace own) {
    MergingWorkspace made = project.isolate(RUN, spec, member, own.site());
    made.writeFiles();
    return made;
  }

  private Snapshot saved(Workspace workspace, String file, String content) {
    write(workspace.site(), file, content);
    return workspace.save("a change", true);
  }

  private static MergingWorkspace merging(Workspace workspace) {
    return workspace.merging().orElseThrow(() -> new AssertionError("it is no MergingWorkspace"));
  }

  private static RewindableWorkspace rewindable(Workspace workspace) {
    return workspace
        .rewindable()
        .orElseThrow(() -> new AssertionError("it is no RewindableWorkspace"));
  }
}
