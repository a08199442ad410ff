package dev.muster.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.checkpoint.rewind.domain.RewindResult;
import dev.muster.checkpoint.rewind.domain.RewindScope;
import dev.muster.checkpoint.rewind.spi.EditorBuffers;
import dev.muster.checkpoint.snapshot.domain.PathContent;
import dev.muster.checkpoint.snapshot.domain.Uncovered;
import dev.muster.core.files.spi.FileEvents;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A folder alone: no session, and no git. */
class FilesCasesTest extends CheckpointFixture {
  private static final String TREE =
      """
      printf 'one\\r\\ntwo\\r\\n' > crlf; echo secret > key; chmod 600 key; echo run > run; chmod 755 run
      ln -s run link; ln -s nowhere dangling; ln -s deep/ slash; mkdir -p empty deep/er shut
      echo x > deep/er/file; echo a > name; echo b > shut/in; chmod 555 shut; : > blank
      printf '\\0\\1\\2' > binary; echo c > $'caf\\xc3\\xa9'; echo d > $'\\xe9'; echo e > $'a b\\n"c'
      """;

  static Stream<Arguments> damage() {
    return Stream.of(
            "rm -rf deep key link dangling slash blank caf* $'\\xe9' a\\ b*",
            "mv deep moved; mv run moved/er/",
            "echo > crlf; echo > binary; echo more >> key; echo > caf*; echo > $'\\xe9'",
            "chmod 644 key run; chmod 700 deep; chmod 4755 name",
            "rmdir empty; mkdir -p new/empty",
            "rm name; mkdir name; echo x > name/inner; rm -r deep; echo x > deep",
            "rm link run; echo x > link; ln -s key run; ln -sfn elsewhere dangling",
            "mv name NAME; echo other > Crlf",
            "rm name; ln key name; echo more >> name",
            "chmod 755 shut; rm shut/in; echo x > shut/new; chmod 555 shut",
            "for n in $(seq 700); do echo $n > deep/$n; done")
        .flatMap(script -> Stream.of(Arguments.of(script, true), Arguments.of(script, false)));
  }

  @ParameterizedTest
  @MethodSource("damage")
  void whateverAShellDidComesBackExactlyAndRedoReturnsIt(String script, boolean watching) {
    restart(builder -> builder.fileEvents(watching ? FileEvents.system() : FileEvents.none()));
    sh(TREE);
    Map<String, String> before = contents();
    String id = take();
    sh(script);
    Map<String, String> after = contents();

    assertThat(rewind(id).uncovered()).isEmpty();
    assertThat(contents()).isEqualTo(before).isNotEqualTo(after);
    assertThat(plan(id).changes()).isEmpty();
    applied(planRedo());
    assertThat(contents()).isEqualTo(after);
    assertThat(planRedo().refusal()).contains("there is no rewind to redo");
  }

  @Test
  void thePlanNamesEachFileWithItsDiff() {
    sh("seq 20 > a; echo gone > b; echo x > c");
    String id = take();
    sh("sed -i 's/^10$/ten/' a; rm b; chmod 755 c; mkdir new; printf y > new/d");

    RewindPlan plan = plan(id);
    assertThat(changes(plan))
        .containsExactly("RESTORE a", "RESTORE b", "RESTORE c", "DELETE new/d");
    assertThat(plan.changes())
        .map(change -> change.diff().text())
        .containsExactly(
            "--- a/a\n+++ b/a\n@@ -7,7 +7,7 @@\n 7\n 8\n 9\n-ten\n+10\n 11\n 12\n 13\n",
            "--- /dev/null\n+++ b/b\n@@ -0,0 +1,1 @@\n+gone\n",
            "[file 755 becomes file 644]\n",
            "--- a/new/d\n+++ /dev/null\n@@ -1,1 +0,0 @@\n-y\n\\ No newline at end of file\n");
  }

  @Test
  void filesThatDoNotDifferKeepTheirInodeAndTime() {
    sh("for n in $(seq 1000); do echo $n > $n; done");
    String id = take();
    String stat = "stat -c '%n %i %y %z' $(seq 6 1000)";
    String before = sh(stat);
    sh("for n in 1 2 3 4 5; do echo changed > $n; done");

    assertThat(rewind(id).changes()).hasSize(5);
    assertThat(sh(stat)).isEqualTo(before);
  }

  @Test
  void aHugeFileIsNamedNeverReadAndNeverDeleted() {
    sh("truncate -s 5G old; echo small > grows; mkfifo pipe");
    Checkpoint taken = time.await(checkpoints.take(root));
    sh("mkdir made; truncate -s 5G made/new grows; echo x > made/small");

    assertThat(taken.uncovered())
        .containsExactly(
            new Uncovered("old", PathContent.Kind.TOO_LARGE),
            new Uncovered("pipe", PathContent.Kind.SPECIAL));
    RewindPlan plan = partly(taken.id(), "grows", "made/new");
    assertThat(changes(plan)).containsExactly("DELETE made/small");
    assertThat(uncovered(plan))
        .containsExactly("TOO_LARGE grows", "TOO_LARGE made/new", "TOO_LARGE old", "SPECIAL pipe");
    assertThat(sh("stat -c %s old made/new grows | uniq")).isEqualTo("5368709120\n");

    sh("rm old");
    assertThat(uncovered(plan(taken.id()))).contains("TOO_LARGE old");
  }

  @Test
  void aFileThatChangesAfterThePreviewMakesThePlanStale() {
    sh("echo a > a");
    String id = take();
    sh("echo b > a");
    RewindPlan shown = plan(id);
    sh("echo c > a");

    RewindResult result = time.await(checkpoints.force(shown));
    assertThat(result.outcome()).isEqualTo(RewindResult.Outcome.STALE);
    assertThat(sh("cat a")).isEqualTo("c\n");
    applied(result.plan());
  }

  @Test
  void nothingIsWrittenThroughALinkThatLeadsOutside() {
    sh("mkdir -p src/in ../outside/in; echo mine > src/in/a; echo theirs > ../outside/in/a");
    Map<String, String> before = contents();
    Map<String, String> outside = Folders.contents(top.resolve("outside"));
    String id = take();
    sh("rm -r src; ln -s ../outside src");

    rewind(id);
    assertThat(contents()).isEqualTo(before);
    assertThat(Folders.contents(top.resolve("outside"))).isEqualTo(outside);
  }

  @Test
  void aFolderThatBecomesALinkInMidRewindStopsItAndItIsUndone() {
    WatchedStore store = new WatchedStore(top.resolve("store"));
    restart(builder -> builder.store(store));
    sh("mkdir src ../outside; echo old > a; echo old > src/a");
    String id = take();
    sh("echo new | tee a src/a ../outside/a");
    store.full =
        note -> note.contains("RewindBegan") && !sh("rm -r src; ln -s ../outside src").isEmpty();

    RewindResult result = apply(plan(id));
    assertThat(result.outcome()).isEqualTo(RewindResult.Outcome.FAILED);
    assertThat(result.reason()).isEqualTo("src/a changed during the rewind");
    assertThat(sh("cat a ../outside/a")).isEqualTo("new\nnew\n");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRewriteWithTheSameSizeAndTimeIsSeen(boolean watching) {
    restart(builder -> builder.fileEvents(watching ? FileEvents.system() : FileEvents.none()));
    String previous = take();
    for (int n = 0; n < 10; n++) {
      sh("echo " + n + " > ../next; touch -d 2001-01-01 ../next; cp -p ../next a");
      String id = take();
      assertThat(time.await(checkpoints.diff(previous, id))).hasSize(1);
      previous = id;
    }
  }

  @Test
  void aWriteThatRaisesNoEventIsFoundByARescanAndIsNeverOverwrittenUnseen() {
    restart(builder -> builder.fileEvents(silent()));
    sh("echo 1 > a");
    String first = take();
    sh("echo 2 > a");
    assertThat(time.await(checkpoints.diff(first, take()))).isEmpty();
    time.await(checkpoints.rescan(root));
    assertThat(time.await(checkpoints.diff(first, take()))).hasSize(1);

    sh("echo 3 > a");
    rewind(first);
    applied(planRedo());
    assertThat(sh("cat a")).isEqualTo("3\n");
  }

  @Test
  void eachRedoTakesBackOneMoreRewindAndKeepsLaterEdits() {
    sh("seq 30 > a");
    String first = take();
    sh("sed -i 1s/^/x/ a");
    String second = take();
    sh("sed -i 10s/^/y/ a");
    rewind(second);
    rewind(first);
    sh("sed -i 20s/^/z/ a");

    assertThat(changes(applied(planRedo()))).containsExactly("MERGE a");
    assertThat(sh("grep '^[xyz]' a")).isEqualTo("x1\nz20\n");
    applied(planRedo());
    assertThat(sh("grep '^[xyz]' a")).isEqualTo("x1\ny10\nz20\n");
  }

  @Test
  void oneFileOrFolderCanBeRestoredAlone() {
    sh("mkdir -m 700 src; echo 1 | tee a src/b src/c; ln -s work ../alias");
    String id = take();
    sh("echo 2 > a; rm -r src");

    applied(time.await(checkpoints.planFile(id, top.resolve("alias/src/b"))));
    assertThat(contents())
        .isEqualTo(Map.of("a", "100644 2\n", "src", "40700", "src/b", "100644 1\n"));
    assertThat(changes(time.await(checkpoints.planFile(id, Path.of("./src")))))
        .containsExactly("RESTORE src/c");
    assertThat(time.await(checkpoints.planFile(id, Path.of("typo"))).refusal()).isPresent();
    assertThatThrownBy(() -> time.await(checkpoints.planFile(id, Path.of("../store"))))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("is not inside");
  }

  @Test
  void aCheckpointCanBeCopiedOutEvenOnceItsFolderIsGone() {
    sh(TREE);
    Map<String, String> before = contents();
    String id = take();
    Folders.sh(top, "chmod -R u+w work; rm -r work");

    assertThatThrownBy(() -> plan(id)).hasMessageContaining("no such file or folder");
    assertThat(listed()).map(Checkpoint::canCode).containsExactly(false);
    time.await(checkpoints.export(id, top.resolve("copy")));
    assertThat(Folders.contents(top.resolve("copy"))).isEqualTo(before);
    assertThatThrownBy(() -> time.await(checkpoints.export(id, top.resolve("copy"))))
        .hasMessageContaining("is not empty");
  }

  @Test
  void aStoreInsideTheFolderIsLeftOut() {
    restart(builder -> builder.store(root.resolve("state")));
    assertThat(uncovered(rewind(take()))).containsExactly("IGNORED state");
  }

  @Test
  void aFolderPastALimitIsRefusedBeforeAnyFileIsRead() {
    WatchedStore store = new WatchedStore(top.resolve("store"));
    restart(builder -> builder.store(store).maxWorkspace(250, 1000));
    sh("touch $(seq 251)");
    assertThatThrownBy(this::take)
        .hasMessageContainingAll("more than 250 files and folders", ".gitignore");
    sh("rm *; truncate -s 1001 big");
    assertThatThrownBy(this::take).hasMessageContaining("more than 1,000 bytes");
    sh("rm big; mkdir -p " + "d/".repeat(201));
    assertThatThrownBy(this::take).hasMessageContaining("nested more than 200 deep");
    assertThat(store.objects).hasValue(0);
    sh("rm -r d");
    assertThat(take()).isNotEmpty();
  }

  @Test
  void longWorkShowsProgressAndCanBeCancelled() {
    WatchedStore store = new WatchedStore(top.resolve("store"));
    restart(builder -> builder.store(store));
    sh("for n in $(seq 2100); do echo $n > $n; done");
    CompletableFuture<Checkpoint> cancelled = checkpoints.take(root);
    store.afterPut = () -> cancelled.cancel(false);
    time.runUntilIdle();
    assertThat(store.objects.get()).isBetween(1L, 1000L);
    assertThat(listed()).isEmpty();

    take();
    time.runUntilIdle();
    assertThat(events)
        .contains(
            new CheckpointEvent.Progress(
                root, CheckpointEvent.Stage.LISTING, 2000, OptionalLong.empty()),
            new CheckpointEvent.Progress(
                root, CheckpointEvent.Stage.READING, 2000, OptionalLong.of(2100)));
  }

  @Test
  void anEditorSavesBeforeAndRefreshesExactlyWhatChanged() {
    List<String> buffers = new ArrayList<>();
    List<Path> refreshed = new ArrayList<>();
    EditorBuffers editor =
        new EditorBuffers() {
          @Override
          public CompletionStage<Void> save(Path folder) {
            buffers.forEach(script -> Folders.sh(folder, script));
            buffers.clear();
            return CompletableFuture.allOf();
          }

          @Override
          public CompletionStage<Void> refresh(List<Path> paths) {
            refreshed.addAll(paths);
            throw new IllegalStateException("scripted failure");
          }
        };
    restart(builder -> builder.editor(editor));
    buffers.add("echo typed | tee a same");
    String id = take();
    buffers.add("echo unsaved > a; mkdir new; touch new/b");

    RewindPlan preview = plan(id);
    assertThat(buffers).as("a preview saves nothing").hasSize(1);
    RewindResult stale = apply(preview);
    assertThat(stale.outcome()).isEqualTo(RewindResult.Outcome.STALE);
    assertThat(sh("cat a")).isEqualTo("unsaved\n");

    rewind(id);
    assertThat(sh("cat a")).isEqualTo("typed\n");
    assertThat(refreshed)
        .containsExactlyInAnyOrder(root.resolve("a"), root.resolve("new"), root.resolve("new/b"));
  }

  @Test
  void anEditorThatCannotSavePreventsTheRewind() {
    String id = take();
    sh("touch a");
    restart(
        builder ->
            builder.editor(
                new EditorBuffers() {
                  @Override
                  public CompletionStage<Void> save(Path folder) {
                    return new CompletableFuture<>();
                  }
                }));
    RewindPlan plan = plan(id);
    assertThatThrownBy(() -> apply(plan))
        .hasMessage("the editor could not save its files: it took longer than 30s");
    assertThat(root.resolve("a")).exists();
  }

  @Test
  void unknownThingsAreNamedAndCreateNothing() {
    assertThatThrownBy(() -> plan("../nope")).hasMessage("there is no checkpoint '../nope'");
    assertThatThrownBy(() -> time.await(checkpoints.listInSession("nope")))
        .hasMessage("there is no session 'nope'");
    assertThatThrownBy(() -> time.await(checkpoints.takeInSession("nope")))
        .hasMessage("there is no session 'nope'");
    assertThatThrownBy(() -> time.await(checkpoints.take(top.resolve("nope"))))
        .hasMessageContaining("no such file or folder");
    assertThat(listed()).isEmpty();
    assertThat(top.resolve("store")).doesNotExist();
    assertThat(time.await(checkpoints.plan(take(), RewindScope.BOTH)).refusal())
        .hasValueSatisfying(reason -> assertThat(reason).contains("has no conversation"));
  }

  @Test
  void aWriteIsSeenUnderEachOfAFilesNames() {
    sh("mkdir in; echo old | tee a c; ln a in/b");
    String id = take();
    sh("echo more >> a");
    assertThat(changes(plan(id))).containsExactly("RESTORE a", "RESTORE in/b");
    sh("ln c in/d; echo more >> in/d");
    assertThat(changes(plan(id)))
        .containsExactly("RESTORE a", "RESTORE c", "RESTORE in/b", "DELETE in/d");
  }

  @Test
  void aLinkWithADoubledSlashComesBackWithOneAndStaysRewound() {
    sh("ln -s a//b link");
    String id = take();
    sh("rm link");
    rewind(id);
    assertThat(contents()).isEqualTo(Map.of("link", "-> a/b"));
    assertThat(plan(id).changes()).isEmpty();
    applied(planRedo());
  }

  @Test
  void aRedoWithNothingToDoDoesNotStandInTheWayOfTheNext() {
    sh("echo 1 > f");
    String first = take();
    sh("echo 2 > f");
    String second = take();
    sh("echo precious > f");
    rewind(second);
    rewind(first);
    sh("echo 2 > f");

    assertThat(applied(planRedo()).changes()).isEmpty();
    applied(planRedo());
    assertThat(sh("cat f")).isEqualTo("precious\n");
  }

  @Test
  void theHostSaysHowLargeAFileMayBe() {
    restart(builder -> builder.maxFileBytes(4));
    sh("printf 1234 > fits; printf 12345 > over");

    assertThat(time.await(checkpoints.take(root)).uncovered())
        .containsExactly(new Uncovered("over", PathContent.Kind.TOO_LARGE));
  }
}
