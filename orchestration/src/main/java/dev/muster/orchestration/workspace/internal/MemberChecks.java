package dev.muster.orchestration.workspace.internal;

import dev.muster.core.checkout.internal.Checkouts;
import dev.muster.core.files.internal.PortableFiles;
import dev.muster.core.guard.internal.TurnChecks;
import dev.muster.core.guard.internal.UsersFolderCheck;
import dev.muster.core.guard.internal.WorktreeCheck;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.team.domain.Member;
import java.nio.file.Path;
import java.util.Optional;

/** Chooses what is checked of each member's turns, in a run on a project on disk. */
public final class MemberChecks implements AutoCloseable {
  private final RunSpec spec;
  private final Path usersCheckout;
  private final Path scratch;
  private final Path keptUnder;
  private final ReadersCheckout readers;

  /** Where a project is. */
  public record Folders(Path usersCheckout, Path state) {
    /** From any folder of the project. Blocks for a moment. */
    public static Folders of(Path project, Path state) {
      return new Folders(StateFolders.root(PortableFiles.real(project)), PortableFiles.real(state));
    }
  }

  public MemberChecks(Folders folders, String run, RunSpec spec) {
    Checkouts checkouts = Checkouts.in(folders.state());
    this.spec = spec;
    usersCheckout = folders.usersCheckout();
    scratch = folders.state().resolve("runs").resolve(run);
    keptUnder = checkouts.keptUnder().resolve(run);
    readers = new ReadersCheckout(checkouts, usersCheckout, scratch, spec);
  }

  public TurnChecks of(Member member, Path folder) {
    PermissionPolicy policy =
        spec.permissions(member) == PermissionPolicy.ASK
            ? member.permissions().orElse(PermissionPolicy.ASK)
            : spec.permissions(member);
    boolean commands = policy == PermissionPolicy.NO_EDITS;
    if (spec.team().onlyReviews() || (spec.inPlace() && !policy.mayEdit() && !commands)) {
      return new TurnChecks(
          Optional.of(new DroppingSecrets(readers.forMemberIn(folder), scratch)),
          Optional.of(usersCheckout));
    }
    if (!spec.inPlace()) {
      return new TurnChecks(
          policy.mayEdit()
              ? Optional.empty()
              : Optional.of(
                  new DroppingSecrets(
                      new WorktreeCheck(folder, scratch.resolve("baselines"), keptUnder, commands),
                      scratch.resolveSibling(folder.getFileName()))),
          Optional.of(usersCheckout));
    }
    // Commands need the installed dependencies, which a copy lacks.
    return commands
        ? new TurnChecks(
            Optional.of(new UsersFolderCheck(folder, keptUnder, true)), Optional.empty())
        : TurnChecks.NONE;
  }

  /** Blocks. */
  @Override
  public void close() {
    readers.giveBack();
  }
}
