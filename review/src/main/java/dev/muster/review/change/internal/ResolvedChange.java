package dev.muster.review.change.internal;

import dev.muster.core.MusterException;
import dev.muster.core.checkout.internal.Checkout;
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
 * @param sides finds the files before and after it, given a checkout of that folder
 */
public record ResolvedChange(
    ParsedDiff diff,
    String messages,
    Path root,
    String description,
    Finder sides,
    Optional<String> commit) {
  /** Blocks. */
  public interface Finder {
    Sides in(Checkout checkout) throws IOException;
  }

  /**
   * The files on each side of a change, as trees or commits.
   *
   * @param head the commit whose history leads up to the change
   */
  public record Sides(String before, String after, Optional<String> head, List<String> notices) {}

  /** A diff that the host hands over. */
  public static ResolvedChange handedOver(
      Path folder, String description, Supplier<ParsedDiff> parse) {
    requireFolder(folder);
    ParsedDiff diff = parse.get();
    return new ResolvedChange(
        diff,
        "",
        folder,
        description,
        checkout -> new GivenDiffTrees(checkout).sides(diff),
        Optional.empty());
  }

  static void requireFolder(Path folder) {
    if (!Files.isDirectory(folder)) {
      throw new MusterException("the project " + folder + " is not a folder");
    }
  }
}
