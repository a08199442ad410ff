package dev.muster.orchestration.workspace.internal;

import dev.muster.core.checkout.internal.AgentConfiguration;
import dev.muster.core.checkout.internal.AgentConfiguration.Difference;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.files.internal.Platforms;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import dev.muster.core.text.internal.Excerpts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Keeps the agents' configuration that a change brings from the reviewers of that change. */
final class BaseConfiguration {
  private BaseConfiguration() {}

  /**
   * Makes those files of a new worktree the base's, or removes them. Git is told to pass over them,
   * so that no commit takes this for a reviewer's work. Blocks.
   */
  static void putIn(
      Worktrees.Checkout worktree, String base, String commit, Consumer<String> notices)
      throws IOException {
    Git git = worktree.git();
    List<Difference> changed =
        AgentConfiguration.differences(git, base, commit).stream()
            .filter(Difference::inTree)
            .toList();
    if (changed.isEmpty()) {
      return;
    }
    List<GitPath> paths = changed.stream().map(Difference::path).toList();
    git.feed(GitPath.join(paths), "update-index", "--skip-worktree", "-z", "--stdin");
    for (GitPath path : paths) {
      Platforms.delete(FileNames.resolve(worktree.slot().folder(), path.name()));
    }
    Path index = worktree.slot().scratch().resolve("base-index");
    Git ofBase = git.with("GIT_INDEX_FILE", index.toString());
    ofBase.feed(
        GitPath.join(
            changed.stream().filter(Difference::inBase).map(Difference::indexInfo).toList()),
        "update-index",
        "-z",
        "--index-info");
    ofBase.run("checkout-index", "--all", "--force");
    Platforms.delete(index);
    notices.accept(
        "the change touches agents' configuration, which reviewers see in the diff but work without: "
            + Excerpts.some(paths.stream().map(GitPath::toString).toList()));
  }
}
