package dev.muster.orchestration.workspace.internal;

import static dev.muster.orchestration.workspace.internal.GitCommands.commitOf;

import dev.muster.core.MusterException;
import dev.muster.core.files.internal.OwnerOnly;
import dev.muster.core.files.internal.PortableFiles;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import dev.muster.core.git.internal.Revisions;
import dev.muster.core.git.internal.Secrets;
import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.process.internal.Orphans;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.workspace.domain.Cleanup;
import dev.muster.orchestration.workspace.domain.ProjectId;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.spi.IsolatingProject;
import dev.muster.orchestration.workspace.spi.MergingWorkspace;
import dev.muster.orchestration.workspace.spi.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A git repository. The whole of it is the project, whichever of its folders was named. */
public final class GitProject implements IsolatingProject {
  private final Path folder;
  private final Path state;
  private volatile boolean foundGit;
  private final ProjectIdentity identity;
  private final Object recordsLock = new Object();

  public GitProject(Path folder, Path state) {
    this.folder = folder.toAbsolutePath().normalize();
    this.state = state;
    this.identity = new ProjectIdentity(this.folder);
  }

  public Path folder() {
    return folder;
  }

  public Path state() {
    return state;
  }

  /** Closes the state folder, if it exists, to other users, and notes whose it is. Blocks. */
  public void claimState() {
    StateFolderLocator.claim(state, folder);
  }

  /** Throws a {@link MusterException} unless the folder is in a work tree with a commit. Blocks. */
  public UserRepository repository() {
    UserRepository found = UserRepository.at(folder, foundGit ? Git::findAgain : Git::find);
    foundGit = true;
    return found;
  }

  /** Blocks for a moment. */
  public StateLayout layout() {
    return StateLayout.of(state);
  }

  @Override
  public void check(RunSpec spec) {
    UserRepository repository = repository();
    Path realState = PortableFiles.real(state);
    if (Files.exists(realState) && !Files.isDirectory(realState)) {
      throw new MusterException("the state folder " + realState + " is a file");
    }
    Revisions revisions = new Revisions(repository.git());
    String start =
        spec.start().map(ref -> revisions.commit("start", ref)).orElse(repository.head());
    spec.base().ifPresent(base -> revisions.forkPoint(base, start));
    if (isSeenByGit(repository, realState)) {
      throw new MusterException(
          "the state folder "
              + realState
              + " is inside the work tree; choose one outside it, or one that git ignores");
    }
    if (!spec.inPlace() && GitCommands.hasBranch(repository.git(), "muster")) {
      throw new MusterException(
          "a branch named 'muster' keeps git from making branches under muster/; rename it");
    }
  }

  @Override
  public RunSpec fixStart(RunSpec spec) {
    if (spec.start().isEmpty() && !spec.includesUncommitted()) {
      return spec;
    }
    UserRepository repository = repository();
    String start = new Revisions(repository.git()).commit("start", spec.start().orElse("HEAD"));
    if (!spec.includesUncommitted()) {
      return spec.withStart(start);
    }
    if (!start.equals(repository.head())) {
      throw new MusterException(
          "your uncommitted changes build on HEAD, not on '"
              + Excerpts.line(spec.start().orElse(start), 100)
              + "'; start from one or the other");
    }
    return spec.withStart(
        new UsersWork(repository, layout()).commit(spec, Secrets.NONE, any -> {}));
  }

  private static boolean isSeenByGit(UserRepository repository, Path path) {
    if (!path.startsWith(repository.root()) || path.startsWith(repository.root().resolve(".git"))) {
      return false;
    }
    return !repository
        .git()
        .attempt("check-ignore", "--quiet", "--", path.resolve("journal").toString())
        .succeeded();
  }

  @Override
  public Optional<ProjectId> id() {
    return Optional.of(identity.id());
  }

  @Override
  public boolean owns(ProjectId startedIn) {
    return identity.owns(startedIn);
  }

  @Override
  public boolean owns(Site site) {
    return identity.owns(site);
  }

  /** Another clone has the same history, so a run's work must be shown to be in this one. */
  @Override
  public String locate(RunSpec spec, Optional<ProjectId> startedIn, Site site) {
    UserRepository repository = repository();
    boolean sameFolder = startedIn.filter(identity::isSameFolder).isPresent();
    if (spec.inPlace()) {
      if (!sameFolder && !site.folder().equals(repository.root().toString())) {
        throw new MusterException(
            "the run works in place in " + site.folder() + ", not in " + repository.root());
      }
      return repository.root().toString();
    }
    String branch = site.branch().orElseThrow();
    Path recorded = Path.of(site.folder());
    Path found =
        Files.notExists(recorded) && Files.exists(layout().scratchOf(recorded))
            ? layout().worktree(StateLayout.nameOf(recorded))
            : recorded;
    boolean isHere =
        sameFolder
            || Files.notExists(found)
            || WorktreeLinks.common(found).equals(Optional.of(repository.common()))
            || GitCommands.hasBranch(repository.git(), branch);
    if (!isHere || !ProjectIdentity.hasCommit(repository.root(), commitOf(site.start()))) {
      throw new MusterException(
          "the run's branch "
              + branch
              + " is not in "
              + repository.root()
              + "; resume it in the project that it began in");
    }
    return found.toString();
  }

  @Override
  public void checkCanGoOn(String run, Site site, boolean mergesUsersWork) {
    UserRepository repository = repository();
    if (site.branch().isEmpty() && Files.notExists(layout().scratch(run).resolve("objects"))) {
      throw new MusterException(
          "run "
              + run
              + " cannot go on, since the record of how it found your checkout was cleaned; start a new run");
    }
    if (site.branch().filter(name -> !GitCommands.hasBranch(repository.git(), name)).isPresent()) {
      throw new MusterException(
          "run "
              + run
              + " cannot go on, since its branch "
              + site.branch().get()
              + " is gone; start a new run");
    }
    if (mergesUsersWork) {
      repository.requireSettled();
    }
  }

  @Override
  public String checkoutId() {
    return repository().root().toString();
  }

  @Override
  public Workspace open(String run, RunSpec spec) {
    UserRepository repository = repository();
    prepareState(spec);
    GitWorkspace opened =
        UncheckedIo.get(
            () ->
                spec.inPlace()
                    ? openInPlace(repository, run, spec)
                    : createWorktree(repository, run, spec));
    if (!PortableFiles.real(folder).equals(repository.root())) {
      opened.notices.add(
          0,
          "the team works from the repository's root, "
              + repository.root()
              + ", and so do commands");
    }
    return opened;
  }

  private GitWorkspace openInPlace(UserRepository repository, String run, RunSpec spec)
      throws IOException {
    endOrphansIn(repository.root());
    GitWorkspace opened =
        InPlaceWorkspace.open(
            repository.workingFor(repository.root()),
            Files.createDirectories(layout().scratch(run)));
    if (!spec.copy().isEmpty()) {
      opened.notices.add(0, "nothing was copied, since the team works in place");
    }
    return opened;
  }

  private GitWorkspace createWorktree(UserRepository repository, String run, RunSpec spec)
      throws IOException {
    UncommittedFiles.Listing users = UncommittedFiles.Listing.of(repository.git());
    Worktree worktree = worktree(repository.checkingOutInParallel(), run, spec, "");
    WorkspaceSecrets.open(
        Files.createDirectories(worktree.scratch),
        () -> WorkspaceSecrets.forWorktreeOf(repository, users.ignored(), worktree.scratch));
    String start = spec.start().orElse(repository.head());
    GitWorkspace made = worktree.create(start, spec);
    Set<GitPath> taken = new HashSet<>(made.recorder.notes().copied());
    if (spec.includesUncommitted()) {
      taken.addAll(
          repository
              .git()
              .run("diff-tree", "-r", "-z", "--name-only", "--no-renames", repository.head(), start)
              .paths());
    }
    List<String> unseen =
        users.notIgnored().stream()
            .filter(path -> !taken.contains(path))
            .map(GitPath::toString)
            .distinct()
            .toList();
    if (!unseen.isEmpty() && spec.includesUncommitted()) {
      made.notices.add(
          "the team does not see your changes to "
              + Excerpts.some(unseen)
              + ", since secrets and what works only on this machine stay off its branch");
    } else if (!unseen.isEmpty()) {
      made.notices.add(
          "you have uncommitted changes in "
              + unseen.size()
              + (unseen.size() == 1 ? " file" : " files")
              + "; the team starts from commit "
              + start.substring(0, 10)
              + " and does not see them");
    }
    if (Files.exists(worktree.folder.resolve(".gitmodules"))) {
      made.notices.add(
          "a new worktree's submodules are empty; 'git submodule update --init' as a setup command fills them");
    }
    return made;
  }

  /**
   * As {@link #open}, from this commit whatever the user has checked out.
   *
   * @return empty if a folder is in the way
   */
  public Optional<Workspace> openAt(String commit, String run, RunSpec spec) {
    Worktree worktree = worktree(repository(), run, spec, "");
    Site site = worktree.site(commit);
    Optional<Workspace> made = rebuild(run, spec, site, site.start());
    if (made.isPresent()) {
      // It is a first worktree, and the run knows that it needs setting up.
      UncheckedIo.run(() -> Files.deleteIfExists(worktree.setupMarker()));
    }
    return made;
  }

  @Override
  public MergingWorkspace isolate(String run, RunSpec spec, String member, Site from) {
    Worktree worktree = worktree(repository(), run, spec, suffix(spec, member));
    return UncheckedIo.get(() -> worktree.createEmpty(from.start(), spec));
  }

  @Override
  public Workspace reopen(String run, RunSpec spec, Site site, Snapshot latest) {
    Path root = Path.of(site.folder());
    endOrphansIn(root);
    return UncheckedIo.get(
        () ->
            spec.inPlace()
                ? InPlaceWorkspace.reopen(
                    repository().workingFor(root), layout().scratch(run), site, latest)
                : worktree(site).reopen(site, latest, spec));
  }

  /** A folder in another state folder is not ours to make. */
  @Override
  public Optional<Workspace> rebuild(String run, RunSpec spec, Site site, Snapshot latest) {
    Path lost = Path.of(site.folder());
    if (spec.inPlace() || !lost.equals(layout().worktree(StateLayout.nameOf(lost)))) {
      return Optional.empty();
    }
    Worktree worktree = worktree(site);
    if (Files.exists(lost) && !worktree.isHalfMade()) {
      return Optional.empty();
    }
    prepareState(spec);
    endOrphansIn(lost);
    return Optional.of(UncheckedIo.get(() -> worktree.rebuild(site, latest, spec)));
  }

  @Override
  public void discard(String run, RunSpec spec) {
    UserRepository repository = repository();
    if (spec.inPlace()) {
      endOrphansIn(repository.root());
      return;
    }
    List<String> members = spec.isolated().stream().map(member -> suffix(spec, member)).toList();
    for (String suffix : Immutable.plus(members, "")) {
      Worktree worktree = worktree(repository, run, spec, suffix);
      endOrphansIn(worktree.folder);
      worktree.discard(spec.start().orElse("HEAD"));
    }
  }

  @Override
  public Map<String, List<String>> leftovers() {
    UserRepository repository = repository();
    for (Path worktree : StateFolderLocator.children(layout().worktrees())) {
      UncheckedIo.run(() -> WorktreeLinks.repair(repository.common(), worktree));
    }
    return new WorktreeCleaner(repository, layout(), false).leftovers();
  }

  @Override
  public Cleanup clean(String run) {
    return new WorktreeCleaner(repository(), layout(), false).clean(run);
  }

  @Override
  public Cleanup cleanByForce(String run) {
    return new WorktreeCleaner(repository(), layout(), true).clean(run);
  }

  /** Before git makes the folders, which it would leave open to all. */
  private void prepareState(RunSpec spec) {
    UncheckedIo.run(() -> OwnerOnly.createFolders(layout().scratchFolders()));
    if (!spec.inPlace()) {
      UncheckedIo.run(() -> OwnerOnly.createFolders(layout().worktrees()));
    }
    claimState();
  }

  /** A member's names are the run's, then its place in the roster, which no other member shares. */
  private static String suffix(RunSpec spec, String member) {
    return ("." + (spec.isolated().indexOf(member) + 1) + "-" + words(member))
        .replaceFirst("-$", "");
  }

  private Worktree worktree(UserRepository repository, String run, RunSpec spec, String suffix) {
    return worktree(repository, layout().worktree(run + suffix), branch(run, spec.goal()) + suffix);
  }

  private Worktree worktree(Site site) {
    return worktree(repository(), Path.of(site.folder()), site.branch().orElseThrow());
  }

  private Worktree worktree(UserRepository repository, Path at, String branch) {
    return new Worktree(repository, recordsLock, at, branch, layout().scratchOf(at));
  }

  /** Ends the git and the commands that a killed host left at work for a workspace. */
  private static void endOrphansIn(Path workspace) {
    Orphans.endMarked(Orphans.markerFor(workspace));
  }

  /** A few words of the goal, so that a list of branches can be read, then the id. */
  public static String branch(String run, String goal) {
    return "muster/" + words(goal) + run;
  }

  /** The first few, each followed by a hyphen. */
  private static String words(String text) {
    String plain =
        Normalizer.normalize(Excerpts.line(text, 200), Normalizer.Form.NFD)
            .replaceAll("\\p{M}", "");
    StringBuilder name = new StringBuilder();
    Matcher word = Pattern.compile("[a-z0-9]{1,30}").matcher(plain.toLowerCase(Locale.ROOT));
    while (word.find() && name.length() + word.group().length() <= 32) {
      name.append(word.group()).append('-');
    }
    return name.toString();
  }
}
