package dev.muster.review.change.internal;

import dev.muster.core.MusterException;
import dev.muster.review.change.internal.domain.ParsedDiff;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;

/**
 * A change that has been read.
 *
 * @param root the folder that its paths start from, where reviewers work
 * @param description what was compared, such as "the changes since main"
 */
public record Loaded(ParsedDiff diff, Path root, String description) {
  /** A diff that the host hands over. */
  public static Loaded handedOver(Path folder, String description, Supplier<ParsedDiff> parse) {
    requireFolder(folder);
    return new Loaded(parse.get(), folder, description);
  }

  static void requireFolder(Path folder) {
    if (!Files.isDirectory(folder)) {
      throw new MusterException("the project " + folder + " is not a folder");
    }
  }
}
