package dev.muster.core.guard.internal;

import dev.muster.core.files.internal.TempFolder;
import dev.muster.core.permission.domain.PermissionPolicy;
import java.nio.file.Path;
import java.util.Optional;

/**
 * What is checked of a session's turns.
 *
 * @param edits given if they may not edit
 * @param usersCheckout given if the agent works elsewhere, and must keep out of it
 */
public record TurnChecks(Optional<EditCheck> edits, Optional<Path> usersCheckout) {
  public static final TurnChecks NONE = new TurnChecks(Optional.empty(), Optional.empty());

  /** For a session in a folder that the host chose. */
  public static TurnChecks inUsersFolder(Path folder, PermissionPolicy policy) {
    return policy.mayEdit()
        ? NONE
        : new TurnChecks(
            Optional.of(
                new UsersFolderCheck(
                    folder, TempFolder.systemFolder(), policy == PermissionPolicy.NO_EDITS)),
            Optional.empty());
  }
}
