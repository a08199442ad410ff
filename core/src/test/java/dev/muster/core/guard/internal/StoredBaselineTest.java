package dev.muster.core.guard.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.files.internal.Digests;
import dev.muster.core.git.internal.Git;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoredBaselineTest {
  private static final EditCheck.Calls NO_CALLS = new EditCheck.Calls(List.of(), List.of());

  @TempDir Path state;
  @TempDir Path folder;

  private WorktreeCheck host() {
    return new WorktreeCheck(folder, state, state.resolve("kept"), false, false);
  }

  private Path stored() throws IOException {
    return Files.createDirectories(state.resolve(Digests.hex("turn", 8)))
        .resolve("baseline.properties");
  }

  private static String sample() throws IOException {
    try (InputStream in = StoredBaselineTest.class.getResourceAsStream("baseline-v1.properties")) {
      return new String(in.readAllBytes(), ISO_8859_1);
    }
  }

  @Test
  void theSampleOpensWhole() throws IOException {
    Files.writeString(stored(), sample());

    Baseline baseline = new StoredBaseline(stored().getParent()).read().orElseThrow();

    assertThat(baseline.listing().root()).hasToString("/state/worktrees/run");
    assertThat(baseline.stamps())
        .isEqualTo(
            Map.of(
                "notes/café.txt",
                "5 2026-01-01T00:00:00.123456789Z",
                "deleted.txt",
                "",
                "node_modules/",
                ""));
  }

  @Test
  void aNewerOneIsRefusedAndLeftAsItIs() throws IOException {
    String newer = sample().replace("version=1", "version=2");
    Files.writeString(stored(), newer);

    assertThatThrownBy(() -> host().after("turn", NO_CALLS))
        .hasMessageEndingWith("has a format that this Muster does not read");
    assertThat(stored()).hasContent(newer);
  }

  @Test
  void theNextHostLeavesWhatChangedLongAfterTheFirstWasLastAlive() throws IOException {
    host().before("turn");
    Files.setLastModifiedTime(stored(), FileTime.from(Instant.now().minusSeconds(60)));
    Files.writeString(folder.resolve("fix.txt"), "the user's");

    EditCheck.Findings findings = host().after("turn", NO_CALLS);

    assertThat(folder.resolve("fix.txt")).hasContent("the user's");
    assertThat(findings.notices()).singleElement().asString().contains("fix.txt changed meanwhile");
  }

  @Test
  void aTurnIsSaidOnceToHaveLeftTheFilesAsIndexedAndOnlyIfItFoundThemSo() throws IOException {
    Git git = Git.find(folder);
    git.run("init", "--quiet");
    Files.writeString(folder.resolve("a"), "one");
    git.run("add", "a");
    WorktreeCheck check = host();

    check.before("quiet");
    check.after("quiet", NO_CALLS);
    assertThat(check.takeLeftAsIndexed()).contains(List.of());
    assertThat(check.takeLeftAsIndexed()).isEmpty();

    check.before("edits at once");
    Files.writeString(folder.resolve("a"), "two");
    check.after("edits at once", NO_CALLS);
    assertThat(folder.resolve("a")).hasContent("one");
    assertThat(check.takeLeftAsIndexed()).isEmpty();

    Files.writeString(folder.resolve("a"), "the user's");
    check.before("after the user");
    check.after("after the user", NO_CALLS);
    assertThat(folder.resolve("a")).hasContent("the user's");
    assertThat(check.takeLeftAsIndexed()).isEmpty();
  }
}
