package dev.muster.convergence.git.internal;

import static java.util.stream.Collectors.joining;

import dev.muster.core.MusterException;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.Revisions;
import dev.muster.core.text.internal.Excerpts;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the worktrees will be merged into. A branch and the remote branch of the same name are one
 * base, so that the commits by which either is ahead count as nobody's work.
 */
final class BaseBranch {
  private static final String LOCAL = "refs/heads/";
  private static final String REMOTE = "refs/remotes/";

  private final WatchedRepository repository;
  private final String name;

  /** Full names of refs, of which one must exist; or else a commit. */
  private final List<String> refs;

  private Optional<String> tipsStamp = Optional.empty();
  private List<String> tips = List.of();

  /** The named base; or else the remote's default branch, or else the main worktree's branch. */
  BaseBranch(WatchedRepository repository, Path project, Optional<String> named) {
    List<String> remotes = new Revisions(repository.git()).remotes();
    String ref =
        named.isPresent()
            ? resolve(repository.gitIn(project), named.get(), remotes)
            : defaultRef(repository);
    this.repository = repository;
    this.name = named.orElse(ref.replaceFirst("^refs/\\w+/", ""));
    this.refs = localAndRemote(ref, remotes);
    tips();
  }

  private static String resolve(Git git, String name, List<String> remotes) {
    Revisions revisions = new Revisions(git);
    Optional<String> commit = revisions.find(name);
    if (commit.isEmpty()) {
      return remotes.stream()
          .map(remote -> REMOTE + remote + "/" + name)
          .filter(ref -> revisions.find(ref).isPresent())
          .findFirst()
          .orElseThrow(() -> unknown(name));
    }
    String ref =
        git.attempt("rev-parse", "--verify", "--quiet", "--symbolic-full-name", name).text();
    return ref.startsWith("refs/") ? ref : commit.get();
  }

  private static String defaultRef(WatchedRepository repository) {
    Revisions revisions = new Revisions(repository.git());
    return revisions
        .remoteDefault()
        .or(() -> mainWorktreeBranch(repository))
        .or(() -> revisions.find("HEAD"))
        .orElseThrow(() -> unknown("HEAD"));
  }

  /** During a rebase HEAD is detached, and the rebase's own files name the branch. */
  private static Optional<String> mainWorktreeBranch(WatchedRepository repository) {
    return Stream.of(
            repository.git().attempt("symbolic-ref", "--quiet", "HEAD").text(),
            GitStateStamps.text(repository.common().resolve("rebase-merge/head-name")),
            GitStateStamps.text(repository.common().resolve("rebase-apply/head-name")))
        .filter(ref -> ref.startsWith(LOCAL))
        .findFirst();
  }

  private static List<String> localAndRemote(String ref, List<String> remotes) {
    for (String remote : remotes) {
      String prefix = REMOTE + remote + "/";
      if (ref.startsWith(LOCAL)) {
        return List.of(ref, prefix + ref.substring(LOCAL.length()));
      } else if (ref.startsWith(prefix)) {
        return List.of(ref, LOCAL + ref.substring(prefix.length()));
      }
    }
    return List.of(ref);
  }

  /** Its newest commit; two, if the local and the remote branch have diverged. */
  List<String> tips() {
    Optional<String> stamp =
        Optional.of(
            refs.stream()
                .map(ref -> GitStateStamps.ofRef(repository.common(), ref))
                .collect(joining("\0")));
    if (!stamp.equals(tipsStamp)) {
      Git git = repository.git();
      List<String> found =
          refs.stream().flatMap(ref -> new Revisions(git).find(ref).stream()).distinct().toList();
      if (found.isEmpty()) {
        throw new MusterException(
            "the base '"
                + Excerpts.line(name, 100)
                + "' has no commit; commit to it, or name another base");
      }
      tips =
          found.size() == 1
              ? found
              : git.run("merge-base", "--independent", found.get(0), found.get(1))
                  .text()
                  .lines()
                  .toList();
      tipsStamp = stamp;
    }
    return tips;
  }

  private static MusterException unknown(String name) {
    return new MusterException(
        "the base '"
            + Excerpts.line(name, 100)
            + "' is no branch, tag or commit of this repository");
  }
}
