package dev.muster.orchestration.chat.internal;

import dev.muster.orchestration.workspace.domain.ProjectId;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import java.util.List;
import java.util.Optional;

/** What the journal has of a chat beside its session. Names here are the stored format. */
sealed interface ChatEvent {
  /**
   * Always the first.
   *
   * @param folder the project's, as the host named it
   * @param project empty if that was in no repository with a commit
   * @param worktree empty if the chat works in the project's folder
   * @param copy the files that a new worktree is given
   */
  record ChatStarted(
      String folder, Optional<ProjectId> project, Optional<Site> worktree, List<String> copy)
      implements ChatEvent {}

  /** The worktree's files were committed. */
  record WorktreeSaved(Snapshot save) implements ChatEvent {}
}
