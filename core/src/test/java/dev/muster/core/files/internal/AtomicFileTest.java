package dev.muster.core.files.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AtomicFileTest {
  @TempDir Path folder;

  @Test
  void aFileIsReplacedWholeAndKeepsItsMode() throws IOException {
    Path file = Files.writeString(folder.resolve("run.sh"), "a much longer text");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxrw----"));

    AtomicFile.write(file, "short".getBytes(UTF_8));

    assertThat(file).hasContent("short");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rwxrw----");
    assertThat(folder.toFile().list()).containsExactly("run.sh");
  }

  @Test
  void aFileForItsOwnerAloneIsClosedToOthers() throws IOException {
    AtomicFile.writeOwnerOnly(folder.resolve("secrets"), "digest".getBytes(UTF_8));

    assertThat(folder.resolve("secrets")).hasContent("digest");
    assertThat(Files.getPosixFilePermissions(folder.resolve("secrets")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertThat(folder.toFile().list()).containsExactly("secrets");
  }

  @Test
  void aWriteThatFailsLeavesNoDraft() throws IOException {
    Files.createDirectories(folder.resolve("taken/inner"));

    assertThatThrownBy(() -> AtomicFile.write(folder.resolve("taken"), new byte[1]))
        .isInstanceOf(IOException.class);
    assertThat(folder.toFile().list()).containsExactly("taken");
  }
}
