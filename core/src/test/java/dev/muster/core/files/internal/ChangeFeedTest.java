package dev.muster.core.files.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.files.spi.FileEvents;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(OS.LINUX)
class ChangeFeedTest {
  private final FileEvents events = FileEvents.system();
  private final AtomicInteger announced = new AtomicInteger();
  @TempDir Path folder;

  private ChangeFeed open(Path root) {
    ChangeFeed feed = ChangeFeed.open(events, root, announced::incrementAndGet);
    assertThat(feed.take().everything()).isTrue();
    feed.coverTree("", path -> !path.equals("skipped"));
    return feed;
  }

  @Test
  void givesEachChangeOnceAndLeavesNoCookieInTheTree() throws IOException {
    Files.createDirectories(folder.resolve("a/b"));
    Files.createDirectories(folder.resolve("skipped"));
    FileTime before = Files.getLastModifiedTime(folder);
    try (ChangeFeed feed = open(folder)) {
      for (int round = 1; round <= 200; round++) {
        Files.writeString(folder.resolve("a/b/" + round), "x");
        Files.writeString(folder.resolve("skipped/" + round), "x");
        assertThat(feed.take().paths()).containsExactly("a/b/" + round);
      }
      assertThat(feed.take().isEmpty()).isTrue();
      assertThat(announced).hasValue(200);
    }
    assertThat(Files.getLastModifiedTime(folder)).isEqualTo(before);
  }

  @Test
  void aRenamedFolderIsKnownByItsNewNameOnceCovered() throws IOException {
    Files.createDirectories(folder.resolve("old/deep"));
    try (ChangeFeed feed = open(folder)) {
      Files.move(folder.resolve("old"), folder.resolve("new"));
      assertThat(feed.take().paths()).containsExactlyInAnyOrder("old", "new");
      feed.coverTree("new", path -> true);
      Files.writeString(folder.resolve("new/deep/file"), "x");
      assertThat(feed.take().paths()).containsExactly("new/deep/file");
    }
  }

  @Test
  void twoFeedsOnOneTreeDoNotDisturbEachOther() throws IOException {
    try (ChangeFeed first = open(folder)) {
      try (ChangeFeed second = open(folder)) {
        Files.writeString(folder.resolve("one"), "x");
        assertThat(second.take().paths()).containsExactly("one");
      }
      Files.writeString(folder.resolve("two"), "x");
      assertThat(first.take().paths()).containsExactlyInAnyOrder("one", "two");
    }
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread.getName().equals("muster-files"));
  }

  @Test
  void aReplacedRootIsScanned() throws IOException {
    Path root = Files.createDirectory(folder.resolve("root"));
    try (ChangeFeed feed = open(root)) {
      Files.move(root, folder.resolve("aside"));
      Files.createDirectory(root);
      assertThat(feed.take().everything()).isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "/etc/passwd", "../up", "a//b", "a\\b", "a/./b"})
  void aHostsPathInAnotherFormMeansAScan(String path) {
    FileEvents host =
        (root, changed) ->
            new FileEvents.Watch() {
              @Override
              public boolean flush() {
                changed.accept(path);
                return true;
              }

              @Override
              public void close() {}
            };
    try (ChangeFeed feed = ChangeFeed.open(host, folder, () -> {})) {
      feed.take();
      assertThat(feed.take().everything()).isTrue();
    }
  }

  @Test
  void aSourceThatThrowsMeansAScanEveryTime() {
    FileEvents broken =
        (root, changed) -> {
          throw new IllegalStateException("scripted failure");
        };
    try (ChangeFeed feed = ChangeFeed.open(broken, folder, () -> {})) {
      feed.take();
      assertThat(feed.take().everything()).isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"caf\u00e9", "\ud83d\ude00 %41?", "latin-\udce9", "\ufffd"})
  void anyNameSurvivesWhateverTheLocale(String name) throws IOException {
    try (ChangeFeed feed = open(folder)) {
      Files.writeString(FileNames.resolve(folder, name), "x");
      assertThat(feed.take().paths()).containsExactly(name);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"dir/", "../dir/", "/abs/dir/", "caf\u00e9/", "../\udce9", "/", "./a/../b"})
  void aLinksTargetSurvives(String target) throws IOException {
    Path link =
        Files.createSymbolicLink(
            folder.resolve("link"), FileNames.path(folder.getFileSystem(), target));
    assertThat(FileNames.text(Files.readSymbolicLink(link))).isEqualTo(target);
  }
}
