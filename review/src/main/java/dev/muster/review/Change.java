package dev.muster.review;

import static java.util.Objects.requireNonNull;

import dev.muster.core.machine.internal.Checks;
import dev.muster.review.change.internal.GitChanges;
import dev.muster.review.change.internal.Loaded;
import dev.muster.review.change.internal.domain.ParsedDiff;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What is to be reviewed. Immutable. Nothing is read until a review starts, and nothing in the
 * repository is ever written.
 *
 * <p>Reviewers work in the folder as it is, so for commits that are not checked out, the files that
 * they open for context may differ from the diff.
 */
public final class Change {
  private final Supplier<Loaded> loader;

  private Change(Supplier<Loaded> loader) {
    this.loader = loader;
  }

  /** From one commit to another, as {@code git diff from to}. */
  public static Change commits(Path project, String from, String to) {
    Checks.notBlank("the base", from);
    Checks.notBlank("the commit", to);
    return inGit(project, git -> git.commits(from, to));
  }

  /** A branch's commits since it left its base, as {@code git diff base...branch}. */
  public static Change branch(Path project, String base, String branch) {
    Checks.notBlank("the base", base);
    Checks.notBlank("the branch", branch);
    return inGit(project, git -> git.branch(base, branch));
  }

  /** Staged and unstaged edits, and new files that git does not ignore. */
  public static Change uncommitted(Path project) {
    return since(project, "HEAD");
  }

  /** The current branch's commits since it left this base, and the uncommitted work with them. */
  public static Change since(Path project, String base) {
    Checks.notBlank("the base", base);
    return inGit(project, git -> git.since(Optional.of(base)));
  }

  /** As {@link #since}, from the remote's default branch, else main, else master, else HEAD. */
  public static Change sinceDefaultBranch(Path project) {
    return inGit(project, git -> git.since(Optional.empty()));
  }

  /** A unified diff whose paths start from this folder, which need not be a repository. */
  public static Change diff(Path folder, String diff) {
    requireNonNull(diff, "diff");
    Path root = folder.toAbsolutePath();
    return new Change(
        () -> Loaded.handedOver(root, "the given diff", () -> ParsedDiff.parse(diff)));
  }

  /** As {@link #diff}, from a file. */
  public static Change diffFile(Path folder, Path file) {
    Path root = folder.toAbsolutePath();
    String description = file.toString();
    return new Change(
        () -> Loaded.handedOver(root, description, () -> ParsedDiff.of(ReviewFiles.diff(file))));
  }

  private static Change inGit(Path project, Function<GitChanges, Loaded> read) {
    Path folder = project.toAbsolutePath();
    return new Change(() -> read.apply(new GitChanges(folder)));
  }

  Loaded load() {
    return loader.get();
  }
}
