package dev.muster.orchestration.workspace.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.muster.core.git.internal.ChangedFile;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import dev.muster.core.git.internal.Secrets;
import dev.muster.core.text.internal.Excerpts;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Decides which changed files stay out of a workspace's trees and branches. Every call blocks.
 *
 * @param git set to the workspace, and to the index of its last save
 * @param commits false in place, where a file stays in the user's folder whatever we decide, and so
 *     is better shown with its keys masked than not shown
 */
record LeftOutFiles(Git git, Path root, WorkspaceSecrets secrets, boolean commits) {
  enum Reason {
    SECRET("were ignored or copied, and are ignored no longer"),
    COPY("equal one that was ignored or copied"),
    KEY("hold a key from a file that was ignored or copied"),
    LOCAL("only work on this machine, as a link out of the project does");

    private final String words;

    Reason(String words) {
      this.words = words;
    }

    String describe(List<GitPath> paths) {
      return "files that "
          + words
          + " are left out of the work: "
          + Excerpts.some(paths.stream().map(GitPath::toString).toList());
    }
  }

  /** Of files in the workspace, those that stay out. */
  Map<GitPath, Reason> among(List<GitPath> changed, List<GitPath> added) {
    Map<GitPath, Reason> found = new LinkedHashMap<>();
    if (changed.isEmpty() && added.isEmpty()) {
      return found;
    }
    secrets.add(secrets.rule().withEditsIn(root));
    Secrets rule = secrets.rule();
    Set<GitPath> local =
        commits
            ? MachineLocalFiles.among(added, () -> git.run("ls-files", "-z").paths())
            : Set.of();
    for (List<GitPath> paths : List.of(changed, added)) {
      for (GitPath path : paths) {
        if (rule.hasName(path.name())) {
          found.put(path, Reason.SECRET);
        } else if (local.contains(path)) {
          found.put(path, Reason.LOCAL);
        } else {
          reason(ChangedFile.read(root, path)).ifPresent(reason -> found.put(path, reason));
        }
      }
    }
    if (commits && !found.isEmpty()) {
      EncryptedFiles.among(git, List.copyOf(found.keySet())).forEach(found::remove);
    }
    return found;
  }

  /** Why a file that is in a commit should not be; empty if it may. */
  Optional<Reason> reason(ChangedFile file) {
    Secrets rule = secrets.rule();
    if (rule.covers(file) && !EncryptedFiles.isCipherText(file)) {
      return Optional.of(Reason.COPY);
    }
    if (commits && rule.hasKeyIn(file.start())) {
      return Optional.of(Reason.KEY);
    }
    return commits && MachineLocalFiles.isLinkOut(file) && !isProjectsOwn(file)
        ? Optional.of(Reason.LOCAL)
        : Optional.empty();
  }

  /** A link that the project already has may be moved. */
  private boolean isProjectsOwn(ChangedFile link) {
    String entry =
        "120000 "
            + git.runWithInput(link.start().getBytes(ISO_8859_1), "hash-object", "--stdin").text();
    return git.run("ls-files", "-z", "--stage").paths().stream()
        .anyMatch(known -> known.raw().startsWith(entry));
  }
}
