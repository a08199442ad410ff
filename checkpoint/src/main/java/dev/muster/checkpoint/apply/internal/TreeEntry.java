package dev.muster.checkpoint.apply.internal;

import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A path in which two of git's trees differ.
 *
 * @param from the path that it was renamed from, or else the same
 * @param before its mode, a space and its object's id; all zeros where there is none
 */
public record TreeEntry(GitPath from, GitPath path, String before, String after) {
  /** Blocks. */
  public static List<TreeEntry> between(Git git, String from, String to, boolean findRenames) {
    List<TreeEntry> entries = new ArrayList<>();
    if (from.equals(to)) {
      return entries;
    }
    Iterator<GitPath> fields =
        git.run(
                "diff-tree",
                "-r",
                "-z",
                "--ignore-submodules=none",
                findRenames ? "-M" : "--no-renames",
                from,
                to)
            .paths()
            .iterator();
    while (fields.hasNext()) {
      String[] parts = fields.next().raw().substring(1).split(" ", -1);
      GitPath first = fields.next();
      GitPath path = parts[4].startsWith("R") ? fields.next() : first;
      entries.add(new TreeEntry(first, path, parts[0] + " " + parts[2], parts[1] + " " + parts[3]));
    }
    return entries;
  }

  public static boolean isAbsent(String side) {
    return side.startsWith("000000");
  }

  public static boolean isFile(String side) {
    return side.startsWith("100");
  }

  public static String objectOf(String side) {
    return side.substring(side.indexOf(' ') + 1);
  }

  public boolean isSubmodule() {
    return before.startsWith("160000") || after.startsWith("160000");
  }

  public boolean isRename() {
    return !from.equals(path);
  }

  /** Itself; or, of a rename, the deletion and the addition. */
  public Stream<TreeEntry> withoutRename() {
    String absent = before.replaceAll("\\w", "0");
    return isRename()
        ? Stream.of(
            new TreeEntry(from, from, before, absent), new TreeEntry(path, path, absent, after))
        : Stream.of(this);
  }

  /** What {@code git update-index --index-info} needs to make the path as it is after. */
  public GitPath indexInfo() {
    return new GitPath(after + "\t" + path.raw());
  }
}
