package dev.muster.core.guard.internal;

import dev.muster.core.git.internal.Git;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The check for a checkout that only sessions which may not edit work in. They can share it: the
 * first turn to end takes back whatever has changed.
 */
public final class CheckoutCheck implements EditCheck {
  private final Path folder;
  private final TakeBack takeBack;

  /**
   * Takes the checkout as it is now for what it should stay. Blocks.
   *
   * @param git set to the folder, and to an index that agents cannot find there
   * @param copies a folder for the files that differ from that index
   */
  public CheckoutCheck(Path folder, Git git, Path copies, Path keptUnder) throws IOException {
    this.folder = folder;
    // Until git may refresh its index, each look reads every file that is as new as that.
    Git refreshing = git.with("GIT_OPTIONAL_LOCKS", "1");
    takeBack =
        new TakeBack(
            Baseline.take(new FolderListing(folder, Optional.of(refreshing)), copies),
            keptUnder,
            false);
  }

  @Override
  public Path before(String turn) {
    return folder;
  }

  @Override
  public synchronized Findings after(String turn, Calls calls) throws IOException {
    Files.createDirectories(folder);
    return takeBack.of(change -> true, true);
  }
}
