package dev.muster.orchestration.workspace.spi;

import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import java.util.List;

/**
 * The place where one run works. Its methods are called one at a time on the executor for blocking
 * work, while no member is working.
 */
public interface Workspace {
  Site site();

  /**
   * Keeps what has changed since the last save.
   *
   * @param byMember false after a command, whose new files are by-products and are left out until a
   *     member changes them
   */
  Snapshot save(String message, boolean byMember);

  /** The diff from the start to the last save, cut to about this many characters if it says so. */
  String diff(int limit);

  /** What the user should be told, since this was last asked. */
  default List<String> takeNotices() {
    return List.of();
  }
}
