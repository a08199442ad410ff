package dev.muster.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.convergence.change.spi.WorkspaceDiffer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

class GitDifferContractTest extends WorkspaceDifferContract {
  @Override
  protected WorkspaceDiffer differ(Path project, List<Path> worktrees) throws Exception {
    commitAll(project);
    for (Path worktree : worktrees) {
      git(project, "worktree", "add", "-q", worktree.toString());
    }
    return WorkspaceDiffer.git(project, "main");
  }

  static void commitAll(Path project) throws Exception {
    git(project, "init", "-q", "-b", "main");
    git(project, "add", ".");
    git(
        project,
        "-c",
        "user.name=Ann",
        "-c",
        "user.email=ann@localhost",
        "-c",
        "maintenance.auto=false",
        "commit",
        "-q",
        "-m",
        "Begin");
  }

  private static void git(Path folder, String... arguments) throws Exception {
    Process git =
        new ProcessBuilder(Stream.concat(Stream.of("git"), Stream.of(arguments)).toList())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(git.getInputStream().readAllBytes(), UTF_8);
    assertThat(git.waitFor()).as(output).isZero();
  }
}
