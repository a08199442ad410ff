package dev.muster.orchestration.workspace.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RepositorySettingsTest {
  private static final String SAMPLE =
      "muster repository 1\nconfig\0[core]\n\teol = \"lf\"\n\0packed-refs\0\0info/attributes\0* text\n\0";

  @TempDir Path scratch;

  @Test
  void theSampleOpensWhole() throws IOException {
    Files.writeString(scratch.resolve("repository"), SAMPLE);

    assertThat(RepositorySettings.read(scratch).files())
        .isEqualTo(
            Map.of(
                "config",
                "[core]\n\teol = \"lf\"\n",
                "packed-refs",
                "",
                "info/attributes",
                "* text\n"));
  }

  @Test
  void aNewerOneIsRefused() throws IOException {
    Files.writeString(
        scratch.resolve("repository"), SAMPLE.replace("repository 1", "repository 2"));

    assertThatThrownBy(() -> RepositorySettings.read(scratch))
        .hasMessageContaining("newer version");
  }
}
