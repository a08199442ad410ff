package dev.muster.examples.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.journal.spi.Journal;
import dev.muster.jdbc.JdbcJournal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Journals' URLs, as far as they can be tried with no server. */
class JournalOptionTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:postgresql://127.0.0.1/d?password=a&hunter2",
        "jdbc:sqlite:x?password=hunter2",
        ""
      })
  void aMalformedUrlIsRefusedWithoutBeingQuoted(String url) {
    Invocation runs = muster("runs", "--journal", url);
    runs.refused("--journal");
    assertThat(runs.err()).doesNotContain("hunter2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "runs postgres://ann:hunter2@h/d",
        "runs --jornal=jdbc:postgresql://h/d?user=ann&password=hunter2-and-more",
        "runs --journal jdbc:postgresql://h/d?password=hunter2 --journal x",
        "report jdbc:postgresql://h/d?password=hunter2",
        "run --max postgres://ann:hunter2@h/d",
      })
  void aUrlInTheWrongPlaceKeepsItsPassword(String words) {
    Invocation refusal = muster(words.split(" ", -1));
    refusal.refused("");
    assertThat(refusal.err()).doesNotContain("=hun", ":hun");
  }

  @Test
  void aCopyNeedsASourceAndAnotherTarget() throws Exception {
    String other = "jdbc:sqlite:" + folder.resolve("other.db");
    muster("copy-journal").refused("the same journal");
    muster("copy-journal", "--to", other).refused("there is no journal at");

    Files.createFile(folder.resolve("journal.db"));
    muster("copy-journal", "--to", other).refused("is empty");

    note("journal.db", "ours");
    assertThat(muster("copy-journal", "--json", "--to", other).out())
        .isEqualToIgnoringWhitespace("{\"streams\":1,\"events\":1,\"added\":1,\"current\":true}");
    note("other.db", "theirs");
    muster("copy-journal", "--to", other).refused("the target has diverged");
    assertThat(muster("copy-journal", "--from", other).out())
        .contains("Added 1 event", "2 events in 2 streams");
  }

  @Test
  void aJournalThatCannotBeUsedIsRefusedBeforeAnyWork() throws Exception {
    Files.writeString(folder.resolve("journal.db"), "not a database, and long enough to tell");
    Path diff =
        Files.writeString(folder.resolve("a.diff"), "--- a/a\n+++ b/a\n@@ -1 +1 @@\n-a\n+b\n");
    String project = Files.createDirectory(folder.resolve("project")).toString();
    String reviewer = "ann=" + AcpTeammate.commandLine();
    muster("review", "-C", project, "--diff", diff.toString(), "--reviewer", reviewer)
        .refused("is not a Muster journal");
  }

  private void note(String file, String stream) {
    try (Journal journal = JdbcJournal.sqlite(folder.resolve(file))) {
      var event = new Journal.Event("noted", 1, Instant.EPOCH, "{}");
      journal.append(List.of(Journal.Append.to(stream, 0, List.of(event)))).join();
    }
  }

  private Invocation muster(String... words) {
    List<String> all = new ArrayList<>(List.of(words));
    all.addAll(1, List.of("--state", folder.toString()));
    return Invocation.of(all);
  }
}
