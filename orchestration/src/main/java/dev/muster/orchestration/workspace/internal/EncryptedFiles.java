package dev.muster.orchestration.workspace.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.muster.core.git.internal.ChangedFile;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitFiles;
import dev.muster.core.git.internal.GitPath;
import dev.muster.core.git.internal.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves filters that encrypt files, such as git-crypt's. Every call blocks. */
final class EncryptedFiles {
  private static final Logger LOG = LoggerFactory.getLogger(EncryptedFiles.class);
  private static final String GIT_CRYPT = "git-crypt";

  /** What git itself, or Git LFS, keeps in a git folder. */
  private static final Pattern GITS_OWN =
      Pattern.compile(
          "[A-Z_]+|.*\\.lock|(config|gc|index|packed-refs|sharedindex|fsmonitor|rebase|next-index)([.-].*)?"
              + "|branches|common|commondir|description|gitdir|hooks|info|lfs|locked|logs|lost-found|modules"
              + "|objects|refs|reftable|remotes|rr-cache|sequencer|shallow|svn|worktrees");

  private EncryptedFiles() {}

  /**
   * Such a filter looks for its key in the checkout's own git folder, which in a new worktree has
   * none. So all that other programs keep in the user's is linked there: a key is not copied, and
   * goes when the user locks the repository.
   */
  static void shareKeys(UserRepository user, Path worktree) throws IOException {
    Optional<Path> from = GitFiles.gitFolder(user.root());
    Optional<Path> to = GitFiles.gitFolder(worktree);
    if (from.isEmpty() || to.isEmpty()) {
      return;
    }
    List<Path> others;
    try (Stream<Path> all = Files.list(from.get().toRealPath())) {
      others =
          all.filter(entry -> !GITS_OWN.matcher(String.valueOf(entry.getFileName())).matches())
              .toList();
    }
    if (others.isEmpty() || !hasFilter(user.git())) {
      return;
    }
    Path own = to.get().toRealPath();
    for (Path entry : others) {
      Path link = own.resolve(entry.getFileName());
      try {
        if (!Files.exists(link, NOFOLLOW_LINKS)) {
          Files.createSymbolicLink(link, own.relativize(entry));
        }
      } catch (IOException | UnsupportedOperationException e) {
        LOG.warn("A filter that needs {} will fail in {}", entry, worktree, e);
      }
    }
  }

  private static boolean hasFilter(Git git) {
    return git.attempt("config", "--name-only", "--get-regexp", "^filter\\.")
        .text()
        .lines()
        .anyMatch(name -> !name.startsWith("filter.lfs."));
  }

  /** The files that git-crypt has decrypted in a new worktree, which must not be committed so. */
  static Secrets decryptedIn(Worktree.Handle worktree, Path folder) {
    Git git = worktree.git();
    return Files.exists(worktree.gitDir().resolve(GIT_CRYPT))
        ? Secrets.among(git, folder, among(git, git.run("ls-files", "-z").paths()), List.of())
        : Secrets.NONE;
  }

  /** Those of these files that git-crypt would encrypt as they are stored. */
  static List<GitPath> among(Git git, List<GitPath> paths) {
    // For each, git prints its path, the attribute's name and the value.
    String[] fields =
        new String(
                git.runWithInput(GitPath.join(paths), "check-attr", "-z", "--stdin", "filter")
                    .bytes(),
                ISO_8859_1)
            .split("\0", -1);
    List<GitPath> found = new ArrayList<>();
    for (int i = 0; i + 2 < fields.length; i += 3) {
      if (fields[i + 2].startsWith(GIT_CRYPT)) {
        found.add(new GitPath(fields[i]));
      }
    }
    // An attribute whose filter is not set up, as in a locked repository, encrypts nothing.
    return found.isEmpty()
            || git.attempt("config", "--get-regexp", "^filter\\.git-crypt.*\\.clean$").succeeded()
        ? found
        : List.of();
  }

  static boolean isCipherText(ChangedFile file) {
    return file.start().startsWith("\0GITCRYPT\0");
  }
}
