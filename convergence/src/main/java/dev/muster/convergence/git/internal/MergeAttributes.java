package dev.muster.convergence.git.internal;

import dev.muster.convergence.change.domain.Changes;
import dev.muster.convergence.change.domain.FileChange;
import dev.muster.core.git.internal.Git;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;

/** What a worktree's attributes say of how its files merge. Git is asked once about each path. */
final class MergeAttributes {
  private final Git git;
  private final Map<String, String> drivers = new HashMap<>();

  MergeAttributes(Git git) {
    this.git = git;
  }

  /** For when the attributes may have changed. */
  void forget() {
    drivers.clear();
  }

  /** These changes, with their unions named, and no hunks for a file that is merged as a whole. */
  Changes changes(String base, List<FileChange> files) {
    List<String> paths = files.stream().map(FileChange::path).toList();
    readAttributes(paths);
    return Changes.of(base, files.stream().map(this::asMerged).toList())
        .withUnionFiles(paths.stream().filter(path -> "union".equals(drivers.get(path))).toList());
  }

  private FileChange asMerged(FileChange file) {
    String driver = drivers.getOrDefault(file.path(), "");
    return driver.equals("unset") || driver.equals("binary")
        ? new FileChange(file.path(), file.origin(), file.before(), file.after(), List.of())
        : file;
  }

  private void readAttributes(List<String> paths) {
    drivers.keySet().retainAll(new HashSet<>(paths));
    List<String> unasked = paths.stream().filter(path -> !drivers.containsKey(path)).toList();
    if (!unasked.isEmpty()) {
      // A path, the attribute's name and its value, for each.
      List<String> answers =
          GitPathLists.split(
              git.runWithInput(
                  GitPathLists.join(unasked, '\0'), "check-attr", "-z", "--stdin", "merge"));
      for (int i = 0; i + 2 < answers.size(); i += 3) {
        drivers.put(answers.get(i), answers.get(i + 2));
      }
    }
  }
}
