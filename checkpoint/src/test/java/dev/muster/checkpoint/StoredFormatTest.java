package dev.muster.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.checkpoint.rewind.domain.RewindScope;
import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.domain.PathChange;
import dev.muster.checkpoint.snapshot.domain.PathContent;
import dev.muster.checkpoint.snapshot.domain.PathDiff;
import dev.muster.checkpoint.snapshot.domain.Uncovered;
import dev.muster.checkpoint.snapshot.internal.Snapshots;
import dev.muster.checkpoint.snapshot.spi.SnapshotStore;
import dev.muster.checkpoint.timeline.internal.TimelineEntry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The sample is a store as released versions wrote it: add samples, and never change one. */
class StoredFormatTest extends CheckpointFixture {
  private Path sample() throws IOException {
    Path store = Files.createDirectory(top.resolve("store"));
    for (String name : List.of("format", "log-2")) {
      Files.copy(Path.of("src/test/resources/store-v1", name), store.resolve(name));
    }
    return store;
  }

  @Test
  void theSamplesTurnStillRewindsAndWhatItIgnoredStaysOut() throws IOException {
    try (SnapshotStore store = SnapshotStore.onDisk(sample())) {
      List<SnapshotStore.Note> notes = store.notesAfter(0);
      long last = notes.get(notes.size() - 1).number();
      for (SnapshotStore.Note note : notes) {
        // Under this folder's name, and as they stood before the sample's rewind.
        store.append(
            last++,
            note.text()
                .replace("/sample", root.toString())
                .replace("\"applied\":true", "\"applied\":false"));
      }
    }
    time.await(checkpoints.export("id2", root));
    sh("rm .gitignore; echo secret > ignored");

    RewindPlan plan = applied(time.await(checkpoints.plan("turn1", RewindScope.CODE)));

    assertThat(changes(plan)).containsExactly("RESTORE src/run");
    assertThat(uncovered(plan)).contains("IGNORED ignored");
  }

  @Test
  void theFieldsThatNotesHaveGainedAreRead() {
    String id = "0".repeat(64);
    String taken =
        """
        {"id":"%s","folder":"/sample","at":"2026-01-01T00:00:00Z","snapshot":"%s","session":"chat~1","slot":0,\
        "mark":null,"head":null,"uncovered":[{"path":"copy","why":"SECRET"}],"secrets":"%2$s",\
        "heads":{"":{"branch":"refs/heads/main","commit":null}},"inode":7}""";
    try (SnapshotStore store = SnapshotStore.onDisk(top.resolve("store"))) {
      store.append(0, "1 Taken " + taken.formatted("turn1", id));
      store.append(
          1,
          """
          1 TurnEnded {"id":"turn1","folder":"/sample","snapshot":"%s","report":{"tools":"EDITS_ONLY",\
          "named":["a"],"saved":["b"],"savedThenChanged":["c"],"beside":{"turn2":""}}}"""
              .formatted(id));
      store.append(
          2,
          """
          1 RewindBegan {"saved":%s,"target":{"checkpoint":"id0","folder":"/sample","scope":"CODE",\
          "file":null,"redo":true},"steps":"%s","move":null,"overwrote":["a"]}"""
              .formatted(taken.formatted("id1", id), id));
      store.append(3, "1 RewindEnded {\"id\":\"id1\",\"folder\":\"/sample\",\"applied\":true}");
    }

    assertThat(time.await(checkpoints.list(Path.of("/sample"))))
        .map(Checkpoint::id)
        .containsExactly("turn1", "id1");
  }

  @Test
  void theNoteOfAnApplyIsRead() {
    try (SnapshotStore store = SnapshotStore.onDisk(top.resolve("store"))) {
      store.append(
          0,
          """
          1 RewindBegan {"saved":{"id":"id1","folder":"/sample","at":"2026-01-01T00:00:00Z","snapshot":"ID",\
          "session":null,"slot":null,"mark":null,"head":null,"uncovered":[]},"target":{"checkpoint":"",\
          "folder":"/sample","scope":"CODE","file":null,"redo":false},"steps":"ID","move":null,\
          "apply":{"note":"1\\u0000run\\u0000b\\u0000t","commit":{"parent":"p","tree":"t","indexBefore":"i","indexAfter":"j"}}}"""
              .replace("ID", "0".repeat(64)));
      store.append(1, "1 RewindEnded {\"id\":\"id1\",\"folder\":\"/sample\",\"applied\":true}");
    }

    assertThat(time.await(checkpoints.listSaved(Path.of("/sample"))))
        .map(Checkpoint::id)
        .containsExactly("id1");
    assertThat(time.await(checkpoints.planRedo(Path.of("/sample"))).refusal())
        .contains("there is no rewind to redo");
  }

  @Test
  void theSampleOpensWhole() throws IOException {
    Path store = sample();

    assertThat(time.await(checkpoints.list(Path.of("/sample"))))
        .map(Checkpoint::id)
        .containsExactly("id1", "turn1");
    assertThat(time.await(checkpoints.find("id1")).uncovered())
        .containsExactly(
            new Uncovered("large", PathContent.Kind.TOO_LARGE),
            new Uncovered("pipe", PathContent.Kind.SPECIAL));
    time.await(checkpoints.export("id2", root));
    assertThat(contents())
        .isEqualTo(
            Map.of(
                ".gitignore", "100644 ignored\n",
                "caf\u00e9", "100600 one\r\n",
                "empty", "40700",
                "link", "-> src/run",
                "src", "40755",
                "src/run", "100755 second\n"));
    assertThat(time.await(checkpoints.diff("turn1", "id2")))
        .singleElement()
        .extracting(PathDiff::text)
        .asString()
        .endsWith("-first\n+second\n");
    try (SnapshotStore opened = SnapshotStore.onDisk(store)) {
      List<String> notes = opened.notesAfter(0).stream().map(SnapshotStore.Note::text).toList();
      assertThat(notes.stream().map(note -> note.split(" ", 3)[1]).distinct())
          .containsExactlyInAnyOrderElementsOf(
              Stream.of(TimelineEntry.class.getPermittedSubclasses())
                  .map(Class::getSimpleName)
                  .toList());
      String steps = String.join("", notes).replaceAll(".*\"steps\":\"(\\w+)\".*", "$1");
      assertThat(new Snapshots(opened).changes(ObjectId.parse(steps)))
          .map(PathChange::path)
          .containsExactly("src/run");
      assertThat(opened.damage()).isEmpty();
    }
  }
}
