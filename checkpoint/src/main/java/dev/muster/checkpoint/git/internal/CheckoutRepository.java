package dev.muster.checkpoint.git.internal;

import dev.muster.checkpoint.snapshot.internal.FileStat;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitFiles;
import dev.muster.core.text.internal.IgnoreFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One work tree's repository, as it was when this was made. Thread-safe. */
public final class CheckoutRepository {
  private static final Pattern COMMIT = Pattern.compile("[0-9a-f]{40,64}");
  private static final int PACKED_REFS_LIMIT = 64 * 1024 * 1024;

  private final Path top;
  private final Path gitFolder;
  private final Path commonFolder;
  private final OptionalGit git;
  private final GitConfig config;
  private final List<Long> stamps;
  private final List<Path> sources = new ArrayList<>();
  private final List<IgnoreFile> excludes;
  private final boolean ignoresCase;
  private @Nullable GitIndex index;
  private long indexStamp;

  private CheckoutRepository(
      Path top, Path gitFolder, Map<String, String> environment, OptionalGit git) {
    this.git = git;
    this.top = top;
    this.gitFolder = gitFolder;
    commonFolder = GitFiles.commonFolder(gitFolder);
    Function<String, Optional<Path>> variable =
        name ->
            Optional.ofNullable(environment.get(name))
                .filter(value -> !value.isEmpty())
                .flatMap(value -> GitFiles.resolve(top, value));
    Path home = variable.apply("HOME").orElse(Path.of(System.getProperty("user.home", "")));
    Path user = variable.apply("XDG_CONFIG_HOME").orElse(home.resolve(".config")).resolve("git");
    config = new GitConfig(home);
    variable
        .apply("GIT_CONFIG_GLOBAL")
        .map(List::of)
        .orElse(List.of(user.resolve("config"), home.resolve(".gitconfig")))
        .forEach(config::read);
    config.read(commonFolder.resolve("config"));
    git.in(top).ifPresent(found -> config.askGit(found, top));
    List<Path> files =
        List.of(
            config.path(GitConfig.EXCLUDES, top).orElse(user.resolve("ignore")),
            commonFolder.resolve("info/exclude"));
    sources.addAll(config.files);
    sources.addAll(files);
    // Settings can depend on the branch.
    sources.add(gitFolder.resolve("HEAD"));
    stamps = stamps();
    excludes =
        files.stream()
            .flatMap(file -> GitFiles.read(file).stream())
            .map(IgnoreFile::parse)
            .toList();
    ignoresCase = config.is("core.ignorecase", "true", "yes", "on", "1");
  }

  /** The repository whose work tree begins at this folder, if one does. */
  public static Optional<CheckoutRepository> at(
      Path folder, Map<String, String> environment, OptionalGit git) {
    return GitFiles.gitFolder(folder)
        .filter(gitFolder -> Files.exists(gitFolder.resolve("HEAD")))
        .map(gitFolder -> new CheckoutRepository(folder, gitFolder, environment, git));
  }

  /** Whether a folder is a second work tree of a repository, which a submodule is not. */
  public static boolean isLinkedWorktree(Path folder) {
    return GitFiles.gitFolder(folder)
        .filter(gitFolder -> Files.exists(gitFolder.resolve("commondir")))
        .isPresent();
  }

  private List<Long> stamps() {
    return sources.stream().map(FileStat::stampOf).toList();
  }

  /** Whether it is still there, with the same rules. */
  public boolean isCurrent() {
    return GitFiles.gitFolder(top).equals(Optional.of(gitFolder)) && stamps.equals(stamps());
  }

  /** The files that its rules were read from, some of which may be missing. */
  public List<Path> sources() {
    return sources;
  }

  List<IgnoreFile> excludes() {
    return excludes;
  }

  boolean ignoresCase() {
    return ignoresCase;
  }

  /** The index is read only once something is ignored. */
  synchronized boolean tracks(String path) {
    if (index == null) {
      indexStamp = FileStat.stampOf(gitFolder.resolve("index"));
      index = GitIndex.read(gitFolder, config.is("extensions.objectformat", "sha256") ? 32 : 20);
    }
    return index.has(path);
  }

  /** Whether an answer of {@link #tracks} may now be different. If so, the index is read again. */
  public synchronized boolean indexChanged() {
    boolean changed = index != null && indexStamp != FileStat.stampOf(gitFolder.resolve("index"));
    if (changed) {
      index = null;
    }
    return changed;
  }

  /** What is checked out now. */
  public CheckoutHead head() {
    if (config.is("extensions.refstorage", "reftable")) {
      return new CheckoutHead(
          Optional.of(askGit("symbolic-ref", "-q", "HEAD").orElse("")),
          askGit("rev-parse", "--verify", "HEAD"));
    }
    String head = GitFiles.text(gitFolder.resolve("HEAD")).orElse("");
    String branch = head.startsWith("ref:") ? head.substring(4).strip() : "";
    return new CheckoutHead(
        Optional.of(branch),
        (branch.isEmpty() ? Optional.of(head) : commit(branch)).filter(COMMIT.asMatchPredicate()));
  }

  /** Whether the repository and the branch are still those, whatever was committed since. */
  public boolean continues(CheckoutHead then) {
    CheckoutHead now = head();
    if (then.branch().isPresent() && !then.branch().equals(now.branch())) {
      return false;
    }
    if (then.commit().isEmpty() || then.commit().equals(now.commit())) {
      return true;
    }
    if (git.in(top).isEmpty()) {
      return now.commit().isPresent();
    }
    return then.branch().orElse("").isEmpty()
        ? askGit("merge-base", "--is-ancestor", "--", then.commit().get(), "HEAD").isPresent()
        : has(then.commit().get());
  }

  /** False too where there is no git to ask. */
  public boolean has(String commit) {
    return askGit("cat-file", "-e", "--", commit).isPresent();
  }

  private Optional<String> askGit(String... arguments) {
    return git.in(top)
        .map(found -> found.attempt(arguments))
        .filter(Git.Output::succeeded)
        .map(Git.Output::text);
  }

  private Optional<String> commit(String ref) {
    return GitFiles.resolve(commonFolder, ref)
        .flatMap(GitFiles::text)
        .or(
            () ->
                GitFiles.read(commonFolder.resolve("packed-refs"), PACKED_REFS_LIMIT).stream()
                    .flatMap(bytes -> FileNames.decode(bytes).lines())
                    .filter(line -> line.endsWith(" " + ref))
                    .map(line -> line.substring(0, line.indexOf(' ')))
                    .findFirst());
  }
}
