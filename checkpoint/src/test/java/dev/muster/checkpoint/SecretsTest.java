package dev.muster.checkpoint;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.checkpoint.internal.RunCheckpoints;
import dev.muster.core.git.internal.Secrets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What was ignored never enters the store, whatever is done to ignore rules or to the file. */
class SecretsTest extends CheckpointFixture {
  private static final String SECRET = "hunter2hunter2";
  private static final String PLANT =
      "git init -q; printf '.env\\ndata/\\n' > .gitignore; mkdir data; echo KEY=%1$s > .env; echo %1$s-db > data/db; echo tiny > data/x"
          .formatted(SECRET);

  private final StringBuilder stored = new StringBuilder();

  private void reopen() {
    WatchedStore store = new WatchedStore(top.resolve("store"));
    store.onPut = bytes -> stored.append(new String(bytes, ISO_8859_1));
    restart(builder -> builder.store(store));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mv .env env.bak",
        "mv data data_old",
        "cp .env copy; rm .env",
        "cp -r data/db plain",
        "mkdir new; ln .env new/link",
        "rm .gitignore; echo more >> .env",
        "echo '!.env' >> .gitignore; git add -f .env data",
        "echo MORE=1 >> .env; cp .env copy",
        "rm -rf .git .gitignore"
      })
  void noTurnBringsASecretIntoTheStoreAndNoRewindDeletesIt(String script) {
    reopen();
    sh(PLANT);
    String id = turn(script);
    String holders = "grep -rl " + SECRET + " --exclude-dir=.git . | sort";
    String before = sh(holders);

    reopen();
    turn("true");
    time.await(checkpoints.clean());
    time.await(checkpoints.force(plan(id)));
    reopen();
    take();

    assertThat(sh(holders)).isEqualTo(before);
    assertThat(stored.toString()).contains("data/").doesNotContain(SECRET, "tiny");
  }

  @Test
  void whatTheUserIgnoresLaterIsASecretToo() {
    reopen();
    sh("git init -q");
    take();
    sh(PLANT);
    turn("cp .env copy; rm .gitignore");
    turn("echo MORE=1 >> copy");

    assertThat(stored.toString()).doesNotContain(SECRET);
    assertThat(uncovered(plan(take())))
        .containsExactly("IGNORED .env", "SECRET copy", "IGNORED data");
  }

  @Test
  void soIsWhatTheUserAddsToAnIgnoredFolder() {
    reopen();
    sh("git init -q; echo secrets/ > .gitignore; mkdir secrets; echo KEY=old1old1 > secrets/dev");
    take();
    sh("echo KEY=" + SECRET + " > secrets/prod");
    time.await(checkpoints.force(plan(turn("mv secrets/prod prod"))));

    assertThat(sh("cat prod")).contains(SECRET);
    assertThat(stored.toString()).doesNotContain(SECRET);
  }

  @ParameterizedTest
  @ValueSource(strings = {"cp build/.env copy", "git add -f build/.env"})
  void soIsAnIgnoredFileInATrackedFolderNamedBuild(String script) {
    reopen();
    sh("git init -q; echo .env > .gitignore; mkdir build; touch build/Dockerfile; git add .");
    take();
    sh("echo KEY=" + SECRET + " > build/.env");
    turn(script);

    assertThat(stored.toString()).contains("build/.env").doesNotContain(SECRET);
  }

  @Test
  void aNewFileIsCapturedThoughAnEditorHasABackupOfIt() {
    sh("git init -q; echo .history/ > .gitignore; mkdir .history");
    sh("echo 'def work(): return 42' | tee new.py .history/new_1.py");
    String id = take();
    sh("echo broken > new.py");
    rewind(id);

    assertThat(sh("cat new.py")).contains("42");
  }

  @Test
  void honestWorkThatEqualsAnIgnoredFileIsCaptured() {
    sh(
        "git init -q; printf '.env\\n*.bak\\n' > .gitignore; echo KEY=example | tee .env env.example; git add .");
    turn("echo 'the agent wrote this' > draft.bak");
    sh("echo 'the user wrote this' > a");
    take();
    sh("cp a a.bak");
    turn("cp draft.bak final");

    assertThat(uncovered(plan(take())))
        .containsExactly("IGNORED .env", "IGNORED a.bak", "IGNORED draft.bak");
  }

  @Test
  void aRunsRuleHoldsInItsWorktreeAndInTheNextProcess() {
    reopen();
    sh("echo KEY=" + SECRET + " > ../.env; echo local > settings");
    RunCheckpoints.of(checkpoints)
        .addSecrets(
            root, Secrets.of(top, List.of(".env", "settings"), List.of(), List.of(), List.of()));
    take();
    reopen();
    sh("cp ../.env copy");

    assertThat(uncovered(plan(take()))).containsExactly("SECRET copy", "IGNORED settings");
    assertThat(stored.toString()).doesNotContain(SECRET);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "git config core.excludesFile \":(optional)$PWD/../ignores\"",
        "git config -f ../more core.excludesFile \"$PWD/../ignores\"; git config \"includeIf.gitdir:$PWD/.path\" \"$PWD/../more\"",
        "git config extensions.worktreeConfig true; git config --worktree core.excludesFile \"$PWD/../ignores\""
      })
  void whatGitIgnoresByAnySettingIsLeftOut(String setting) {
    sh("git init -q; echo key > ../ignores; echo secret > key; " + setting);

    assertThat(uncovered(plan(take()))).containsExactly("IGNORED key");
  }
}
