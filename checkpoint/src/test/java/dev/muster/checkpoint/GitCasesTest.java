package dev.muster.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.checkpoint.rewind.domain.RewindPlan;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A folder that is, holds or lies in a real repository. */
class GitCasesTest extends CheckpointFixture {
  private static final String GIT_STATE = "find . -path '*/.git/*' -type f | sort | xargs sha1sum";

  @Test
  void nestedRepositoriesAndSubmodulesAreRestoredAndNoGitFolderIsTouched() {
    sh(
        """
        git init -q ../lib; echo 1 > ../lib/a; git -C ../lib add a; git -C ../lib commit -qm one
        git init -q; git -c protocol.file.allow=always submodule -q add ../lib sub
        git init -q nested; echo 1 > nested/a.log; echo '*.log' > .gitignore
        """);
    String id = take();
    sh("echo 2 | tee sub/a nested/a.log; git clone -q ../lib cloned");
    String git = sh(GIT_STATE);

    RewindPlan plan = partly(id, "cloned");

    assertThat(changes(plan)).containsExactly("RESTORE nested/a.log", "RESTORE sub/a");
    assertThat(uncovered(plan)).containsExactly("GIT cloned/.git");
    assertThat(sh(GIT_STATE)).isEqualTo(git);
    time.await(checkpoints.export(id, top.resolve("copy")));
    assertThat(Folders.contents(top.resolve("copy")).keySet())
        .noneMatch(path -> path.endsWith(".git"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "git pack-refs --all", "git checkout -q --detach"})
  void theIndexAndHeadStayAndThePlanSaysThatHeadHasMoved(String refs) {
    sh(
        "git init -q; echo 1 | tee a b; git add .; git commit -qm one; echo staged >> b; git add b; "
            + refs);
    String before = sh("git rev-parse --short=12 HEAD").strip();
    String id = take();
    assertThat(plan(id).notices()).isEmpty();
    sh("echo 2 > a; git commit -qm two a; " + refs);
    String git = sh(GIT_STATE);

    assertThat(rewind(id).notices())
        .singleElement()
        .asString()
        .startsWith("HEAD has moved since, from " + before + " to ");
    assertThat(sh(GIT_STATE)).isEqualTo(git);
    assertThat(sh("cat a")).isEqualTo("1\n");
  }

  @Test
  void whatWasNeverCapturedIsNeverDeleted() {
    sh("git init -q; echo .env > .gitignore; echo secret > .env");
    String id = take();
    sh("echo data/ > .gitignore; mkdir data; echo precious > data/set");

    RewindPlan plan = rewind(id);
    assertThat(changes(plan)).containsExactly("RESTORE .gitignore");
    assertThat(uncovered(plan)).containsExactly("IGNORED .env", "IGNORED data");
    assertThat(sh("cat data/set .env")).isEqualTo("precious\nsecret\n");
  }

  @Test
  void ignoringWhatWasCapturedDoesNotHideItFromARewind() {
    sh("mkdir src; echo 1 | tee src/a src/b");
    String id = take();
    sh("echo src > .gitignore; echo 2 | tee src/a src/new; rm src/b");
    Map<String, String> after = contents();
    restart(builder -> builder);

    assertThat(changes(applied(time.await(checkpoints.planFile(id, Path.of("src"))))))
        .containsExactly("RESTORE src/a", "RESTORE src/b");
    applied(planRedo());
    assertThat(contents()).isEqualTo(after);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "git init -q",
        "git init -q --object-format=sha256",
        "git init -q; git config index.version 4",
        "git init -q; git config core.splitIndex true",
        "git init -q ../main; git -C ../main commit -q --allow-empty -m one; git -C ../main worktree add -q ../work",
        "git init -q .."
      })
  void anIgnoredFileThatGitTracksIsCaptured(String repository) {
    sh(repository);
    sh(
        "printf '*.log\\nbuild/\\n' > .gitignore; mkdir -p build/in; touch {kept,later,loose}.log build/in/{kept,loose}");
    sh("git add -f kept.log build/in/kept");
    take();
    sh("git add -fN later.log");
    String id = take();
    sh("echo 2 | tee *.log build/in/*");

    RewindPlan plan = rewind(id);
    assertThat(changes(plan))
        .containsExactly("RESTORE build/in/kept", "RESTORE kept.log", "RESTORE later.log");
    assertThat(uncovered(plan)).containsExactly("IGNORED build/in/loose", "IGNORED loose.log");
  }

  @Test
  void rulesFromOutsideTheTreeCountAndTheirChangesAreSeen() {
    sh(
        """
        git init -q ..; echo /work/above > ../.gitignore; echo info > ../.git/info/exclude
        echo GLOBAL > '../my ignores'; git config include.path ../more
        git config -f ../more core.excludesFile "$PWD/../my ignores"; git config core.ignoreCase true
        touch above info global plain
        """);
    assertThat(uncovered(plan(take())))
        .containsExactly("IGNORED above", "IGNORED global", "IGNORED info");
    sh("echo later > ../.git/info/exclude; touch later");
    assertThat(uncovered(plan(take())))
        .containsExactly("IGNORED above", "IGNORED global", "IGNORED info", "IGNORED later");
  }

  @Test
  void aRepositoryThatIgnoresTheWholeFolderHasNoSayInIt() {
    sh("git init -q ..; echo '*' > ../.gitignore; touch a");
    assertThat(plan(take()).uncovered()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"a\\nb/\\n", "\\xef\\xbb\\xbfa\\r\\nb/\\r\\n", "# title\\n\\na  \\n\\n/b/"})
  void anIgnoreFileReadsTheSameHoweverItWasSaved(String content) {
    sh("printf '" + content + "' > .gitignore; mkdir b; touch a c");
    assertThat(uncovered(plan(take()))).containsExactly("IGNORED a", "IGNORED b");
  }
}
