package dev.muster.orchestration.workspace.internal;

import static dev.muster.orchestration.workspace.internal.GitCommands.commitOf;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.muster.core.MusterException;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.files.internal.PortableFiles;
import dev.muster.core.git.internal.EmptyRepository;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import dev.muster.core.git.internal.PrivateIndex;
import dev.muster.core.git.internal.Secrets;
import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.process.internal.Orphans;
import dev.muster.orchestration.checkfile.internal.CheckFiles;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.spi.CleanWorkspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The clean checkout of a git project: a repository of its own in the run's scratch folder, which
 * borrows the user's objects and has the {@link RepositorySettings} of the run's start.
 *
 * <p>What it knows of its files is only in memory. So after a crash, a stop or any doubt, it is
 * made from nothing.
 */
final class CleanClone implements CleanWorkspace {
  private static final Logger LOG = LoggerFactory.getLogger(CleanClone.class);
  private static final String PREFIX = "clean-";
  private static final String FILES = "files";

  /** Git rewrites these when it only reads, and ours are written anew for each gate. */
  private static final Pattern GITS_PASSING =
      Pattern.compile("(?s)\\.git/(index|HEAD|refs/heads/muster/.*|modules/.*/index)");

  /** A change to one of these changes how other files are checked out. */
  private static final Pattern SHAPES_CHECKOUT =
      Pattern.compile("(?s)(.*/)?\\.(gitattributes|gitmodules|lfsconfig)");

  /** Installers leave in place what one of these no longer lists. */
  private static final Pattern LISTS_DEPENDENCIES =
      Pattern.compile(
          "(?s).*(\\.(toml|lock|cfg|mod|gradle|kts|props|patch)|proj|pom\\.xml|package\\.json|[-.]lock\\.\\w+|setup\\.py|Pipfile|requirements.*)");

  /** What an installer makes, which no test goes into. */
  private static final Pattern INSTALLED =
      Pattern.compile(
          "(?s)(.*/)?(node_modules|\\.?venv|vendor|[^/]*\\.egg-info)/|(.*/)?[^/]*[-.]lock(\\.\\w+)?");

  private final UserRepository user;
  private final Path scratch;

  /** Its start moves when the user's work is merged in. */
  private final Supplier<Site> site;

  private final RunSpec spec;
  private volatile @Nullable Clone clone;
  private Optional<Ready> ready = Optional.empty();
  private volatile Secrets secrets = Secrets.NONE;
  private Snapshot save;
  private Set<GitPath> copied = Set.of();

  /** Whether the latest setup made anything but installed dependencies. */
  private boolean setupBuilds;

  /** Whether the folder was set up with edits undone, and so can serve no other gate. */
  private boolean setUpWithoutEdits;

  /**
   * @param git set to an index of ours, which gates cannot find
   */
  private record Clone(Path home, Path folder, Git git, PrivateIndex index) {
    Path gitFolder() {
      return folder.resolve(".git");
    }
  }

  /**
   * The folder once it was set up.
   *
   * @param asCommitted the files that git can put back, since the setup left them alone
   */
  private record Ready(FolderStamps stamps, Set<GitPath> asCommitted) {}

  CleanClone(UserRepository user, Path scratch, Supplier<Site> site, RunSpec spec) {
    this.user = user;
    this.scratch = scratch;
    this.site = site;
    this.spec = spec;
    this.save = site.get().start();
  }

  /** A review panel has a checkout of its own. */
  static boolean isNeeded(RunSpec spec) {
    return spec.gates().stream().anyMatch(gate -> !gate.equals(RunSpec.Check.REVIEW));
  }

  @Override
  public Path folder() {
    return requireNonNull(clone, "nothing is checked out").folder();
  }

  @Override
  public synchronized boolean checkOut(Snapshot wanted) {
    return UncheckedIo.get(() -> moveTo(wanted));
  }

  private boolean moveTo(Snapshot wanted) throws IOException {
    Optional<Ready> was = ready;
    Snapshot before = save;
    ready = Optional.empty();
    save = wanted;
    Clone at = clone;
    boolean intact = at != null && was.isPresent() && undoGates(at, was.get());
    if (at != null && intact && before.equals(wanted)) {
      show(at, at.index(), commitOf(wanted));
      ready = was;
      return false;
    }
    if (at == null || !intact || !keepInstalled(at, before, wanted)) {
      at = create();
    }
    fill(at);
    return true;
  }

  private void fill(Clone at) throws IOException {
    setUpWithoutEdits = false;
    at.git().run("read-tree", "--reset", "-u", commitOf(save));
    show(at, at.index(), commitOf(save));
    copied = CopiedFiles.copy(user, spec.copy(), at.folder(), notice -> {});
    secrets = secrets.plus(Secrets.copiedTo(at.git(), at.folder(), copied));
  }

  /** False if they changed what only a new setup can make again. */
  private static boolean undoGates(Clone at, Ready was) throws IOException {
    List<String> changed = new ArrayList<>(was.stamps().removeAdded());
    changed.removeIf(GITS_PASSING.asMatchPredicate());
    List<GitPath> paths = changed.stream().map(GitPath::named).toList();
    if (!was.asCommitted().containsAll(paths)) {
      return false;
    }
    writeFiles(at.git(), paths);
    was.stamps().accept(changed);
    return true;
  }

  /**
   * Removes all that the setup made but installed dependencies, which its tools bring up to date.
   * False if those could hold something that the new commit would not give them.
   */
  private static boolean keepInstalled(Clone at, Snapshot from, Snapshot to) throws IOException {
    List<GitPath> fields =
        at.git().run("diff-tree", "-r", "-z", "--no-renames", from.state(), to.state()).paths();
    boolean mayKeep = true;
    for (int i = 0; i < fields.size(); i += 2) {
      String entry = fields.get(i).raw();
      String path = fields.get(i + 1).raw();
      if (entry.matches(":(\\d+ )?160000 .*") || SHAPES_CHECKOUT.matcher(path).matches()) {
        return false;
      }
      mayKeep &= !entry.endsWith(" D") && !LISTS_DEPENDENCIES.matcher(path).matches();
    }
    for (GitPath made : at.git().run("ls-files", "-z", "--others", "--directory").paths()) {
      Path file = FileNames.resolve(at.folder(), made.name().replaceFirst("/$", ""));
      if (!mayKeep || !made.isFolder() || !INSTALLED.matcher(made.name()).matches()) {
        FolderStamps.delete(file);
      }
    }
    return true;
  }

  /** Each has a name of its own, so that a host which has lost the run cannot remove the next's. */
  private Clone create() throws IOException {
    removeAllIn(scratch);
    Path home = Files.createTempDirectory(scratch, PREFIX);
    Path folder = Files.createDirectory(home.resolve(FILES));
    Path gitFolder = folder.resolve(".git");
    PrivateIndex index = new PrivateIndex(home.resolve("index"));
    Git plain = user.workingFor(folder).git().asMuster().in(folder);
    Clone made =
        new Clone(home, folder, plain.withWorkTree(gitFolder, folder).withIndex(index), index);
    clone = made;
    Path common = user.common();
    EmptyRepository.create(
        plain,
        folder,
        commitOf(save),
        common.resolve("objects"),
        Optional.of(common.resolve("shallow")));
    RepositorySettings.read(scratch).writeTo(made.git(), gitFolder);
    String lfs = made.git().attempt("config", "--get", "lfs.storage").text();
    made.git()
        .run(
            "config",
            "--replace-all",
            "lfs.storage",
            common.resolve(lfs.isEmpty() ? "lfs" : lfs).toString());
    EncryptedFiles.shareKeys(user, folder);
    return made;
  }

  /** Has the git of setup commands and gates find the run's branch, with nothing to commit. */
  private void show(Clone at, PrivateIndex index, String commit) throws IOException {
    String ref = GitCommands.ref(site.get().branch().orElseThrow());
    Path file = at.gitFolder().resolve(ref);
    Files.createDirectories(file.resolveSibling(""));
    Files.writeString(file, commit + "\n");
    Files.writeString(at.gitFolder().resolve("HEAD"), "ref: " + ref + "\n");
    new PrivateIndex(at.gitFolder().resolve("index")).copyFrom(index.file());
  }

  @Override
  public synchronized void afterSetup() {
    Clone at = requireNonNull(clone);
    readSecrets(at);
    if (setUpWithoutEdits) {
      return;
    }
    setupBuilds =
        !spec.setup().isEmpty()
            && at
                .git()
                .run("ls-files", "-z", "--others", "--directory", "--no-empty-directory")
                .paths()
                .stream()
                .anyMatch(
                    made -> !copied.contains(made) && !INSTALLED.matcher(made.name()).matches());
    Set<GitPath> asCommitted = new HashSet<>(at.git().run("ls-files", "-z").paths());
    if (!spec.setup().isEmpty()) {
      at.git().attempt("update-index", "-q", "--refresh");
      at.git().run("diff-files", "-z", "--name-only").paths().forEach(asCommitted::remove);
    }
    ready =
        UncheckedIo.get(() -> FolderStamps.of(at.folder()))
            .map(stamps -> new Ready(stamps, asCommitted));
  }

  /** What a setup command leaves ignored, such as a token that it fetched, is a secret. */
  private void readSecrets(Clone at) {
    if (!spec.setup().isEmpty()) {
      secrets = secrets.plus(Secrets.ignoredIn(at.git(), at.folder(), List.of()));
    }
  }

  @Override
  public synchronized String mask(String output) {
    if (clone != null && ready.isEmpty()) {
      readSecrets(clone);
    }
    return secrets.mask(output);
  }

  @Override
  public synchronized boolean putBackBeforeSetup(
      List<String> paths, Map<String, String> allowed, boolean withConfiguration) {
    List<String> tests = Immutable.without(paths, CheckFiles::isConfiguration);
    boolean configured = !spec.setup().isEmpty() && tests.size() < paths.size();
    if (!configured && !(withConfiguration && setupBuilds && !tests.isEmpty())) {
      return false;
    }
    ready = Optional.empty();
    UncheckedIo.run(() -> fill(create()));
    setUpWithoutEdits = true;
    putBack(withConfiguration ? paths : tests, allowed);
    return true;
  }

  /** It commits the result, for a gate that asks git whether anything has changed. */
  @Override
  public synchronized void putBack(List<String> paths, Map<String, String> allowed) {
    if (!paths.isEmpty()) {
      UncheckedIo.run(() -> putBack(requireNonNull(clone), paths, allowed));
    }
  }

  private void putBack(Clone at, List<String> paths, Map<String, String> allowed)
      throws IOException {
    PrivateIndex index = new PrivateIndex(at.home().resolve("put-back"));
    List<GitPath> entries =
        new EditedChecks(at.git(), index, spec, site.get().start().state(), save.state(), allowed)
            .undoing(paths);
    index.copyFrom(at.index().file());
    Git git = at.git().withIndex(index);
    git.runWithInput(GitPath.join(entries), "update-index", "-z", "--index-info");
    List<GitPath> returning = new ArrayList<>();
    for (GitPath entry : entries) {
      String[] parts = entry.name().split("[ \t]", 3);
      Path file = FileNames.resolve(at.folder(), parts[2]);
      Path folder = file.resolveSibling("");
      boolean isHere = PortableFiles.real(folder).equals(folder);
      if (parts[0].equals("160000")) {
        if (isHere && Files.exists(file.resolve(".git"), NOFOLLOW_LINKS)) {
          user.git().in(file).run("checkout", "--quiet", "--force", "--detach", parts[1]);
        }
      } else if (!parts[0].equals("0")) {
        returning.add(GitPath.named(parts[2]));
      } else if (isHere) {
        FolderStamps.delete(file);
      }
    }
    writeFiles(git, returning);
    String tree = git.run("write-tree", "--missing-ok").text();
    show(at, index, GitCommands.commitTree(git, tree, "Put the checks back\n", commitOf(save)));
  }

  private static void writeFiles(Git git, List<GitPath> paths) {
    if (!paths.isEmpty()) {
      git.runWithInput(
          GitPath.join(paths), "checkout-index", "--force", "--index", "-z", "--stdin");
    }
  }

  @Override
  public synchronized void remove() {
    if (clone != null) {
      remove(clone.home());
    }
    clone = null;
    ready = Optional.empty();
  }

  /** Removes those that earlier hosts left in a run's scratch folder. Blocks. */
  static void removeAllIn(Path scratch) {
    StateFolderLocator.children(scratch).stream()
        .filter(child -> StateLayout.nameOf(child).startsWith(PREFIX))
        .forEach(CleanClone::remove);
  }

  private static void remove(Path home) {
    try {
      Orphans.endMarked(Orphans.markerFor(home.resolve(FILES)));
      FolderStamps.delete(home);
    } catch (IOException | MusterException e) {
      LOG.warn("The clean checkout in {} could not be removed", home, e);
    }
  }
}
