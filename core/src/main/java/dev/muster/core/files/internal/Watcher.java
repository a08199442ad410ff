package dev.muster.core.files.internal;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;

import dev.muster.core.machine.internal.Immutable;
import java.io.IOException;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * One inotify queue for any number of trees, and the thread that drains it. The JDK keeps only 512
 * events for a folder, so they cannot be left until someone asks.
 *
 * <p>The kernel keeps the queue in order across all of its watches. So the cookie that shows that
 * earlier events have arrived need not be in any tree: it is an empty folder in the temporary
 * directory, which is made, watched and removed at once.
 */
final class Watcher {
  private static final Duration WAIT_LIMIT = Duration.ofSeconds(2);

  private final WatchService service;
  private final Thread thread = new Thread(this::drain, "muster-files");

  /** A key follows its folder through a rename, so each tree's present name for it is kept. */
  private final Map<WatchKey, Map<WatchedTree, String>> folders = new HashMap<>();

  private final Map<WatchKey, CompletableFuture<Boolean>> cookies = new ConcurrentHashMap<>();

  private Watcher(WatchService service) {
    this.service = service;
  }

  static Watcher start() throws IOException {
    Watcher watcher = new Watcher(FileSystems.getDefault().newWatchService());
    watcher.thread.setDaemon(true);
    watcher.thread.start();
    return watcher;
  }

  synchronized void add(WatchedTree tree, Path folder, String name) throws IOException {
    WatchKey key = folder.register(service, ENTRY_CREATE, ENTRY_DELETE, ENTRY_MODIFY);
    folders.merge(key, Map.of(tree, name), (known, added) -> Immutable.with(known, tree, name));
  }

  synchronized void remove(WatchedTree tree) {
    folders.replaceAll(
        (key, trees) -> trees.containsKey(tree) ? Immutable.without(trees, tree) : trees);
    folders.forEach(
        (key, trees) -> {
          if (trees.isEmpty()) {
            key.cancel();
          }
        });
    folders.values().removeIf(Map::isEmpty);
  }

  /** Whether all earlier events have now been reported. */
  boolean flush() {
    CompletableFuture<Boolean> arrived = new CompletableFuture<>();
    WatchKey key = null;
    try {
      Path cookie = Files.createTempDirectory("muster-cookie-");
      try {
        key = cookie.register(service, ENTRY_DELETE);
        cookies.put(key, arrived);
      } finally {
        Files.delete(cookie);
      }
      return arrived.get(WAIT_LIMIT.toMillis(), TimeUnit.MILLISECONDS);
    } catch (IOException | ClosedWatchServiceException | ExecutionException | TimeoutException e) {
      return false;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    } finally {
      if (key != null) {
        cookies.remove(key);
      }
    }
  }

  void close() {
    try {
      service.close();
      thread.join(WAIT_LIMIT.toMillis());
    } catch (IOException e) {
      thread.interrupt();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void drain() {
    try {
      while (true) {
        // A folder's key can be queued behind a cookie that came after its events, so a cookie
        // counts only once the keys that were waiting with it have been read.
        List<WatchKey> waiting = new ArrayList<>(List.of(service.take()));
        List<Runnable> cookieResults = new ArrayList<>();
        pollInto(waiting);
        waiting.forEach(key -> read(key, cookieResults));
        cookieResults.forEach(Runnable::run);
      }
    } catch (ClosedWatchServiceException | InterruptedException closed) {
      cookies.values().forEach(cookie -> cookie.complete(false));
    }
  }

  /** It ends, since no key is queued again before it is reset. */
  private void pollInto(List<WatchKey> waiting) {
    for (WatchKey key = service.poll(); key != null; key = service.poll()) {
      waiting.add(key);
    }
  }

  private void read(WatchKey key, List<Runnable> cookieResults) {
    List<WatchEvent<?>> events = key.pollEvents();
    CompletableFuture<Boolean> cookie = cookies.get(key);
    if (cookie != null) {
      // The only event that an empty folder can get is an overflow.
      cookieResults.add(() -> cookie.complete(events.isEmpty()));
      return;
    }
    boolean alive = key.reset();
    Map<WatchedTree, String> trees;
    synchronized (this) {
      trees = alive ? folders.get(key) : folders.remove(key);
    }
    if (trees != null) {
      trees.forEach((tree, folder) -> report(tree, folder, events, alive));
    }
  }

  private static void report(
      WatchedTree tree, String folder, List<WatchEvent<?>> events, boolean alive) {
    for (WatchEvent<?> event : events) {
      tree.changed(
          event.context() instanceof Path name
              ? FileNames.child(folder, FileNames.text(name))
              : folder);
    }
    if (!alive) {
      tree.changed(folder);
    }
  }
}
