package dev.muster.core.files.spi;

import dev.muster.core.files.internal.InactiveWatch;
import dev.muster.core.files.internal.SystemFileEvents;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * Tells which files have changed, so that a tree need not be scanned. An IDE can supply its own.
 *
 * <p>Paths are relative to the root, with {@code /} between names; the root itself is the empty
 * string. An event is only a reason to look, so a needless one does no harm. A missing one does: a
 * source that cannot be sure says so from {@link Watch#flush}, and the tree is then scanned.
 * Methods are called from any thread, and may block. The test kit's {@code FileEventsContract}
 * checks an implementation.
 */
public interface FileEvents {
  /**
   * The operating system's events, on Linux's local file systems. Elsewhere, and past the system's
   * limit of watches, trees are scanned. It cannot see a write through {@code mmap}, through a hard
   * link outside the tree, or by another machine. All of its watches share two threads, which live
   * only while one is open.
   */
  static FileEvents system() {
    return new SystemFileEvents();
  }

  /** No events: every look at a tree is a scan. */
  static FileEvents none() {
    return (root, changed) -> new InactiveWatch();
  }

  /**
   * Starts to watch a tree.
   *
   * @param changed takes a path that was created, written, removed, renamed or given another mode.
   *     A folder stands for all that is in it, so the empty path makes up for lost events. It may
   *     be called from any thread, and does not block.
   */
  Watch watch(Path root, Consumer<String> changed);

  /** One tree's events. */
  interface Watch extends AutoCloseable {
    /**
     * Asks for the events of a folder's own entries. It is called before each time that the folder
     * is listed. A source that watches the whole tree anyway has nothing to do.
     */
    default void cover(String folder) {}

    /**
     * Waits until every change that was made before this call has been told.
     *
     * @return false if that cannot be promised
     */
    boolean flush();

    /** Stops the events. Safe to repeat. */
    @Override
    void close();
  }
}
