package dev.muster.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.checkpoint.capture.internal.Capture;
import dev.muster.checkpoint.capture.internal.CaptureSettings;
import dev.muster.checkpoint.capture.internal.FolderCapturer;
import dev.muster.checkpoint.capture.internal.ProgressMonitor;
import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.domain.PathChange;
import dev.muster.checkpoint.snapshot.domain.Uncovered;
import dev.muster.checkpoint.snapshot.internal.Snapshots;
import dev.muster.checkpoint.snapshot.spi.SnapshotStore;
import dev.muster.core.files.spi.FileEvents;
import dev.muster.core.guard.internal.FileStamp;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a scan may skip, with a clock by which every file has long been at rest. */
class FolderCapturerTest {
  private final SnapshotStore store;
  private final Snapshots snapshots;
  private final List<CheckpointEvent> events = new ArrayList<>();
  private final Path root;
  private long ahead = 60_000;
  private int alwaysScanned;
  private int fileLimit = 1000;
  private Optional<Runnable> mayGoOn = Optional.empty();
  private Optional<ObjectId> last = Optional.empty();

  FolderCapturerTest(@TempDir Path temporary) throws IOException {
    root = Files.createDirectory(temporary.toRealPath().resolve("work"));
    store = SnapshotStore.onDisk(temporary.resolve("store"));
    snapshots = new Snapshots(store);
    Folders.sh(
        root,
        "mkdir many one two; cd many; for n in $(seq 1000); do echo $n > $n; done; cd ..; echo 1 > one/a; echo 2 > two/a");
  }

  @AfterEach
  void closeStore() {
    store.close();
  }

  private FolderCapturer open() {
    CaptureSettings settings =
        new CaptureSettings(
            fileLimit,
            10_000,
            10_000_000,
            Set.of(),
            Map.of(),
            () -> System.currentTimeMillis() + ahead,
            alwaysScanned);
    return new FolderCapturer(root, settings, store, snapshots, FileEvents.none(), task -> {});
  }

  /** Gives the paths that differ from the last scan's. */
  private List<String> scan(FolderCapturer capturer) {
    // The file system's clock must move on, as it would have in the minute that we pretend.
    Folders.sh(root, "touch ../then; until touch ../now; [ ../now -nt ../then ]; do :; done");
    events.clear();
    ObjectId id = capturer.capture(last, 0, new ProgressMonitor(events::add), mayGoOn).id();
    List<PathChange> changes = snapshots.diff(last.orElse(id), id);
    last = Optional.of(id);
    return changes.stream().map(PathChange::path).toList();
  }

  private boolean readThemAll() {
    return events.stream()
        .anyMatch(
            event ->
                event instanceof CheckpointEvent.Progress e
                    && e.stage() == CheckpointEvent.Stage.READING);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "cp -p one/a ../old; echo 3 > one/a; touch -r ../old one/a | one/a",
        "chmod 600 one/a | one/a",
        "touch -r one ../old; touch one/b; touch -r ../old one | one/b",
        "rm two/a | two/a",
        "mv one three; mv two one; mv three two | one/a two/a"
      })
  void onlyWhatChangedIsReadInThisProcessAndTheNext(String script, String changed) {
    try (FolderCapturer capturer = open()) {
      scan(capturer);
      assertThat(readThemAll()).isTrue();
      Folders.sh(root, script);
      assertThat(scan(capturer)).containsExactly(changed.split(" ", -1));
      assertThat(readThemAll()).isFalse();
    }
    Folders.sh(root, "cp -p many/1 ../old; echo 9 > many/1; touch -r ../old many/1");
    try (FolderCapturer next = open()) {
      assertThat(scan(next)).containsExactly("many/1");
      assertThat(readThemAll()).isFalse();
      next.readAllNext();
      assertThat(scan(next)).isEmpty();
      assertThat(readThemAll()).isTrue();
    }
  }

  @Test
  void inASmallTreeAWriteThatChangesNoStatIsSeen() throws IOException {
    alwaysScanned = 2000;
    try (FolderCapturer capturer = open();
        FileChannel file =
            FileChannel.open(
                root.resolve("one/a"), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      ByteBuffer mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, 1).put(0, (byte) 'x');
      scan(capturer);
      mapped.put(0, (byte) 'y');

      assertThat(scan(capturer)).containsExactly("one/a");
    }
  }

  @Test
  void aFileThatHasOnlyJustChangedIsReadAgain() {
    ahead = -60_000;
    try (FolderCapturer capturer = open()) {
      scan(capturer);
      scan(capturer);
      assertThat(readThemAll()).isTrue();
    }
  }

  @Test
  void aCheckoutsFileThatChangesAfterTheTurnHasGoneOnIsUncoveredAndNeverWrong() {
    fileLimit = 5_000_000;
    Folders.sh(root, "head -c 4500000 /dev/zero > large");
    Folders.sh(root, "touch ../then; until touch ../now; [ ../now -nt ../then ]; do :; done");
    Folders.sh(root, "echo before > by-hook");
    mayGoOn =
        Optional.of(() -> Folders.sh(root, "echo 9 > one/a; rm two/a; echo edited > by-hook"));
    try (FolderCapturer capturer = open()) {
      capturer.checkedOutAt(FileStamp.changedAt(root.resolveSibling("now")).toEpochMilli());

      scan(capturer);

      Capture taken = capturer.last().orElseThrow();
      assertThat(taken.skipped()).extracting(Uncovered::path).containsExactly("one/a", "two/a");
      assertThat(snapshots.bytes(taken.at("by-hook").id())).asString(UTF_8).isEqualTo("before\n");
      assertThat(taken.at("large").isCovered()).isTrue();
    }
  }

  @Test
  void aTurnWaitsForACheckoutThatIsQuicklyRead() {
    mayGoOn = Optional.of(() -> Folders.sh(root, "touch ../gone-on"));
    try (FolderCapturer capturer = open()) {
      capturer.checkedOutAt(Long.MAX_VALUE);
      scan(capturer);
      assertThat(root.resolveSibling("gone-on")).doesNotExist();
    }
  }
}
