package dev.muster.checkpoint.snapshot.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoreFolderTest {
  @TempDir Path path;

  @ParameterizedTest
  @ValueSource(strings = {"format-8412", ".muster-3f2a.tmp"})
  void aDraftThatACrashLeftDoesNotKeepTheStoreFromBeingCreated(String draft) throws IOException {
    Files.writeString(path.resolve(draft), "muster-sn");
    StoreFolder folder = new StoreFolder(path);
    assertThat(folder.exists()).isFalse();

    folder.create();

    assertThat(path.resolve("format")).hasContent("muster-snapshots 2");
  }

  @ParameterizedTest
  @ValueSource(strings = {".muster-review", "notes.tmp"})
  void anyOtherFileIsForeign(String name) throws IOException {
    Files.writeString(path.resolve(name), "");

    assertThatThrownBy(new StoreFolder(path)::create).hasMessageContaining("it holds other files");
    assertThat(path.resolve("format")).doesNotExist();
  }
}
