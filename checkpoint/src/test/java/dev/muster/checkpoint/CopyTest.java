package dev.muster.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.checkpoint.internal.RunCheckpoints;
import dev.muster.core.guard.internal.FileStamp;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.spi.TurnHook;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.TurnResult;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The first checkpoint of a folder that is a fresh copy of another. */
class CopyTest extends CheckpointFixture {
  private Path original() {
    sh("mkdir src; echo one > src/a; echo two > src/b; ln -s src/a link; cp -a . ../original");
    return top.resolve("original");
  }

  /** Waits for the file system's clock to pass the time of all that has been written. */
  private void checkedOut(Path... folders) {
    sh("touch ../a; until touch ../b; test ../b -nt ../a; do :; done");
    for (Path folder : folders) {
      RunCheckpoints.of(checkpoints).checkedOut(folder, FileStamp.changedAt(top.resolve("b")));
    }
  }

  private List<Path> foldersRead() {
    return events.stream()
        .filter(
            event ->
                event instanceof CheckpointEvent.Progress e
                    && e.stage() == CheckpointEvent.Stage.READING)
        .map(event -> ((CheckpointEvent.Progress) event).folder())
        .toList();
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
    checkedOut(original, root);
    SortedMap<String, String> before = contents();
    String id = time.await(RunCheckpoints.of(checkpoints).takeCopy(root, original)).id();

    sh("rm -rf ./*; echo stray > stray");
    rewind(id);

    assertThat(contents()).isEqualTo(before);
  }

  @Test
  void theCopysFilesAreReadNeitherAtFirstNorAtTheEndOfItsFirstTurn() {
    Path original = original();
    sh("for n in $(seq 5001); do echo $n > $n; echo $n > ../original/$n; done");
    checkedOut(original, root);

    time.await(RunCheckpoints.of(checkpoints).takeCopy(root, original));
    turn("true");

    assertThat(foldersRead()).containsOnly(original);
  }

  @Test
  void aFileThatWasEditedInTheOriginalIsReadInTheCopy() {
    Path original = original();
    checkedOut(original, root);
    sh("echo ONE > ../original/src/a");

    String id = time.await(RunCheckpoints.of(checkpoints).takeCopy(root, original)).id();
    sh("rm src/a");
    rewind(id);

    assertThat(sh("cat src/a")).isEqualToIgnoringNewLines("one");
  }

  @Test
  void anEditOfTheSameSizeJustAfterwardsIsSeen() {
    Path original = original();
    checkedOut(original, root);
    String id = time.await(RunCheckpoints.of(checkpoints).takeCopy(root, original)).id();
    sh("echo ONE > src/a");

    rewind(id);

    assertThat(sh("cat src/a")).isEqualToIgnoringNewLines("one");
  }

  @Test
  void aFolderThatHasACheckpointIsRead() {
    Path original = original();
    checkedOut(original, root);
    take();
    sh("echo ONE > src/a");
    String id = time.await(RunCheckpoints.of(checkpoints).takeCopy(root, original)).id();
    sh("rm src/a");
    rewind(id);
    assertThat(sh("cat src/a")).isEqualToIgnoringNewLines("ONE");
  }

  @Test
  void whatACommandIsWritingInTheOriginalIsLeftForItsOwnFirstCheckpoint() {
    Path original = original();
    checkedOut(original, root);
    sh("cd ../original; mkdir env; echo secret > env/token; echo ONE > src/a; echo new > made");
    time.await(RunCheckpoints.of(checkpoints).takeCopy(root, original));
    sh("echo '*' > ../original/env/.gitignore");

    String id = time.await(checkpoints.take(original)).id();

    time.await(checkpoints.export(id, top.resolve("then")));
    assertThat(top.resolve("then/env/token")).doesNotExist();
    assertThat(top.resolve("then/src/a")).hasContent("ONE");
    assertThat(top.resolve("then/made")).hasContent("new");
  }

  @Test
  void aFileThatWasEditedInTheCopyIsRead() {
    Path original = original();
    checkedOut(original, root);
    sh("echo ONE > src/a");

    String id = time.await(RunCheckpoints.of(checkpoints).takeCopy(root, original)).id();
    sh("rm src/a");
    rewind(id);

    assertThat(sh("cat src/a")).isEqualToIgnoringNewLines("ONE");
  }

  @Test
  void aTurnThatSwitchesBranchWhileItsCheckpointIsReadIsRecordedOnTheBranchItFound() {
    sh("git init -q -b main; head -c 4500000 /dev/zero > large");
    checkedOut(root);
    TurnHook hook = RunCheckpoints.of(checkpoints).hookForTurnsThatMayNotEdit();
    TurnHook switching =
        new TurnHook() {
          @Override
          public CompletionStage<Prompt> before(Context turn, Prompt prompt) {
            return hook.before(turn, prompt)
                .whenComplete((sent, failure) -> sh("git symbolic-ref HEAD refs/heads/other"));
          }

          @Override
          public CompletionStage<Void> after(Context turn, TurnResult result) {
            return hook.after(turn, result);
          }
        };
    session =
        time.await(
            sessions.open(SessionOptions.builder("chat", agent, root).hook(switching).build()));

    String id = turn("git symbolic-ref HEAD refs/heads/main; touch new");

    assertThat(changes(rewind(id))).hasSize(1);
  }
}
