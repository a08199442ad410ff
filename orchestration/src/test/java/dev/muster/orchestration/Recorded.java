package dev.muster.orchestration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Text that is checked in under the test resources, so that a change to it gets reviewed. */
public final class Recorded {
  private Recorded() {}

  public static String read(String name) {
    try (InputStream in = Recorded.class.getResourceAsStream("/" + name)) {
      return in == null ? "" : new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Leaves text that differs under {@code target/recorded}, to be reviewed and copied over. */
  public static void assertMatches(String name, String actual) {
    Path copy = Path.of("target", "recorded", name).toAbsolutePath();
    if (!actual.equals(read(name))) {
      try {
        Files.createDirectories(copy.getParent());
        Files.writeString(copy, actual);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    assertThat(actual.lines())
        .as("%s, also in %s", name, copy)
        .containsExactlyElementsOf(read(name).lines().toList());
  }
}
