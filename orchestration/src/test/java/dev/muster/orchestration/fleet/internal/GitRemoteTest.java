package dev.muster.orchestration.fleet.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.muster.core.git.internal.Git;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GitRemoteTest {
  @Test
  void aRemoteThatHangsIsAnOutageAndNoFailure(@TempDir Path folder) {
    Git git = repository(folder);
    git.run("remote", "add", "mute", folder.toString());
    // Each side waits for the other to speak first.
    git.run("config", "remote.mute.uploadpack", "cat #");
    git.run("config", "remote.mute.receivepack", "cat #");
    GitRemote remote = new GitRemote(git.within(Duration.ofMillis(50)), "mute");

    assertThatThrownBy(() -> remote.tip("muster/a")).isInstanceOf(GitRemote.Unreachable.class);
    assertThatThrownBy(() -> remote.fetch("muster/a")).isInstanceOf(GitRemote.Unreachable.class);
    assertThatThrownBy(() -> remote.push("muster/a", Map.of("muster/a", "HEAD")))
        .isInstanceOf(GitRemote.Unreachable.class)
        .hasMessageStartingWith("the remote mute did not answer: git push took longer");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          false | fatal: unable to access https://x/: The requested URL returned error: 403
          false | fatal: Authentication failed for https://x/
          false | fatal: could not read Username for https://x: terminal prompts disabled
          false | git@x: Permission denied (publickey).
          false | ERROR: Permission to team/app.git denied to worker.
          false | remote: You are not allowed to push code to this project.
          false | fatal: remote error: access denied or repository not exported: /app
          true  | fatal: unable to access https://x/: The requested URL returned error: 503
          true  | ssh: connect to host x port 22: Connection refused
          true  | ssh: connect to host x port 22: Permission denied
          """)
  void rightsThatAreWithdrawnAreAFailureAndNoOutage(
      boolean mayPass, String words, @TempDir Path folder) {
    Git git = repository(folder);
    git.run("remote", "add", "origin", folder.toString());
    git.run("config", "remote.origin.receivepack", "echo '" + words + "' >&2; exit 1 #");

    Throwable failure =
        catchThrowable(
            () ->
                new PushLease(git, new GitRemote(git, "origin"), "r1", 1)
                    .push(Map.of("muster/a", "HEAD")));

    assertThat(failure)
        .hasMessageContaining(mayPass ? "cannot be used" : "denies access")
        .hasMessageContaining(words);
    assertThat(failure instanceof GitRemote.Unreachable).isEqualTo(mayPass);
  }

  private static Git repository(Path folder) {
    Git git = Git.find(folder).asMuster();
    git.run("init", "--quiet");
    git.run("commit", "--quiet", "--allow-empty", "-m", "Start");
    return git;
  }
}
