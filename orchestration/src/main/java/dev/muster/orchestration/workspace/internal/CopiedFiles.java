package dev.muster.orchestration.workspace.internal;

import static java.util.Objects.requireNonNull;

import dev.muster.core.MusterException;
import dev.muster.core.files.internal.PortableFiles;
import dev.muster.core.git.internal.GitPath;
import dev.muster.core.text.internal.Excerpts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Copies files such as {@code .env} from the user's checkout. Blocks. */
final class CopiedFiles {
  private CopiedFiles() {}

  /**
   * Gives the paths that were copied.
   *
   * @param globs git's, from the root; a folder stands for all in it
   */
  static Set<GitPath> copy(
      UserRepository user, List<String> globs, Path folder, Consumer<String> notices)
      throws IOException {
    Set<GitPath> copied = new HashSet<>();
    for (String glob : globs) {
      List<GitPath> matches = matching(user, glob);
      if (matches.isEmpty()) {
        notices.accept(
            "nothing was copied for '"
                + Excerpts.line(glob, 100)
                + "': no untracked file matches it");
      }
      for (GitPath path : matches) {
        if (copied.contains(path) || copy(path, user.root(), folder)) {
          copied.add(path);
        } else {
          notices.accept(
              Excerpts.line(path.toString(), 200)
                  + " was not copied: "
                  + (path.isFolder()
                      ? "it is a git repository"
                      : "the worktree has something else at that path"));
        }
      }
    }
    return copied;
  }

  static List<GitPath> matching(UserRepository user, String glob) {
    return user.git()
        .run("ls-files", "-z", "--others", "--", ":(glob)" + glob, ":(glob)" + glob + "/**")
        .paths();
  }

  private static boolean copy(GitPath path, Path from, Path to) throws IOException {
    Path source =
        path.under(from)
            .orElseThrow(
                () ->
                    new MusterException(
                        "cannot copy " + path + ": the platform's charset cannot name it"));
    Path target = to.resolve(from.relativize(source));
    Path parent = requireNonNull(target.getParent());
    // A committed file may not be replaced, nor a committed link followed out of the worktree.
    if (path.isFolder()
        || Files.exists(target, LinkOption.NOFOLLOW_LINKS)
        || !PortableFiles.real(parent).equals(parent)) {
      return false;
    }
    Files.createDirectories(parent);
    Files.copy(source, target, LinkOption.NOFOLLOW_LINKS, StandardCopyOption.COPY_ATTRIBUTES);
    return true;
  }
}
