package dev.muster.convergence.git.internal;

import static java.util.stream.Collectors.joining;

import dev.muster.core.MusterException;
import dev.muster.core.git.internal.Git;
import dev.muster.core.text.internal.Excerpts;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the worktrees will be merged into. A branch and its namesake on the remote are one base, so
 * that the commits by which either is ahead count as nobody's work.
 */
final class BaseBranch {
  private static final String LOCAL = "refs/heads/";
  private static final String REMOTE = "refs/remotes/";

  private final Repository repository;
  private final String name;

  /** Full names of refs, of which one must exist; or else a commit. */
  private final List<String> refs;

  private Optional<String> readAt = Optional.empty();
  private List<String> tips = List.of();

  private BaseBranch(Repository repository, String name, List<String> refs) {
    this.repository = repository;
    this.name = name;
    this.refs = refs;
  }

  /** The named base; or else the remote's default branch, or else the main worktree's branch. */
  static BaseBranch find(Repository repository, Path project, Optional<String> named) {
    Git git = repository.git();
    List<String> remotes =
        git.run("remote")
            .text()
            .lines()
            .sorted(Comparator.comparing(remote -> !remote.equals("origin")))
            .toList();
    String ref =
        named.isPresent()
            ? resolve(repository.gitIn(project), named.get(), remotes)
            : usual(repository, remotes);
    BaseBranch base =
        new BaseBranch(
            repository,
            named.orElse(ref.replaceFirst("^refs/\\w+/", "")),
            withNamesake(ref, remotes));
    base.tips();
    return base;
  }

  private static String resolve(Git git, String name, List<String> remotes) {
    if (name.isBlank() || name.startsWith("-") || name.chars().anyMatch(Character::isISOControl)) {
      throw unknown(name);
    }
    Optional<String> commit = commit(git, name);
    if (commit.isEmpty()) {
      return remotes.stream()
          .map(remote -> REMOTE + remote + "/" + name)
          .filter(ref -> commit(git, ref).isPresent())
          .findFirst()
          .orElseThrow(() -> unknown(name));
    }
    String ref =
        git.attempt("rev-parse", "--verify", "--quiet", "--symbolic-full-name", name).text();
    return ref.startsWith("refs/") ? ref : commit.get();
  }

  private static String usual(Repository repository, List<String> remotes) {
    Git git = repository.git();
    for (String remote : remotes) {
      Git.Output target = git.attempt("symbolic-ref", "--quiet", REMOTE + remote + "/HEAD");
      if (target.succeeded() && commit(git, target.text()).isPresent()) {
        return target.text();
      }
    }
    return Stream.of(
            git.attempt("symbolic-ref", "--quiet", "HEAD").text(),
            Stamps.text(repository.common().resolve("rebase-merge/head-name")),
            Stamps.text(repository.common().resolve("rebase-apply/head-name")))
        .filter(ref -> ref.startsWith(LOCAL))
        .findFirst()
        .or(() -> commit(git, "HEAD"))
        .orElseThrow(() -> unknown("HEAD"));
  }

  private static List<String> withNamesake(String ref, List<String> remotes) {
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
                .map(ref -> Stamps.ofRef(repository.common(), ref))
                .collect(joining("\0")));
    if (!stamp.equals(readAt)) {
      Git git = repository.git();
      List<String> found =
          refs.stream().flatMap(ref -> commit(git, ref).stream()).distinct().toList();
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
      readAt = stamp;
    }
    return tips;
  }

  private static Optional<String> commit(Git git, String name) {
    Git.Output found = git.attempt("rev-parse", "--verify", "--quiet", name + "^{commit}");
    return Optional.of(found.text()).filter(id -> found.succeeded() && id.matches("[0-9a-f]+"));
  }

  private static MusterException unknown(String name) {
    return new MusterException(
        "the base '"
            + Excerpts.line(name, 100)
            + "' is no branch, tag or commit of this repository");
  }
}
