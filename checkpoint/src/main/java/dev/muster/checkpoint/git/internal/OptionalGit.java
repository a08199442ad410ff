package dev.muster.checkpoint.git.internal;

import dev.muster.core.MusterException;
import dev.muster.core.git.internal.Git;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Git, where there is one. It is looked for once. Thread-safe. */
public final class OptionalGit {
  private @Nullable Git found;
  private boolean searched;

  /** Empty if git is missing or too old. Blocks. */
  synchronized Optional<Git> in(Path folder) {
    if (!searched) {
      searched = true;
      try {
        found = Git.find(folder).with("GIT_NO_LAZY_FETCH", "1");
      } catch (MusterException none) {
        searched = !Thread.currentThread().isInterrupted();
      }
    }
    return Optional.ofNullable(found).map(git -> git.in(folder));
  }
}
