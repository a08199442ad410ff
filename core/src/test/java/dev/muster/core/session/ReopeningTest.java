package dev.muster.core.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.agent.spi.Agent;
import dev.muster.core.journal.spi.Journal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReopeningTest {
  private final Journal journal = Journal.inMemory();
  @TempDir Path home;

  @AfterEach
  void close() {
    journal.close();
  }

  /** The id that a new host gets for the name. */
  private String openIn(Path folder) {
    try (Sessions sessions = Sessions.builder().sharedJournal(journal).build()) {
      return sessions
          .open(SessionOptions.builder("chat", Agent.of(prompt -> prompt), folder).build())
          .join()
          .id();
    }
  }

  @Test
  void aLinkToItsFolderIsNotAnotherFolder() throws IOException {
    Path project = Files.createDirectory(home.resolve("project"));
    Path link = Files.createSymbolicLink(home.resolve("link"), project);

    assertThat(openIn(link)).isEqualTo("chat~1");
    assertThat(openIn(project)).isEqualTo("chat~1");
    assertThatThrownBy(() -> openIn(home)).hasMessageContaining("works in " + link);
  }

  @Test
  void aStoredFolderThatIsNoPathHereIsRefusedAndItsLeaseIsGivenBack() {
    String opened =
        """
        {"session":"chat~1","name":"chat","team":null,"folder":"/a\\u0000b","model":null,\
        "at":"2030-01-01T00:00:00Z"}\
        """;
    Journal.Event event = new Journal.Event("SessionOpened", 1, Instant.EPOCH, opened);
    journal.append(List.of(Journal.Append.to("session/chat~1", 0, List.of(event)))).join();

    assertThatThrownBy(() -> openIn(home)).hasMessageContaining("not in " + home);
    assertThat(journal.acquire("session/chat~1").join().stream()).isEqualTo("session/chat~1");
  }
}
