package dev.muster.review.change.internal;

import dev.muster.core.MusterException;
import dev.muster.core.checkout.internal.Checkout;
import dev.muster.review.change.domain.Diff;
import dev.muster.review.change.internal.domain.ParsedDiff;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A change that has been read.
 *
 * @param messages those of its commits; empty if it has none
 * @param root the folder that its paths start from
 * @param description what was compared, such as "the changes since main"
 * @param trees empty for a diff that a host handed over, whose trees a checkout must build
 */
public record ResolvedChange(
    ParsedDiff diff, String messages, Path root, String description, Optional<Trees> trees) {
  /**
   * The files on each side of a change, as trees or commits.
   *
   * @param head the commit whose history leads up to the change
   */
  public record Trees(String before, String after, Optional<String> head, List<String> notices) {}

  /** A diff that the host hands over. */
  public static ResolvedChange ofDiff(Path folder, String description, Supplier<Diff> diff) {
    requireFolder(folder);
    return new ResolvedChange(ParsedDiff.of(diff.get()), "", folder, description, Optional.empty());
  }

  /** The last commit of a change that was read from git. */
  public Optional<String> commit() {
    return trees.flatMap(Trees::head);
  }

  /** Its trees, which a checkout of its folder then holds. Blocks. */
  public Trees treesIn(Checkout checkout) throws IOException {
    return trees.isPresent() ? trees.get() : new GivenDiffTrees(checkout).build(diff);
  }

  static void requireFolder(Path folder) {
    if (!Files.isDirectory(folder)) {
      throw new MusterException("the project " + folder + " is not a folder");
    }
  }
}
