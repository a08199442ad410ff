package dev.muster.core.files.internal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.muster.core.files.spi.FileEvents;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gathers a tree's changed paths between two looks at it. Whenever the events cannot be trusted, it
 * says that everything must be scanned. Thread-safe.
 */
public final class ChangeFeed implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ChangeFeed.class);

  /** Past this many, a scan is as quick. */
  private static final int MAX_PATHS = 20_000;

  private final Path root;
  private final Runnable onChange;
  private final FileEvents.Watch watch;
  private Set<String> paths = new HashSet<>();
  private boolean everything = true;
  private boolean announced;
  private volatile boolean broken;

  /**
   * What to look at.
   *
   * @param everything whether the whole tree must be scanned; then there are no paths
   * @param paths each stands for all that is under it. A folder among them may be new, and has no
   *     events until it is covered.
   */
  public record Changes(boolean everything, Set<String> paths) {
    public boolean isEmpty() {
      return !everything && paths.isEmpty();
    }
  }

  private ChangeFeed(FileEvents events, Path root, Runnable onChange) {
    this.root = root;
    this.onChange = onChange;
    FileEvents.Watch started;
    try {
      started = events.watch(root, this::changed);
    } catch (RuntimeException e) {
      fallBackToScanning(e);
      started = new InactiveWatch();
    }
    this.watch = started;
  }

  /**
   * Starts a feed with no folder covered. Its first {@link #take} says to scan everything.
   *
   * @param onChange runs at the first event after each take, on any thread; it must not block
   */
  public static ChangeFeed open(FileEvents events, Path root, Runnable onChange) {
    return new ChangeFeed(events, root, onChange);
  }

  /** Asks for the events of a folder's own entries. Call it before reading the folder. */
  public void cover(String folder) {
    try {
      watch.cover(folder);
    } catch (RuntimeException e) {
      fallBackToScanning(e);
    }
  }

  /**
   * Covers a folder and those under it that the filter accepts, following no link. A path that is
   * no folder is passed over.
   */
  public void coverTree(String folder, Predicate<String> wanted) {
    Deque<String> waiting = new ArrayDeque<>(List.of(folder));
    while (!waiting.isEmpty() && !(watch instanceof InactiveWatch)) {
      String next = waiting.pop();
      Path path = FileNames.resolve(root, next);
      if (!next.isEmpty() && !Files.isDirectory(path, NOFOLLOW_LINKS)) {
        continue;
      }
      cover(next);
      try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
        for (Path entry : entries) {
          if (Files.isDirectory(entry, NOFOLLOW_LINKS)) {
            String child = FileNames.child(next, FileNames.text(entry.getFileName()));
            if (wanted.test(child)) {
              waiting.push(child);
            }
          }
        }
      } catch (IOException | DirectoryIteratorException gone) {
        // Its parent will tell when that changes.
      }
    }
  }

  /** Every change made since the last take and before this call. It blocks for a moment. */
  public Changes take() {
    boolean complete;
    try {
      complete = watch.flush();
    } catch (RuntimeException e) {
      fallBackToScanning(e);
      complete = false;
    }
    synchronized (this) {
      boolean scan = everything || broken || !complete;
      Changes changes = new Changes(scan, scan ? Set.of() : Collections.unmodifiableSet(paths));
      paths = new HashSet<>();
      everything = false;
      announced = false;
      return changes;
    }
  }

  /** Makes the next take say to scan everything, as it must after a look that failed half-way. */
  public synchronized void reset() {
    everything = true;
    paths = new HashSet<>();
  }

  @Override
  public void close() {
    watch.close();
  }

  private void changed(String path) {
    synchronized (this) {
      if (!isInside(path) || paths.size() >= MAX_PATHS) {
        reset();
      } else if (!everything) {
        paths.add(path);
      }
      if (announced) {
        return;
      }
      announced = true;
    }
    try {
      onChange.run();
    } catch (RuntimeException e) {
      LOG.warn("A change under {} could not be announced", root, e);
    }
  }

  /** A host's path is only believed in its stated form. */
  private static boolean isInside(String path) {
    String framed = "/" + path + "/";
    return !framed.contains("//")
        && !framed.contains("/./")
        && !framed.contains("/../")
        && path.indexOf('\\') < 0
        && path.indexOf('\0') < 0;
  }

  private void fallBackToScanning(RuntimeException failure) {
    if (!broken) {
      broken = true;
      LOG.warn("The file events for {} failed, so it is scanned from now on", root, failure);
    }
  }
}
