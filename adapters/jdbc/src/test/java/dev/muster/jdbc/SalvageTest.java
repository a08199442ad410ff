package dev.muster.jdbc;

import static dev.muster.jdbc.Journals.append;
import static dev.muster.jdbc.Journals.assertRefused;
import static dev.muster.jdbc.Journals.filesIn;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What can be read of a file that has lost pages. Its indexes span several pages. */
class SalvageTest {
  private static final int PAGE = 4096;
  private static final int STREAMS = 100;
  private static final int EVENTS = 6;

  private static byte[] whole;
  @TempDir Path folder;

  @BeforeAll
  static void fill(@TempDir Path elsewhere) throws IOException {
    Path file = elsewhere.resolve("journal.db");
    try (Journal journal = JdbcJournal.sqlite(file)) {
      for (int stream = 0; stream < STREAMS; stream++) {
        for (int event = 0; event < EVENTS; event++) {
          append(journal, name(stream), event, events(stream).get(event));
        }
        journal.saveFold(name(stream), new Journal.Fold(EVENTS, 1, "{}"));
      }
    }
    whole = Files.readAllBytes(file);
  }

  @Test
  void whereverItIsCutEachStreamWhoseBytesAreLeftIsListedAndRead() throws IOException {
    int most = 0;
    for (int size = 8 * PAGE; size < whole.length; size += PAGE / 2) {
      String left = new String(whole, 0, size / PAGE * PAGE, ISO_8859_1);
      List<Integer> intact =
          IntStream.range(0, STREAMS)
              .filter(stream -> events(stream).stream().allMatch(left::contains))
              .boxed()
              .toList();
      Path file = Files.write(folder.resolve("journal.db"), Arrays.copyOf(whole, size));
      try (JdbcJournal journal = JdbcJournal.sqlite(file)) {
        List<Integer> read = readable(journal);
        List<String> listed = listed(journal);

        // Splitting a page moves the names of the first streams to a later one.
        assertThat(read)
            .as("cut at %d", size)
            .containsAll(intact.stream().filter(stream -> listed.contains(name(stream))).toList());
        assertThat(listed).containsAll(read.stream().map(SalvageTest::name).toList());
        assertThat(journal.damage()).get().asString().contains("cut off", file.toString());
        assertRefused(Kind.DAMAGED, journal.acquire("new"));
        most = Math.max(most, read.size());
      }
      assertThat(file).hasBinaryContent(Arrays.copyOf(whole, size));
      assertThat(filesIn(folder)).containsExactly("journal.db");
    }
    assertThat(most).isGreaterThan(STREAMS * 9 / 10);
  }

  @Test
  void aBadPageCostsOnlyTheStreamsThatHaveARowInIt() throws IOException {
    for (int start = PAGE; start < whole.length; start += PAGE) {
      String lost = new String(whole, start, PAGE, ISO_8859_1);
      // The first byte of a page tells a table's rows from an index and from a table's upper
      // levels.
      if (whole[start] == 0x05) {
        continue;
      }
      boolean holdsRows = whole[start] == 0x0D;
      byte[] harmed = whole.clone();
      Arrays.fill(harmed, start, start + PAGE, (byte) 0xAB);
      Path file = Files.write(folder.resolve("journal.db"), harmed);

      try (JdbcJournal journal = JdbcJournal.sqlite(file)) {
        assertThat(readable(journal))
            .as("bad page at %d", start)
            .containsAll(
                IntStream.range(0, STREAMS)
                    .filter(stream -> !holdsRows || !lost.contains(mark(stream)))
                    .boxed()
                    .toList());
      }
      assertThat(file).hasBinaryContent(harmed);
    }
  }

  @Test
  void aWriteThatComesFirstIsRefusedToo() throws IOException {
    byte[] cut = Arrays.copyOf(whole, whole.length - 1);
    Path file = Files.write(folder.resolve("journal.db"), cut);
    try (JdbcJournal journal = JdbcJournal.sqlite(file)) {
      assertRefused(Kind.DAMAGED, append(journal, "new", 0, "1"));
      assertRefused(Kind.DAMAGED, journal.readForwards("new", 0, 1))
          .contains("new is not in what is left");
      assertThat(readable(journal)).contains(0);
    }
    assertThat(file).hasBinaryContent(cut);
  }

  /** The streams that read whole. Each of the others must be refused, not read short or wrong. */
  private static List<Integer> readable(Journal journal) {
    List<Integer> readable = new ArrayList<>();
    for (int stream = 0; stream < STREAMS; stream++) {
      var read = journal.readForwards(name(stream), 0, EVENTS);
      if (read.handle((page, failure) -> failure == null).join()) {
        assertThat(read.join()).extracting(entry -> entry.event().json()).isEqualTo(events(stream));
        assertThat(journal.loadFold(name(stream)).join())
            .isIn(Optional.empty(), Optional.of(new Journal.Fold(EVENTS, 1, "{}")));
        readable.add(stream);
      } else {
        assertRefused(Kind.DAMAGED, read).contains(name(stream));
      }
    }
    return readable;
  }

  private static List<String> listed(Journal journal) {
    return journal
        .streams("", Long.MAX_VALUE, STREAMS)
        .exceptionally(lost -> List.of())
        .join()
        .stream()
        .map(Journal.Head::stream)
        .toList();
  }

  private static String mark(int stream) {
    return "<" + stream + ">";
  }

  private static String name(int stream) {
    return "a-stream-whose-name-is-long-enough-to-fill-pages/" + mark(stream);
  }

  private static List<String> events(int stream) {
    return IntStream.range(0, EVENTS)
        .mapToObj(event -> mark(stream) + event + ".".repeat(100))
        .toList();
  }
}
