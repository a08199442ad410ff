package dev.muster.core.git.internal;

import dev.muster.core.files.internal.FileNames;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A worktree as git lists it. Its folder may be gone.
 *
 * @param ref the branch that it has checked out, by its full name
 */
public record ListedWorktree(Path folder, Optional<String> ref, boolean locked, boolean bare) {
  /** All of a repository's, the main one first. */
  public static List<ListedWorktree> all(Git git) {
    String listing = FileNames.decode(git.run("worktree", "list", "--porcelain", "-z").bytes());
    return Stream.of(listing.split("\0\0", -1))
        .filter(entry -> !entry.isEmpty())
        .map(entry -> of(List.of(entry.split("\0", -1))))
        .toList();
  }

  private static ListedWorktree of(List<String> fields) {
    return new ListedWorktree(
        FileNames.path(FileSystems.getDefault(), value(fields, "worktree ").orElseThrow()),
        value(fields, "branch "),
        value(fields, "locked").isPresent(),
        fields.contains("bare"));
  }

  private static Optional<String> value(List<String> fields, String label) {
    return fields.stream()
        .filter(field -> field.startsWith(label))
        .map(field -> field.substring(label.length()))
        .findFirst();
  }
}
