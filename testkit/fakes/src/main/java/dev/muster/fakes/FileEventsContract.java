package dev.muster.fakes;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.muster.core.files.spi.FileEvents;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What every {@link FileEvents} must do. Extend it in a JUnit test. It changes real files behind
 * the source's back, as an agent's shell command does.
 */
public abstract class FileEventsContract {
  private final Set<String> reported = ConcurrentHashMap.newKeySet();

  protected FileEventsContract() {}

  /** The source to check. */
  protected abstract FileEvents fileEvents();

  /** Whether it is expected to report changes here, and not merely to admit that it cannot. */
  protected boolean hears() {
    return true;
  }

  private interface Change {
    void make() throws IOException;
  }

  @Test
  final void tellsOfNewWrittenAndRemovedFiles(@TempDir Path root) throws IOException {
    check(
        root,
        () -> {
          Files.writeString(root.resolve("new.txt"), "new");
          Files.writeString(root.resolve("src/a.txt"), "changed");
          Files.delete(root.resolve("src/b.txt"));
        },
        List.of("new.txt", "src/a.txt", "src/b.txt"));
  }

  @Test
  final void tellsOfBothEndsOfARename(@TempDir Path root) throws IOException {
    check(
        root,
        () -> Files.move(root.resolve("src"), root.resolve("lib")),
        List.of("src/a.txt", "lib/a.txt"));
  }

  @Test
  final void tellsOfFilesInANewFolder(@TempDir Path root) throws IOException {
    check(
        root,
        () -> Files.writeString(Files.createDirectories(root.resolve("x/y")).resolve("z"), "deep"),
        List.of("x/y/z"));
  }

  @Test
  final void tellsOfAFileWhoseSizeAndTimeAreAsBefore(@TempDir Path root) throws IOException {
    Path file = root.resolve("src/a.txt");
    check(
        root,
        () -> {
          FileTime time = Files.getLastModifiedTime(file);
          Files.setLastModifiedTime(Files.writeString(file, "A"), time);
        },
        List.of("src/a.txt"));
  }

  @Test
  final void losesNothingOfABurst(@TempDir Path root) throws IOException {
    List<String> paths = IntStream.range(0, 1500).mapToObj(n -> "src/" + n).toList();
    check(
        root,
        () -> {
          for (String path : paths) {
            Files.writeString(root.resolve(path), path);
          }
        },
        paths);
  }

  private void check(Path root, Change change, List<String> changed) throws IOException {
    Files.createDirectory(root.resolve("src"));
    Files.writeString(root.resolve("src/a.txt"), "a");
    Files.writeString(root.resolve("src/b.txt"), "b");
    try (FileEvents.Watch watch = fileEvents().watch(root, reported::add)) {
      watch.cover("");
      watch.cover("src");
      watch.flush();
      reported.clear();
      change.make();
      if (watch.flush()) {
        for (String path : changed) {
          assertTrue(
              isReported(path), () -> path + " changed, and only this was told: " + reported);
        }
      } else {
        assertTrue(!hears(), "flush() could not promise that every change was told");
      }
    }
  }

  private boolean isReported(String path) {
    return reported.contains(path)
        || (!path.isEmpty() && isReported(path.substring(0, Math.max(0, path.lastIndexOf('/')))));
  }
}
