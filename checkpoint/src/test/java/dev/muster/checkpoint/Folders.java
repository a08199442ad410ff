package dev.muster.checkpoint;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.files.internal.FileNames;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A naive description of a tree, and a shell to change it with. */
final class Folders {
  private Folders() {}

  /** Each path, with its kind, mode and bytes. No {@code .git} is looked into. */
  static SortedMap<String, String> contents(Path root) {
    SortedMap<String, String> picture = new TreeMap<>();
    try (Stream<Path> all = Files.walk(root)) {
      for (Path path : all.skip(1).toList()) {
        String name = FileNames.text(root.relativize(path));
        if (!("/" + name).contains("/.git/")) {
          picture.put(name, describe(path));
        }
      }
      return picture;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String describe(Path path) throws IOException {
    if (Files.isSymbolicLink(path)) {
      return "-> " + FileNames.text(Files.readSymbolicLink(path));
    }
    String mode = Integer.toOctalString((Integer) Files.getAttribute(path, "unix:mode"));
    return Files.isRegularFile(path) ? mode + " " + Files.readString(path, ISO_8859_1) : mode;
  }

  /** Runs a script that must succeed, with none of this machine's git settings. */
  static String sh(Path folder, String script) {
    ProcessBuilder builder = new ProcessBuilder("bash", "-ec", script).directory(folder.toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
    builder.environment().put("GIT_CONFIG_GLOBAL", "/dev/null");
    for (String who : List.of("GIT_AUTHOR_", "GIT_COMMITTER_")) {
      builder.environment().putAll(Map.of(who + "NAME", "Test", who + "EMAIL", "test@localhost"));
    }
    try {
      Process process = builder.redirectErrorStream(true).start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.waitFor()).as("%s: %s", script, output).isZero();
      return output;
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
