package dev.muster.orchestration.fleet.internal;

import static dev.muster.orchestration.workspace.internal.GitCommands.commitOf;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.MusterException;
import dev.muster.core.files.internal.AtomicFile;
import dev.muster.core.files.internal.OwnerOnly;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.ListedWorktree;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.workspace.domain.Patch;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.internal.Fork;
import dev.muster.orchestration.workspace.internal.GitCommands;
import dev.muster.orchestration.workspace.internal.GitProject;
import dev.muster.orchestration.workspace.internal.PatchReader;
import dev.muster.orchestration.workspace.internal.StateLayout;
import dev.muster.orchestration.workspace.internal.UncheckedIo;
import dev.muster.orchestration.workspace.spi.IsolatingProject;
import dev.muster.orchestration.workspace.spi.MergingWorkspace;
import dev.muster.orchestration.workspace.spi.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * The project as one run sees it while it is in a slot of this machine. Its worktrees are taken up
 * as they lie only if no other machine has pushed since we did; otherwise they are made anew from
 * their last saves. Thread-safe, and every call but {@link #localized} and {@link #wasRebuilt}
 * blocks.
 */
final class WorkerProject implements IsolatingProject {
  private static final String NOTE_HEADER = "muster note 1\n";
  private static final String EPOCH = "epoch";
  private static final String TURN = "turn";

  private final GitProject local;
  private final Git git;
  private final StateLayout state;
  private final String run;
  private final String base;
  private final long epoch;
  private final Optional<GitRemote> remote;
  private final Optional<PushLease> lease;
  private final boolean pushedLast;
  private final Set<Site> rebuilt = ConcurrentHashMap.newKeySet();

  /** Fetches the run's commits. */
  WorkerProject(GitProject local, Optional<String> address, String run, String base, long epoch) {
    Git user = local.repository().git();
    this.local = local;
    this.git = user.asMuster();
    this.state = local.layout();
    this.run = run;
    this.base = base;
    this.epoch = epoch;
    this.remote = address.map(given -> new GitRemote(user, given));
    this.lease = remote.map(there -> new PushLease(git, there, run, epoch));
    read(run, EPOCH);
    this.pushedLast =
        lease
            .flatMap(PushLease::read)
            .map(last -> isNoted(run, EPOCH, last.toString()))
            .orElse(true);
  }

  /** Where a worktree that any machine made belongs on this one. */
  Site localized(Site site) {
    return new Site(state.worktree(name(site)).toString(), site.branch(), site.start());
  }

  boolean wasRebuilt(Site site) {
    return rebuilt.contains(localized(site));
  }

  /** What the run's first commit has changed since the fork. */
  Patch patch(Fork fork, int limit) {
    return new PatchReader(git).of(fork, base, base, List.of(), limit);
  }

  /** Puts these saves on the remote, each on its worktree's branch. */
  void push(Map<Site, Snapshot> saves) {
    Map<String, String> commits = new LinkedHashMap<>();
    saves.forEach((site, save) -> commits.put(site.branch().orElseThrow(), commitOf(save)));
    lease.ifPresent(current -> current.push(commits));
  }

  /** Puts on the remote what rewinds have taken back from the branches of the run at this site. */
  void pushRewound(Site own) {
    Map<String, String> commits = new LinkedHashMap<>();
    GitCommands.branches(git, own.branch().orElseThrow() + ".*rewound-*")
        .forEach(
            branch -> commits.put(branch, git.run("rev-parse", GitCommands.ref(branch)).text()));
    lease.ifPresent(current -> current.push(commits));
  }

  /** Notes that the worktrees here are this epoch's. */
  void noteEpoch() {
    note(run, EPOCH, Long.toString(epoch));
  }

  /** Notes that a worktree has the files of this turn, until it is next made anew. */
  void noteTurn(Site site, String turn) {
    note(name(site), TURN, turn);
  }

  boolean hasFilesOf(Site site, String turn) {
    return isNoted(name(site), TURN, turn);
  }

  private void note(String worktree, String what, String value) {
    read(worktree, what);
    Path folder = UncheckedIo.get(() -> OwnerOnly.createFolders(state.scratch(worktree)));
    UncheckedIo.run(
        () ->
            AtomicFile.writeUnsynced(folder.resolve(what), (NOTE_HEADER + value).getBytes(UTF_8)));
  }

  private boolean isNoted(String worktree, String what, String value) {
    return read(worktree, what).equals(NOTE_HEADER + value);
  }

  /** A note that is missing or torn only costs a rebuild, or a turn. A newer one is refused. */
  private String read(String worktree, String what) {
    Path file = state.scratch(worktree).resolve(what);
    String text;
    try {
      text = Files.readString(file);
    } catch (IOException neverHere) {
      return "";
    }
    if (!text.startsWith(NOTE_HEADER) && text.matches("(?s)muster note \\d+\n.*")) {
      throw new MusterException(file + " was written by a newer version of Muster");
    }
    return text;
  }

  private static String name(Site site) {
    return site.folder().replaceFirst(".*[/\\\\]", "");
  }

  @Override
  public void check(RunSpec spec) {
    // Without its base, which names something in the clone where the run began.
    local.check(RunSpec.builder(spec.team(), spec.goal()).maxIterations(1).build());
  }

  @Override
  public Workspace open(String run, RunSpec spec) {
    if (!GitCommands.hasCommit(git, base)
        && remote.filter(there -> there.fetchCommit(base)).isEmpty()) {
      throw new MusterException(
          "the worker does not have the commit "
              + base
              + " that the run starts from; give the run and its workers the same remote");
    }
    discard(run, spec);
    return local.openAt(base, run, spec).orElseThrow(() -> inTheWay(state.worktree(run)));
  }

  @Override
  public MergingWorkspace isolate(String run, RunSpec spec, String member, Site from) {
    return local.isolate(run, spec, member, from);
  }

  @Override
  public Workspace reopen(String run, RunSpec spec, Site site, Snapshot latest) {
    Path folder = Path.of(site.folder());
    read(name(site), TURN);
    if (pushedLast && Files.exists(folder)) {
      Workspace found = local.reopen(run, spec, site, latest);
      if (found.needsSetup()) {
        rebuilt.add(site);
      }
      return found;
    }
    if (!GitCommands.hasCommit(git, commitOf(latest))) {
      throw new MusterException(
          "the worker does not have the run's last save, "
              + commitOf(latest)
              + "; a run moves only between workers with the same remote");
    }
    noteTurn(site, "");
    removeWorktrees(name(site)::equals);
    git.run(
        "update-ref",
        "-m",
        "muster: take over",
        GitCommands.ref(site.branch().orElseThrow()),
        commitOf(latest));
    rebuilt.add(site);
    return local.rebuild(run, spec, site, latest).orElseThrow(() -> inTheWay(folder));
  }

  @Override
  public void discard(String run, RunSpec spec) {
    String own = GitProject.branch(run, spec.goal());
    List<String> left =
        GitCommands.branches(git, own + "*").stream()
            .filter(branch -> branch.equals(own) || branch.startsWith(own + "."))
            .toList();
    if (!left.isEmpty()) {
      removeWorktrees(name -> name.equals(run) || name.startsWith(run + "."));
      left.forEach(branch -> git.run("update-ref", "-d", GitCommands.ref(branch)));
    }
  }

  @Override
  public String checkoutId() {
    return local.checkoutId();
  }

  private static MusterException inTheWay(Path folder) {
    return new MusterException(folder + " is in the way; remove it");
  }

  /** Also those in another worker's state folder, which would keep their branches from us. */
  private void removeWorktrees(Predicate<String> named) {
    for (ListedWorktree found : ListedWorktree.all(git)) {
      if (StateLayout.isWorktree(found.folder())
          && named.test(StateLayout.nameOf(found.folder()))) {
        GitCommands.removeWorktree(git, found.folder());
      }
    }
  }
}
