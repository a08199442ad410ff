package dev.muster.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A real temporary folder, which an agent edits and a check copies whole. */
final class ScratchFolder {
  private static final List<String> NAMES = List.of("a", "b", "c", "d/a", "d/b", "d/e/a");

  final Path root;
  private int edits;

  ScratchFolder() {
    try {
      root = Files.createTempDirectory("muster-simulated-").toRealPath();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes a file with new content, or removes one or the whole subfolder. */
  void edit(int choice) {
    Path file = root.resolve(NAMES.get(choice % NAMES.size()));
    int kind = choice / NAMES.size() % 8;
    if (kind < 2) {
      remove(kind == 0 ? root.resolve("d") : file);
      return;
    }
    try {
      Files.createDirectories(file.resolveSibling(""));
      Files.writeString(file, "v" + ++edits);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Each path and its content. */
  Map<String, String> copy() {
    Map<String, String> copy = new TreeMap<>();
    try (Stream<Path> all = Files.walk(root)) {
      for (Path path : all.skip(1).toList()) {
        copy.put(
            root.relativize(path).toString(),
            Files.isDirectory(path) ? "/" : Files.readString(path));
      }
      return copy;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void remove(Path top) {
    try (Stream<Path> all = Files.exists(top) ? Files.walk(top) : Stream.empty()) {
      for (Path path : all.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
