package dev.muster.checkpoint.git.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.muster.core.text.internal.IgnoreFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The input is read as an ignore file, as a config file and as an index. */
public final class GitFilesFuzz {
  private static final List<List<String>> PATHS =
      List.of(List.of("a.o"), List.of("build", "Out.txt"), List.of("src", "a", "a", "b c", "[x]"));

  private GitFilesFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    String text = new String(input, ISO_8859_1);
    checkIgnores(text);

    Path folder =
        Files.createTempDirectory(Path.of(System.getProperty("fuzz.scratch", "target")), "git");
    Path file = folder.resolve("index");
    try {
      Files.write(file, input);
      assertFalse(GitIndex.read(folder, 20).has("\0never\0tracked"), "a path with a NUL");

      // With no slash, an include cannot name a file outside this folder.
      Files.writeString(
          file, text.replace('/', '_') + "\n\n[core]\nignoreCase = yes\n", ISO_8859_1);
      GitConfig config = new GitConfig(folder);
      config.read(file);
      assertTrue(config.is("core.ignorecase", "yes"), "the last setting is lost");
      assertTrue(config.files.size() <= 20, "includes without end");
    } finally {
      Files.delete(file);
      Files.delete(folder);
    }
  }

  private static void checkIgnores(String text) {
    IgnoreFile plain = parse(text + "\n");
    IgnoreFile overruled = parse(text + "\n!*\n");
    IgnoreFile windows =
        parse(text.contains("\r") ? text + "\n" : text.replace("\n", "\r\n") + "\r\n");
    for (List<String> path : PATHS) {
      Optional<Boolean> asFile = plain.ignores(path, false, false);
      assertEquals(asFile, windows.ignores(path, false, false), "with CRLF");
      assertEquals(Optional.of(false), overruled.ignores(path, true, false), "the last rule wins");
      assertTrue(
          asFile.isEmpty() || plain.ignores(path, true, true).isPresent(), "a match is lost");
    }
  }

  private static IgnoreFile parse(String text) {
    return IgnoreFile.parse(text.getBytes(ISO_8859_1));
  }
}
