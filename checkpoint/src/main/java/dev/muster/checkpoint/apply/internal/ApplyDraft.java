package dev.muster.checkpoint.apply.internal;

import dev.muster.core.MusterException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * What a folder's files are to become, worked out from how they are just now.
 *
 * @param files a folder that holds each of the paths as it is to be, but for those that are removed
 * @param added those of the paths at which there is thought to be no file
 * @param conflicts with any, nothing is written
 * @param note stored with the apply, and given to later ones while it is not taken back
 * @param beforeCommit puts the commit's objects in the repository, and gives its message
 */
public record ApplyDraft(
    Path files,
    List<String> paths,
    Set<String> added,
    Set<String> removed,
    List<String> conflicts,
    List<String> notices,
    String note,
    Optional<UserCommit> commit,
    Supplier<String> beforeCommit) {

  /** There can be no draft, for a reason that the user can mend. */
  public static final class Refused extends MusterException {
    public Refused(String reason) {
      super(reason);
    }
  }
}
