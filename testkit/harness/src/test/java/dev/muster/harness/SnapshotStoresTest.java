package dev.muster.harness;

import dev.muster.checkpoint.snapshot.spi.SnapshotStore;
import java.nio.file.Path;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

class SnapshotStoresTest {
  @Nested
  class OnDisk extends SnapshotStoreContract {
    @TempDir Path folder;

    @Override
    protected SnapshotStore open() {
      return SnapshotStore.onDisk(folder.resolve("store"));
    }
  }

  @Nested
  class InMemory extends SnapshotStoreContract {
    private final SnapshotStore store = SnapshotStore.inMemory();

    @Override
    protected SnapshotStore open() {
      return store;
    }
  }
}
