package dev.muster.orchestration.workspace.internal;

import dev.muster.core.MusterException;
import dev.muster.core.files.internal.OwnerOnly;
import dev.muster.core.files.internal.PortableFiles;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.ListedWorktree;
import dev.muster.core.internal.Failures;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.workspace.domain.Patch;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.spi.Project;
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
 * The project as one run sees it while this machine holds it. Its worktrees are taken up as they
 * lie only if no other machine has pushed since we did; otherwise they are made anew from their
 * last saves. Thread-safe, and every call but {@link #here} and {@link #wasRebuilt} blocks.
 */
public final class HeldProject implements Project {
  private static final String NOTE_HEADER = "muster note 1\n";
  private static final String EPOCH = "epoch";
  private static final String TURN = "turn";

  private final Project local;
  private final Git git;
  private final Path state;
  private final String run;
  private final String base;
  private final long epoch;
  private final Optional<Remote> remote;
  private final Optional<Hold> hold;
  private final boolean heldLast;
  private final Set<Site> rebuilt = ConcurrentHashMap.newKeySet();

  /** Fetches the run's commits. */
  public HeldProject(SharedRepository shared, String run, String base, long epoch) {
    Repository repository = shared.repository();
    this.local = shared.local();
    this.git = repository.git().underOurName();
    this.state = PortableFiles.real(shared.state());
    this.run = run;
    this.base = base;
    this.epoch = epoch;
    this.remote = shared.remoteOf(repository);
    this.hold = remote.map(there -> new Hold(git, there, run, epoch));
    read(run, EPOCH);
    this.heldLast =
        hold.flatMap(Hold::read).map(last -> isNoted(run, EPOCH, last.toString())).orElse(true);
  }

  /** Where a worktree that any machine made belongs on this one. */
  public Site here(Site site) {
    return new Site(worktrees().resolve(name(site)).toString(), site.branch(), site.start());
  }

  public boolean wasRebuilt(Site site) {
    return rebuilt.contains(here(site));
  }

  /** What the run's first commit has changed since the fork. */
  public Patch patch(Fork fork, int limit) {
    return new Patches(git).of(fork, base, base, List.of(), limit);
  }

  /** Puts these saves on the remote, each on its worktree's branch. */
  public void push(Map<Site, Snapshot> saves) {
    Map<String, String> commits = new LinkedHashMap<>();
    saves.forEach((site, save) -> commits.put(site.branch().orElseThrow(), Merges.commit(save)));
    hold.ifPresent(held -> held.push(commits));
  }

  /** Puts on the remote what rewinds have taken back from the branches of the run at this site. */
  public void pushRewound(Site own) {
    Map<String, String> commits = new LinkedHashMap<>();
    branches(own.branch().orElseThrow() + ".*rewound-*")
        .forEach(branch -> commits.put(branch, git.run("rev-parse", ref(branch)).text()));
    hold.ifPresent(held -> held.push(commits));
  }

  /** Notes that the worktrees here are this epoch's. */
  public void mark() {
    note(run, EPOCH, Long.toString(epoch));
  }

  /** Notes that a worktree has the files of this turn, until it is next made anew. */
  public void markTurn(Site site, String turn) {
    note(name(site), TURN, turn);
  }

  public boolean hasFilesOf(Site site, String turn) {
    return isNoted(name(site), TURN, turn);
  }

  private void note(String worktree, String what, String value) {
    read(worktree, what);
    try {
      Files.writeString(
          OwnerOnly.createFolders(scratch(worktree)).resolve(what), NOTE_HEADER + value);
    } catch (IOException e) {
      throw new MusterException(Failures.describe(e), e);
    }
  }

  private boolean isNoted(String worktree, String what, String value) {
    return read(worktree, what).equals(NOTE_HEADER + value);
  }

  /** A note that is missing or torn only costs a rebuild, or a turn. A newer one is refused. */
  private String read(String worktree, String what) {
    Path file = scratch(worktree).resolve(what);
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

  private Path scratch(String worktree) {
    return state.resolve("runs").resolve(worktree);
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
    if (!has(base) && remote.filter(there -> there.fetchCommit(base)).isEmpty()) {
      throw new MusterException(
          "the worker does not have the commit "
              + base
              + " that the run starts from; give the run and its workers the same remote");
    }
    discard(run, spec);
    Snapshot start = new Snapshot(git.run("rev-parse", base + "^{tree}").text(), Optional.of(base));
    String branch = GitProject.branch(run, spec.goal());
    Path folder = worktrees().resolve(run);
    Workspace made = make(spec, new Site(folder.toString(), Optional.of(branch), start), start);
    try {
      // It is a first worktree, and the run knows that it needs setting up.
      Files.deleteIfExists(new Worktrees.Slot(folder, branch, scratch(run)).setupOwed());
    } catch (IOException e) {
      throw new MusterException(Failures.describe(e), e);
    }
    return made;
  }

  @Override
  public Workspace isolate(String run, RunSpec spec, String member, Site from) {
    return local.isolate(run, spec, member, from);
  }

  @Override
  public Workspace reopen(String run, RunSpec spec, Site site, Snapshot latest) {
    Path folder = Path.of(site.folder());
    read(name(site), TURN);
    if (heldLast && Files.exists(folder)) {
      Workspace found = local.reopen(run, spec, site, latest);
      if (found instanceof OwnWorktree own && own.owesSetup()) {
        rebuilt.add(site);
      }
      return found;
    }
    if (!has(Merges.commit(latest))) {
      throw new MusterException(
          "the worker does not have the run's last save, "
              + Merges.commit(latest)
              + "; a run moves only between workers with the same remote");
    }
    markTurn(site, "");
    evict(name(site)::equals);
    git.run(
        "update-ref",
        "-m",
        "muster: take over",
        ref(site.branch().orElseThrow()),
        Merges.commit(latest));
    rebuilt.add(site);
    return make(spec, site, latest);
  }

  @Override
  public void discard(String run, RunSpec spec) {
    String own = GitProject.branch(run, spec.goal());
    List<String> left =
        branches(own + "*").stream()
            .filter(branch -> branch.equals(own) || branch.startsWith(own + "."))
            .toList();
    if (!left.isEmpty()) {
      evict(name -> name.equals(run) || name.startsWith(run + "."));
      left.forEach(branch -> git.run("update-ref", "-d", ref(branch)));
    }
  }

  @Override
  public String checkoutId() {
    return local.checkoutId();
  }

  private Workspace make(RunSpec spec, Site site, Snapshot latest) {
    return local
        .rebuild(run, spec, site, latest)
        .orElseThrow(() -> new MusterException(site.folder() + " is in the way; remove it"));
  }

  /** Also those in another worker's state folder, which would keep their branches from us. */
  private void evict(Predicate<String> named) {
    for (ListedWorktree found : ListedWorktree.all(git)) {
      String name = String.valueOf(found.folder().getFileName());
      if (named.test(name) && found.folder().endsWith(Path.of("worktrees", name))) {
        git.attempt("worktree", "remove", "--force", "--force", found.folder().toString());
      }
    }
  }

  private List<String> branches(String glob) {
    return git.run("for-each-ref", "--format=%(refname:lstrip=2)", ref(glob))
        .text()
        .lines()
        .toList();
  }

  private boolean has(String commit) {
    return git.attempt("cat-file", "-e", commit + "^{commit}").succeeded();
  }

  private Path worktrees() {
    return state.resolve("worktrees");
  }

  private static String ref(String branch) {
    return "refs/heads/" + branch;
  }
}
