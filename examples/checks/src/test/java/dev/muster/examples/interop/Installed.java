package dev.muster.examples.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;

/** What {@code .ci/install-agents} installed. */
final class Installed {
  private Installed() {}

  /** A file among them. If it is missing the test fails; it is never skipped. */
  static Path file(String name) {
    String folder = System.getProperty("muster.interop");
    assertThat(folder).as("the property muster.interop; run with -Pinterop").isNotNull();
    Path file = Path.of(folder, name);
    assertThat(file).as("%s; run .ci/install-agents", name).exists();
    return file;
  }
}
