package dev.muster.review.change.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.MusterException;
import dev.muster.core.checkout.internal.AgentConfiguration;
import dev.muster.core.checkout.internal.Checkout;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitFiles;
import dev.muster.core.git.internal.GitPath;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.review.change.domain.Diff;
import dev.muster.review.change.internal.domain.FileDiff;
import dev.muster.review.change.internal.domain.FileVersions;
import dev.muster.review.change.internal.domain.ParsedDiff;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Builds the trees on the two sides of a diff that a host handed over, whether its folder has it
 * applied or not. A file that fits neither side stays as it is after the change, and is absent
 * before it, so no configuration of unknown origin is loaded. Every call blocks.
 */
final class GivenDiffTrees {
  private static final String PLAIN_FILE = "100644";

  private final Checkout checkout;
  private final Git git;
  private final Map<String, String> modes = new HashMap<>();
  private final List<GitPath> before = new ArrayList<>();
  private final List<GitPath> after = new ArrayList<>();

  GivenDiffTrees(Checkout checkout) {
    this.checkout = checkout;
    this.git = checkout.git();
  }

  ResolvedChange.Trees build(ParsedDiff diff) throws IOException {
    List<String> notices = new ArrayList<>();
    String folderTree;
    try {
      folderTree = checkout.record(checkout.findSecrets()).tree();
    } catch (MusterException tooLarge) {
      notices.add("reviewers could open only the diff's new files, since " + tooLarge.getMessage());
      folderTree = git.run("mktree").text();
    }
    for (GitPath entry : git.run("ls-tree", "-r", "-z", folderTree).paths()) {
      String[] fields = entry.name().split("[ \t]", 4);
      modes.put(fields[3], fields[0]);
    }
    String removal = "0 " + "0".repeat(folderTree.length());
    List<String> unfit = new ArrayList<>();
    List<String> configuration =
        modes.keySet().stream().filter(AgentConfiguration::includes).toList();
    for (FileDiff file : diff.files()) {
      if (!modes.containsKey(file.path())) {
        // The diff may have been made in a folder above this one, or below it.
        configuration.stream()
            .filter(path -> path.endsWith("/" + file.path()) || file.path().endsWith("/" + path))
            .forEach(path -> before.add(GitPath.named(removal + "\t" + path)));
      }
      Optional<FileVersions> versions = FileVersions.of(file, this::read);
      if (versions.isEmpty()) {
        before.add(GitPath.named(removal + "\t" + file.path()));
        if (!file.isOpaque()) {
          unfit.add(file.path());
        }
      } else {
        List<GitPath> other = versions.get().applied() ? before : after;
        versions
            .get()
            .otherVersion()
            .forEach((path, text) -> other.add(entry(path, text, removal)));
      }
    }
    if (!unfit.isEmpty()) {
      notices.add(
          "the diff does not fit "
              + Excerpts.some(unfit)
              + " in the folder, so what reviewers could open may differ from it");
    }
    Git.Output head = git.attempt("rev-parse", "--quiet", "--verify", "HEAD^{commit}");
    return new ResolvedChange.Trees(
        checkout.edit(folderTree, before),
        checkout.edit(folderTree, after),
        Optional.of(head.text()).filter(commit -> head.succeeded()),
        notices);
  }

  /** Only what git listed is read, so a path in the diff cannot lead out of the folder. */
  private Optional<String> read(String path) {
    return isFile(path)
        ? GitFiles.read(FileNames.resolve(checkout.source(), path), Diff.MAX_SIZE)
            .map(bytes -> new String(bytes, UTF_8))
        : Optional.empty();
  }

  private boolean isFile(String path) {
    return modes.getOrDefault(path, "").startsWith("100");
  }

  /** Git passes over a path that leaves the folder or enters its own. */
  private GitPath entry(String path, Optional<String> text, String removal) {
    String object =
        text.map(
                content ->
                    git.runWithInput(content.getBytes(UTF_8), "hash-object", "-w", "--stdin")
                        .text())
            .map(blob -> (isFile(path) ? modes.get(path) : PLAIN_FILE) + " " + blob)
            .orElse(removal);
    return GitPath.named(object + "\t" + path);
  }
}
