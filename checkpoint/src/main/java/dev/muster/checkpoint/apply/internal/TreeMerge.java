package dev.muster.checkpoint.apply.internal;

import dev.muster.core.MusterException;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Git's own merge of three trees.
 *
 * @param conflicts as the tree names them
 */
public record TreeMerge(String tree, List<GitPath> conflicts) {
  /** Git moves a file that is in a folder's way to its name, a tilde and a commit's id. */
  private static final Pattern MOVED_ASIDE = Pattern.compile("~[0-9a-f]{40,64}(_\\d+)?$");

  /** Before 2.40 git cannot be told the base, so each tree is given a commit. Blocks. */
  public static TreeMerge of(Git git, String base, String ours, String theirs) {
    if (base.equals(ours) || base.equals(theirs) || ours.equals(theirs)) {
      return new TreeMerge(base.equals(ours) ? theirs : ours, List.of());
    }
    // A file that followed its folder would be moved as the index has it, without later edits.
    Git as =
        git.asMuster()
            .setting("merge.renames", "true")
            .setting("merge.directoryRenames", "conflict");
    String parent = as.run("commit-tree", "-m", "base", base).text();
    Git.Output merged =
        as.attempt(
            "merge-tree",
            "--write-tree",
            "-z",
            "--name-only",
            "--no-messages",
            as.run("commit-tree", "-m", "ours", "-p", parent, ours).text(),
            as.run("commit-tree", "-m", "theirs", "-p", parent, theirs).text());
    List<GitPath> fields = merged.paths();
    if (fields.isEmpty()) {
      throw new MusterException("git merge-tree failed: " + merged.errors());
    }
    List<GitPath> conflicts = fields.subList(1, fields.size());
    if (!merged.succeeded() && conflicts.isEmpty()) {
      // A folder was moved two ways, and git names no file.
      conflicts =
          TreeEntry.between(git, base, theirs, false).stream().map(TreeEntry::path).toList();
    }
    return new TreeMerge(fields.get(0).raw(), conflicts);
  }

  /** The conflicts, as the user knows them. */
  public Stream<String> names() {
    return conflicts.stream().map(path -> MOVED_ASIDE.matcher(path.name()).replaceFirst(""));
  }

  /** Whether nothing in it is left to resolve. */
  public boolean isClean() {
    return conflicts.isEmpty();
  }

  /** What it changes of one side, but for the conflicts. Blocks. */
  public List<TreeEntry> since(Git git, String side) {
    Set<String> open = names().collect(Collectors.toSet());
    return TreeEntry.between(git, side, tree, false).stream()
        .filter(entry -> !open.contains(MOVED_ASIDE.matcher(entry.path().name()).replaceFirst("")))
        .toList();
  }
}
