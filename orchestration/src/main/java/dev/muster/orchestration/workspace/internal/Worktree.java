package dev.muster.orchestration.workspace.internal;

import static dev.muster.orchestration.workspace.internal.GitCommands.commitOf;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.muster.core.MusterException;
import dev.muster.core.files.internal.PortableFiles;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitFiles;
import dev.muster.core.git.internal.GitPath;
import dev.muster.core.git.internal.ListedWorktree;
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

/** One of our git worktrees, as it is added, made anew, reopened or removed. Every call blocks. */
final class Worktree {
  private static final String HALF_MADE = "rebuilding";

  final Path folder;
  final String branch;
  final Path scratch;

  /** Runs in the user's checkout. */
  final Git user;

  /** What the user is to be told, until the run takes it. */
  final List<String> notices = new ArrayList<>();

  final UserRepository repository;
  private final Object recordsLock;

  /** Writes the files of one that has been added without them. */
  private Runnable unwritten = () -> {};

  /**
   * @param recordsLock shared by the repository's worktrees, since git fails if it reads another's
   *     record half written
   */
  Worktree(
      UserRepository repository, Object recordsLock, Path folder, String branch, Path scratch) {
    this.repository = repository.workingFor(folder);
    this.user = this.repository.git().asMuster();
    this.recordsLock = recordsLock;
    this.folder = folder;
    this.branch = branch;
    this.scratch = scratch;
  }

  String ref() {
    return GitCommands.ref(branch);
  }

  /**
   * An empty file, there from a rebuild to the next save. Until then the run may not have heard of
   * the rebuild, and would never repeat its setup.
   */
  Path setupMarker() {
    return scratch.resolve("setup-owed");
  }

  /** An empty file, there until the files of a worktree that the run knows of have been written. */
  private Path halfMadeMarker() {
    return scratch.resolve(HALF_MADE);
  }

  /**
   * Whether a host died before it had written the files. A save would take the missing files for
   * deleted ones.
   */
  boolean isHalfMade() {
    return isHalfMade(folder, scratch);
  }

  static boolean isHalfMade(Path folder, Path scratch) {
    return Files.exists(scratch.resolve(HALF_MADE)) && Files.exists(folder);
  }

  /**
   * Git that is told its git folder, since an agent can rewrite the .git file to point anywhere.
   */
  record Handle(Git git, Path gitDir) {}

  private Handle handle() {
    Path gitDir =
        GitFiles.gitFolder(folder)
            .map(PortableFiles::real)
            .orElseThrow(() -> new MusterException(folder + " has lost its .git file"));
    return new Handle(user.in(folder).withWorkTree(gitDir, folder), gitDir);
  }

  /** Its address, if it starts from this commit. */
  Site site(String commit) {
    return new Site(folder.toString(), Optional.of(branch), GitCommands.snapshotOf(user, commit));
  }

  /** Adds it, on a new branch. If that fails, nothing of it is left. */
  WorktreeWorkspace create(String commit, RunSpec spec) throws IOException {
    WorktreeWorkspace made = createEmpty(site(commit).start(), spec);
    try {
      writeFiles();
      return made;
    } catch (RuntimeException e) {
      user.attempt("update-ref", "-d", ref(), commit);
      throw e;
    }
  }

  /** The same, but with its files left to {@link WorktreeWorkspace#writeFiles}. */
  WorktreeWorkspace createEmpty(Snapshot start, RunSpec spec) throws IOException {
    // The empty old value makes git refuse a branch that exists, so the one undone below is ours.
    user.run("update-ref", "-m", "muster: start", ref(), commitOf(start), "");
    try {
      return add(
          new Site(folder.toString(), Optional.of(branch), start), start, Optional.empty(), spec);
    } catch (IOException | RuntimeException e) {
      user.attempt("update-ref", "-d", ref(), commitOf(start));
      throw e;
    }
  }

  /** Makes a lost one anew from its branch; or from its last save, if that is gone too. */
  Workspace rebuild(Site site, Snapshot latest, RunSpec spec) throws IOException {
    Files.createDirectories(scratch);
    if (isHalfMade()) {
      Path aside = Files.createTempDirectory(scratch, "replaced-").resolve("worktree");
      Files.move(folder, aside);
      notices.add(
          "the worktree "
              + folder
              + " was left half made, and is made anew; what it held is in "
              + aside);
    }
    requireNotCheckedOutElsewhere();
    remove();
    unlockBranch();
    if (!GitCommands.hasBranch(user, branch)) {
      user.run("update-ref", "-m", "muster: rebuild", ref(), commitOf(latest), "");
    }
    if (!spec.setup().isEmpty()) {
      Files.write(setupMarker(), new byte[0]);
    }
    // The branch may have commits that no save has checked, so they count as changes.
    WorktreeWorkspace made = add(site, latest, Optional.of(latest.state()), spec);
    writeFiles();
    return made;
  }

  /**
   * @param saved the tree of the last save, if the branch's may be another
   */
  private WorktreeWorkspace add(Site site, Snapshot latest, Optional<String> saved, RunSpec spec)
      throws IOException {
    Files.createDirectories(scratch);
    readyForCleanCheckout(spec);
    WorkspaceSecrets secrets = WorkspaceSecrets.open(scratch, this::usersSecrets);
    Files.write(halfMadeMarker(), new byte[0]);
    register(folder);
    try {
      Handle handle = handle();
      WorkspaceNotes notes = new WorkspaceNotes(readLink(), Set.of(), Map.of(), Map.of());
      TreeRecorder recorder =
          new TreeRecorder(handle.git(), folder, scratch, notes, secrets, notices::add);
      unwritten = () -> UncheckedIo.run(() -> writeFiles(handle, recorder, saved, spec));
      return new WorktreeWorkspace(this, handle, site, latest, recorder);
    } catch (IOException | RuntimeException e) {
      remove();
      throw e;
    }
  }

  /** Does nothing once it has succeeded. */
  void writeFiles() {
    unwritten.run();
    unwritten = () -> {};
  }

  private void writeFiles(
      Handle handle, TreeRecorder recorder, Optional<String> saved, RunSpec spec)
      throws IOException {
    try {
      if (Files.notExists(folder)) {
        register(folder);
      }
      EncryptedFiles.shareKeys(repository, folder);
      handle.git().run("reset", "--hard", "--quiet", "--no-recurse-submodules");
      Set<GitPath> copied = CopiedFiles.copy(repository, spec.copy(), folder, notices::add);
      recorder
          .rule()
          .secrets()
          .add(
              Secrets.copiedTo(user, repository.root(), copied)
                  .plus(EncryptedFiles.decryptedIn(handle, folder)));
      recorder.begin(handle.gitDir().resolve("index"), copied);
      saved.ifPresent(recorder::startFrom);
      Files.delete(halfMadeMarker());
    } catch (IOException | RuntimeException e) {
      // It may hold copied secrets, which no note names yet.
      remove();
      throw e;
    }
  }

  /** Only the run's own has one. Any that is there is an earlier host's. */
  private void readyForCleanCheckout(RunSpec spec) throws IOException {
    if (CleanClone.isNeeded(spec) && scratch.endsWith(StateLayout.runOf(scratch))) {
      CleanClone.removeAllIn(scratch);
      RepositorySettings.keep(repository, scratch);
    }
  }

  /** A member's worktree takes them from the run's, so that the user's checkout is read once. */
  private Secrets usersSecrets() {
    return WorkspaceSecrets.stored(scratch.resolveSibling(StateLayout.runOf(scratch)))
        .orElseGet(() -> WorkspaceSecrets.forWorktreeOf(repository, scratch));
  }

  /** Takes it up as an earlier host left it, and mends its links and locks. */
  Workspace reopen(Site site, Snapshot latest, RunSpec spec) throws IOException {
    if (isHalfMade()) {
      return rebuild(site, latest, spec);
    }
    if (!Files.isDirectory(folder)) {
      throw new MusterException(
          "the worktree "
              + folder
              + " is gone; the work that was saved is on the branch "
              + branch
              + ", and rewinding the run makes the worktree anew");
    }
    WorkspaceNotes notes = repairLinks(WorkspaceNotes.read(scratch));
    readyForCleanCheckout(spec);
    Handle handle = handle();
    WorkspaceSecrets secrets =
        WorkspaceSecrets.open(
            scratch,
            () -> usersSecrets().plus(Secrets.copiedTo(handle.git(), folder, notes.copied())));
    requireNotCheckedOutElsewhere();
    for (String lock : List.of("HEAD.lock", "ORIG_HEAD.lock", "index.lock")) {
      Files.deleteIfExists(handle.gitDir().resolve(lock));
    }
    TreeRecorder recorder =
        new TreeRecorder(handle.git(), folder, scratch, notes, secrets, notices::add);
    recorder.resume(latest.state());
    return new WorktreeWorkspace(this, handle, site, latest, recorder);
  }

  private WorkspaceNotes repairLinks(WorkspaceNotes stored) throws IOException {
    WorkspaceNotes notes =
        withLink(stored, WorktreeLinks.currentLink(repository.common(), folder, stored.link()));
    WorktreeLinks.repair(repository.common(), folder);
    WorktreeLinks.restore(this, notes.link());
    unlockBranch();
    if (user.in(folder).attempt("rev-parse", "--git-dir").succeeded()) {
      return notes;
    }
    // Git adds a worktree only where there is no folder, so one is added beside it, and then moved.
    Path beside = Files.createTempDirectory(scratch, "record-").resolve(folder.getFileName());
    register(beside);
    Files.move(beside.resolve(".git"), folder.resolve(".git"), StandardCopyOption.REPLACE_EXISTING);
    Files.delete(beside);
    user.run("worktree", "repair", folder.toString());
    EncryptedFiles.shareKeys(repository, folder);
    handle().git().run("reset", "--quiet");
    notices.add("git had lost its record of the worktree " + folder + ", which was made anew");
    return withLink(notes, readLink());
  }

  private String readLink() throws IOException {
    return Files.readString(folder.resolve(".git"), ISO_8859_1);
  }

  private WorkspaceNotes withLink(WorkspaceNotes notes, String link) throws IOException {
    WorkspaceNotes next =
        new WorkspaceNotes(link, notes.copied(), notes.byProducts(), notes.ignored());
    if (!next.equals(notes)) {
      next.write(scratch);
    }
    return next;
  }

  /** Moving a branch under a checkout would leave that one's files looking like a change. */
  void requireNotCheckedOutElsewhere() {
    for (ListedWorktree other : ListedWorktree.all(user)) {
      if (other.ref().equals(Optional.of(ref())) && !other.folder().equals(folder)) {
        throw new MusterException(
            "the branch "
                + branch
                + " is checked out in "
                + other.folder()
                + ", so it is not moved; switch to another branch there");
      }
    }
  }

  /** Removes one that was being made, with its branch, unless that has commits of its own. */
  void discard(String start) {
    if (!GitCommands.hasBranch(user, branch)) {
      return;
    }
    if (!user.run("rev-list", "-1", ref(), "--not", start, "--exclude=" + ref(), "--glob=refs/*")
        .text()
        .isEmpty()) {
      throw new MusterException(
          "the branch "
              + branch
              + " has commits that the run did not make; rename it, then resume");
    }
    remove();
    user.run("update-ref", "-d", ref());
  }

  private void unlockBranch() throws IOException {
    Files.deleteIfExists(repository.gitPath("refs").resolve("heads").resolve(branch + ".lock"));
  }

  private void register(Path at) {
    synchronized (recordsLock) {
      user.run("worktree", "add", "--quiet", "--no-checkout", at.toString(), branch);
    }
  }

  private void remove() {
    synchronized (recordsLock) {
      GitCommands.removeWorktree(user, folder);
    }
  }
}
