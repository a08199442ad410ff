package dev.muster.orchestration.fleet.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.git.internal.Git;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves the content that Git LFS keeps outside commits. Its own hook would push that, but hooks are
 * off; and it would fetch from {@code origin}, which need not be the remote. Every call blocks.
 *
 * @param address a URL, a path, or the name of one of the repository's remotes
 */
record LfsTransfer(Git git, String address) {
  private static final Logger LOG = LoggerFactory.getLogger(LfsTransfer.class);

  /** As many as fit on any command line. */
  private static final int COMMITS_AT_ONCE = 200;

  /**
   * Uploads what a push is about to need, as the hook does.
   *
   * @param from the commit that the branch has on the remote
   * @param saves the new commits that have files
   * @return what Git LFS said, if it failed
   */
  Optional<Git.Output> push(
      String ref, Optional<String> from, String to, Collection<String> saves) {
    if (!haveAttribute(saves) || !isInstalled()) {
      return Optional.empty();
    }
    String line = String.join(" ", ref, to, ref, from.orElse("0".repeat(to.length()))) + "\n";
    String remote = remote();
    return Optional.of(
            git.setting("lfs.locksverify", "false")
                // A clone lacks the content of old commits, which no worker needs either.
                .setting("lfs.allowincompletepush", "true")
                .attempt(line.getBytes(UTF_8), "lfs", "pre-push", remote, remote))
        .filter(pushed -> !pushed.succeeded());
  }

  /**
   * Downloads the content of a commit that has been fetched, and of those before it that are new
   * here. If that fails, a checkout asks {@code origin}, and names what it lacks.
   */
  void fetch(String commit) {
    if (!isInstalled()) {
      return;
    }
    List<String> commits =
        git.run(
                "rev-list",
                commit,
                "--not",
                "--exclude=muster/*",
                "--branches",
                "--exclude=*/muster/*",
                "--remotes",
                "--")
            .text()
            .lines()
            .toList();
    for (int i = 0; i < commits.size(); i += COMMITS_AT_ONCE) {
      List<String> some = commits.subList(i, Math.min(commits.size(), i + COMMITS_AT_ONCE));
      if (haveAttribute(some)) {
        Git.Output fetched = git.attempt(words(Stream.of(List.of("lfs", "fetch", remote()), some)));
        if (!fetched.succeeded()) {
          LOG.warn("Git LFS could not fetch all from {}", GitRemote.name(address));
        }
      }
    }
  }

  /** Where it is not, files are committed as they are. */
  private boolean isInstalled() {
    return git.attempt("config", "--get-regexp", "^filter\\.lfs\\.(clean|process)$").succeeded();
  }

  private boolean haveAttribute(Collection<String> commits) {
    return git.attempt(
            words(
                Stream.of(
                    List.of("grep", "--quiet", "-F", "filter=lfs"),
                    commits,
                    List.of("--", ":(glob)**/.gitattributes"))))
        .succeeded();
  }

  private static String[] words(Stream<Collection<String>> parts) {
    return parts.flatMap(Collection::stream).toArray(String[]::new);
  }

  /** Git LFS takes a name or a URL, and no path. */
  private String remote() {
    if (address.matches("(?s)[^/\\\\]{2,}:.*")
        || git.attempt("remote", "get-url", address).succeeded()) {
      return address;
    }
    Path root = Path.of(git.run("rev-parse", "--show-toplevel").text());
    return "file://" + root.resolve(address).normalize().toUri().getRawPath();
  }
}
