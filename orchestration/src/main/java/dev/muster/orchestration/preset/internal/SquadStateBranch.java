package dev.muster.orchestration.preset.internal;

import dev.muster.core.MusterException;
import dev.muster.core.git.internal.Git;
import dev.muster.orchestration.preset.internal.domain.SquadTexts;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The branch on which a Squad may keep its decisions, in place of its folder. */
final class SquadStateBranch {
  static final String NAME = "squad-state";

  private SquadStateBranch() {}

  /** A file on that branch. A fresh clone has only the remote's. */
  static Optional<String> read(Path project, String file, int mostBytes) throws Unreadable {
    try {
      Git git = Git.find(project).with("GIT_NO_LAZY_FETCH", "1").within(Duration.ofSeconds(30));
      for (String refs : List.of("refs/heads/", "refs/remotes/origin/")) {
        String blob = refs + NAME + ":" + file;
        if (git.attempt("cat-file", "-e", blob).succeeded()) {
          Git.Output content = git.head(mostBytes, "cat-file", "blob", blob);
          if (content.isCut()) {
            throw new Unreadable(
                "it is larger than the limit of " + mostBytes / TextFiles.MIB + " MiB");
          }
          return Optional.of(SquadTexts.tidy(content.text()));
        }
      }
      return Optional.empty();
    } catch (MusterException e) {
      throw new Unreadable("the branch " + NAME + " cannot be read: " + e.getMessage(), e);
    }
  }
}
