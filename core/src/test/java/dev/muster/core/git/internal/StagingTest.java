package dev.muster.core.git.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class StagingTest {
  private static final List<GitPath> FILES =
      List.of(GitPath.named("bundle.js"), GitPath.named("temporary"), GitPath.named("work"));

  @TempDir Path root;
  @TempDir Path scratch;
  private Git git;
  private Staging staging;

  @BeforeEach
  void makeRepository() throws IOException {
    git = Git.find(root);
    git.run("init", "--quiet");
    git = git.with("GIT_INDEX_FILE", scratch.resolve("index").toString());
    staging = new Staging(git, root, scratch);
    Files.writeString(root.resolve("work"), "done");
  }

  @Test
  void aWriterThatNeverRestsDoesNotKeepTheWorkOut() throws Exception {
    AtomicBoolean over = new AtomicBoolean();
    Callable<Void> rewriting =
        () -> {
          byte[] built = new byte[1 << 20];
          while (!over.get()) {
            built[0]++;
            Files.write(root.resolve("bundle.js"), built);
            Files.delete(Files.writeString(root.resolve("temporary"), "x"));
          }
          return null;
        };
    FutureTask<Void> watcher = new FutureTask<>(rewriting);
    new Thread(watcher).start();
    try {
      for (int i = 0; i < 10; i++) {
        staging.add(FILES);
        staging.differences();
        git.run("write-tree");
      }
    } finally {
      over.set(true);
      watcher.get();
    }
    assertThat(git.run("show", ":work").text()).isEqualTo("done");
    assertThat(scratch.toFile().list()).containsExactly("index");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aGitThatAShrinkingFileKilledIsRunAgainWithoutItsLock() {
    String dieOnce =
        "!if mkdir died; then touch \"$GIT_INDEX_FILE.lock\"; kill -BUS $PPID; else git add work; fi";
    git.setting("alias.racing", dieOnce).run("racing");

    assertThat(root.resolve("died")).exists();
    assertThat(git.run("ls-files").text()).isEqualTo("work");
  }

  @Test
  void aFailureThatLastsIsReportedInGitsWords() throws IOException {
    Files.writeString(root.resolve(".git/info/attributes"), "work filter=broken\n");
    git.run("config", "filter.broken.clean", "false");
    git.run("config", "filter.broken.required", "true");

    assertThatThrownBy(() -> staging.add(FILES))
        .hasMessageContaining("clean filter 'broken' failed");
  }
}
