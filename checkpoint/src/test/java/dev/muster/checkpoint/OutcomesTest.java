package dev.muster.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.checkpoint.rewind.domain.RewindResult;
import dev.muster.core.files.spi.FileEvents;
import dev.muster.core.session.SessionOptions;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When a rewind may say that it was applied. */
class OutcomesTest extends CheckpointFixture {
  private static final String COMMIT =
      "git init -q -b main; echo 1 | tee a b; git add .; git commit -qm one";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "printf X 1<> big | big",
        "rm big | big",
        "rm -rf tool | tool/.git",
        "echo more >> .env | .env",
        "rm .env | .env",
        "echo changed > data/in/set | data",
        "touch hidden; echo hidden >> .gitignore | hidden",
        "cp .env copy | copy"
      })
  void aTurnsChangeToAnUncoveredPathMakesItPartial(String script, String path) {
    restart(builder -> builder.maxFileBytes(100).fileEvents(FileEvents.system()));
    sh("seq 100 > big; git init -q tool; touch tool/x; printf '.env\\ndata\\n' > .gitignore");
    sh("echo KEY=hunter2 > .env; mkdir -p data/in; touch data/in/set; echo 1 > a");
    String id = turn("echo 2 > a; " + script);

    partly(id, path);

    assertThat(sh("cat a")).isEqualTo("1\n");
    applied(planRedo());
    assertThat(sh("cat a")).isEqualTo("2\n");
  }

  @Test
  void buildOutputAndTheUsersOwnUncoveredChangesDoNot() {
    restart(builder -> builder.maxFileBytes(100).fileEvents(FileEvents.system()));
    sh(
        "seq 100 > big; printf 'build\\n*.log\\ndata\\n' > .gitignore; mkdir build data; touch old.log");
    String id = turn("touch a build/out new.log; rm old.log");
    sh("echo more >> big; touch data/set");
    turn("rm -r build");

    assertThat(changes(rewind(id))).containsExactly("DELETE a");
  }

  @ParameterizedTest
  @CsvSource({"build/, src/build/gen.py, src/build", ".env, build/.env, build/.env"})
  void theNameOfOutputAloneDoesNotHideALoss(String rule, String file, String ignored) {
    sh("git init -q; echo %s > .gitignore; mkdir -p build src/build".formatted(rule));
    sh("echo 'my source' > " + file);

    partly(turn("touch a; rm -r " + ignored), ignored);
  }

  @ParameterizedTest
  @CsvSource({
    "bin/, api/bin/app",
    ".idea/, .idea/workspace.xml",
    "workspace.xml, .idea/workspace.xml",
    "build/*, build/app.js",
    "cache, .pytest_cache/v/cache"
  })
  void aRebuildOrAnEditorsStateLeavesItApplied(String rule, String file) {
    sh("echo '%s' > .gitignore; mkdir -p api $(dirname %s)".formatted(rule, file));
    sh("touch api/go.mod; echo old > " + file);

    assertThat(changes(rewind(turn("touch a; echo newer > " + file)))).containsExactly("DELETE a");
  }

  @Test
  void soDoesAStoreThatLiesInAnIgnoredFolder() {
    sh("echo local > .gitignore; mkdir local");
    restart(builder -> builder.store(root.resolve("local/state")));

    assertThat(changes(rewind(turn("touch a")))).containsExactly("DELETE a");
  }

  @Test
  void aTurnWithNoCheckpointThatMayHaveChangedAFileMakesItPartial() {
    restart(builder -> builder.maxWorkspace(3, 1000));
    String id = turn("touch one");
    sh("touch a b c");
    time.await(session.send("touch two"));
    sh("rm a b c");

    assertThat(partly(id).shortfall().orElseThrow()).contains("has no checkpoint");

    applied(planRedo());
    sh("rm two");
    rewind(id);
  }

  private void writeThroughMmap(String path, String text) {
    try (FileChannel file =
        FileChannel.open(root.resolve(path), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      file.map(FileChannel.MapMode.READ_WRITE, 0, text.length()).put(text.getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void aTurnsWriteThatRaisesNoEventIsTakenBack() {
    restart(builder -> builder.fileEvents(silent()));
    sh("printf original > a");
    ScriptedAgent mapping =
        ScriptedAgent.of(Script.says("done").run(folder -> writeThroughMmap("a", "DAMAGED!")));
    session =
        time.await(
            sessions.open(
                SessionOptions.builder("chat", mapping, root).hook(checkpoints.hook()).build()));

    rewind(turn("go"));

    assertThat(sh("cat a")).isEqualTo("original");
  }

  @Test
  void theUsersWriteThroughMmapIsNotTakenForTheNextTurns() {
    sh("printf original > a");
    String id = turn("touch b");
    writeThroughMmap("a", "the user");
    turn("touch c");

    assertThat(changes(rewind(id))).containsExactly("DELETE b", "DELETE c");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "git checkout -qb release; echo 2 > b; git commit -qam two",
        "git checkout -q --detach; echo 2 > b",
        "rm -rf .git; git init -q -b main; echo 2 > b; git add .; git commit -qm other"
      })
  void anotherBranchOrRepositoryIsAConflict(String script) {
    sh(COMMIT);
    String alone = take();
    String turn = turn("echo agent > a");
    sh(script);
    Map<String, String> before = contents();

    assertThat(plan(alone).conflicts()).containsExactly("a", "b");
    assertThat(apply(plan(turn)).outcome()).isEqualTo(RewindResult.Outcome.CONFLICT);
    assertThat(contents()).isEqualTo(before);
  }

  @Test
  void soIsARedoOnAnotherBranchAndANestedRepositoryThatSwitched() {
    sh(COMMIT + "; mkdir sub; cd sub; " + COMMIT);
    String id = take();
    sh("echo 2 > a");
    rewind(id);
    sh("git checkout -qb other");
    assertThat(planRedo().conflicts()).containsExactly("a");

    sh("git checkout -q main; echo 2 | tee a sub/a; git -C sub checkout -qb other");
    assertThat(plan(id).conflicts()).containsExactly("sub/a");
  }

  @ParameterizedTest
  @ValueSource(strings = {".hg", ".jj", ".svn", ".sl"})
  void otherToolsFoldersAreNeitherCapturedNorWritten(String name) {
    sh("mkdir " + name + "; echo 1 | tee a " + name + "/state");
    String id = take();
    sh("echo 2 | tee a " + name + "/state " + name + "/new");

    assertThat(changes(rewind(id))).containsExactly("RESTORE a");

    time.await(checkpoints.export(id, top.resolve("copy")));
    assertThat(Folders.contents(top.resolve("copy"))).containsOnlyKeys("a");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "git worktree add -q in/other",
        "git clone -q . in/other",
        "mkdir -p in/other/.hg"
      })
  void anotherCheckoutIsNeverEmptied(String script) {
    sh(COMMIT);
    String id = take();
    sh(script + "; echo unsaved > in/other/wip; echo 2 > a");
    Map<String, String> other = Folders.contents(root.resolve("in"));

    assertThat(time.await(checkpoints.force(plan(id))).outcome())
        .isEqualTo(RewindResult.Outcome.PARTIAL);

    assertThat(Folders.contents(root.resolve("in"))).isEqualTo(other);
    assertThat(sh("cat a")).isEqualTo("1\n");
  }

  @Test
  void workInALinkedWorktreeIsNotOursToRewind() {
    sh(COMMIT + "; git worktree add -q other");
    String id = take();
    sh("echo 2 | tee a other/a");

    RewindPlan plan = rewind(id);

    assertThat(changes(plan)).containsExactly("RESTORE a");
    assertThat(uncovered(plan)).containsExactly("CHECKOUT other");
  }
}
