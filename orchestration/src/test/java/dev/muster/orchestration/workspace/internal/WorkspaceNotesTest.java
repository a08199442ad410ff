package dev.muster.orchestration.workspace.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.git.internal.GitPath;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class WorkspaceNotesTest {
  @Test
  void theStartOfARunInPlaceIsTheStoredOne() throws IOException {
    assertThat(InPlaceWorkspace.startCommit("f".repeat(40), Path.of("src/test/resources/start-v1")))
        .isEqualTo("0123456789".repeat(4));
  }

  @Test
  void aFileOfVersionOneOpensWhole() throws IOException {
    assertThat(WorkspaceNotes.read(Path.of("src/test/resources/workspace-v1")))
        .isEqualTo(
            new WorkspaceNotes(
                "gitdir: /project/.git/worktrees/run\n",
                Set.of(new GitPath(".env")),
                Map.of(new GitPath("café.log"), "12 2026-01-01T00:00:00Z"),
                Map.of(new GitPath("build/"), 1_767_225_600_000L)));
  }
}
