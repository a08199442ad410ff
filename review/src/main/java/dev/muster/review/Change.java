package dev.muster.review;

import static java.util.Objects.requireNonNull;

import dev.muster.core.checkout.internal.Checkout;
import dev.muster.core.machine.internal.Preconditions;
import dev.muster.review.change.domain.Diff;
import dev.muster.review.change.internal.GitChangeReader;
import dev.muster.review.change.internal.ResolvedChange;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What is to be reviewed. Immutable. Nothing is read until a review starts, and nothing in the
 * repository is ever written.
 *
 * <p>Reviewers work in a checkout of their own, which has the files as the change leaves them, but
 * for agents' configuration: that is as it was before the change.
 */
public final class Change {
  private interface Resolver {
    ResolvedChange resolve(Function<Path, Checkout> checkouts, Optional<Path> secrets);
  }

  private final Resolver resolver;

  private Change(Resolver resolver) {
    this.resolver = resolver;
  }

  /** From one commit to another, as {@code git diff from to}. */
  public static Change commits(Path project, String from, String to) {
    Preconditions.notBlank("the base", from);
    Preconditions.notBlank("the commit", to);
    return inGit(project, git -> git.commits(from, to));
  }

  /** A branch's commits since it left its base, as {@code git diff base...branch}. */
  public static Change branch(Path project, String base, String branch) {
    Preconditions.notBlank("the base", base);
    Preconditions.notBlank("the branch", branch);
    return inGit(project, git -> git.branch(base, branch));
  }

  /** Staged and unstaged edits, and new files that git does not ignore. */
  public static Change uncommitted(Path project) {
    return since(project, "HEAD");
  }

  /** The current branch's commits since it left this base, and the uncommitted work with them. */
  public static Change since(Path project, String base) {
    Preconditions.notBlank("the base", base);
    return inGit(project, git -> git.since(Optional.of(base)));
  }

  /** As {@link #since}, from the remote's default branch, else main, else master, else HEAD. */
  public static Change sinceDefaultBranch(Path project) {
    return inGit(project, git -> git.since(Optional.empty()));
  }

  /**
   * A unified diff whose paths start from this folder, which need not be a repository. The folder
   * may have it applied or not.
   */
  public static Change diff(Path folder, String diff) {
    requireNonNull(diff, "diff");
    return given(folder, "the given diff", () -> Diff.parse(diff));
  }

  /** As {@link #diff}, from a file. */
  public static Change diffFile(Path folder, Path file) {
    return given(folder, file.toString(), () -> ReviewFiles.diff(file));
  }

  /**
   * The same change in git, less the secrets that a run noted at its start. Otherwise the secrets
   * are the files that git ignores when the review starts.
   *
   * @param file {@code runs/<id>/secrets} in the run's state folder
   */
  public Change withSecrets(Path file) {
    Optional<Path> given = Optional.of(file.toAbsolutePath());
    return new Change((checkouts, earlier) -> resolver.resolve(checkouts, earlier.or(() -> given)));
  }

  private static Change given(Path folder, String description, Supplier<Diff> diff) {
    Path root = folder.toAbsolutePath();
    return new Change((checkouts, secrets) -> ResolvedChange.ofDiff(root, description, diff));
  }

  private static Change inGit(Path project, Function<GitChangeReader, ResolvedChange> read) {
    Path folder = project.toAbsolutePath();
    return new Change(
        (checkouts, secrets) -> read.apply(new GitChangeReader(folder, secrets, checkouts)));
  }

  ResolvedChange resolve(Function<Path, Checkout> checkouts) {
    return resolver.resolve(checkouts, Optional.empty());
  }
}
