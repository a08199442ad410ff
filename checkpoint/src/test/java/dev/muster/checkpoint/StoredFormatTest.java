package dev.muster.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.domain.PathChange;
import dev.muster.checkpoint.snapshot.domain.PathContent;
import dev.muster.checkpoint.snapshot.domain.PathDiff;
import dev.muster.checkpoint.snapshot.domain.Uncovered;
import dev.muster.checkpoint.snapshot.internal.Snapshots;
import dev.muster.checkpoint.snapshot.spi.SnapshotStore;
import dev.muster.checkpoint.timeline.internal.Note;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The sample is a store as released versions wrote it: add samples, and never change one. */
class StoredFormatTest extends Fixture {
  @Test
  void theSampleOpensWhole() throws IOException {
    Path store = Files.createDirectory(top.resolve("store"));
    for (String name : List.of("format", "log-2")) {
      Files.copy(Path.of("src/test/resources/store-v1", name), store.resolve(name));
    }

    assertThat(time.await(checkpoints.list(Path.of("/sample"))))
        .map(Checkpoint::id)
        .containsExactly("id1", "turn1");
    assertThat(time.await(checkpoints.find("id1")).uncovered())
        .containsExactly(
            new Uncovered("large", PathContent.Kind.TOO_LARGE),
            new Uncovered("pipe", PathContent.Kind.SPECIAL));
    time.await(checkpoints.export("id2", root));
    assertThat(picture())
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
              Stream.of(Note.class.getPermittedSubclasses()).map(Class::getSimpleName).toList());
      String steps = String.join("", notes).replaceAll(".*\"steps\":\"(\\w+)\".*", "$1");
      assertThat(new Snapshots(opened).changes(ObjectId.parse(steps)))
          .map(PathChange::path)
          .containsExactly("src/run");
      assertThat(opened.damage()).isEmpty();
    }
  }
}
