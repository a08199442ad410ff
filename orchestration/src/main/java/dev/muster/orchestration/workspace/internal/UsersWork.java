package dev.muster.orchestration.workspace.internal;

import dev.muster.core.files.internal.TempFolder;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import dev.muster.core.git.internal.Secrets;
import dev.muster.orchestration.run.domain.RunSpec;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The user's checkout as it is now, for a run to start from or to merge. Of their repository, only
 * the objects are written. Every call blocks.
 */
record UsersWork(UserRepository user, StateLayout state) {
  /** Nobody has chosen to commit such a file, so it is a secret even if git does not ignore it. */
  private static final Pattern CREDENTIALS =
      Pattern.compile(
          "(?is)(.*/)?(\\.env(\\.(?!(example|sample|template|dist)$)[^/]+)?"
              + "|\\.(envrc|netrc|npmrc|pypirc|pgpass)|id_(rsa|dsa|ecdsa|ed25519)|[^/]+\\.(pem|p12|pfx|key))");

  /**
   * A commit on {@code HEAD} with the files as they are, but for secrets; or {@code HEAD} itself,
   * if that has them all.
   *
   * @param known the run's secrets so far
   */
  String commit(RunSpec spec, Secrets known, Consumer<String> notices) {
    user.requireSettled();
    try (TempFolder scratch = TempFolder.in(TempFolder.systemFolder(), "muster-checkout-")) {
      WorkspaceSecrets secrets = WorkspaceSecrets.open(scratch.path(), () -> known);
      // Notes with a link choose the rule for what is committed, and not the one for work in place.
      WorkspaceNotes notes = new WorkspaceNotes(".git", Set.of(), Map.of(), Map.of());
      TreeRecorder recorder =
          new TreeRecorder(user.git(), user.root(), scratch.path(), notes, secrets, notices);
      UncheckedIo.run(() -> recorder.begin(user.gitPath("index"), Set.of()));
      recorder.startFrom(user.head());
      secrets.add(secrets(recorder.rule().git(), spec));
      String tree = recorder.recordAsFound();
      return tree.equals(GitCommands.treeOf(user.git(), user.head()))
          ? user.head()
          : GitCommands.commitTree(
              user.git().asMuster(), tree, "Keep the user's uncommitted work\n", user.head());
    }
  }

  /**
   * By both indexes, since an ignored file may have been staged by force, or taken out of the index
   * while {@code HEAD} still has it.
   */
  private Secrets secrets(Git atHead, RunSpec spec) {
    List<GitPath> named =
        Stream.concat(
                spec.copy().stream().flatMap(glob -> CopiedFiles.matching(user, glob).stream()),
                atHead.others().stream().filter(path -> CREDENTIALS.matcher(path.name()).matches()))
            .toList();
    return Stream.of(user.git(), atHead)
        .map(git -> Secrets.ignoredIn(git, user.root(), List.of(state.root())))
        .reduce(Secrets.copiedTo(atHead, user.root(), named), Secrets::plus);
  }
}
