package dev.muster.orchestration.workspace.internal;

import dev.muster.core.checkout.internal.Checkouts;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.git.internal.Secrets;
import dev.muster.core.guard.internal.EditCheck;
import dev.muster.core.guard.internal.TurnChecks;
import dev.muster.core.guard.internal.UsersFolderCheck;
import dev.muster.core.guard.internal.WorktreeCheck;
import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.team.domain.Member;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Chooses what is checked of each member's turns, in a run on a project on disk. */
public final class MemberEditChecks implements AutoCloseable {
  private final RunSpec spec;
  private final Path usersCheckout;
  private final Path scratch;
  private final Path keptUnder;
  private final ReadersCheckout readers;
  private final Map<String, WorktreeCheck> inWorktrees = new ConcurrentHashMap<>();

  public MemberEditChecks(ProjectFolders folders, String run, RunSpec spec) {
    Checkouts checkouts = Checkouts.in(folders.state().root());
    this.spec = spec;
    usersCheckout = folders.usersCheckout();
    scratch = folders.state().scratch(run);
    keptUnder = checkouts.keptUnder().resolve(run);
    readers = new ReadersCheckout(checkouts, usersCheckout, scratch, spec);
  }

  private PermissionPolicy policy(Member member) {
    return spec.permissions(member) == PermissionPolicy.ASK
        ? member.permissions().orElse(PermissionPolicy.ASK)
        : spec.permissions(member);
  }

  /** If not, whatever it changes is taken back. */
  public boolean keepsEdits(Member member) {
    return policy(member).mayEdit() && spec.keepsEdits(member);
  }

  /** As {@link WorktreeCheck#takeLeftAsIndexed}; empty for a member that has no such check. */
  public Optional<List<String>> takeLeftAsIndexed(String member) {
    return Optional.ofNullable(inWorktrees.get(member)).flatMap(WorktreeCheck::takeLeftAsIndexed);
  }

  /**
   * The checks of a member that works in this folder.
   *
   * @param hooks whether the host has turn hooks
   */
  public TurnChecks of(Member member, Path folder, boolean hooks) {
    PermissionPolicy policy = policy(member);
    boolean keepsEdits = keepsEdits(member);
    boolean commands =
        policy == PermissionPolicy.NO_EDITS
            || policy == PermissionPolicy.WORKSPACE
            || policy == PermissionPolicy.ASK;
    if (spec.team().onlyReviews() || (spec.inPlace() && !keepsEdits && !commands)) {
      return new TurnChecks(
          Optional.of(new SecretDroppingCheck(readers.forMemberIn(folder), scratch)),
          Optional.of(usersCheckout));
    }
    if (!spec.inPlace() && keepsEdits) {
      return new TurnChecks(Optional.empty(), Optional.of(usersCheckout));
    }
    if (!spec.inPlace()) {
      WorktreeCheck check =
          new WorktreeCheck(folder, scratch.resolve("baselines"), keptUnder, commands, hooks);
      inWorktrees.put(member.name(), check);
      return new TurnChecks(
          Optional.of(new SecretDroppingCheck(check, scratch.resolveSibling(folder.getFileName()))),
          Optional.of(usersCheckout));
    }
    // Commands need the installed dependencies, which a copy lacks.
    return !keepsEdits
        ? new TurnChecks(
            Optional.of(new UsersFolderCheck(folder, keptUnder, true)), Optional.empty())
        : TurnChecks.NONE;
  }

  /** Blocks. */
  @Override
  public void close() {
    readers.giveBack();
  }

  /**
   * A check that keeps no exact copy of a secret among the files that it takes back. It is for
   * folders of ours: in the user's, such a file may be the original, moved.
   *
   * @param scratch the scratch folder of the member's workspace
   */
  private record SecretDroppingCheck(EditCheck check, Path scratch) implements EditCheck {
    @Override
    public Path before(String turn) throws IOException {
      return check.before(turn);
    }

    @Override
    public void running(String turn) throws IOException {
      check.running(turn);
    }

    @Override
    public Findings after(String turn, Calls calls) throws IOException {
      Findings found = check.after(turn, calls);
      if (found.takenBack().isEmpty()) {
        return found;
      }
      TurnResult.TakenBack taken = found.takenBack().get();
      Path kept = Path.of(taken.keptIn());
      Secrets secrets = WorkspaceSecrets.stored(scratch).orElse(Secrets.NONE);
      List<String> copies =
          taken.paths().stream()
              .filter(path -> secrets.isCopy(FileNames.resolve(kept, path)))
              .toList();
      for (String path : copies) {
        Files.delete(FileNames.resolve(kept, path));
      }
      return copies.isEmpty()
          ? found
          : new Findings(
              found.takenBack(),
              Immutable.plus(
                  found.notices(), "copies of secrets are not kept: " + Excerpts.some(copies)));
    }

    @Override
    public void abandon(String turn) {
      check.abandon(turn);
    }
  }
}
