package dev.muster.core.git.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RevisionsTest {
  @Test
  void aReviewsBaseFollowsOriginAloneAndTheRadarsAnyRemote(@TempDir Path folder) {
    Git git = Git.find(folder).asMuster();
    git.run("init", "-q", "-b", "main");
    git.run("commit", "-q", "--allow-empty", "-m", "Begin");
    Revisions revisions = new Revisions(git);

    addRemote(git, "upstream", "dev");
    assertThat(revisions.defaultBase()).isEqualTo("main");
    assertThat(revisions.remoteDefault()).contains("refs/remotes/upstream/dev");

    addRemote(git, "origin", "trunk");
    assertThat(revisions.defaultBase()).isEqualTo("origin/trunk");
    assertThat(revisions.remoteDefault()).contains("refs/remotes/origin/trunk");
  }

  private static void addRemote(Git git, String name, String branch) {
    String refs = "refs/remotes/" + name + "/";
    git.run("remote", "add", name, "../" + name);
    git.run("update-ref", refs + branch, "HEAD");
    git.run("symbolic-ref", refs + "HEAD", refs + branch);
  }
}
