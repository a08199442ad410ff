package dev.muster.orchestration.workspace.internal;

import dev.muster.core.MusterException;
import dev.muster.core.files.internal.OwnerOnly;
import dev.muster.core.files.internal.PortableFiles;
import dev.muster.core.git.internal.GitPath;
import dev.muster.core.git.internal.Revisions;
import dev.muster.core.internal.Failures;
import dev.muster.core.process.internal.Orphans;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.workspace.domain.Cleanup;
import dev.muster.orchestration.workspace.domain.ProjectId;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.spi.Project;
import dev.muster.orchestration.workspace.spi.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A git repository. The whole of it is the project, whichever of its folders was named. */
public final class GitProject implements Project {
  private final Path folder;
  private final Path state;
  private final ProjectIdentity identity;
  private final Worktrees worktrees = new Worktrees();

  public GitProject(Path folder, Path state) {
    this.folder = folder.toAbsolutePath().normalize();
    this.state = state;
    this.identity = new ProjectIdentity(this.folder);
  }

  @Override
  public void check(RunSpec spec) {
    Repository repository = Repository.at(folder);
    Path realState = PortableFiles.real(state);
    if (Files.exists(realState) && !Files.isDirectory(realState)) {
      throw new MusterException("the state folder " + realState + " is a file");
    }
    spec.base()
        .ifPresent(base -> new Revisions(repository.git()).forkPoint(base, repository.head()));
    if (isSeenByGit(repository, realState)) {
      throw new MusterException(
          "the state folder "
              + realState
              + " is inside the work tree; choose one outside it, or one that git ignores");
    }
    if (!spec.inPlace()
        && repository
            .git()
            .attempt("show-ref", "--verify", "--quiet", "refs/heads/muster")
            .succeeded()) {
      throw new MusterException(
          "a branch named 'muster' keeps git from making branches under muster/; rename it");
    }
  }

  private static boolean isSeenByGit(Repository repository, Path path) {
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
    Repository repository = Repository.at(folder);
    boolean sameFolder = startedIn.filter(identity::isSameFolder).isPresent();
    if (spec.inPlace()) {
      if (!sameFolder && !site.folder().equals(repository.root().toString())) {
        throw new MusterException(
            "the run works in place in " + site.folder() + ", not in " + repository.root());
      }
      return repository.root().toString();
    }
    Path recorded = Path.of(site.folder());
    String name = String.valueOf(recorded.getFileName());
    Path found =
        Files.notExists(recorded) && Files.exists(scratch(name)) ? worktree(name) : recorded;
    boolean isHere =
        sameFolder
            || Files.notExists(found)
            || GitFolders.common(found).equals(Optional.of(repository.common()))
            || repository
                .git()
                .attempt("show-ref", "--verify", "--quiet", slot(site).ref())
                .succeeded();
    if (!isHere || !ProjectIdentity.hasCommit(repository.root(), Merges.commit(site.start()))) {
      throw new MusterException(
          "the run's branch "
              + slot(site).branch()
              + " is not in "
              + repository.root()
              + "; resume it in the project that it began in");
    }
    return found.toString();
  }

  @Override
  public String checkoutId() {
    return Repository.at(folder).root().toString();
  }

  @Override
  public Workspace open(String run, RunSpec spec) {
    Repository repository = Repository.at(folder);
    List<String> notices = new ArrayList<>();
    if (!PortableFiles.real(folder).equals(repository.root())) {
      notices.add(
          "the team works from the repository's root, "
              + repository.root()
              + ", and so do commands");
    }
    prepareState(spec);
    Worktrees.Slot slot = slot(run, spec, Optional.empty());
    return io(
        () ->
            spec.inPlace()
                ? InPlaceWorkspace.open(
                    takeOver(repository.root()),
                    Files.createDirectories(slot.scratch()),
                    spec,
                    notices)
                : worktrees.create(
                    repository.workingFor(slot.folder()).checkingOutInParallel(),
                    slot,
                    repository.head(),
                    spec,
                    notices,
                    copied -> warnOfWhatIsUnseen(repository, slot.folder(), copied, notices)));
  }

  @Override
  public Workspace isolate(String run, RunSpec spec, String member, Site from) {
    Worktrees.Slot slot = slot(run, spec, Optional.of(member));
    return io(
        () ->
            worktrees.create(
                Repository.at(folder).workingFor(slot.folder()),
                slot,
                Merges.commit(from.start()),
                spec,
                new ArrayList<>(),
                copied -> {}));
  }

  @Override
  public Workspace reopen(String run, RunSpec spec, Site site, Snapshot latest) {
    Repository repository = takeOver(Path.of(site.folder()));
    return io(
        () ->
            spec.inPlace()
                ? InPlaceWorkspace.reopen(repository, scratch(run), site, latest)
                : worktrees.reopen(repository, slot(site), site, latest, spec));
  }

  /** A folder in another state folder is not ours to make. */
  @Override
  public Optional<Workspace> rebuild(String run, RunSpec spec, Site site, Snapshot latest) {
    Path lost = Path.of(site.folder());
    if (spec.inPlace() || !lost.equals(worktree(String.valueOf(lost.getFileName())))) {
      return Optional.empty();
    }
    if (Files.exists(lost) && !slot(site).isHalfMade()) {
      return Optional.empty();
    }
    prepareState(spec);
    return Optional.of(io(() -> worktrees.rebuild(takeOver(lost), slot(site), site, latest, spec)));
  }

  @Override
  public void discard(String run, RunSpec spec) {
    if (spec.inPlace()) {
      takeOver(Repository.at(folder).root());
      return;
    }
    Stream.concat(spec.isolated().stream().map(Optional::of), Stream.of(Optional.<String>empty()))
        .map(owner -> slot(run, spec, owner))
        .forEachOrdered(slot -> worktrees.discard(takeOver(slot.folder()), slot));
  }

  @Override
  public Map<String, List<String>> leftovers() {
    repairWorktrees();
    return new Cleaner(Repository.at(folder), PortableFiles.real(state), false).leftovers();
  }

  @Override
  public Cleanup clean(String run) {
    return new Cleaner(Repository.at(folder), PortableFiles.real(state), false).clean(run);
  }

  @Override
  public Cleanup cleanByForce(String run) {
    return new Cleaner(Repository.at(folder), PortableFiles.real(state), true).clean(run);
  }

  /** Before git makes the folders, which it would leave open to all. */
  private void prepareState(RunSpec spec) {
    try {
      OwnerOnly.createFolders(state.resolve("runs"));
      if (!spec.inPlace()) {
        OwnerOnly.createFolders(state.resolve("worktrees"));
      }
    } catch (IOException e) {
      throw new MusterException(Failures.describe(e), e);
    }
    StateFolders.claim(state, folder);
  }

  private void repairWorktrees() {
    Path common = Repository.at(folder).common();
    try {
      for (Path worktree : StateFolders.children(PortableFiles.real(state).resolve("worktrees"))) {
        GitFolders.repair(common, worktree);
      }
    } catch (IOException e) {
      throw new MusterException(Failures.describe(e), e);
    }
  }

  private static void warnOfWhatIsUnseen(
      Repository repository, Path folder, Set<GitPath> copied, List<String> notices) {
    long unseen =
        repository
            .git()
            .run("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
            .paths()
            .stream()
            .filter(entry -> !copied.contains(entry.afterStatus()))
            .count();
    if (unseen > 0) {
      notices.add(
          "you have uncommitted changes in "
              + unseen
              + (unseen == 1 ? " file" : " files")
              + "; the team starts from commit "
              + repository.head().substring(0, 10)
              + " and does not see them");
    }
    if (Files.exists(folder.resolve(".gitmodules"))) {
      notices.add(
          "a new worktree's submodules are empty; 'git submodule update --init' as a setup command fills them");
    }
  }

  private interface Opening {
    Workspace open() throws IOException;
  }

  private static Workspace io(Opening opening) {
    try {
      return opening.open();
    } catch (IOException e) {
      throw new MusterException(Failures.describe(e), e);
    }
  }

  /** A member's names are the run's, then its place in the roster, which no other member shares. */
  private Worktrees.Slot slot(String run, RunSpec spec, Optional<String> owner) {
    String suffix =
        owner
            .map(
                member ->
                    ("." + (spec.isolated().indexOf(member) + 1) + "-" + words(member))
                        .replaceFirst("-$", ""))
            .orElse("");
    return new Worktrees.Slot(
        worktree(run + suffix), branch(run, spec.goal()) + suffix, scratch(run + suffix));
  }

  private Worktrees.Slot slot(Site site) {
    Path place = Path.of(site.folder());
    return new Worktrees.Slot(
        place, site.branch().orElseThrow(), scratch(String.valueOf(place.getFileName())));
  }

  /** Ends the git and the commands that a killed host left at work for a workspace. */
  private Repository takeOver(Path workspace) {
    Orphans.endMarked(Orphans.markerFor(workspace));
    return Repository.at(folder).workingFor(workspace);
  }

  private Path scratch(String run) {
    return PortableFiles.real(state).resolve("runs").resolve(run);
  }

  private Path worktree(String run) {
    return PortableFiles.real(state).resolve("worktrees").resolve(run);
  }

  /** A few words of the goal, so that a list of branches can be read, then the id. */
  static String branch(String run, String goal) {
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
