package dev.muster.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A folder's checkpoints follow it to a new name, and no other folder gets them. */
class RenamedFolderTest extends CheckpointFixture {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "mv work renamed",
        "mv work renamed; mkdir work",
        "cp -a work renamed; rm -rf work"
      })
  void itsCheckpointsAndRedosStillWork(String move) {
    sh("git init -q; echo 1 > a; git add a; git commit -qm one");
    String id = take();
    rewind(turn("touch b"));
    Folders.sh(top, move);
    root = top.resolve("renamed");
    restart(builder -> builder.project(root));

    applied(planRedo());
    assertThat(changes(rewind(id))).containsExactly("DELETE b");
    assertThat(listed()).hasSize(2).allMatch(listed -> listed.folder().equals(root));
  }

  @Test
  void aFolderWithNoGitIsKnownOnceItIsNamed() {
    sh("echo 1 > a");
    String id = take();
    Folders.sh(top, "mv work renamed; echo 2 > renamed/a");
    root = top.resolve("renamed");

    assertThat(listed()).map(Checkpoint::id).containsExactly(id);
    assertThat(changes(rewind(id))).containsExactly("RESTORE a");
  }

  @Test
  void aWorktreeIsFoundInTheStateFolderThatMoved() {
    Folders.sh(top, "mkdir -p state/runs/one; touch state/runs/one/a");
    String id = time.await(checkpoints.take(top.resolve("state/runs/one"))).id();
    Folders.sh(top, "mv state moved; rm moved/runs/one/a; touch moved/runs/one/a moved/runs/one/b");
    restart(builder -> builder.leaveOut(top.resolve("moved")));

    assertThat(changes(rewind(id))).containsExactly("DELETE b");
  }

  @ParameterizedTest
  @ValueSource(strings = {"cp -a work other", "rm -rf work; mkdir other; touch other/unrelated"})
  void aCopyOrAnUnrelatedFolderDoesNotGetThem(String script) {
    sh("git init -q; echo 1 > a; git add a; git commit -qm one");
    take();
    Folders.sh(top, script);

    assertThat(time.await(checkpoints.list(top.resolve("other")))).isEmpty();
  }
}
