package dev.muster.orchestration.workspace.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.muster.core.MusterException;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import dev.muster.core.git.internal.Secrets;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.spi.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Adds our worktrees to a repository, and takes away those that never held any work. */
final class Worktrees {

  /** A worktree's folder, its branch, and where we keep what git cannot tell us of it. */
  record Slot(Path folder, String branch, Path scratch) {
    String ref() {
      return "refs/heads/" + branch;
    }

    /**
     * An empty file, there from a rebuild to the next save. Until then the run may not have heard
     * of the rebuild, and would never repeat its setup.
     */
    Path setupOwed() {
      return scratch.resolve("setup-owed");
    }

    /** An empty file, there while a rebuild writes the worktree's files. */
    private Path rebuilding() {
      return scratch.resolve("rebuilding");
    }

    /** Whether a host died in a rebuild. A save would take the missing files for deleted ones. */
    boolean isHalfMade() {
      return Files.exists(rebuilding()) && Files.exists(folder);
    }
  }

  /**
   * A worktree that git knows. Its git names the git folder outright, since an agent can rewrite
   * the .git file to point anywhere.
   */
  record Checkout(Slot slot, Git git, Path gitDir) {
    static Checkout find(Repository repository, Slot slot) {
      Git git = repository.git().underOurName().in(slot.folder());
      String gitDir = git.run("rev-parse", "--absolute-git-dir").text();
      return new Checkout(
          slot,
          git.with("GIT_DIR", gitDir).with("GIT_WORK_TREE", slot.folder().toString()),
          Path.of(gitDir));
    }
  }

  /** A new worktree on a new branch. If it cannot be made, nothing of it is left. */
  Workspace create(
      Repository repository,
      Slot slot,
      String commit,
      RunSpec spec,
      List<String> notices,
      Consumer<Set<GitPath>> onCopied)
      throws IOException {
    Git user = repository.git().underOurName();
    // The empty old value makes git refuse a branch that exists, so the one undone below is ours.
    user.run("update-ref", "-m", "muster: start", slot.ref(), commit, "");
    try {
      Snapshot start =
          new Snapshot(user.run("rev-parse", commit + "^{tree}").text(), Optional.of(commit));
      return fill(
          repository,
          slot,
          new Site(slot.folder().toString(), Optional.of(slot.branch()), start),
          start,
          spec,
          notices,
          onCopied);
    } catch (IOException | RuntimeException e) {
      user.attempt("update-ref", "-d", slot.ref(), commit);
      throw e;
    }
  }

  /**
   * A worktree whose folder is gone, from its branch; or from its last save, if that is gone too.
   */
  Workspace rebuild(Repository repository, Slot slot, Site site, Snapshot latest, RunSpec spec)
      throws IOException {
    Git user = repository.git().underOurName();
    List<String> notices = new ArrayList<>();
    Files.createDirectories(slot.scratch());
    if (slot.isHalfMade()) {
      Path aside = Files.createTempDirectory(slot.scratch(), "replaced-").resolve("worktree");
      notices.add(
          "the worktree "
              + slot.folder()
              + " was left half made, and is made anew; what it held is in "
              + Files.move(slot.folder(), aside));
    }
    remove(user, slot.folder());
    unlock(repository, slot);
    if (!user.attempt("show-ref", "--verify", "--quiet", slot.ref()).succeeded()) {
      user.run("update-ref", "-m", "muster: rebuild", slot.ref(), Merges.commit(latest), "");
    }
    if (!spec.setup().isEmpty()) {
      Files.write(slot.setupOwed(), new byte[0]);
    }
    Files.write(slot.rebuilding(), new byte[0]);
    try {
      WorktreeWorkspace made = fill(repository, slot, site, latest, spec, notices, copied -> {});
      made.judgeWhatIsUnsaved();
      return made;
    } finally {
      Files.delete(slot.rebuilding());
    }
  }

  private WorktreeWorkspace fill(
      Repository repository,
      Slot slot,
      Site site,
      Snapshot latest,
      RunSpec spec,
      List<String> notices,
      Consumer<Set<GitPath>> onCopied)
      throws IOException {
    Git user = repository.git().underOurName();
    Files.createDirectories(slot.scratch());
    register(user, slot);
    try {
      Checkout checkout = Checkout.find(repository, slot);
      EncryptedFiles.shareKeys(repository, slot.folder());
      checkout.git().run("reset", "--hard", "--quiet", "--no-recurse-submodules");
      Set<GitPath> copied = Copier.copy(repository, slot.folder(), spec.copy(), notices::add);
      onCopied.accept(copied);
      WorkspaceNotes notes =
          new WorkspaceNotes(
              Files.readString(slot.folder().resolve(".git"), ISO_8859_1),
              copied,
              Map.of(),
              Map.of());
      WorkspaceSecrets secrets =
          WorkspaceSecrets.open(slot.scratch(), () -> usersSecrets(repository, slot));
      secrets.add(
          Secrets.copiedTo(repository.git(), repository.root(), copied)
              .plus(EncryptedFiles.decryptedIn(checkout)));
      WorktreeWorkspace made =
          WorktreeWorkspace.of(repository, checkout, site, latest, notes, secrets, notices);
      made.begin();
      return made;
    } catch (IOException | RuntimeException e) {
      // No result would name it, and it may hold copied secrets.
      remove(user, slot.folder());
      throw e;
    }
  }

  /** A member's worktree takes them from the run's, so that the user's checkout is read once. */
  private static Secrets usersSecrets(Repository repository, Slot slot) {
    String run = String.valueOf(slot.scratch().getFileName()).replaceFirst("\\..*", "");
    return WorkspaceSecrets.stored(slot.scratch().resolveSibling(run))
        .orElseGet(() -> WorkspaceSecrets.forWorktreeOf(repository, slot.scratch()));
  }

  Workspace reopen(Repository repository, Slot slot, Site site, Snapshot latest, RunSpec spec)
      throws IOException {
    if (slot.isHalfMade()) {
      return rebuild(repository, slot, site, latest, spec);
    }
    if (!Files.isDirectory(slot.folder())) {
      throw new MusterException(
          "the worktree "
              + slot.folder()
              + " is gone; the work that was saved is on the branch "
              + slot.branch()
              + ", and rewinding the run makes the worktree anew");
    }
    List<String> notices = new ArrayList<>();
    WorkspaceNotes notes = WorkspaceNotes.read(slot.scratch());
    String link = GitFolders.currentLink(repository.common(), slot.folder(), notes.link());
    if (!link.equals(notes.link())) {
      notes = relink(slot, notes, link);
    }
    GitFolders.repair(repository.common(), slot.folder());
    new GitLink(slot.folder(), notes.link(), slot.scratch(), notices::add).restore();
    unlock(repository, slot);
    if (!repository.git().in(slot.folder()).attempt("rev-parse", "--git-dir").succeeded()) {
      notes = registerAgain(repository, slot, notes);
      notices.add(
          "git had lost its record of the worktree " + slot.folder() + ", which was made anew");
    }
    Checkout checkout = Checkout.find(repository, slot);
    Set<GitPath> copied = notes.copied();
    WorkspaceSecrets secrets =
        WorkspaceSecrets.open(
            slot.scratch(),
            () ->
                usersSecrets(repository, slot)
                    .plus(Secrets.copiedTo(checkout.git(), slot.folder(), copied)));
    WorktreeWorkspace reopened =
        WorktreeWorkspace.of(repository, checkout, site, latest, notes, secrets, notices);
    reopened.resume();
    return reopened;
  }

  /**
   * Git adds a worktree only where there is no folder, so one is added beside it, and then moved.
   */
  private WorkspaceNotes registerAgain(Repository repository, Slot slot, WorkspaceNotes notes)
      throws IOException {
    Git user = repository.git().underOurName();
    Path beside =
        Files.createTempDirectory(slot.scratch(), "record-").resolve(slot.folder().getFileName());
    register(user, new Slot(beside, slot.branch(), slot.scratch()));
    Path link =
        Files.move(
            beside.resolve(".git"),
            slot.folder().resolve(".git"),
            StandardCopyOption.REPLACE_EXISTING);
    Files.delete(beside);
    user.run("worktree", "repair", slot.folder().toString());
    EncryptedFiles.shareKeys(repository, slot.folder());
    Checkout.find(repository, slot).git().run("reset", "--quiet");
    return relink(slot, notes, Files.readString(link, ISO_8859_1));
  }

  private static WorkspaceNotes relink(Slot slot, WorkspaceNotes notes, String link)
      throws IOException {
    WorkspaceNotes next =
        new WorkspaceNotes(link, notes.copied(), notes.byProducts(), notes.ignored());
    next.write(slot.scratch());
    return next;
  }

  /**
   * Removes a worktree and a branch that were being made, unless the branch has commits of its own.
   */
  void discard(Repository repository, Slot slot) {
    Git user = repository.git().underOurName();
    String ref = slot.ref();
    if (!user.attempt("show-ref", "--verify", "--quiet", ref).succeeded()) {
      return;
    }
    if (!user.run("rev-list", "-1", ref, "--not", "HEAD", "--exclude=" + ref, "--glob=refs/*")
        .text()
        .isEmpty()) {
      throw new MusterException(
          "the branch "
              + slot.branch()
              + " has commits that the run did not make; rename it, then resume");
    }
    remove(user, slot.folder());
    user.run("update-ref", "-d", ref);
  }

  private static void unlock(Repository repository, Slot slot) throws IOException {
    Files.deleteIfExists(
        repository.gitPath("refs").resolve("heads").resolve(slot.branch() + ".lock"));
  }

  /** One at a time, since git fails if it reads another worktree's record half written. */
  private synchronized void register(Git user, Slot slot) {
    user.run(
        "worktree", "add", "--quiet", "--no-checkout", slot.folder().toString(), slot.branch());
  }

  private synchronized void remove(Git user, Path folder) {
    // Twice, since git locks a worktree while it adds it.
    user.attempt("worktree", "remove", "--force", "--force", folder.toString());
  }
}
