package dev.muster.core.checkout.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.util.Objects.requireNonNull;

import dev.muster.core.MusterException;
import dev.muster.core.checkout.internal.AgentConfiguration.Difference;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.files.internal.PortableFiles;
import dev.muster.core.git.internal.EmptyRepository;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import dev.muster.core.git.internal.PrivateIndex;
import dev.muster.core.git.internal.Secrets;
import dev.muster.core.git.internal.Staging;
import dev.muster.core.git.internal.TreeChanges;
import dev.muster.core.guard.internal.CheckoutCheck;
import dev.muster.core.guard.internal.EditCheck;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A copy of a project's files, for agents that may not edit. It is a repository of its own that
 * borrows the project's objects, so no git command in it reaches the user's refs, index or stash,
 * and nothing is written in theirs. Every method blocks. Not thread-safe.
 *
 * <p>Only the files and our index of them outlast {@link #close}. That index is not the one in the
 * copy's {@code .git}, which our own commands never use, since an agent can write there.
 */
public final class Checkout implements AutoCloseable {
  /** The most untracked files that {@link #record} takes. */
  private static final int MAX_NEW_FILES = 100_000;

  private final CheckoutSource source;
  private final Path home;
  private final Path idle;
  private final Path keptUnder;
  private final Path scratch;
  private final Git git;
  private final Set<Path> copiedIn = new HashSet<>();

  Checkout(CheckoutSource source, Path home, Path idle, Path keptUnder) throws IOException {
    this.source = source;
    this.home = home;
    this.idle = idle;
    this.keptUnder = keptUnder;
    scratch = home.resolve("scratch");
    Path info = Files.createDirectories(scratch.resolve("objects").resolve("info"));
    Path gitFolder =
        source
            .repository()
            .map(CheckoutSource.Repository::gitFolder)
            .orElse(scratch.resolve("git"));
    if (source.repository().isPresent()) {
      Files.writeString(info.resolve("alternates"), source.repository().get().objects() + "\n");
    } else {
      source
          .git()
          .run(
              "init",
              "--quiet",
              "--bare",
              "--template=",
              "--object-format=sha1",
              gitFolder.toString());
    }
    git =
        source
            .git()
            .withWorkTree(gitFolder, source.root())
            .with("GIT_OBJECT_DIRECTORY", scratch.resolve("objects").toString())
            .withIndex(sourceIndex());
  }

  private PrivateIndex sourceIndex() {
    return new PrivateIndex(scratch.resolve("index"));
  }

  /** Where agents work. */
  public Path folder() {
    return home.resolve("files");
  }

  /** The folder that this is a copy of. */
  public Path source() {
    return source.root();
  }

  /** Git for the source, with an index of ours, and whose new objects are deleted on closing. */
  public Git git() {
    return git;
  }

  /** The secrets of the source as it is now. A folder that is no work tree has none. */
  public Secrets findSecrets() {
    return source.repository().isPresent()
        ? Secrets.ignoredIn(source.git(), source.root(), List.of())
        : Secrets.NONE;
  }

  /**
   * The source's files at one moment.
   *
   * @param leftOut the secrets that were among its new and edited files
   */
  public record Recorded(String tree, List<GitPath> leftOut) {}

  /** The source's files as they are: tracked, or new and not ignored. No secret is stored. */
  public Recorded record(Secrets secrets) throws IOException {
    sourceIndex().delete();
    if (source.repository().isPresent()) {
      sourceIndex().copyFrom(source.repository().get().index());
    }
    List<GitPath> untracked =
        git.run("ls-files", "-z", "--others", "--exclude-standard").paths().stream()
            .filter(path -> !path.isFolder())
            .toList();
    if (untracked.size() > MAX_NEW_FILES) {
      throw new MusterException(
          "there are more than " + MAX_NEW_FILES + " untracked files; have git ignore some");
    }
    Staging staging = new Staging(git, source.root(), scratch);
    Staging.Differences tracked = staging.differences();
    Map<Boolean, List<GitPath>> isSecret =
        Stream.concat(tracked.changed().stream(), untracked.stream())
            .collect(Collectors.partitioningBy(path -> secrets.covers(source.root(), path.name())));
    staging.remove(tracked.gone());
    staging.add(requireNonNull(isSecret.get(false)));
    return new Recorded(
        git.run("write-tree", "--missing-ok").text(), requireNonNull(isSecret.get(true)));
  }

  /**
   * A tree with some entries changed, each given as {@code git update-index --index-info} wants.
   */
  public String edit(String tree, List<GitPath> entries) {
    return TreeChanges.edit(
        git.withIndex(new PrivateIndex(scratch.resolve("edited"))), tree, entries);
  }

  /**
   * What a checkout was filled with.
   *
   * @param fromBase the agents' configuration in which it differs from the tree that was asked for
   */
  public record Filled(EditCheck check, List<String> fromBase) {}

  /**
   * Makes the files those of a tree or commit, and removes all others.
   *
   * @param base the tree or commit whose agents' configuration takes the place of the tree's
   * @param head the commit whose history the copy is to have
   * @param ignored files of {@code origin} to copy as well, until it is closed and into no commit
   */
  public Filled fill(
      String tree, String base, Optional<String> head, Path origin, List<GitPath> ignored)
      throws IOException {
    List<Difference> differences = AgentConfiguration.differences(git, base, tree);
    String files = treeOf(tree);
    String wanted = safeForAgents(files, differences);
    if (Files.isSymbolicLink(folder())) {
      Files.delete(folder());
    }
    Files.createDirectories(folder());
    PortableFiles.deleteQuietly(folder().resolve(".git"));
    PrivateIndex index = new PrivateIndex(home.resolve("index"));
    // A change may lie outside the part of the repository that the user has checked out.
    Git inCopy =
        git.withoutSparseCheckout()
            .in(folder())
            .with("GIT_WORK_TREE", folder().toString())
            .withIndex(index);
    if (!inCopy.attempt("read-tree", "--reset", "-u", wanted).succeeded()) {
      // The index is only a shortcut, and an interrupted fill leaves it locked.
      index.delete();
      inCopy.run("read-tree", "--reset", "-u", wanted);
    }
    inCopy.run("clean", "-ffdxq");
    String committed = head.map(this::treeOf).orElse(files);
    makeRepository(
        wanted,
        committed.equals(files)
            ? wanted
            : safeForAgents(committed, AgentConfiguration.differences(git, base, committed)),
        head);
    for (GitPath path : ignored) {
      Path from = FileNames.resolve(origin, path.name());
      Path to = FileNames.resolve(folder(), path.name());
      // Installed packages need their links. One of the user's own must not lead back to their
      // files.
      if (Files.isSymbolicLink(from) && !origin.equals(source.root())) {
        Files.createDirectories(requireNonNull(to.getParent()));
        Files.copy(from, to, NOFOLLOW_LINKS, REPLACE_EXISTING);
      } else if (Files.isRegularFile(from)) {
        Files.createDirectories(requireNonNull(to.getParent()));
        copiedIn.add(Files.copy(from, to, COPY_ATTRIBUTES, REPLACE_EXISTING));
      }
    }
    PortableFiles.deleteQuietly(scratch.resolve("copies"));
    return new Filled(
        new CheckoutCheck(folder(), inCopy, scratch.resolve("copies"), keptUnder),
        differences.stream().map(difference -> difference.path().toString()).toList());
  }

  private String safeForAgents(String tree, List<Difference> configuration) throws IOException {
    String configured = edit(tree, configuration.stream().map(Difference::indexInfo).toList());
    return edit(configured, UnfitEntries.in(git, configured, source.isPartialClone()));
  }

  /**
   * Uncommitted work shows as such there. Its {@code HEAD} has the base's configuration too, so no
   * git command that discards that work brings back the change's hooks.
   */
  private void makeRepository(String files, String committed, Optional<String> head)
      throws IOException {
    Path gitFolder =
        EmptyRepository.create(
            source.git(),
            folder(),
            files,
            scratch.resolve("objects"),
            source.repository().map(CheckoutSource.Repository::shallow));
    Files.writeString(gitFolder.resolve("HEAD"), commit(committed, head) + "\n");
    if (Files.exists(home.resolve("index"))) {
      Files.copy(home.resolve("index"), gitFolder.resolve("index"), COPY_ATTRIBUTES);
    }
    if (!committed.equals(files)) {
      source.git().in(folder()).run("read-tree", "--reset", committed);
    }
  }

  private String commit(String tree, Optional<String> head) {
    Git asMuster = git.asMuster();
    byte[] message = "The files as they are to be read\n".getBytes(UTF_8);
    if (head.isEmpty()) {
      return asMuster.runWithInput(message, "commit-tree", "--no-gpg-sign", tree).text();
    }
    return treeOf(head.get()).equals(tree)
        ? head.get()
        : asMuster
            .runWithInput(message, "commit-tree", "--no-gpg-sign", "-p", head.get(), tree)
            .text();
  }

  private String treeOf(String treeOrCommit) {
    return git.run("rev-parse", treeOrCommit + "^{tree}").text();
  }

  /** Keeps it to be used again, unless this repository has an idle checkout already. */
  @Override
  public void close() {
    PortableFiles.deleteQuietly(scratch);
    PortableFiles.deleteQuietly(folder().resolve(".git"));
    try {
      for (Path file : copiedIn) {
        // An agent may have put a link to some other folder on the way.
        if (PortableFiles.real(file).equals(file)) {
          Files.deleteIfExists(file);
        }
      }
      Files.move(home, idle, ATOMIC_MOVE);
    } catch (IOException anotherIsIdle) {
      PortableFiles.deleteQuietly(home);
    }
  }
}
