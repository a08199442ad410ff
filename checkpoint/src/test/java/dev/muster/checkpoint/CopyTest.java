package dev.muster.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.checkpoint.internal.RunCheckpoints;
import java.nio.file.Path;
import java.util.SortedMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The first checkpoint of a folder that is a fresh copy of another. */
class CopyTest extends CheckpointFixture {
  private Path original() {
    sh("mkdir src; echo one > src/a; echo two > src/b; ln -s src/a link; cp -a . ../original");
    return top.resolve("original");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "true",
        "echo longer > src/a",
        "chmod 700 src/a",
        "rm src/b; echo new > src/c",
        "rm -r src; echo file > src",
        "rm link; printf 12345 > link",
        "ln src/a src/twin"
      })
  void aRewindReturnsTheCopyWithWhatItHadOfItsOwn(String difference) {
    Path original = original();
    sh(difference);
    SortedMap<String, String> before = contents();
    String id = time.await(RunCheckpoints.of(checkpoints).takeCopy(root, original)).id();

    sh("rm -rf ./*; echo stray > stray");
    rewind(id);

    assertThat(contents()).isEqualTo(before);
  }

  @Test
  void theCopysFilesAreNotRead() {
    Path original = original();
    sh("for n in $(seq 1000); do echo $n > $n; echo $n > ../original/$n; done");
    time.await(RunCheckpoints.of(checkpoints).takeCopy(root, original));

    assertThat(events)
        .filteredOn(
            event ->
                event instanceof CheckpointEvent.Progress e
                    && e.stage() == CheckpointEvent.Stage.READING)
        .extracting(event -> ((CheckpointEvent.Progress) event).folder())
        .containsOnly(original);
  }

  @Test
  void anEditOfTheSameSizeJustAfterwardsIsSeen() {
    String id = time.await(RunCheckpoints.of(checkpoints).takeCopy(root, original())).id();
    sh("echo ONE > src/a");
    rewind(id);
    assertThat(sh("cat src/a")).isEqualToIgnoringNewLines("one");
  }

  @Test
  void aFolderThatHasACheckpointIsRead() {
    Path original = original();
    take();
    sh("echo ONE > src/a");
    String id = time.await(RunCheckpoints.of(checkpoints).takeCopy(root, original)).id();
    sh("rm src/a");
    rewind(id);
    assertThat(sh("cat src/a")).isEqualToIgnoringNewLines("ONE");
  }
}
